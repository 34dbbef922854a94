//! Stored rows are reused for as long as a solver's version stands, so its behaviour must stand
//! with it.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::sandbox::*;

/// If a signature changes, raise the version in that solver's `description` and add a line here.
/// Never edit a line.
const PINNED: &[(&str, u64, &str)] = &[
    ("anytime", 1, "7b017c5ad6e6"),
    ("anytime", 2, "20c5966e6215"),
    ("astar", 1, "8af7491d8e3a"),
    ("beam", 1, "70c124bb0d70"),
    ("bfs", 1, "0de72a6347a5"),
    ("bidirectional", 1, "fc4b2f8541ef"),
    ("bidirectional", 2, "62e0c600329f"),
    ("bidirectional", 3, "9ac0e438aefd"),
    ("bidirectional", 4, "9d57de5ef30b"),
    ("dijkstra", 1, "bda970fb3cfd"),
    ("expectimax", 1, "ec1865dfdfbe"),
    ("expectimax", 2, "3b8e9c1a37a2"),
    ("greedy", 1, "082f315495d1"),
    ("idastar", 1, "a8663e54b95b"),
    ("montecarlo", 1, "0bac17b46f5e"),
    ("ntuple", 1, "c66f228c2f14"),
    ("ntuple", 2, "eaeab0925980"),
    ("optimal", 1, "98aec9cae6f2"),
    ("tablebase", 1, "f1dcb2f415db"),
    ("tablebase", 2, "10b3bb4b7dac"),
];

const EXPERIMENT: &str = "\
game2048:
  runs: 3
  solvers:
    - { solver: dijkstra, depth: [0, 1, 4], propagation: [max, avg], spawn: [sampled, none] }
    - { solver: montecarlo, playouts: 5 }
    - { solver: expectimax, depth: [1, 3], cutoff: 0.05 }
    - { solver: ntuple, weights: [v1/one-game.ntuple, v2/one-game.ntuple], depth: [1, 2] }
    - { solver: tablebase, tables: t, effort: 3 }
slider:
  dataset: { generate: { count: 60, seed: 11 } }
  limits: { states: 30000 }
  solvers:
    - solver: [bfs, idastar, greedy, bidirectional, anytime]
    - { solver: anytime, name: cramped, limits: { states: 2000 } }
    - { solver: astar, weight: [1, 2.5] }
    - { solver: beam, width: [3, 200] }
";

const SMALL_BOARD: &str = "game2048: { size: 2x3, runs: 20, solvers: [{ solver: optimal }] }";
const RESULTS: [&str; 2] = ["results/e", "results/small"];

#[test]
fn no_solver_changes_without_its_version() {
    let sandbox = Sandbox::with(EXPERIMENT);
    sandbox.copy_in("tests/fixtures", ".");
    std::fs::copy(&*crate::tablebase::TABLES, sandbox.path("t")).unwrap();
    sandbox.run("run e.yaml").exits(0);
    sandbox.write("small.yaml", SMALL_BOARD);
    sandbox.run("run small.yaml").exits(0);
    let versions = versions(&sandbox);
    let signatures = signatures(&sandbox);
    let unpinned: Vec<_> = signatures
        .iter()
        .map(|(solver, signature)| (solver.as_str(), versions[solver], signature.as_str()))
        .filter(|found| !PINNED.contains(found))
        .collect();
    assert!(unpinned.is_empty(), "not pinned: {unpinned:?}");
    for (solver, signature) in &signatures {
        let alike = PINNED.iter().filter(|(_, _, pinned)| pinned == signature);
        assert_eq!(
            alike.count(),
            1,
            "{solver} plays as another version does; add a variant that shows the change"
        );
    }

    let listing = sandbox.run("solvers").stdout;
    let is_solver = |line: &&str| line.starts_with("  ") && !line.starts_with("   ");
    let listed = listing
        .lines()
        .filter(is_solver)
        .filter(|line| !line.contains("your own"));
    assert_eq!(
        listed.count(),
        signatures.len(),
        "every built-in solver needs a signature"
    );
}

/// A hash of each solver's outcomes, counts and answers.
fn signatures(sandbox: &Sandbox) -> BTreeMap<String, String> {
    let mut hashers = BTreeMap::<String, blake3::Hasher>::new();
    for row in RESULTS.into_iter().flat_map(|folder| sandbox.rows(folder)) {
        let game = &row["game"];
        let behaviour = [
            &row["outcome"],
            &row["generated"],
            &row["expanded"],
            &game["score"],
            &game["moves"],
        ];
        let hasher = hashers
            .entry(row["solver"].as_str().unwrap().into())
            .or_default();
        hasher.update(serde_json::to_string(&behaviour).unwrap().as_bytes());
    }
    let shorten = |(solver, hasher): (String, blake3::Hasher)| {
        (solver, hasher.finalize().to_hex()[..12].into())
    };
    hashers.into_iter().map(shorten).collect()
}

fn versions(sandbox: &Sandbox) -> BTreeMap<String, u64> {
    let mut versions = BTreeMap::new();
    for folder in RESULTS {
        let manifest = sandbox.read(&format!("{folder}/manifest.json"));
        let manifest: Value = serde_json::from_str(&manifest).unwrap();
        let variants_of = |game| manifest["experiment"][game]["variants"].as_array();
        for variant in ["game2048", "slider"]
            .into_iter()
            .filter_map(variants_of)
            .flatten()
        {
            let solver = variant["solver"].as_str().unwrap();
            versions.insert(solver.into(), variant["version"].as_u64().unwrap());
        }
    }
    versions
}
