//! Damage is found and mended.

use harness::polars::prelude::{Column, DataType};

use crate::sandbox::*;

fn stored() -> Sandbox {
    let sandbox = Sandbox::with(SMALL);
    sandbox.run("run e.yaml").exits(0);
    sandbox
}

#[test]
fn a_changed_row_is_named_and_computed_again() {
    let sandbox = stored();
    let rows = sandbox.rows("results/e");
    // As if it had been edited in a notebook.
    let mut table = sandbox.frame("results/e/game2048.parquet");
    let mut scores: Vec<i64> = table["score"].i64().unwrap().into_no_null_iter().collect();
    scores[2] += 4;
    table
        .with_column(Column::new("score".into(), scores))
        .unwrap();
    sandbox.save_frame("results/e/game2048.parquet", table);

    let name = "dijkstra(depth=1,propagation=avg), seed 3: the row has changed";
    sandbox.run("report results/e").exits(2).says(name);
    sandbox
        .run("verify results/e")
        .exits(1)
        .says("seed 3: `score` is")
        .says("1 difference");
    sandbox
        .run("run e.yaml")
        .exits(0)
        .says(name)
        .says("33 stored, 1 left");
    assert_eq!(sandbox.rows("results/e"), rows);
}

#[test]
fn a_table_that_another_tool_saved_again_is_whole() {
    let sandbox = stored();
    let rows = sandbox.rows("results/e");
    let mut table = sandbox.frame("results/e/game2048.parquet").reverse();
    for (name, data_type) in [("score", DataType::Int32), ("moves", DataType::Float64)] {
        table
            .with_column(table[name].cast(&data_type).unwrap())
            .unwrap();
    }
    table
        .with_column(table["seed"].clone().with_name("index".into()))
        .unwrap();
    sandbox.save_frame("results/e/game2048.parquet", table);
    assert_eq!(sandbox.run("report results/e").exits(0).stderr, "");
    sandbox.run("verify results/e").exits(0);
    sandbox.run("run e.yaml").exits(0).says(" 0 left");
    assert_eq!(sandbox.rows("results/e"), rows);
}

#[test]
fn a_table_that_cannot_be_read_is_kept_aside_and_played_again() {
    let sandbox = stored();
    let rows = sandbox.rows("results/e");
    let stump = sandbox.snapshot()["results/e/slider.parquet"][..900].to_vec();
    sandbox.write("results/e/slider.parquet", &stump);
    sandbox
        .run("report results/e")
        .exits(2)
        .says("slider.parquet: cannot be read");
    let ran = sandbox.run("run e.yaml").exits(0);
    ran.says("slider.parquet: cannot be read")
        .says("24 stored, 10 left");
    assert_eq!(
        sandbox.snapshot()["results/e/slider.parquet.damaged"],
        stump
    );
    assert_eq!(sandbox.rows("results/e"), rows);
}

#[test]
fn a_lost_manifest_costs_no_row() {
    for loss in ["rm manifest.json", "truncate -s 99 manifest.json"] {
        let sandbox = stored();
        let rows = sandbox.rows("results/e");
        sandbox.shell(&format!("cd results/e; {loss}")).exits(0);
        sandbox
            .run("report results/e")
            .exits(2)
            .says("manifest.json");
        sandbox
            .run("run e.yaml")
            .exits(0)
            .says("the rows are kept")
            .says(" 0 left");
        assert_eq!(sandbox.rows("results/e"), rows);
        sandbox.run("verify results/e").exits(0);
    }
}

#[test]
fn someone_elses_files_are_not_taken_for_damaged_results() {
    for name in ["manifest.json", "game2048.parquet"] {
        let sandbox = Sandbox::with(SMALL);
        sandbox.write(&format!("theirs/{name}"), "{}");
        let before = sandbox.snapshot();
        sandbox
            .run("run e.yaml --results theirs")
            .exits(2)
            .says(name);
        assert!(sandbox.snapshot() == before);
    }
}

