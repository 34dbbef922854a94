//! Rows do not depend on `--jobs`, on order or on resuming.

use crate::sandbox::*;

fn with_bot(source: &str, runs: u32) -> Sandbox {
    let sandbox = Sandbox::with(&format!(
        "game2048: {{ runs: {runs}, solvers: [{{ solver: python, function: 'bot.py:move' }}] }}"
    ));
    sandbox.write("bot.py", source);
    sandbox
}

const STATEFUL: &str = "
import random
rng = random.Random(0)
def move(board, legal): return rng.choice(legal)
";

#[test]
fn a_bot_with_state_gives_the_rows_of_fresh_processes_however_it_is_run() {
    let sandbox = with_bot(STATEFUL, 6);
    sandbox.write(
        "fresh.yaml",
        sandbox
            .read("e.yaml")
            .replace("solver:", "fresh_process: true, solver:"),
    );
    sandbox
        .run("run fresh.yaml --results results/e")
        .exits(0)
        .never_says("state");
    let alone = sandbox.column("game2048", "actions");
    for line in [
        "\"$0\" run e.yaml --jobs 1",
        "\"$0\" run e.yaml --jobs 2",
        "\"$0\" run e.yaml --shard 1/2 && \"$0\" run e.yaml",
        "sed s/6/3/ e.yaml > few; \"$0\" run few --results results/e && \"$0\" run e.yaml --reuse",
    ] {
        std::fs::remove_dir_all(sandbox.path("results")).unwrap();
        sandbox.shell(line).exits(0);
        assert_eq!(sandbox.column("game2048", "actions"), alone, "{line}");
        assert!(sandbox.read("report/e/README.md").contains("carries state"));
        assert!(!sandbox.path("results/e/aside").exists());
    }
}

#[test]
fn a_race_takes_back_the_rounds_that_state_has_spoilt() {
    let sandbox = with_bot(STATEFUL, 20);
    sandbox.edit("e.yaml", "runs: 20", "runs: 20, until: { mean_within: 1% }");
    sandbox.run("run e.yaml --jobs 2").exits(0);
    let raced = sandbox.column("game2048", "actions");
    sandbox.edit("e.yaml", "solver:", "fresh_process: true, solver:");
    sandbox.run("run e.yaml").exits(0);
    assert_eq!(sandbox.column("game2048", "actions"), raced);
}

#[test]
fn weights_that_are_drawn_at_load_time_are_drawn_anew_for_each_game() {
    const SOURCE: &str = "
import random
rng = random.Random()
WEIGHTS = [rng.random() for _ in range(99)]
def move(board, legal):
    return max(legal, key=lambda way: WEIGHTS[(sum(map(sum, board)) + ord(way)) % 99]), {'w': WEIGHTS[0]}
";
    let sandbox = with_bot(SOURCE, 6);
    sandbox
        .run("run e.yaml --jobs 2")
        .exits(0)
        .says("does not repeat");
    let mut draws = sandbox.numbers("game2048", "metric_w");
    draws.sort_by(f64::total_cmp);
    assert!(
        draws.array_windows().all(|[a, b]| b - a > 1e-12),
        "{draws:?}"
    );
}

#[test]
fn a_bot_that_does_not_repeat_by_nature_is_run_as_it_is_and_marked() {
    const SOURCE: &str = "
import os
open('loads', 'a').write('x')
def move(board, legal): return legal[os.urandom(1)[0] % len(legal)]
";
    let sandbox = with_bot(SOURCE, 30);
    sandbox
        .run("run e.yaml --jobs 1")
        .exits(0)
        .never_says("again, each");
    assert_eq!(sandbox.read("loads"), "xxx");
    sandbox.run("run e.yaml --reuse").exits(0).says(" 0 left");
    assert!(
        sandbox
            .read("report/e/README.md")
            .contains("python does not repeat")
    );
}

#[test]
fn trials_that_share_a_scratch_file_give_the_rows_that_they_give_alone() {
    let sandbox = Sandbox::with(
        "tasks: { runs: 6, objective: { minimize: x }, solvers: [
           { name: a, command: 'sh s.sh {seed} 1' }, { name: b, command: 'sh s.sh {seed} 100' }] }",
    );
    sandbox.write(
        "s.sh",
        "echo $(($1 * $2)) > answer; sleep 0.1; echo x=$(cat answer)",
    );
    let right = [1.0, 100.0].map(|factor| (1..=6).map(move |seed| f64::from(seed) * factor));
    let right: Vec<f64> = right.into_iter().flatten().collect();
    for line in [
        "\"$0\" run e.yaml --jobs 2",
        "for i in 1 2; do \"$0\" run e.yaml --jobs 1 --shard $i/2 & done; wait; \"$0\" run e.yaml",
    ] {
        sandbox.shell(line).exits(0);
        assert_eq!(sandbox.numbers("tasks", "score"), right, "{line}");
    }
}

