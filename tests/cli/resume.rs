use std::time::Duration;

use harness::Outcome;
use harness::game2048::Game;

use crate::sandbox::*;

const JOURNAL: &str = "results/e/journal/run.log";
/// A few seconds of work on one thread.
pub const LONG: &str = "\
game2048: { runs: 150, solvers: [{ solver: dijkstra, depth: [1, 5], order: layered }, { solver: dijkstra, depth: 3, order: best-first }] }
slider: { dataset: { generate: { count: 300 } }, limits: { states: 150000 }, solvers: [{ solver: [bfs, idastar] }] }
";
/// A bot that plays no move until the file `go` exists.
const STUCK: &str = "slider: { dataset: p.txt, solvers: [{ solver: bfs }, { solver: external, command: sh bot.sh }] }";

fn stuck() -> Sandbox {
    let sandbox = Sandbox::with(STUCK);
    sandbox.write("p.txt", PUZZLE);
    sandbox.write("bot.sh", "while [ ! -e go ]; do sleep 0.02; done; echo URD");
    sandbox
}

#[test]
fn a_run_killed_at_random_points_ends_as_an_unbroken_one() {
    let sandbox = Sandbox::with(LONG);
    sandbox
        .run("run e.yaml --results whole --report whole-report")
        .exits(0);
    let mut random = rand_mt::Mt::new(1);
    for round in 0..5 {
        let (before, mut child) = (
            sandbox.journalled(JOURNAL),
            sandbox.start("run e.yaml --jobs 1"),
        );
        wait_until(|| {
            round % 2 == 1
                || sandbox.journalled(JOURNAL) > before
                || child.try_wait().unwrap().is_some()
        });
        std::thread::sleep(Duration::from_millis(u64::from(random.next_u32() % 200)));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    let ran = sandbox.run("run e.yaml").exits(0);
    assert!(!ran.stderr.contains(": 0 stored"), "{ran:?}");
    assert_eq!(sandbox.rows("results/e"), sandbox.rows("whole"));
    assert!(!sandbox.path("results/e/journal").exists());
}

#[test]
fn a_journal_cut_off_anywhere_loses_only_what_was_cut() {
    let sandbox = Sandbox::with(SMALL);
    sandbox.run("run e.yaml --results whole").exits(0);
    sandbox
        .run("run e.yaml --results source --shard 1/1")
        .exits(0);
    let journal = sandbox.read("source/journal/shard-1-of-1.log");
    let row_end = journal.rfind("}}\n").unwrap() + 2;
    for cut in [5, 60, journal.len() / 2, row_end - 1, row_end] {
        sandbox.write(&format!("{cut}/journal/shard-1-of-1.log"), &journal[..cut]);
        let is_whole_row = |line: &&str| line.ends_with("}}\n") && !line.starts_with("format");
        let kept = journal[..cut]
            .split_inclusive('\n')
            .filter(is_whole_row)
            .count();
        // The shard appends to the cut-off journal, and the plain run reads both stretches.
        sandbox
            .run(&format!("run e.yaml --results {cut} --shard 1/1"))
            .exits(0)
            .says(&format!(": {kept} stored"));
        sandbox
            .run(&format!("run e.yaml --results {cut}"))
            .exits(0)
            .says(" 0 left");
        assert_eq!(sandbox.rows(&cut.to_string()), sandbox.rows("whole"));
    }
}

#[test]
fn a_failed_write_loses_nothing() {
    let sandbox = Sandbox::with(SMALL);
    sandbox.run("run e.yaml --results whole").exits(0);
    // First the journal cannot be written, and then, with every row in a journal, the tables.
    sandbox
        .shell("ulimit -f 4; exec \"$0\" run e.yaml")
        .exits(1)
        .says("cannot write results/e/journal/run.log");
    sandbox.run("run e.yaml --shard 1/1").exits(0);
    sandbox
        .shell("ulimit -f 4; exec \"$0\" run e.yaml")
        .exits(1)
        .says("cannot write results/e/");
    sandbox
        .run("report results/e")
        .exits(0)
        .says("has not finished, and has stored 34 of its 34 trials");
    sandbox.run("run e.yaml").exits(0).says(" 0 left");
    assert_eq!(sandbox.rows("results/e"), sandbox.rows("whole"));
}

#[test]
fn a_second_run_is_turned_away_and_ctrl_c_says_how_to_go_on() {
    let sandbox = stuck();
    let first = sandbox.start("run e.yaml --jobs 2");
    wait_until(|| sandbox.journalled(JOURNAL) == 1);
    sandbox
        .run("run e.yaml")
        .exits(1)
        .says("another run is already running in this folder");
    sandbox
        .run("run e.yaml --shard 1/2")
        .exits(1)
        .says("already running");
    signal(first, Signal::INT)
        .exits(130)
        .says("run the same command again");
    sandbox.write("go", "");
    sandbox
        .run("run e.yaml")
        .exits(0)
        .says("2 trials: 1 stored, 1 left");
}

#[test]
fn a_running_shard_keeps_out_its_twin_and_a_whole_run() {
    let sandbox = stuck();
    let shard = sandbox.start("run e.yaml --shard 2/2");
    wait_until(|| {
        std::fs::metadata(sandbox.path("results/e/journal/shard-2-of-2.log"))
            .is_ok_and(|file| file.len() > 0)
    });
    sandbox
        .run("run e.yaml --shard 2/2")
        .exits(1)
        .says("shard 2 of 2");
    sandbox.run("run e.yaml").exits(1).says("shard 2 of 2");
    sandbox.run("run e.yaml --shard 1/2").exits(0);
    signal(shard, Signal::KILL);
    sandbox.write("go", "");
    sandbox.run("run e.yaml").exits(0).says("1 stored, 1 left");
}

#[test]
fn rows_that_ran_out_of_time_or_were_wrong_wait_for_retry() {
    for (mood, outcome) in [("sleep 600", "time_limit"), ("echo U", "invalid")] {
        let sandbox = stuck();
        sandbox.edit(
            "e.yaml",
            "bot.sh",
            "bot.sh, reuse: true, limits: { seconds: 1 }",
        );
        sandbox.write("bot.sh", "${MOOD:-echo URD}");
        sandbox.shell(&format!("MOOD='{mood}' \"$0\" run e.yaml"));
        sandbox
            .run("run e.yaml")
            .says(&format!("Reusing 1 {outcome} row;"));
        assert_eq!(sandbox.rows("results/e")[1]["outcome"], outcome);
        sandbox
            .run("run e.yaml --retry")
            .exits(0)
            .says("1 stored, 1 left");
        assert_eq!(sandbox.rows("results/e")[1]["outcome"], "solved");
    }
}

#[test]
fn a_merge_does_not_retry_what_its_shards_have_just_retried() {
    let sandbox = stuck();
    sandbox.write("bot.sh", "echo U");
    sandbox.run("run e.yaml").exits(1);
    sandbox
        .run("run e.yaml --retry --shard 1/1")
        .says("1 stored, 1 left");
    sandbox.run("run e.yaml --retry").says("2 stored, 0 left");
    sandbox.run("run e.yaml --retry").says("1 stored, 1 left");
}

#[test]
fn a_game_that_runs_out_of_time_keeps_its_score() {
    const MOVES: usize = 40;
    let sandbox = Sandbox::with(
        "game2048: { runs: 1, seed: 7, limits: { seconds: 2 },
           solvers: [{ solver: external, command: sh bot.sh }] }",
    );
    let mut game = Game::new(7);
    let mut script = String::new();
    for _ in 0..MOVES {
        let direction = game.board().legal_moves().next().unwrap();
        game.play(direction);
        script += &format!("read board; echo {direction}\n");
    }
    sandbox.write("bot.sh", script + "sleep 600");
    sandbox.run("run e.yaml").exits(0);
    let results = sandbox.results("results/e");
    let row = &results.game2048()[0];
    assert!(game.score() > 0);
    assert_eq!(
        (row.outcome, row.game.score),
        (Outcome::TimeLimit, game.score())
    );
    assert_eq!(row.game.moves, Some(MOVES as u64));
}

