//! What people type and save, in experiments, commands and files.

use crate::sandbox::*;

#[test]
fn a_label_finds_its_variant_however_its_numbers_are_spelled() {
    let sandbox = Sandbox::with(
        "name: 2024.10\nslider:\n  dataset: p.txt\n  solvers:\n  \
         - { solver: external, name: bot, command: 'sh bot.sh {n}', args: { n: [1e3, 0.00001] } }",
    );
    sandbox.write("p.txt", PUZZLE);
    sandbox.write("bot.sh", "echo $1 >> seen; echo URD");
    sandbox.run("run e.yaml --jobs 1").exits(0);
    let seen = sandbox.read("seen");
    assert!(
        seen.contains("1000\n") && seen.contains("0.00001\n"),
        "{seen}"
    );
    let json = sandbox
        .run("compare results/2024.10 'bot(n=1000.0)' 'bot(n=1e-5)' --json")
        .exits(0)
        .json();
    assert_eq!([&json["a"], &json["b"]], ["bot(n=1000)", "bot(n=0.00001)"]);
}

#[test]
fn doubtful_self_reports_get_a_warning_and_keep_their_rows() {
    let sandbox = Sandbox::with(
        "game2048: { runs: 1,
           solvers: [{ solver: external, protocol: output-txt, command: 'sh play.sh {seed}' }] }",
    );
    sandbox.write(
        "play.sh",
        "printf 'Score - 3000\\nmax_tile = 8\\nTime = 1,250' > output.txt",
    );
    let ran = sandbox.run("run e.yaml").exits(0);
    ran.says("which is implausible").says("is ambiguous");
    sandbox
        .run("compare results/e external external")
        .says("which is implausible");
    let results = sandbox.results("results/e");
    let row = &results.game2048()[0];
    assert_eq!((row.game.score, row.game.max_tile), (3000, 8));
    assert_eq!(row.metric("claimed_seconds"), None);

    sandbox.edit("play.sh", "= 8\\nTime = 1,250", "= 256\\nTime = 999");
    sandbox.run("run e.yaml").exits(0).never_says("Warning");
    assert_eq!(
        sandbox.numbers("game2048", "metric_claimed_seconds"),
        [999.0]
    );
    assert!(sandbox.numbers("game2048", "seconds")[0] < 60.0);
}

#[test]
fn a_folder_in_a_zip_is_no_puzzle_and_a_name_with_a_space_scores() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "p.zip",
        zip(&[("d.txt/", b""), ("d.txt/ a.txt", PUZZLE.as_bytes())]),
    );
    sandbox.run("slider solve p.zip --output s.csv").exits(0);
    sandbox
        .run("slider score p.zip s.csv")
        .exits(0)
        .says("Score:  9");
}

#[test]
fn a_workbook_is_named_as_one() {
    let sandbox = Sandbox::new();
    sandbox.write("p.txt", PUZZLE);
    for name in ["s.xlsx", "renamed.csv"] {
        sandbox.write(name, zip(&[("xl/workbook.xml", b"<workbook/>")]));
        sandbox
            .run(&format!("slider score p.txt {name}"))
            .exits(2)
            .says("save it as CSV");
    }
}

#[test]
fn a_puzzle_named_like_a_formula_is_text_in_a_submission_and_still_scores() {
    let sandbox = Sandbox::new();
    sandbox.write("p/=1+1.txt", PUZZLE);
    sandbox.run("slider solve p --output s.csv").exits(0);
    assert_eq!(sandbox.read("s.csv"), "filename,moves\n'=1+1.txt,URD\n");
    let scored = sandbox.run("slider score p s.csv --json").exits(0);
    assert_eq!(scored.json()["score"], 9);
}
