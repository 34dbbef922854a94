//! `harness tune`, and rounds on Slurm.

use serde_json::{Value, json};

use crate::sandbox::*;

/// The cost is lowest at a rate of 0.01, a size of 7 and the mode `b`. It crashes past a size of 15.
const PROGRAM: &str = r#"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
int main(int count, char **words) {
    double rate = log10(atof(words[1])) + 2, size = atoi(words[2]) - 7, scale = 1;
    if (size > 8) return 1;
    if (scanf("%lf", &scale) != 1) scale = 1;
    srand48(atol(words[4]) * 7919 + (long)(1000 * rate + size));
    printf("cost=%f\n", scale * (1 + rate * rate + size * size / 20 + (*words[3] != 'b') + drand48()));
}
"#;

fn problem(keys: &str) -> Sandbox {
    let sandbox = Sandbox::with(&format!(
        "tasks:
  objective: {{ minimize: cost }}
  {keys}
  solvers:
    - name: mine
      command: ./cost {{rate}} {{size}} {{mode}} {{seed}} {{fixed}}
      args:
        rate: {{ tune: [0.0001, 10], log: true, start: 1 }}
        size: {{ tune: [1, 20], integer: true }}
        mode: {{ choose: [a, b, c] }}
        fixed: 0.50
"
    ));
    sandbox.write("cost.c", PROGRAM);
    sandbox.shell("cc cost.c -o cost -lm").exits(0);
    sandbox
}

#[track_caller]
fn assert_near_the_best(json: &Value) {
    let best = &json["best"];
    let is_near = (0.003..0.03).contains(&best["rate"].as_f64().unwrap())
        && (5..=9).contains(&best["size"].as_i64().unwrap());
    assert!(is_near && best["mode"] == "b", "{json}");
}

#[test]
fn a_tuning_finds_the_best_confirms_it_and_writes_an_experiment() {
    let sandbox = problem("runs: 40");
    let json = sandbox
        .run("tune e.yaml --budget 200 --json")
        .exits(0)
        .json();
    assert_near_the_best(&json);
    assert_eq!(json["trials"], 200);
    let confirmed = |key: &str| json["confirmed"][key].as_f64().unwrap();
    assert!(confirmed("ci_low") < confirmed("mean") && confirmed("mean") < confirmed("ci_high"));

    let (labels, seeds) = (
        sandbox.column("tasks", "variant"),
        sandbox.numbers("tasks", "seed"),
    );
    // A point that is drawn twice for one seed has one row.
    assert!((190..=200).contains(&(labels.len() - 2 * 40)));
    for (label, seed) in labels.iter().zip(seeds) {
        assert_eq!(label.as_str().unwrap().starts_with("mine("), seed > 40.0);
    }
    let page = sandbox.read("report/e/README.md");
    assert!(
        page.contains("the choice is better") && page.contains("| Importance |"),
        "{page}"
    );
    assert!(page.contains("failed and counted against") && !page.contains("| mine("));
    sandbox.run("verify results/e").exits(0);

    assert!(sandbox.read("e-tuned.yaml").contains("fixed: 0.50\n"));
    sandbox.run("run e-tuned.yaml").exits(0);
    let scores = sandbox
        .results("results/e-tuned")
        .tasks()
        .iter()
        .map(|row| row.game.score.unwrap())
        .sum::<f64>();
    assert!((scores / 40.0 - confirmed("mean")).abs() < 1e-9);
}

#[test]
fn a_tuning_that_is_killed_or_given_a_larger_budget_ends_as_an_unbroken_one() {
    let sandbox = problem("runs: 5");
    let whole = sandbox
        .run("tune e.yaml --budget 300 --json --results whole --jobs 1")
        .exits(0)
        .json();
    sandbox.run("tune e.yaml --budget 101").exits(0);
    sandbox.edit("e.yaml", "command:", "reuse: true\n      command:");
    for _ in 0..3 {
        sandbox.kill_during_work("tune e.yaml --budget 300");
    }
    assert_eq!(
        sandbox
            .run("tune e.yaml --budget 300 --json --jobs 3")
            .exits(0)
            .json(),
        whole
    );
    assert_eq!(sandbox.rows("results/e"), sandbox.rows("whole"));
    let results = sandbox.results("results/e");
    let from_the_first_run = results.tasks().iter().filter(|row| json!(row)["run"] == 0);
    assert!(from_the_first_run.count() > 60);
    let other = sandbox
        .run("tune e.yaml --budget 300 --json --seed 2")
        .json();
    assert_ne!(other["best"], whole["best"]);
}

#[test]
fn instances_of_any_scale_are_tuned_on_and_some_are_held_out() {
    let sandbox = problem("instances: cases");
    for power in 0..60 {
        sandbox.write(&format!("cases/{power}"), 1.3f64.powi(power).to_string());
    }
    assert_near_the_best(
        &sandbox
            .run("tune e.yaml --budget 300 --json")
            .exits(0)
            .json(),
    );
    let rows = sandbox
        .column("tasks", "variant")
        .into_iter()
        .zip(sandbox.column("tasks", "instance"));
    let (searched, confirmed): (Vec<_>, Vec<_>) =
        rows.partition(|(label, _)| label.as_str().unwrap().starts_with("mine("));
    assert_eq!(confirmed.len(), 2 * 20);
    assert!(
        confirmed
            .iter()
            .all(|(_, held_out)| searched.iter().all(|(_, name)| name != held_out))
    );
}