#[test]
fn a_built_in_solver_is_stopped_by_the_time_limit() {
    let sandbox = Sandbox::with(
        "game2048: { runs: 1, limits: { seconds: 0.3 },
           solvers: [{ solver: expectimax, depth: 5, cutoff: 0.001 }] }",
    );
    sandbox.run("run e.yaml").exits(0);
    assert_eq!(sandbox.rows("results/e")[0]["outcome"], "time_limit");
}

#[test]
fn an_interrupted_fresh_run_is_resumed_as_one() {
    let sandbox = stuck();
    sandbox.write("go", "");
    sandbox.run("run e.yaml").exits(0);
    std::fs::remove_file(sandbox.path("go")).unwrap();
    let fresh = sandbox.start("run e.yaml --fresh --jobs 2");
    wait_until(|| sandbox.journalled(JOURNAL) == 1);
    signal(fresh, Signal::INT).exits(130);
    sandbox.write("go", "");
    sandbox.run("run e.yaml").exits(0).says("1 stored, 1 left");
    let reusing = sandbox.run("run e.yaml --reuse").exits(0);
    reusing.says("2 stored, 0 left");
}

/// A table that is just what the experiment asks for is kept whole. In a folder with a damaged
/// file it is put together again row by row, and must come out the same.
#[test]
fn a_table_that_is_kept_equals_one_that_is_rebuilt() {
    let start =
        "game2048: { seed: 1, runs: 9, solvers: [{ name: a, solver: dijkstra, depth: [2, 1] }] }
slider: { dataset: set, solvers: [{ solver: [greedy, bfs] }] }";
    let edits: [fn(&Sandbox); 5] = [
        |_| {},
        |sandbox| sandbox.edit("e.yaml", "name: a", "name: b"),
        |sandbox| sandbox.edit("e.yaml", "[2, 1]", "[1, 2]"),
        |sandbox| sandbox.edit("e.yaml", "runs: 9", "runs: 8"),
        |sandbox| drop(sandbox.shell("mv set/p.txt set/q.txt").exits(0)),
    ];
    for edit in edits {
        let sandbox = Sandbox::with(start);
        sandbox.write("set/p.txt", PUZZLE);
        sandbox.run("run e.yaml --results kept").exits(0);
        sandbox
            .shell("cp -r kept rebuilt && mkdir rebuilt/aside && touch rebuilt/aside/tasks.parquet")
            .exits(0);
        edit(&sandbox);
        let [kept, rebuilt] = ["kept", "rebuilt"].map(|folder| {
            let counts = sandbox
                .run(&format!("run e.yaml --dry-run --results {folder}"))
                .exits(0)
                .stdout;
            sandbox
                .run(&format!("run e.yaml --results {folder}"))
                .exits(0)
                .says(" 0 left");
            let table =
                |game| std::fs::read(sandbox.path(&format!("{folder}/{game}.parquet"))).unwrap();
            (
                counts,
                table("game2048"),
                table("slider"),
                sandbox.summary(),
            )
        });
        assert!(kept == rebuilt, "{}", sandbox.read("e.yaml"));
    }
}