#[test]
fn collisions_that_leave_no_equal_scores_are_found_too() {
    const AT_THE_START: &str =
        "echo $1 > copy; sleep 0.02; n=$(cat copy); sleep 0.0$(($1 * 7 % 10))
                                echo x=$((n * 100 + $1))";
    const AS_FAILURES: &str = "mkdir work || exit 1; sleep 0.3; rmdir work; echo x=$(($1 * 101))";
    for (script, runs) in [(AT_THE_START, 40), (AS_FAILURES, 6)] {
        let sandbox = Sandbox::with(&format!(
            "tasks: {{ runs: {runs}, objective: {{ minimize: x }},
               solvers: [{{ command: 'sh s.sh {{seed}}' }}] }}"
        ));
        sandbox.write("s.sh", script);
        sandbox.run("run e.yaml --jobs 2").exits(0);
        let right: Vec<f64> = (1..=runs).map(|seed| f64::from(seed * 101)).collect();
        assert_eq!(sandbox.numbers("tasks", "score"), right, "{script}");
    }
}

#[test]
fn a_program_that_strays_now_and_then_is_only_marked() {
    let sandbox = Sandbox::with(
        "tasks: { runs: 40, objective: { minimize: x }, solvers: [{ command: sh s.sh }] }",
    );
    sandbox.write(
        "s.sh",
        "echo >> calls; [ $(wc -l < calls) = 41 ] && echo x=2 || echo x=1",
    );
    let run = sandbox.run("run e.yaml --jobs 1");
    run.exits(0).says("does not repeat:").never_says("copies");
}

#[test]
fn one_variant_that_does_not_repeat_is_found_among_others_that_do() {
    let sandbox = Sandbox::with(
        "tasks: { runs: 9, objective: { minimize: x },
           solvers: [{ command: 'sh s.sh {seed} {n}', args: { n: [0, 1, 2, 3] } }] }",
    );
    sandbox.write("s.sh", "sleep 0.2; [ $2 = 3 ] && echo x=$$ || echo x=$1");
    let run = sandbox.run("run e.yaml --jobs 1").exits(0);
    run.says("n=3) does not repeat").never_says("n=0) does");
}

#[test]
fn weights_that_follow_from_the_clock_are_noticed() {
    const SOURCE: &str = "
import random, time
rng = random.Random(int(time.time()))
WEIGHTS = [rng.random() for _ in range(99)]
def move(board, legal):
    return max(legal, key=lambda way: WEIGHTS[(sum(map(sum, board)) + ord(way)) % 99])
";
    let sandbox = with_bot(SOURCE, 4);
    sandbox.run("run e.yaml").exits(0).says("does not repeat");
}

#[test]
fn a_sound_program_costs_few_replays_and_gets_no_mark() {
    let sandbox = Sandbox::with(
        "tasks: { runs: 100, objective: { minimize: x },
           solvers: [{ command: 'sh s.sh {seed} {n}', args: { n: [1, 2] } }] }",
    );
    sandbox.write("s.sh", "echo >> calls; echo x=$(($1 % 3)) took=$$");
    sandbox
        .run("run e.yaml --jobs 2")
        .exits(0)
        .never_says("Warning");
    assert!((201..=218).contains(&sandbox.read("calls").len()));
}

#[test]
fn runs_that_seed_from_the_clock_decide_nothing() {
    for keys in ["", "until: { best_within: 1% },"] {
        let sandbox = Sandbox::with(&format!(
            "tasks: {{ runs: 40, objective: {{ minimize: x }}, {keys} solvers: [
               {{ name: a, command: sh s.sh a }}, {{ name: b, command: 'sh s.sh b {{seed}}' }}] }}"
        ));
        // The draws of a and b lie far apart, and which is the lower changes every second.
        sandbox.write(
            "s.sh",
            "now=$(date +%s); [ $1 = a ] && now=$((now + 1)); echo x=$((now % 2 * 1000 + now % 100))",
        );
        sandbox
            .run("run e.yaml")
            .exits(0)
            .says("its seed from the clock");
        assert_eq!(sandbox.summary()["tasks"]["decided"], false);
        let compared = sandbox.run("compare results/e a b --json").json();
        assert_eq!(compared["verdict"], "no_clear_difference");
        let copies = sandbox.column("tasks", "is_copy");
        let originals = copies[..40].iter().filter(|copy| copy.is_null()).count();
        assert!(compared["n_a"] == originals && originals < 20, "{compared}");
    }
}

#[test]
fn a_program_without_chance_keeps_its_verdict() {
    let sandbox = Sandbox::with(
        "tasks: { runs: 20, objective: { minimize: x },
           solvers: [{ name: a, command: echo x=1 }, { name: b, command: echo x=2 }] }",
    );
    sandbox.run("run e.yaml").exits(0).never_says("Warning");
    assert_eq!(sandbox.summary()["tasks"]["decided"], true);
}
