//! How a task's output and its checker's become a score.

use serde_json::json;

use crate::sandbox::*;

fn task(keys: &str, commands: &[&str]) -> Sandbox {
    let item = |(index, command)| format!("    - {{ name: s{index}, command: {command:?} }}\n");
    let items: String = commands.iter().enumerate().map(item).collect();
    let sandbox = Sandbox::with(&format!(
        "tasks:\n  instances: in\n  objective: {{ minimize: cost }}\n  {keys}\n  solvers:\n{items}"
    ));
    for number in 1..=8 {
        sandbox.write(&format!("in/{number}"), format!("{number}\n"));
    }
    sandbox
}

#[test]
fn a_progress_line_is_never_the_score() {
    let sandbox = task("", &["printf 'cost=5\\nfinal cost=900'"]);
    sandbox
        .run("run e.yaml")
        .exits(1)
        .says("printed `final cost=900`");
    assert_eq!(sandbox.column("tasks", "outcome"), ["invalid"; 8]);
    sandbox.edit(
        "e.yaml",
        "  solvers",
        "  read: { cost: 'final cost=(\\d+)' }\n  solvers",
    );
    sandbox.run("run e.yaml --reuse").exits(0);
    assert_eq!(sandbox.numbers("tasks", "score"), [900.0; 8]);
}

#[test]
fn a_checkers_objective_is_found_before_any_amount_of_stderr() {
    let sandbox = task("check: sh check.sh", &["echo cost=7"]);
    sandbox.write(
        "check.sh",
        "(echo cost=7.0 && yes noise | head -c 300000) >&2",
    );
    sandbox.run("run e.yaml").exits(0).never_says("overruled");
    sandbox.edit("check.sh", "7.0", "9");
    sandbox.run("run e.yaml").exits(0);
    assert_eq!(sandbox.numbers("tasks", "score"), [9.0; 8]);
    assert_eq!(sandbox.numbers("tasks", "metric_claimed_cost"), [7.0; 8]);
    let report = sandbox.read("report/e/README.md");
    assert!(report.contains("overruled s0 in 8 of 8 trials"), "{report}");
    assert!(report.contains("claims a cost of 7 where the checker finds 9"));
}

#[test]
fn a_checker_that_prints_numbers_must_give_the_objective() {
    for (printed, gave) in [
        ("5", "`5`"),
        ("length=5", "`length`"),
        ("OK, 5 km", "`OK, 5 km`"),
        ("length 500km", "`length 500km`"),
        ("inf", "`inf`"),
    ] {
        let sandbox = task(&format!("check: echo {printed}"), &["echo cost=1"]);
        let message = format!("the checker gave {gave}, not `cost`");
        sandbox.run("run e.yaml").exits(1).says(&message);
        assert_eq!(sandbox.summary()["tasks"]["best"], json!(null));
    }
    let sandbox = task("check: echo 0001.txt is OK", &["echo cost=1"]);
    sandbox.run("run e.yaml").exits(0);
}

#[test]
fn a_checker_that_could_not_work_gives_no_verdict() {
    let crash_in_a_script = "sh -c 'kill -SEGV $$'; exit $?";
    for script in [
        "kill -9 $$",
        "no-such-program",
        "kill -SEGV $$",
        crash_in_a_script,
    ] {
        let sandbox = task("check: sh check.sh", &["echo cost=1"]);
        sandbox.write("check.sh", script);
        sandbox.run("run e.yaml").says("the checker did not finish");
        assert_eq!(sandbox.column("tasks", "outcome"), ["error"; 8]);
    }
}

#[test]
fn a_checkers_zero_wins_only_on_the_users_word() {
    let solvers = ["sh -c 'read n; echo cost=$((n + 5))'", "echo cost=0"];
    let verdict = |keys: &str| {
        let sandbox = task(&format!("check: cat {{output}}\n  {keys}"), &solvers);
        let ran = sandbox.run("run e.yaml");
        let gate = sandbox.run("compare results/e s0 s1 --fail-if-worse");
        let summary = &sandbox.summary()["tasks"];
        let winner = summary["best"]
            .as_str()
            .filter(|_| summary["decided"] == true);
        json!([winner, gate.code, ran.stdout.contains("`failed_score: 0`")])
    };
    assert_eq!(verdict(""), json!([null, 2, true]));
    assert_eq!(
        verdict("until: { best_within: 50% }"),
        json!([null, 2, true])
    );
    assert_eq!(verdict("failed_score: 0"), json!(["s0", 1, false]));
    assert_eq!(verdict("failed_score: none"), json!(["s1", 0, false]));
}

#[test]
fn metrics_that_differ_only_in_case_get_a_message() {
    let sandbox = task("", &["echo cost=1 Depth=1", "echo cost=1 depth=2"]);
    let ran = sandbox.run("run e.yaml").exits(0);
    ran.says("the metrics `Depth` and `depth` differ only in letter case");
}

#[test]
fn a_wrong_pattern_or_score_names_its_line() {
    for (keys, message) in [
        ("read: { cost: '(' }", "is no regular expression"),
        ("read: { cost: 'o \\d+' }", "needs parentheses"),
        ("failed_score: zero", "must be a number or `none`"),
    ] {
        let ran = task(keys, &["true"]).run("run e.yaml").exits(2);
        ran.says("e.yaml:4: ").says(message);
    }
}

#[test]
fn a_value_with_three_dots_gives_any_number_of_arguments() {
    let sandbox = Sandbox::with(
        "tasks: { runs: 1, objective: { minimize: x }, solvers: [{
           command: \"sh -c 'echo x=$#' sh {flags...}\", args: { flags: ['', -v, --restart luby] } }] }",
    );
    sandbox
        .run("run e.yaml")
        .exits(0)
        .never_says("does not use");
    let mut counts = sandbox.numbers("tasks", "score");
    counts.sort_by(f64::total_cmp);
    assert_eq!(counts, [0.0, 1.0, 2.0]);
}
