//! What earlier releases stored must open in this one. The fixtures are never written again.

use crate::sandbox::*;

fn version_1() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy_in("tests/fixtures/v1", ".");
    sandbox
}

#[test]
fn results_of_format_1_open_whole() {
    let sandbox = version_1();
    let results = sandbox.results("stored");
    assert_eq!((results.game2048().len(), results.slider().len()), (4, 4));
    let (game, puzzle) = (&results.game2048()[0], &results.slider()[0]);
    assert_eq!(
        (&*game.variant, game.game.seed, game.game.score),
        ("dijkstra(depth=2)", 1, 7020)
    );
    assert_eq!(
        (&*puzzle.game.filename, puzzle.game.moves.as_deref()),
        ("0001.txt", Some("RURULURDLDLDLDLURU"))
    );
    sandbox.run("verify stored").exits(0).says("0 differences");
    sandbox.run("report stored").exits(0);
}

/// The fixture has seeds 1 and 2 in its table, 3 set aside and 4 in a journal.
#[test]
fn rows_of_format_1_are_reused_wherever_they_lie() {
    let sandbox = version_1();
    sandbox
        .run("run fixture.yaml --results stored")
        .exits(0)
        .says("12 stored, 0 left");
    sandbox.run("run fixture.yaml --results anew").exits(0);
    assert_eq!(sandbox.rows("stored"), sandbox.rows("anew"));
}

#[test]
fn weights_of_every_format_open_whole() {
    let v1 = r#"{"U":3375.958984375,"D":3091.735595703125,"R":2065.98388671875,"#;
    let v2 = r#"{"D":1132.160888671875,"U":1120.9722900390625,"R":1066.5457763671875,"#;
    let hint = "2048 hint 2,4,0,0/0,0,0,0/0,8,0,0/0,0,0,2 --json \
        --solver 'ntuple(weights=one-game.ntuple)'";
    for (fixture, values) in [("v1", v1), ("v2", v2)] {
        let sandbox = Sandbox::new();
        sandbox.copy_in(&format!("tests/fixtures/{fixture}"), ".");
        sandbox.run(hint).exits(0).says(values);
        sandbox
            .run("2048 train --output one-game.ntuple --games 1 --resume")
            .exits(0)
            .says("2 games");
    }
}

#[test]
fn a_newer_format_is_refused_and_left_untouched() {
    for file in ["stored/manifest.json", "stored/journal/shard-1-of-1.log"] {
        let sandbox = version_1();
        sandbox.write(
            file,
            sandbox
                .read(file)
                .replace("\"format_version\": 1", "\"format_version\": 4")
                .replace("\"format_version\":1", "\"format_version\":4"),
        );
        let before = sandbox.snapshot();
        for command in [
            "run fixture.yaml --results stored --fresh",
            "report stored",
            "verify stored",
            "compare stored bfs bfs",
        ] {
            sandbox.run(command).exits(2).says("format version 4");
        }
        assert!(sandbox.snapshot() == before);
    }
}

#[test]
fn a_damaged_table_of_format_1_is_kept_and_costs_no_other_tables_rows() {
    let sandbox = version_1();
    let cut = sandbox.snapshot()["stored/slider.parquet"][..900].to_vec();
    sandbox.write("stored/slider.parquet", &cut);
    sandbox
        .run("report stored")
        .exits(2)
        .says("stored/slider.parquet");
    sandbox
        .run("run fixture.yaml --results stored")
        .exits(0)
        .says("stored/slider.parquet")
        .says("8 stored, 4 left");
    assert_eq!(sandbox.snapshot()["stored/slider.parquet.damaged"], cut);
}

#[test]
fn a_programs_rows_of_format_1_keep_their_guessed_files_and_carry_a_note() {
    let sandbox = Sandbox::new();
    sandbox.copy_in("tests/fixtures/v1-programs", ".");
    let before = sandbox.rows("stored");
    sandbox
        .run("report stored")
        .exits(0)
        .says("may be inflated");
    sandbox
        .run("run fixture.yaml --results stored --dry-run")
        .says("0 stored, 4 left");
    let run = || {
        sandbox
            .run("run fixture.yaml --results stored --reuse")
            .exits(0)
    };
    for _ in 0..2 {
        run().says("4 stored, 0 left").says("may be inflated");
    }
    let manifest = sandbox.read("stored/manifest.json");
    assert!(manifest.contains("\"format_version\": 3"));
    for (old, new) in before.iter().zip(sandbox.rows("stored")) {
        assert_eq!(old["game"], new["game"]);
    }
    sandbox
        .run("verify stored")
        .exits(0)
        .says("4 rows verified");

    sandbox.write("bots/moves.sh", sandbox.read("bots/moves.sh") + "\n");
    let ran = run()
        .says("0 stored, 4 left")
        .says("were stored: bots/moves.sh");
    assert!(!ran.stdout.contains("inflated"));
}

