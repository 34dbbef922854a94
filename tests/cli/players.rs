use crate::sandbox::*;

const STRONG: &str = "\
game2048:
  runs: 6
  solvers:
    - { solver: dijkstra, depth: 1 }
    - { solver: expectimax, depth: 1 }
    - { solver: montecarlo, playouts: 10 }
    - { solver: ntuple, weights: nets/w, depth: [1, 2] }
";

#[test]
fn the_strong_players_are_strong_repeatable_and_verifiable() {
    let sandbox = Sandbox::new();
    sandbox.write("sub/e.yaml", STRONG);
    sandbox
        .run("2048 train --output sub/nets/w --games 600 --jobs 1")
        .exits(0)
        .says("600 games");
    roxmltree::Document::parse(&sandbox.read("sub/nets/w.svg")).unwrap();
    sandbox
        .run("run sub/e.yaml --results one --jobs 1")
        .exits(0);
    sandbox
        .shell("HARNESS_SIMD=portable \"$0\" run sub/e.yaml --results many --jobs 5")
        .exits(0);
    assert_eq!(sandbox.rows("one"), sandbox.rows("many"));
    let totals: Vec<_> = sandbox
        .results("one")
        .game2048()
        .chunks(6)
        .map(|games| games.iter().map(|row| row.game.score).sum::<u64>())
        .collect();
    assert!(
        totals[1..].iter().all(|&total| total > 3 * totals[0]),
        "{totals:?}"
    );
    assert!(
        sandbox
            .read("report/e/README.md")
            .contains("The best at each budget")
    );

    sandbox
        .run("2048 train --output sub/nets/w --games 5 --resume")
        .exits(0)
        .says("605 games");
    sandbox
        .run("run sub/e.yaml --results one --dry-run")
        .says("18 stored, 12 left");
    std::fs::remove_dir_all(sandbox.path("sub")).unwrap();
    sandbox.run("verify one").exits(0).says("30 rows verified");
}

#[test]
fn every_player_merges_the_largest_tiles_when_it_must() {
    let sandbox = Sandbox::new();
    sandbox.copy_in("tests/fixtures/v1", ".");
    for solver in [
        "dijkstra",
        "montecarlo",
        "expectimax",
        "ntuple(weights=one-game.ntuple,depth=2)",
    ] {
        for (top, moves) in [
            ("65536,65536,32768,131072", vec!["L", "R"]),
            ("16384,65536,32768,131072", vec![]),
        ] {
            let board = format!("{top}/2,4,8,16/32,64,128,256/512,1024,2048,4096");
            let json = sandbox
                .run(&format!("2048 hint {board} --json --solver '{solver}'"))
                .exits(0)
                .json();
            assert_eq!(
                json["values"]
                    .as_object()
                    .unwrap()
                    .keys()
                    .collect::<Vec<_>>(),
                moves,
                "{solver}"
            );
        }
    }
}

#[test]
fn training_is_repeatable_and_saves_on_ctrl_c() {
    let sandbox = Sandbox::new();
    for (name, seed) in [("a", 1), ("b", 1), ("c", 2)] {
        sandbox
            .run(&format!(
                "2048 train --output {name} --games 20 --jobs 1 --seed {seed}"
            ))
            .exits(0);
    }
    let files = sandbox.snapshot();
    assert!(files["a"] == files["b"] && files["a"] != files["c"]);

    let mut training = sandbox.start("2048 train --output long --seconds 600 --jobs 1");
    let mut progress = std::io::BufReader::new(training.stderr.take().unwrap());
    std::io::BufRead::read_line(&mut progress, &mut String::new()).unwrap();
    signal(training, Signal::INT)
        .exits(130)
        .says("Weights: long");
    sandbox
        .run("2048 train --output long --games 1 --resume")
        .exits(0);
}

#[test]
fn a_resumed_training_equals_an_unbroken_one() {
    let sandbox = Sandbox::new();
    for flags in [
        "whole --games 100",
        "parts --games 50",
        "parts --games 50 --resume",
    ] {
        sandbox
            .run(&format!("2048 train --jobs 1 --output {flags}"))
            .exits(0);
    }
    let files = sandbox.snapshot();
    assert!(files["whole"] == files["parts"]);
}

#[test]
fn damaged_and_newer_weights_are_refused() {
    let sandbox = Sandbox::with("game2048: { solvers: [{ solver: ntuple, weights: w }] }");
    let good = std::fs::read(project("tests/fixtures/v1/one-game.ntuple")).unwrap();
    let changed = |at: usize| [&good[..at], &[good[at] ^ 3], &good[at + 1..]].concat();
    let body = [
        &good[..good.len() - 32],
        &u32::MAX.to_le_bytes(),
        &1u64.to_le_bytes(),
        &1f32.to_le_bytes(),
    ]
    .concat();
    let past_the_end = [&body[..], blake3::hash(&body).as_bytes()].concat();
    for (bytes, words) in [
        (changed(999), "checksum"),
        (good[..999].to_vec(), "checksum"),
        (good[..20].to_vec(), "checksum"),
        (changed(9), "version 769"),
        (past_the_end, "past the network's end"),
    ] {
        sandbox.write("w", bytes);
        sandbox
            .run("run e.yaml")
            .exits(2)
            .says("e.yaml:1: ")
            .says(words);
    }
}
