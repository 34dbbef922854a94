//! `harness gate`.

use crate::builds::{builds, repository};
use crate::sandbox::*;

/// No noise in times as short as these tests' passes this margin.
const GATE: &str = "gate e.yaml --base main --margin 50%";
const BASE: &str = "echo x=$((100 + $1 % 7))";

#[test]
fn it_passes_an_equal_or_better_change_and_fails_a_worse_or_broken_one_early() {
    let sandbox = repository(&[BASE]);
    sandbox.edit("e.yaml", "runs: 40", "runs: 5000");
    for (change, code, text) in [
        (BASE, 0, "The gate passes against main."),
        ("echo x=200", 0, "the change is better"),
        ("echo x=10", 1, "significantly worse than the base's"),
        ("[ $1 = 90 ] && exit 1; echo x=200", 1, "such as seed 90"),
    ] {
        sandbox.write("s.sh", change);
        sandbox.run(GATE).exits(code).says(text);
        assert!(sandbox.rows("results/e-gate").len() < 500, "{change}");
    }
    assert_eq!(builds(&sandbox), 1 + 4);
    assert!(!sandbox.path("results/e").exists());
}

#[test]
fn a_slower_change_fails_unless_its_score_is_better() {
    let sandbox = repository(&[BASE]);
    sandbox.write("s.sh", format!("sleep 0.1; {BASE}"));
    let json = sandbox
        .run("gate e.yaml --base main --json")
        .exits(1)
        .json();
    assert_eq!(json["programs"][0]["slowdown"]["is_clear"], true);
    assert!(
        sandbox
            .read("report/e-gate/README.md")
            .contains("The gate fails")
    );
    assert_eq!(json["programs"][0]["identical"], true);
    sandbox.write("s.sh", "sleep 0.1; echo x=300");
    sandbox
        .run("gate e.yaml --base main")
        .exits(0)
        .says("which its better score excuses");
}

#[test]
fn both_sides_have_the_work_trees_checker_and_instances() {
    let sandbox = repository(&["cat"]);
    sandbox.edit(
        "e.yaml",
        "runs: 40",
        "instances: in/\n  check: sh check.sh {output}",
    );
    sandbox.write("check.sh", "echo x=$(cat $1)");
    sandbox.write("in/a", "5");
    sandbox.run(GATE).exits(2).says("one instance is too few");
    sandbox.write("in/b", "7");
    let json = sandbox.run(&format!("{GATE} --json")).exits(0).json();
    assert_eq!(json["programs"][0]["identical"], true);
}

#[test]
fn seeds_that_are_played_for_the_time_do_not_count_for_the_score() {
    let pause = "sleep 0.0$((($1 + N) % 2 * 3))";
    let sandbox = repository(&[&format!("N=0; {pause}; echo x=5")]);
    sandbox.edit("e.yaml", "runs: 40", "runs: 4");
    sandbox.write("s.sh", format!("N=1; {pause}; echo x=$(($1 > 4 ? 1 : 5))"));
    let json = sandbox.run(&format!("{GATE} --json -j 8")).exits(0).json();
    assert!(json["trials"].as_u64() > Some(8), "{json}");
}

#[test]
fn a_base_that_cannot_run_passes_nothing_and_leaves_no_old_comment() {
    let sandbox = repository(&["cat weights.log"]);
    sandbox.write("weights.log", "x=1");
    sandbox
        .run(&format!("{GATE} --markdown c.md"))
        .exits(2)
        .says("fails every trial");
    assert!(sandbox.read("c.md").starts_with("**The gate cannot judge"));
    sandbox
        .run("gate e.yaml --base nope --markdown c.md")
        .exits(2);
    assert!(sandbox.read("c.md").starts_with("**The gate could not run"));
    sandbox
        .run(&format!("{GATE} --markdown e.yaml"))
        .exits(2)
        .says("is the experiment");
}

#[test]
fn the_comment_keeps_users_text_as_text() {
    let sandbox = repository(&[BASE]);
    sandbox.edit("e.yaml", "name: s", "name: \"@all `x` | <b>\\n#1\"");
    sandbox.write("s.sh", "echo x=1");
    sandbox
        .run(&format!("{GATE} --markdown comment.md"))
        .exits(1);
    let comment = sandbox.read("comment.md");
    assert!(
        comment.starts_with("**The gate fails against `main`.**\n\n- `` @all `x` | <b> #1 ``: "),
        "{comment}"
    );
    assert!(
        comment.contains("\n| `` @all `x` \\| <b> #1 `` | "),
        "{comment}"
    );
}

#[test]
fn what_cannot_be_gated_is_bad_input() {
    let sandbox = repository(&["if", BASE]);
    sandbox
        .run("gate e.yaml --base HEAD~1")
        .exits(2)
        .says("at HEAD~1, the build");
    sandbox
        .run("gate e.yaml --base nowhere")
        .exits(2)
        .says("--base: there is no commit");
    sandbox.write("e.yaml", "game2048: { solvers: [{ solver: dijkstra }] }");
    sandbox.run(GATE).exits(2).says("`serve`");
    Sandbox::with("")
        .run(GATE)
        .exits(2)
        .says("no git repository");
}
