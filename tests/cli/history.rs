//! The versions of a program, in one results folder.

use serde_json::{Value, json};

use crate::builds::{commit, git, repository};
use crate::sandbox::*;

fn history(sandbox: &Sandbox, keys: &[&str]) -> Value {
    let all = sandbox.run("history results/e --json").exits(0).json();
    let of_version = |version: &Value| {
        keys.iter()
            .map(|&key| version[key].clone())
            .collect::<Value>()
    };
    all.as_array().unwrap().iter().map(of_version).collect()
}

#[test]
fn other_rows_or_another_source_make_a_version_and_new_times_do_not() {
    let sandbox = repository(&["echo x=$((10 + $1 % 2))"]);
    let first = git(&sandbox, "rev-parse HEAD");
    sandbox.run("run e.yaml --runs 10").exits(0);
    sandbox.run("run e.yaml").exits(0).never_says("@");
    sandbox.run("run e.yaml --runs 5").exits(0);
    sandbox.write("s.sh", "echo x=30");
    sandbox
        .run("run e.yaml")
        .exits(0)
        .says("s@2 against s@1: better");
    commit(&sandbox, "echo x=30");
    let second = git(&sandbox, "rev-parse HEAD");
    sandbox.run("run e.yaml").exits(0);
    sandbox.write("s.sh", "echo x=20");
    sandbox.run("run e.yaml").exits(0);

    let keys = [
        "version",
        "commit",
        "uncommitted_changes",
        "value",
        "trials",
        "verdict",
    ];
    let expected = json!([
        [1, first, false, 10.5, 40, null],
        [2, first, true, 30.0, 40, "better"],
        [3, second, false, 30.0, 40, "no_clear_difference"],
        [4, second, true, 20.0, 40, "worse"],
    ]);
    assert_eq!(history(&sandbox, &keys), expected);
    assert!(
        sandbox
            .read("report/e/tasks-history.svg")
            .contains("Version")
    );
    std::fs::remove_dir_all(sandbox.path("results/e/aside")).unwrap();
    assert_eq!(history(&sandbox, &keys), expected);

    let compare = |labels| sandbox.run(&format!("compare results/e {labels} --json"));
    assert_eq!(compare("s@1 s").exits(0).json()["mean_difference"], 9.5);
    let best = compare("s s@best").exits(0).says("luck").json();
    assert_eq!(
        (&best["b"], &best["verdict"]),
        (&json!("s@3"), &json!("better"))
    );
    compare("s@9 s").exits(2).says("a number up to 4");
}

#[test]
fn a_file_that_no_command_names_makes_a_version_by_its_results() {
    let sandbox = Sandbox::with(
        "tasks: { instances: in/, objective: { minimize: x }, solvers: [{ name: s, command: sh s.sh }] }",
    );
    sandbox.write("in/a", "1");
    sandbox.write("in/b", "100");
    sandbox.write("s.sh", "read size; echo x=$((size * $(cat factor)))");
    for factor in ["2", "2", "1"] {
        sandbox.write("factor", factor);
        sandbox.run("run e.yaml").exits(0);
    }
    assert_eq!(
        history(&sandbox, &["commit", "value"]),
        json!([[null, 1.5], [null, 1.0]])
    );
    sandbox.edit("e.yaml", "minimize: x", "minimize: seconds");
    sandbox.run("run e.yaml").exits(0);
    sandbox.run("run e.yaml").exits(0);
    assert_eq!(
        history(&sandbox, &["version", "verdict"])[2],
        json!([3, null])
    );
    assert_eq!(history(&sandbox, &["version"]).as_array().unwrap().len(), 3);
}

#[test]
fn other_seeds_never_replace_a_versions_rows() {
    let sandbox = repository(&["echo x=$1"]);
    sandbox.run("run e.yaml --runs 3").exits(0);
    sandbox.edit("e.yaml", "runs: 40", "seed: 11");
    sandbox.run("run e.yaml --runs 3").exits(0);
    assert_eq!(history(&sandbox, &["value"]), json!([[2.0], [12.0]]));
}

#[test]
fn an_earlier_versions_game_is_replayed() {
    let sandbox = Sandbox::with(
        "game2048: { runs: 2, solvers: [{ solver: external, name: b, command: ./bot }] }",
    );
    let actions = |label| {
        let replay = sandbox.run(&format!("replay results/e {label} --seed 1 --json"));
        replay.exits(0).json()["actions"].clone()
    };
    let games = ["LDRU", "URDL"].map(|order| {
        sandbox.build_bot(order);
        sandbox.run("run e.yaml").exits(0);
        actions("b")
    });
    assert_ne!(games[0], games[1]);
    assert_eq!(["b@1", "b@2"].map(actions), games);
}

#[test]
fn the_rows_of_an_earlier_format_are_a_first_version_without_their_secrets() {
    let sandbox = Sandbox::new();
    sandbox.copy_in("tests/fixtures/v2-private", ".");
    let before = sandbox.run("history stored --json").exits(0).json();
    sandbox.run("run fixture.yaml --results stored");
    assert_eq!(sandbox.run("history stored --json").json()[0], before[0]);
    assert!(
        sandbox
            .read("stored/history/0001/manifest.json")
            .contains("(not stored)")
    );
}

#[test]
fn a_damaged_version_is_named_and_stops_nothing() {
    let sandbox = repository(&[]);
    for version in ["echo x=1", "echo x=2", "echo x=3"] {
        commit(&sandbox, version);
        sandbox.run("run e.yaml --runs 2").exits(0);
    }
    sandbox.write("results/e/history/0001/tasks.parquet", "");
    sandbox.run("run e.yaml --runs 2").exits(0);
    sandbox
        .run("history results/e")
        .exits(0)
        .says("0001 is damaged");
    assert_eq!(history(&sandbox, &["version"]), json!([[2], [3]]));
}
