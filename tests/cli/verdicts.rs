//! Headlines, `summary.json`, `compare` and the gate go by one number.

use serde_json::{Value, json};

use crate::sandbox::*;

/// Two solvers, `a` and `b`, on instances that hold their own numbers. The script has the instance
/// in `$k`, the solver in `$1` and the seed in `$2`.
fn tasks(instances: usize, keys: &str, script: &str) -> Sandbox {
    let sandbox = Sandbox::with(&format!(
        "tasks: {{ instances: i/, {keys}, solvers: [{{ name: a, command: './p a {{seed}}' }}, {{ name: b, command: './p b {{seed}}' }}] }}"
    ));
    for number in 1..=instances {
        sandbox.write(&format!("i/{number}"), format!("{number}\n"));
    }
    sandbox.script("p", &format!("read k\n{script}"));
    sandbox
}

const MINIMISE: &str = "objective: { minimize: x }";

fn compare(sandbox: &Sandbox) -> Value {
    sandbox.run("compare results/e a b --json").exits(0).json()
}

fn headline(sandbox: &Sandbox) -> String {
    let page = sandbox.read("report/e/README.md");
    page.lines()
        .find(|line| line.starts_with("- **"))
        .unwrap()
        .into()
}

#[test]
fn a_solver_that_is_a_little_quicker_but_fails_is_not_best() {
    let sandbox = tasks(
        20,
        MINIMISE,
        "[ $1 = a ] && echo x=100 || { [ $k -gt 3 ] && echo x=95; }",
    );
    sandbox.run("run e.yaml").exits(1);
    let summary = &sandbox.summary()["tasks"];
    assert_eq!(summary["best"], "a");
    assert_eq!(
        summary["ranking"][1],
        json!({ "variant": "b", "value": 1.15, "trials": 20, "failed": 3 })
    );
    assert!(
        headline(&sandbox).contains("both ways: a is ahead overall, but b is ahead on 17 of 20")
    );
}

#[test]
fn a_score_of_zero_or_below_changes_no_verdict() {
    for (objective, score) in [
        ("maximize", "$v"),
        ("minimize", "-$v"),
        ("maximize", "$((k == 1 ? 0 : v))"),
    ] {
        let script = format!("v=$((1 << 2 * k)); [ $1 = b ] && v=$((v / 2)); echo x={score}");
        let sandbox = tasks(12, &format!("objective: {{ {objective}: x }}"), &script);
        sandbox.run("run e.yaml").exits(0);
        sandbox
            .run("compare results/e a b --fail-if-worse")
            .exits(1)
            .says("B is worse");
    }
}

#[test]
fn the_gate_names_the_few_instances_with_a_large_clear_loss() {
    let script = "f=1; [ $1 = b -a $k -gt 9 ] && f=10; echo x=$(((1000 * k + $2) * f))";
    let sandbox = tasks(12, &format!("runs: 3, {MINIMISE}"), script);
    sandbox.run("run e.yaml").exits(0);
    assert_eq!(compare(&sandbox)["verdict"], "no_clear_difference");
    let gate = sandbox.run("compare results/e a b --fail-if-worse");
    gate.exits(1)
        .says("on 3 instances")
        .says("10, 11 and 12")
        .says("more instances to settle");
    sandbox
        .run("compare results/e b a --fail-if-worse")
        .exits(0);
}

#[test]
fn scores_from_different_checkers_get_no_verdict() {
    let sandbox = tasks(
        8,
        &format!("check: 'sh c.sh {{output}}', {MINIMISE}"),
        "echo $k",
    );
    sandbox.write("c.sh", "echo x=$(($(cat $1) * 100))");
    sandbox.run("run e.yaml --results base").exits(0);
    let gate = || sandbox.run("compare base a a --against results/e --fail-if-worse");
    sandbox.script("p", "read k; echo $((2 * k))");
    sandbox.run("run e.yaml").exits(0);
    gate().exits(1).never_says("checkers differ");

    sandbox.write("c.sh", "echo x=$(cat $1)");
    sandbox.run("run e.yaml").exits(0);
    let output = gate().exits(2).stdout;
    assert!(
        output
            .lines()
            .nth(3)
            .unwrap()
            .starts_with("The checkers differ"),
        "{output}"
    );
}

#[test]
fn equal_scores_on_every_trial_are_identical() {
    let sandbox = tasks(4, &format!("runs: 3, {MINIMISE}"), "echo x=$((k * $2))");
    sandbox.run("run e.yaml").exits(0);
    assert_eq!(compare(&sandbox)["identical"], true);
    assert!(headline(&sandbox).contains("are identical"));
}