#[test]
fn a_page_with_a_negative_count_of_values_is_damage_like_any_other() {
    // In Thrift, these bytes come before a data page's count, whose lowest bit is its sign.
    const BEFORE_COUNT: [u8; 2] = [0x2c, 0x15];
    const FILE: &str = "results/e/game2048.parquet";
    let sandbox = stored();
    let sound = sandbox.snapshot().remove(FILE).unwrap();
    let counts = (2..sound.len()).filter(|&at| sound[at - 2..at] == BEFORE_COUNT);
    let report_after_flip = |at: usize| {
        let mut bytes = sound.clone();
        bytes[at] ^= 1;
        sandbox.write(FILE, bytes);
        sandbox.run("report results/e").code
    };
    let codes: Vec<_> = counts.map(report_after_flip).collect();
    assert!(
        codes.contains(&Some(2)) && !codes.contains(&None),
        "{codes:?}"
    );
}

/// `FLIPS=1000` makes it a long test.
#[test]
fn a_flipped_bit_gives_no_wrong_figure_and_no_panic() {
    const FILES: [&str; 6] = [
        "game2048.parquet",
        "slider.parquet",
        "puzzles.parquet",
        "aside/game2048.parquet",
        "manifest.json",
        "journal/shard-1-of-1.log",
    ];
    let sandbox = stored();
    for (old, new, flags) in [
        ("runs: 6", "runs: 4", ""),
        ("runs: 4", "runs: 8", "--shard 1/1"),
    ] {
        sandbox.edit("e.yaml", old, new);
        sandbox.run(&format!("run e.yaml {flags}")).exits(0);
    }
    let sound = sandbox.snapshot();
    let report = sandbox.run("report results/e").exits(0).stdout;
    sandbox.run("run e.yaml").exits(0).says(" 0 left");
    let merged = sandbox.results("results/e");

    let mut random = rand_mt::Mt::new(1);
    for flip in 0..std::env::var("FLIPS").map_or(48, |count| count.parse().unwrap()) {
        let copy = Sandbox::new();
        let file = format!("results/e/{}", FILES[flip % FILES.len()]);
        let bit = random.next_u32() as usize % (8 * sound[&file].len());
        for (name, mut bytes) in sound.clone() {
            if name == file {
                bytes[bit / 8] ^= 1 << (bit % 8);
            }
            copy.write(&name, bytes);
        }
        println!("{file}, bit {bit}");
        let drawn = copy.run("report results/e");
        // The run is unfinished, so a damaged row may be left out of its report, with a warning.
        let has_said_so = drawn.code == Some(2) || drawn.stderr.contains("warning: results/e");
        assert!(
            has_said_so || figures(&drawn.stdout) == figures(&report),
            "{drawn:?}"
        );
        let ran = copy.run("run e.yaml");
        assert!(!drawn.stderr.contains("panic") && !ran.stderr.contains("panic"));
        // A digit of the format's version may turn into a later one.
        if !ran.stderr.contains("which is newer") {
            ran.exits(0);
            assert_same_but_for_new_times(&copy.results("results/e"), &merged);
        }
    }
}

/// A run whose own record is lost adds a note on unknown machines.
fn figures(brief: &str) -> Vec<&str> {
    brief
        .lines()
        .filter(|line| !line.starts_with("Note: Times from different"))
        .collect()
}

fn assert_same_but_for_new_times(found: &harness::Results, expected: &harness::Results) {
    const RUNS_BEFORE: u64 = 2;
    let as_json = |results: &harness::Results| {
        let games = results.game2048().iter().map(serde_json::to_value);
        let puzzles = results.slider().iter().map(serde_json::to_value);
        games.chain(puzzles).map(Result::unwrap).collect::<Vec<_>>()
    };
    let (found, expected) = (as_json(found), as_json(expected));
    assert_eq!(found.len(), expected.len());
    for (mut found, expected) in found.into_iter().zip(expected) {
        if found["run"].as_u64().unwrap() >= RUNS_BEFORE {
            for key in ["run", "seconds", "cpu_seconds"] {
                found[key] = expected[key].clone();
            }
        }
        assert_eq!(found, expected);
    }
}
