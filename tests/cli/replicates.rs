//! The key `replicates`.

use serde_json::json;

use crate::sandbox::*;

/// A training seed moves the score by tens, and a run's seed by ones.
const TRAINED: &str = "tasks:
  runs: 6
  objective: { maximize: x }
  solvers:
    - name: s
      command: sh s.sh {gain} {train} {seed}
      args: { gain: [100, 105, 900] }
      replicates: { train: [0, 2, 4] }
";
const BOT: &str = "import random
def act(board, legal, train, steps=1):
    return legal[(train + random.randrange(steps)) % len(legal)]
";

fn trained() -> Sandbox {
    let sandbox = Sandbox::with(TRAINED);
    sandbox.write("s.sh", "echo x=$(($1 + 10 * $2 + $3))");
    sandbox
}

fn verdict(sandbox: &Sandbox, a: &str, b: &str) -> serde_json::Value {
    let command = format!("compare results/e {a} {b} --json");
    sandbox.run(&command).exits(0).json()
}

#[test]
fn replicates_are_one_variant_and_its_test_is_welchs_on_their_means() {
    let sandbox = trained();
    sandbox.run("run e.yaml").exits(0);
    let best = json!({
        "variant": "s(gain=900)", "value": 923.5, "trials": 18, "failed": 0, "replicates": 3
    });
    assert_eq!(sandbox.summary()["tasks"]["ranking"][0], best);
    assert_eq!(
        sandbox.column("tasks", "variant")[..18],
        ["s(gain=100)"; 18]
    );
    assert_eq!(sandbox.column("tasks", "param_train")[..4], [0, 2, 4, 0]);
    sandbox.run("verify results/e").exits(0);

    // SciPy's ttest_ind([0, 20, 40], [5, 25, 45], equal_var=False) gives 0.77474.
    let close = verdict(&sandbox, "s(gain=100)", "s(gain=105)");
    assert!(
        (close["p_value"].as_f64().unwrap() - 0.77474).abs() < 1e-5,
        "{close}"
    );
    assert_eq!((&close["n"], &close["test"]), (&json!(3), &json!("welch")));
    assert_eq!(
        verdict(&sandbox, "s(gain=100)", "s(gain=900)")["verdict"],
        "better"
    );
    let alone = verdict(&sandbox, "s(gain=100,train=2)", "s(gain=105,train=2)");
    assert_eq!(alone["verdict"], "better");
    assert!(
        sandbox
            .read("report/e/tasks-gain-score.svg")
            .contains("opacity=\"0.18\"")
    );
}

#[test]
fn one_more_replicate_plays_only_its_own_trials_and_is_a_new_version() {
    let sandbox = trained();
    sandbox.run("run e.yaml").exits(0);
    sandbox.edit("e.yaml", "[0, 2, 4]", "[0, 2, 4, 6]");
    sandbox
        .run("run e.yaml --reuse")
        .exits(0)
        .says("54 stored, 18 left");
    let history = sandbox.run("history results/e --json").exits(0).json();
    assert_eq!(history.as_array().unwrap().len(), 6, "{history}");
    let unchanged = verdict(&sandbox, "s(gain=100,train=2)@1", "s(gain=100,train=2)");
    assert_eq!(unchanged["identical"], true);
}

#[test]
fn a_race_drops_only_a_variant_that_is_behind_across_its_replicates() {
    let sandbox = trained();
    sandbox.edit(
        "e.yaml",
        "runs: 6",
        "runs: 200\n  until: { best_within: 1 }",
    );
    sandbox.edit("e.yaml", "[100, 105, 900]", "[100, 895, 900]");
    sandbox
        .run("run e.yaml")
        .exits(0)
        .says("while s(gain=895) might still be better");
    let ranking = &sandbox.summary()["tasks"]["ranking"];
    assert_eq!(ranking[1]["trials"], 600);
    assert!(ranking[2]["trials"].as_u64() < Some(600), "{ranking}");
}

#[test]
fn a_replay_takes_one_replicate_and_a_puzzle_score_is_their_mean() {
    let sandbox = Sandbox::with(&format!(
        "game2048:
  runs: 3
  solvers: [{{ solver: python, name: b, function: bot.py:act, replicates: {{ train: [0, 1] }} }}]
slider:
  dataset: {{ generate: {{ count: 4 }} }}
  solvers:
    - solver: bfs
    - {{ solver: external, command: '{HARNESS} slider serve bfs', replicates: {{ n: [1, 2] }} }}"
    ));
    sandbox.write("bot.py", BOT);
    sandbox.run("run e.yaml").exits(0);
    sandbox
        .run("replay results/e b --seed 1")
        .exits(2)
        .says("name one, such as `b(train=0)`");
    let scores = sandbox.column("game2048", "score");
    let replay = sandbox
        .run("replay results/e b(train=1) --seed 1 --json")
        .exits(0);
    assert_ne!(scores[0], scores[1]);
    assert_eq!(replay.json()["score"], scores[1]);
    let ranking = &sandbox.summary()["slider"]["ranking"];
    assert_eq!(ranking[0]["value"], ranking[1]["value"]);
}

#[test]
fn three_replicates_can_lose_a_race_and_a_failure_names_its_own() {
    let sandbox = trained();
    sandbox.edit(
        "e.yaml",
        "runs: 6",
        "runs: 200\n  until: { best_within: 1 }",
    );
    sandbox.edit("e.yaml", "[100, 105, 900]", "100");
    sandbox.write(
        "e.yaml",
        sandbox.read("e.yaml") + "    - { name: plain, command: 'sh s.sh 200 0 {seed}' }",
    );
    sandbox.run("run e.yaml").exits(0).says("plain is best");
    sandbox.write("s.sh", "[ $2 != 2 ] && echo x=1");
    sandbox.run("run e.yaml --runs 2").exits(1);
    let failures = sandbox.read("report/e/failures.csv");
    assert_eq!(
        failures.matches("s(gain=100,train=2)").count(),
        2,
        "{failures}"
    );
}

#[test]
fn replicates_that_would_mislead_are_refused() {
    for (keys, cause) in [
        ("{ train: 3 }", "needs from 2 to 10,000 values"),
        ("{ train: [1, 2, 1] }", "`train` has a value twice"),
        ("{ gain: [1, 2] }", "`gain` is both an argument"),
        ("[1, 2]", "`replicates` must hold lines"),
    ] {
        let sandbox = trained();
        sandbox.edit("e.yaml", "{ train: [0, 2, 4] }", keys);
        sandbox
            .run("run e.yaml")
            .exits(2)
            .says("e.yaml:8")
            .says(cause);
    }
    let sandbox = trained();
    sandbox.edit("e.yaml", "[100, 105, 900]", "{ tune: [1, 9] }");
    sandbox
        .run("tune e.yaml --budget 50")
        .exits(2)
        .says("take no `replicates`");
}