#[test]
fn a_headline_names_what_is_clear_though_the_leader_is_not_clear_of_anyone() {
    let sandbox = tasks(
        12,
        MINIMISE,
        "case $1 in a) x=$((k % 2 ? 50 : 135));; c) x=$((104 + k % 3));; *) x=$((100 + k % 2));; esac; echo x=$x",
    );
    sandbox.edit(
        "e.yaml",
        "solvers: [",
        "solvers: [{ name: c, command: './p c {seed}' }, ",
    );
    sandbox.run("run e.yaml").exits(0);
    let headline = headline(&sandbox);
    assert!(
        headline.contains("cannot separate a and b; c is clearly worse than b"),
        "{headline}"
    );
}

#[test]
fn a_bot_that_crashes_in_some_games_has_one_verdict() {
    let sandbox = Sandbox::with(
        "game2048: { runs: 15, solvers: [{ solver: dijkstra, depth: [0, 4] }, { solver: python, function: 'b.py:f', name: bot }] }",
    );
    sandbox.write(
        "b.py",
        "def f(board, legal):\n    assert board[0][0] != 16\n    return legal[0]\n",
    );
    sandbox.run("run e.yaml").exits(1);
    let page = sandbox.read("report/e/README.md");
    assert!(
        page.contains("bot is clearly worse than dijkstra(depth=0) and dijkstra(depth=4)"),
        "{page}"
    );
    assert!(!page.contains("untested"), "{page}");
    let comparison = sandbox
        .run("compare results/e 'dijkstra(depth=4)' bot --json")
        .json();
    assert_eq!(comparison["verdict"], "worse");
}

#[test]
fn a_race_on_raw_scores_waits_for_a_rare_disaster() {
    let sandbox = Sandbox::with(
        "tasks: { runs: 200, until: { best_within: 2% }, objective: { minimize: x }, solvers: [{ command: './p {kind} {seed}', args: { kind: [steady, rare] } }] }",
    );
    sandbox.script(
        "p",
        "[ $1 = steady ] && echo x=$((100 + $2 % 5)) || echo x=$(($2 % 70 ? 60 : 5000))",
    );
    sandbox.run("run e.yaml").exits(0);
    assert_eq!(sandbox.summary()["tasks"]["best"], "external(kind=steady)");
}

/// The value of each tuned parameter, for a program `p` that prints `x` and is called with them.
fn tuned(args: &str, script: &str, flags: &str) -> Value {
    let sandbox = Sandbox::with(&format!(
        "tasks: {{ runs: 10, objective: {{ minimize: x }}, solvers: [{{ name: s, command: './p {{a}} {{b}} {{seed}}', args: {{ {args} }} }}] }}"
    ));
    sandbox.script("p", script);
    sandbox.run(&format!("tune e.yaml --json {flags}")).json()["best"].clone()
}

#[test]
fn the_tuner_finds_and_keeps_one_good_point_among_equal_ones() {
    let choice = "{ choose: [0, 1, 2, 3, 4, 5, 6] }";
    let script = "[ $1$2 = 52 ] && echo x=5 || echo x=$((20 + $1 + (8 - $2) % 7))";
    for seed in 1..=3 {
        let best = tuned(
            &format!("a: {choice}, b: {choice}"),
            script,
            &format!("--budget 120 --seed {seed}"),
        );
        assert_eq!(best, serde_json::json!({ "a": 5, "b": 2 }));
    }
}

#[test]
fn the_tuner_counts_failures_against_a_point_that_is_otherwise_a_little_better() {
    let script = "[ $1 = safe ] && echo x=$((100 + $3 % 3)) && exit; [ $(($3 % 4)) = 0 ] && exit 1; echo x=95";
    let best = tuned("a: { choose: [risky, safe] }, b: 0", script, "--budget 80");
    assert_eq!(best["a"], "safe");
}

#[test]
fn the_tuner_does_not_leave_a_safe_start_for_a_tiny_gain_beside_disasters() {
    let sandbox = Sandbox::with(
        "tasks: { runs: 20, objective: { minimize: cost }, solvers: [{ name: s, command: './f {seed} {x}', args: { x: { tune: [0, 1], start: 0 } } }] }",
    );
    let source = project("tests/bots/disaster.c");
    sandbox.shell(&format!("cc {source:?} -o f")).exits(0);
    for seed in 1..=2 {
        let tuning = format!("tune e.yaml --budget 300 --seed {seed} --json");
        assert_eq!(sandbox.run(&tuning).json()["best"]["x"], 0.0);
    }
}

#[test]
fn two_equal_differences_prove_nothing() {
    let sandbox = tasks(2, MINIMISE, "[ $1 = a ] && echo x=10 || echo x=11");
    sandbox.run("run e.yaml").exits(0);
    assert_eq!(compare(&sandbox)["verdict"], "no_clear_difference");
}
