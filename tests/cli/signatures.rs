//! Stored rows are reused for as long as a solver's version stands, so its behaviour must stand with it.

use std::collections::BTreeMap;

use crate::sandbox::*;

/// If a signature changes, raise the version in that solver's `description` and add a line here. Never edit a line.
const PINNED: &[(&str, u64, &str)] = &[
    ("astar", 1, "8af7491d8e3a"),
    ("beam", 1, "70c124bb0d70"),
    ("bfs", 1, "0de72a6347a5"),
    ("bidirectional", 1, "fc4b2f8541ef"),
    ("dijkstra", 1, "bda970fb3cfd"),
    ("expectimax", 1, "ec1865dfdfbe"),
    ("expectimax", 2, "3b8e9c1a37a2"),
    ("greedy", 1, "082f315495d1"),
    ("idastar", 1, "a8663e54b95b"),
    ("montecarlo", 1, "0bac17b46f5e"),
    ("ntuple", 1, "c66f228c2f14"),
    ("ntuple", 2, "c66f228c2f14"),
];

const EXPERIMENT: &str = "\
game2048:
  runs: 3
  solvers:
    - { solver: dijkstra, depth: [0, 1, 4], propagation: [max, avg], spawn: [sampled, none] }
    - { solver: montecarlo, playouts: 5 }
    - { solver: expectimax, depth: [1, 3], cutoff: 0.05 }
    - { solver: ntuple, weights: one-game.ntuple, depth: [1, 2] }
slider:
  dataset: { generate: { count: 60, seed: 11 } }
  limits: { states: 30000 }
  solvers:
    - solver: [bfs, idastar, greedy, bidirectional]
    - { solver: astar, weight: [1, 2.5] }
    - { solver: beam, width: [3, 200] }
";

#[test]
fn no_solver_changes_without_its_version() {
    let sandbox = Sandbox::with(EXPERIMENT);
    sandbox.copy_in("tests/fixtures/v1", ".");
    sandbox.run("run e.yaml").exits(0);
    let mut hashers = BTreeMap::<String, blake3::Hasher>::new();
    for row in sandbox.rows("results/e") {
        let game = &row["game"];
        let behaviour = [
            &row["outcome"],
            &row["generated"],
            &row["expanded"],
            &game["score"],
            &game["moves"],
        ];
        hashers
            .entry(row["solver"].as_str().unwrap().into())
            .or_default()
            .update(serde_json::to_string(&behaviour).unwrap().as_bytes());
    }
    let manifest: serde_json::Value =
        serde_json::from_str(&sandbox.read("results/e/manifest.json")).unwrap();
    let variants = ["game2048", "slider"]
        .map(|game| {
            manifest["experiment"][game]["variants"]
                .as_array()
                .unwrap()
                .clone()
        })
        .concat();
    let version = |solver: &str| {
        variants
            .iter()
            .find(|variant| variant["solver"] == solver)
            .unwrap()["version"]
            .as_u64()
            .unwrap()
    };
    let found = Vec::from_iter(hashers.iter().map(|(solver, hasher)| {
        (
            solver.as_str(),
            version(solver),
            hasher.finalize().to_hex()[..12].to_owned(),
        )
    }));
    let unpinned =
        Vec::from_iter(found.iter().filter(|(solver, version, signature)| {
            !PINNED.contains(&(solver, *version, signature))
        }));
    assert!(unpinned.is_empty(), "not pinned: {unpinned:?}");

    let listing = sandbox.run("solvers").stdout;
    let listed = listing.lines().filter(|line| {
        line.starts_with("  ") && !line.starts_with("   ") && !line.contains("external")
    });
    assert_eq!(
        listed.count(),
        found.len(),
        "every built-in solver needs a signature"
    );
}
