use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::sandbox::*;

const PREPARE: &str = "2048 prepare --size tiny --output t";

/// The smallest file, prepared once for all the tests that need it.
pub static TABLES: LazyLock<PathBuf> = LazyLock::new(|| {
    let sandbox = Sandbox::new();
    sandbox.run(PREPARE).exits(0).says("Tables: t");
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("smallest.tables");
    // Under nextest each test is a process, and another may be reading it.
    let copy = path.with_extension(std::process::id().to_string());
    fs::copy(sandbox.path("t"), &copy).unwrap();
    fs::rename(copy, &path).unwrap();
    path
});

fn with_tables(experiment: &str) -> (Sandbox, Vec<u8>) {
    let sandbox = Sandbox::with(experiment);
    let bytes = fs::read(&*TABLES).unwrap();
    sandbox.write("t", &bytes);
    (sandbox, bytes)
}

fn values(sandbox: &Sandbox, board: &str) -> serde_json::Value {
    let hint = format!("2048 hint {board} --json --solver 'tablebase(tables=t)'");
    sandbox.run(&hint).exits(0).json()["values"].clone()
}

/// A file is too large to keep as a fixture. But one that is the very same stands in for it.
#[test]
fn each_format_is_written_as_it_always_was_and_plays() {
    let (sandbox, newest) = with_tables("");
    let hash = |bytes: &[u8]| blake3::hash(bytes).to_hex()[..16].to_owned();
    assert_eq!(hash(&newest), "12f6df7d47b17c02");

    let header_of_format_1 = b"2048TBLS\x01\0\0\0\x02\0\0\0";
    sandbox.write("t", header_of_format_1);
    sandbox.run(PREPARE).exits(0).says("older format");
    assert_eq!(
        hash(&fs::read(sandbox.path("t")).unwrap()),
        "b8c9078241323e56"
    );
    let in_formation = values(&sandbox, "4096,1024,256,0/512,128,32,2/16,8,2,0/4,2,0,0");
    assert!(in_formation["R"].as_f64().unwrap() < 21.0, "{in_formation}");
    assert!(in_formation["U"].as_f64().unwrap() > 90.0, "{in_formation}");
}

#[test]
fn renaming_the_file_keeps_its_rows() {
    let (sandbox, _) = with_tables(
        "game2048: { runs: 2, solvers: [{ solver: tablebase, tables: t, effort: 1 }] }",
    );
    sandbox.run("run e.yaml").exits(0);
    fs::rename(sandbox.path("t"), sandbox.path("tiny.tables")).unwrap();
    sandbox.edit("e.yaml", "tables: t,", "tables: tiny.tables,");
    sandbox.edit("e.yaml", "runs: 2", "runs: 3");
    sandbox.run("run e.yaml").exits(0);
    assert_eq!(sandbox.numbers("game2048", "run"), [0.0, 0.0, 1.0]);
    assert_eq!(
        sandbox.column("game2048", "param_tables"),
        ["tiny.tables"; 3]
    );
    sandbox.run("verify results/e").exits(0);
}

#[test]
fn another_file_under_a_new_name_gets_no_old_rows() {
    let sandbox = Sandbox::with(
        "game2048: { runs: 1, solvers: [{ solver: ntuple, weights: v1/one-game.ntuple }] }",
    );
    sandbox.copy_in("tests/fixtures", ".");
    sandbox.run("run e.yaml").exits(0);
    sandbox.edit("e.yaml", "v1/", "v2/");
    sandbox.run("run e.yaml").exits(0);
    assert_eq!(sandbox.numbers("game2048", "run"), [1.0]);
}

#[test]
fn a_hint_says_whether_it_was_looked_up() {
    let (sandbox, _) = with_tables("");
    let hint = |board: &str| format!("2048 hint {board} --solver 'tablebase(tables=t)'");
    let in_formation = hint("4096,1024,256,0/512,128,32,2/16,8,2,0/4,2,0,0");
    sandbox.run(&in_formation).exits(0).says("from a table");
    let early = hint("2,4,0,0/0,0,0,0/0,8,0,0/0,0,0,2") + " --json";
    assert_eq!(sandbox.run(&early).exits(0).json()["source"], "search");
}