/// As in format 1's, the fixture has rows in its table, set aside and in a journal.
#[test]
fn results_of_format_2_open_and_are_reused() {
    let sandbox = Sandbox::new();
    sandbox.copy_in("tests/fixtures/v1-programs", ".");
    sandbox.copy_in("tests/fixtures/v2", "v2");
    let results = sandbox.results("v2/stored");
    assert_eq!((results.game2048().len(), results.slider().len()), (1, 1));
    sandbox
        .run("verify v2/stored")
        .exits(0)
        .says("2 rows verified");
    let run = |flags: &str| {
        let command = format!("run fixture.yaml --results v2/stored {flags}");
        sandbox.run(&command).exits(0)
    };
    run("--dry-run").says("0 stored, 4 left");
    for _ in 0..2 {
        run("--reuse").says("4 stored, 0 left");
    }
    sandbox.write("bots/moves.sh", sandbox.read("bots/moves.sh") + "\n");
    run("--reuse")
        .says("0 stored, 4 left")
        .says("bots/moves.sh");
}

#[test]
fn metrics_tasks_a_race_and_a_tuning_of_format_2_open_and_are_reported() {
    let sandbox = Sandbox::new();
    sandbox.copy_in("tests/fixtures/v2", ".");
    let results = sandbox.results("rounds");
    let last = results.tasks().last().unwrap();
    assert_eq!((last.game.seed, last.metric("seed")), (2, Some(2.0)));
    sandbox.run("verify rounds").exits(0);
    let ran = sandbox.run("report rounds").exits(0);
    ran.says("The race took")
        .says("differs from weak")
        .says("Tuning mine chose n=3");
}

#[test]
fn results_of_format_3_open_with_their_marks_and_their_journal() {
    let sandbox = Sandbox::new();
    sandbox.copy_in("tests/fixtures/v3", ".");
    let rows = sandbox.rows("stored");
    assert_eq!(
        (rows.len(), &rows[5]["outcome"]),
        (6, &"memory_limit".into())
    );
    sandbox.run("verify stored").exits(0);
    let compared = sandbox.run("compare stored clock clock --json").exits(0);
    assert_eq!(compared.json()["n"], 1);
    let report = sandbox.run("report stored").exits(0);
    report.says("has stored 8 of its 8 trials");
}

#[test]
fn results_of_format_3_open_with_their_answers_features_traces_and_history() {
    let sandbox = Sandbox::new();
    sandbox.copy_in("tests/fixtures/v3-answers", ".");
    let row = &sandbox.rows("stored")[1]["game"];
    assert_eq!(row["answer"], "UNSAT");
    assert!(row["trace"].as_str().unwrap().ends_with(",5.0]]"), "{row}");
    sandbox.run("verify stored").exits(0);
    sandbox.run("report stored").exits(0).says("12.50%");
    let answer = sandbox.run("answer stored b").exits(0);
    assert_eq!(answer.stdout, "cost=9\ncost=5\n");
    let versions = sandbox.run("history stored --json").exits(0).json();
    assert_eq!(versions[0]["value"], 1.375);
}

#[test]
fn the_reference_run_is_current() {
    let (experiment, results) = (
        project("experiments/sweep.yaml"),
        project("results/reference"),
    );
    let sandbox = Sandbox::new();
    sandbox
        .run(&format!(
            "run {experiment:?} --results {results:?} --dry-run"
        ))
        .exits(0)
        .says(" 0 left");
    sandbox
        .run(&format!("verify {results:?} --sample 300"))
        .exits(0);
    sandbox.copy_in("results/reference", "results/reference");
    sandbox.copy_in("report/reference/bench", "drawn/bench");
    sandbox
        .run("report results/reference --report drawn")
        .exits(0);
    assert!(
        sandbox.read("drawn/README.md")
            == std::fs::read_to_string(project("report/reference/README.md")).unwrap()
    );
}