#[test]
fn built_in_solvers_of_both_games_can_be_tuned() {
    let sandbox = Sandbox::new();
    sandbox.copy_in("examples", ".");
    sandbox.edit("tune.yaml", "runs: 200", "runs: 20");
    sandbox
        .run("tune tune.yaml --budget 80")
        .exits(0)
        .says("the choice is better");
    sandbox.run("verify results/tune --sample 20").exits(0);
    sandbox.write(
        "beam.yaml",
        "slider: { dataset: { generate: { count: 30 } }, solvers: [{ solver: beam, width: { tune: [1, 300], log: true } }] }",
    );
    let json = sandbox
        .run("tune beam.yaml --budget 100 --json")
        .exits(0)
        .json();
    assert!(json["best"]["width"].as_u64().unwrap() > 10, "{json}");
}

#[test]
fn what_cannot_be_tuned_gets_a_clear_error() {
    let sandbox = problem("runs: 5");
    let original = sandbox.read("e.yaml");
    for (old, new, message) in [
        (
            "[1, 20]",
            "[20, 1]",
            "e.yaml:9: the range of `size` is reversed; write `[1, 20]`",
        ),
        (
            "[1, 20]",
            "[3, 3]",
            "e.yaml:9: the range of `size` is empty",
        ),
        ("[1, 20]", "[]", "e.yaml:9: `tune` is an empty list"),
        ("[1, 20]", "[1, 2.5]", "whole numbers"),
        (
            "0.0001",
            "0",
            "e.yaml:8: the range of `rate` starts at 0, but with `log`",
        ),
        (
            "start: 1",
            "start: 11",
            "e.yaml:8: the `start` 11 is not among",
        ),
        ("[a, b, c]", "[]", "e.yaml:10: `mode` is an empty list"),
        ("0.50", "[1, 2]", "cannot also sweep `fixed`"),
        (
            "runs: 5",
            "until: { best_within: 2% }",
            "e.yaml:3: a tuning stops at its budget",
        ),
    ] {
        sandbox.write("e.yaml", original.replace(old, new));
        sandbox
            .run("tune e.yaml --budget 100")
            .exits(2)
            .says(message);
    }
    sandbox.write("e.yaml", original);
    sandbox
        .run("tune e.yaml --budget 5")
        .exits(2)
        .says("too small to use; these parameters need at least 32");
    sandbox
        .run("run e.yaml")
        .exits(2)
        .says("e.yaml:8: `rate` is marked for tuning");
    Sandbox::with(SMALL)
        .run("tune e.yaml --budget 100")
        .exits(2)
        .says("needs just one solver with parameters");
    assert!(!sandbox.path("results").exists());
}

#[test]
fn submit_runs_a_tuning_a_round_at_a_time_though_some_points_crash() {
    const SBATCH: &str = "cat > job; echo x >> calls
if grep -q SLURM_ARRAY job; then for task in 1 2; do SLURM_ARRAY_TASK_ID=$task sh job; done; else sh job; fi > log 2>&1
echo 7";
    let sandbox = problem("runs: 5");
    sandbox.script("mock/sbatch", SBATCH);
    let submit = "PATH=$PWD/mock:$PATH; [ \"$(command -v sbatch)\" = $PWD/mock/sbatch ] && \"$0\" submit e.yaml --budget 40 --shards 2 --wait";
    sandbox.shell(submit).exits(0).says("confirming the choice");
    assert!(sandbox.read("calls").lines().count() > 3);
    sandbox
        .run("tune e.yaml --budget 40 --results local")
        .exits(0);
    assert_eq!(sandbox.rows("results/e"), sandbox.rows("local"));
}

fn three_choices(starts: [&str; 3], script: &str) -> Sandbox {
    let [a, b, c] = starts.map(|start| format!("{{ choose: [0, 1, 2, 3, 4]{start} }}"));
    let sandbox = Sandbox::with(&format!(
        "tasks: {{ runs: 10, objective: {{ minimize: x }}, solvers: [{{ command: './p {{a}}{{b}}{{c}} {{seed}}', args: {{ a: {a}, b: {b}, c: {c} }} }}] }}"
    ));
    sandbox.script("p", script);
    sandbox
}

#[test]
fn a_start_that_no_surface_would_find_wins_the_race() {
    let starts = [", start: 4", ", start: 1", ", start: 2"];
    let sandbox = three_choices(
        starts,
        "[ $1 = 412 ] && echo x=5 || echo x=$((20 + 1$1 / 100 + 1$1 % 10))",
    );
    let json = sandbox
        .run("tune e.yaml --budget 100 --json")
        .exits(0)
        .json();
    assert_eq!(
        (&json["best"], &json["keeps_start"]),
        (&json!({ "a": 4, "b": 1, "c": 2 }), &json!(false))
    );
}

#[test]
fn a_choice_that_is_shown_worse_than_the_start_is_not_written() {
    // The start is the worst on the search's seeds, and the best on the confirmation's.
    let sandbox = three_choices(
        [", start: 4"; 3],
        "[ $2 -gt 10 ] && echo x=1$1 || echo x=$((2000 - 1$1))",
    );
    sandbox
        .run("tune e.yaml --budget 100")
        .exits(0)
        .says("keeps the start, a=4, b=4, c=4");
    assert_eq!(sandbox.read("e-tuned.yaml").matches(": 4\n").count(), 3);
}

#[test]
fn the_option_that_is_written_is_the_very_one_that_was_chosen() {
    let sandbox = Sandbox::with(
        "tasks:
           runs: 2
           objective: { maximize: x }
           solvers: [{ command: 'sh x.sh {v}', args: { v: { choose: ['3.1', '3.10'] } } }]",
    );
    sandbox.write("x.sh", "echo x=${#1}");
    sandbox
        .run("tune e.yaml --budget 40")
        .exits(0)
        .says("chose v=3.10");
    assert!(sandbox.read("e-tuned.yaml").contains("v: '3.10'"));
}