#[test]
fn it_plays_well_and_judges_and_is_verified_without_its_file() {
    let (sandbox, _) = with_tables(
        "game2048: { runs: 4, solvers: [{ solver: tablebase, tables: t, effort: 1 }, { solver: dijkstra, depth: 1 }] }",
    );
    sandbox.run("run e.yaml").exits(0);
    let scores = sandbox.numbers("game2048", "score");
    assert!(
        scores[4..].iter().sum::<f64>() > 4.0 * 30_000.0,
        "{scores:?}"
    );

    let replay = "replay results/e 'dijkstra(depth=1)' --seed 1 --json --judge 'tablebase(tables=t,effort=1)'";
    let judged = sandbox.run(replay).exits(0).json();
    assert!(
        judged["judge"]["disagreements"][0]["loss"]
            .as_f64()
            .unwrap()
            > 0.0
    );
    fs::remove_file(sandbox.path("t")).unwrap();
    sandbox
        .run("verify results/e")
        .exits(0)
        .says("8 rows verified");
}

#[test]
fn a_hint_comes_from_the_table_in_any_corner_and_with_any_large_tiles() {
    let (sandbox, _) = with_tables("");
    let upright = values(&sandbox, "4096,1024,256,0/512,128,32,2/16,8,2,0/4,2,0,0");
    let turned = values(&sandbox, "0,0,2,0/0,2,32,256/2,8,128,65536/4,16,512,131072");
    assert_eq!((&upright["U"], &upright["R"]), (&turned["R"], &turned["U"]));
    // This move shifts the large tiles.
    assert!(upright["R"].as_f64().unwrap() < 21.0, "{upright}");
    assert!(upright["U"].as_f64().unwrap() > 90.0, "{upright}");

    let full = "65536,65536,32768,131072/2,4,8,16/32,64,128,256/512,1024,2048,4096";
    let moves = values(&sandbox, full);
    assert_eq!(
        moves.as_object().unwrap().keys().collect::<Vec<_>>(),
        ["L", "R"]
    );
}

#[test]
fn it_does_not_lose_at_once_where_another_move_is_safer() {
    let (sandbox, _) = with_tables("");
    let completes_its_table = "2,4,8,4/4,8,16,16/512,256,64,4/2048,1024,128,2";
    let looks_hopeless = "256,4096,16,32768/128,256,16384,8192/4,16384,128,0/2,32,16,1024";
    for board in [completes_its_table, looks_hopeless] {
        let hint = format!("2048 hint {board} --json --solver 'tablebase(tables=t)'");
        assert_eq!(sandbox.run(&hint).exits(0).json()["move"], "R", "{board}");
    }
}

#[test]
fn a_value_is_not_below_zero() {
    let (sandbox, _) = with_tables("");
    let board = "1024,32768,4096,32768/2048,0,2048,16/0,32768,4,8192/0,0,32768,64";
    assert_eq!(values(&sandbox, board)["D"], 0);
}

#[test]
fn a_file_that_is_cut_off_or_damaged_is_refused_and_then_completed() {
    let (sandbox, good) = with_tables("game2048: { solvers: [{ solver: tablebase, tables: t }] }");
    let late = good.len() - 5000;
    let changed = |at: usize| [&good[..at], &[good[at] ^ 3], &good[at + 1..]].concat();
    for bytes in [good[..late].to_vec(), changed(late)] {
        sandbox.write("t", bytes);
        sandbox
            .run("run e.yaml")
            .exits(2)
            .says("e.yaml:1: ")
            .says("unfinished or damaged; to complete it, run: harness 2048 prepare --size tiny");
        sandbox.run(&format!("{PREPARE} --jobs 1")).exits(0);
        assert!(fs::read(sandbox.path("t")).unwrap() == good);
    }
    for (bytes, words) in [
        (changed(9), "version 770"),
        (changed(12), "header is damaged"),
        ([&good[..8], &[0], &good[9..]].concat(), "header is damaged"),
        (b"my notes".to_vec(), "not a file of tables"),
    ] {
        sandbox.write("t", &bytes);
        sandbox.run("run e.yaml").exits(2).says(words);
        sandbox.run(PREPARE).exits(2).says(words);
        assert!(fs::read(sandbox.path("t")).unwrap() == bytes);
    }
}

#[test]
fn ctrl_c_keeps_the_layers_so_far() {
    let sandbox = Sandbox::new();
    let preparing = sandbox.start(&format!("{PREPARE} --jobs 1"));
    wait_until(|| fs::metadata(sandbox.path("t")).is_ok_and(|file| file.len() > 1000));
    sandbox.run(PREPARE).exits(2).says("another process");
    signal(preparing, Signal::INT).exits(130).says("resume");
    let (begun, whole) = (
        fs::read(sandbox.path("t")).unwrap(),
        fs::read(&*TABLES).unwrap(),
    );
    assert!(begun.len() < whole.len() && whole.starts_with(&begun));
    sandbox
        .run("2048 prepare --output t")
        .exits(2)
        .says("begun with --size tiny");
}
