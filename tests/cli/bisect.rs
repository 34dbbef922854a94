//! `harness bisect`.

use rustix::process::Signal;
use serde_json::json;

use crate::builds::{builds, commit, git, repository};
use crate::sandbox::*;

const BISECT: &str = "bisect e.yaml HEAD~7 HEAD --json";

/// Each commit plays other games, and those from the fifth on score less.
fn noisy(place: usize) -> String {
    let level = if place < 5 { 1000 } else { 900 };
    format!("echo x=$(({level} + $(echo {place} $1 | cksum | cut -d' ' -f1) % 200))")
}

fn history(version: impl Fn(usize) -> String) -> Sandbox {
    let sandbox = repository(&[]);
    (0..8).for_each(|place| commit(&sandbox, &version(place)));
    sandbox
}

fn hash(sandbox: &Sandbox, place: usize) -> String {
    git(sandbox, &format!("rev-parse HEAD~{}", 7 - place))
}

#[test]
fn it_names_the_commit_and_a_second_time_plays_and_builds_nothing() {
    let sandbox = history(noisy);
    let found = sandbox.run(BISECT).exits(0).json();
    assert_eq!(found["commit"], hash(&sandbox, 5));
    assert!(
        (0.03..0.2).contains(&found["loss"].as_f64().unwrap()),
        "{found}"
    );
    assert_eq!(found["trials"], sandbox.rows("results/e-bisect").len());
    assert!(
        sandbox
            .read("report/e-bisect/README.md")
            .contains("made the x worse")
    );
    let before = builds(&sandbox);
    assert_eq!(sandbox.run(BISECT).exits(0).says(" 0 left").json(), found);
    assert_eq!(builds(&sandbox), before);
    assert!(!sandbox.path("built.sh").exists());
}

#[test]
fn it_goes_on_after_an_interruption() {
    let sandbox = history(|place| format!("sleep 0.02; {}", noisy(place)));
    let running = sandbox.start(BISECT);
    wait_until(|| sandbox.path("builds.log").exists() && builds(&sandbox) > 2);
    signal(running, Signal::INT).exits(130);
    let ran = sandbox.run(BISECT).exits(0).never_says(" 0 stored");
    assert_eq!(ran.json()["commit"], hash(&sandbox, 5));
}

#[test]
fn it_passes_over_commits_that_do_not_build_or_run() {
    let sandbox = history(|place| match place {
        3 => "exit 1".into(),
        4 => "if".into(),
        _ => noisy(place),
    });
    let found = sandbox
        .run(BISECT)
        .exits(0)
        .says("every trial failed")
        .json();
    assert_eq!(found["commit"], json!(null));
    assert_eq!(
        found["candidates"],
        json!([3, 4, 5].map(|place| hash(&sandbox, place)))
    );
}

#[test]
fn it_finds_a_slowdown_or_a_metrics_loss_where_the_scores_do_not_differ() {
    let sandbox = history(|place| {
        let pause = if place < 2 { "" } else { "sleep 0.05;" };
        format!("{pause} echo x=0 nodes={}", 5 + place / 6)
    });
    sandbox
        .run("bisect e.yaml HEAD~7 HEAD")
        .exits(0)
        .says("The two ends do not differ.");
    let by = |flags| sandbox.run(&format!("{BISECT} --measure {flags}"));
    assert_eq!(by("seconds").exits(0).json()["commit"], hash(&sandbox, 2));
    assert_eq!(
        by("nodes --better lower").exits(0).json()["commit"],
        hash(&sandbox, 6)
    );
    by("nodes").exits(2).says("--better");
    by("nods --better lower").exits(2).says("has a metric_nods");
}

#[test]
fn it_finds_a_slowdown_on_a_few_puzzles_even_where_that_reaches_the_limit() {
    let sandbox = history(|place| format!("sleep 0.{}; echo gave up", place / 3 * 4));
    sandbox.write(
        "e.yaml",
        "slider: { dataset: { generate: { count: 8 } }, limits: { seconds: 0.3 },
           solvers: [{ solver: external, command: sh s.sh }] }",
    );
    let ran = sandbox.run(&format!("{BISECT} --measure seconds -j 8"));
    assert_eq!(ran.exits(0).json()["commit"], hash(&sandbox, 3));
}

#[test]
fn ends_in_the_wrong_order_and_several_programs_are_refused() {
    let sandbox = history(noisy);
    sandbox
        .run("bisect e.yaml HEAD HEAD~7")
        .exits(2)
        .says("give the older first");
    sandbox.edit(
        "e.yaml",
        "  solvers:",
        "  solvers:\n    - { name: rival, command: echo x=1 }",
    );
    sandbox.run(BISECT).exits(2).says("--variant");
    let found = sandbox
        .run(&format!("{BISECT} --variant s"))
        .exits(0)
        .json();
    assert_eq!(found["commit"], hash(&sandbox, 5));
}
