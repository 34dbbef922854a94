//! Games that failed count as far as they got, and those that were cut off decide no verdict.

use crate::sandbox::*;

/// `early` fails on its first move, and `slow` falls silent after its tenth.
fn with_broken_bots(others: &str) -> Sandbox {
    let sandbox = Sandbox::with(&format!(
        "game2048:\n  runs: 4\n  solvers:\n  - {{ solver: external, name: early, command: echo X }}\n  \
         - {{ solver: external, name: slow, command: sh slow.sh, limits: {{ seconds: 0.5 }} }}\n{others}"
    ));
    sandbox.build_bot("LDRU");
    sandbox.write(
        "slow.sh",
        "for move in 1 2 3 4 5 6 7 8 9 10; do read board; echo $board | ./bot; done; sleep 600",
    );
    sandbox.run("run e.yaml").exits(1);
    sandbox
}

#[test]
fn among_unfinished_games_there_is_no_winner() {
    let sandbox = with_broken_bots("");
    let page = sandbox.read("report/e/README.md");
    let said = page
        .find("early (4 of 4 games) and slow (4 of 4 games)")
        .unwrap();
    assert!(
        said < page
            .find("2048: no ranking, since no game was finished")
            .unwrap()
    );
    assert!(
        !page.contains("is best") && !page.contains("B is better"),
        "{page}"
    );

    let json = sandbox
        .run("compare results/e early slow --json")
        .exits(0)
        .json();
    assert!(
        json["verdict"] == "untested" && json["p_value"].is_null(),
        "{json}"
    );
    sandbox
        .run("compare results/e early slow --fail-if-worse")
        .exits(2)
        .says("4 games of A and 4 of B are unfinished");
}

#[test]
fn the_variants_that_finish_are_still_ranked() {
    let sandbox = with_broken_bots(
        "  - { solver: dijkstra, depth: 0, name: blind }\n  - { solver: expectimax, depth: 1 }",
    );
    let page = sandbox.read("report/e/README.md");
    assert!(page.contains("early is clearly worse than"), "{page}");
    let ranking = sandbox.summary()["game2048"]["ranking"].clone();
    let labels = [0, 1, 2, 3].map(|place| ranking[place]["variant"].clone());
    assert_eq!(
        labels,
        ["expectimax(depth=1)", "blind(depth=0)", "slow", "early"]
    );
}

#[test]
fn only_a_limit_that_the_user_set_cuts_off_a_bot_that_keeps_answering() {
    let sandbox = Sandbox::with("game2048: { solvers: [{ solver: external, command: cat }] }");
    let limits = || sandbox.run("run e.yaml --dry-run").exits(0);
    limits().never_says("seconds");
    sandbox.edit("e.yaml", "cat", "cat, limits: { seconds: 5 }");
    limits().says("seconds: 5");
}

#[test]
fn the_gate_passes_neither_without_a_test_nor_on_an_unfinished_run() {
    let sandbox = Sandbox::with("game2048: { runs: 1, solvers: [{ solver: dijkstra, depth: 1 }] }");
    let gate = || {
        sandbox.run(
            "compare old 'dijkstra(depth=1)' 'dijkstra(depth=1)' --against new --fail-if-worse",
        )
    };
    let run_both = || {
        ["old", "new"].map(|folder| {
            sandbox
                .run(&format!("run e.yaml --results {folder}"))
                .exits(0)
        })
    };
    run_both();
    gate().exits(2).says("one game is too few");
    sandbox.edit("e.yaml", "runs: 1", "runs: 5");
    run_both();
    gate().exits(0);
    sandbox
        .run("run e.yaml --results new --fresh --shard 1/2")
        .exits(0);
    gate().exits(2).says("newest run is unfinished");
}

#[test]
fn times_from_two_runs_come_with_advice_and_the_thread_counts() {
    let sandbox = Sandbox::with("game2048: { runs: 9, solvers: [{ solver: dijkstra, depth: 1 }] }");
    for jobs in [1, 2] {
        sandbox
            .run(&format!("run e.yaml --results {jobs} --jobs {jobs}"))
            .exits(0);
    }
    let compare = "compare 1 'dijkstra(depth=1)' 'dijkstra(depth=1)' --against 2 --measure seconds";
    sandbox
        .run(compare)
        .says("thread counts differ (1 and 2)")
        .says("put both in one experiment");
}

#[test]
fn a_leader_that_often_fails_is_said_to() {
    // The strong bot finishes only its first two games, and fails late in the others.
    let sandbox = Sandbox::with(
        "game2048: { runs: 8, solvers: [{ solver: dijkstra, depth: 0, name: blind },
           { solver: dijkstra, depth: 1 }, { solver: external, name: strong, command: sh bot.sh }] }",
    );
    sandbox.copy_in("examples", ".");
    sandbox.write(
        "bot.sh",
        "echo >> games; [ $(wc -l < games) -le 2 ] && exec python3 bot2048.py\n\
         python3 bot2048.py | sed -u '250s/.*/X/'",
    );
    sandbox.run("run e.yaml --jobs 1").exits(1);
    let page = sandbox.read("report/e/README.md");
    assert!(
        page.contains("strong is ahead overall, but it fails on more games"),
        "{page}"
    );
}

#[test]
fn short_solutions_to_a_few_puzzles_win_nothing_if_the_rest_failed() {
    let sandbox = Sandbox::with(
        "slider: { dataset: p, solvers: [{ solver: external, name: frail, command: sh bot.sh frail },
           { solver: external, name: wordy, command: sh bot.sh wordy }] }",
    );
    for width in 2..14 {
        sandbox.write(
            &format!("p/{width}.txt"),
            format!("1 {width}\n{}\n1\n0 0 0 {}", ".".repeat(width), width - 1),
        );
    }
    sandbox.write(
        "bot.sh",
        "read _ width; [ $1 = wordy ] && echo RR && exit; [ $width -lt 5 ] && echo R",
    );
    sandbox.run("run e.yaml").exits(1);
    let json = sandbox.run("compare results/e wordy frail --json").json();
    assert_eq!(json["verdict"], "worse");
}
