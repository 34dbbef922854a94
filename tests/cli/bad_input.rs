use crate::sandbox::*;

/// Under a 1 GiB cap, the command must exit with 2, say each of `words` and change no file.
#[track_caller]
fn refuses(sandbox: &Sandbox, command: &str, words: &[&str]) {
    let before = sandbox.snapshot();
    let ran = sandbox
        .shell(&format!("ulimit -v 1048576 2>/dev/null; exec {command}"))
        .exits(2);
    words.iter().fold(ran, |ran, word| ran.says(word));
    assert!(sandbox.snapshot() == before);
}

#[test]
fn experiments() {
    let bomb = (1..12).fold(
        "a0: &a0 [x, x, x, x, x, x, x, x, x]\n".to_owned(),
        |text, level| {
            format!(
                "{text}a{level}: &a{level} [{}]\n",
                vec![format!("*a{}", level - 1); 9].join(", ")
            )
        },
    );
    let edited = |old: &str, new: &str| SMALL.replacen(old, new, 1);
    let cases: [(String, &[&str]); 23] = [
        (
            edited("depth:", "dept:"),
            &["e.yaml:6: dijkstra has no parameter `dept`; did you mean `depth`?"],
        ),
        (
            edited("runs", "rnus"),
            &["e.yaml:2:", "did you mean `runs`?"],
        ),
        (
            edited("slider:", "slidr:"),
            &["e.yaml:7:", "did you mean `slider`?"],
        ),
        (
            edited("greedy", "gredy"),
            &["e.yaml:11:", "did you mean `greedy`?"],
        ),
        (
            edited("  runs: 6", "  runs: 6\n  runs: 7"),
            &["e.yaml:3: `runs` is given twice"],
        ),
        (
            edited("[1, 2]", "[1, 2]\n      depth: 3"),
            &["e.yaml:7: `depth` is given twice"],
        ),
        (edited("[1, 2]", "-1"), &["e.yaml:6:", "`depth`", "-1"]),
        (edited("[1, 2]", "40"), &["e.yaml:6:", "to 12"]),
        (
            edited("[1, 2]", "[]"),
            &["e.yaml:6: `depth` is an empty list"],
        ),
        (
            edited("[1, 2]", "[1, 1]"),
            &["e.yaml:4: two variants have the label"],
        ),
        (
            edited("[1, 2]", "{ from: 0, to: 1000000000000 }"),
            &["e.yaml:6:", "to 12"],
        ),
        (
            edited("[1, 2]", "{ from: 0, to: 4, step: 0.5 }"),
            &["e.yaml:6:", "whole number"],
        ),
        (edited("runs: 6", "runs: 0"), &["e.yaml:2:", "`runs`"]),
        (
            edited("runs: 6", "runs: 1000000000000"),
            &["e.yaml:2:", "10,000,000 trials"],
        ),
        (
            edited("runs: 6", "runs: 9000000"),
            &["e.yaml:4:", "10,000,000 trials"],
        ),
        (
            edited("runs: 6", "runs: 6\n  seed: 9223372036854775805"),
            &["e.yaml:3:", "9223372036854775807"],
        ),
        (edited("  runs", "\truns"), &["e.yaml:2:", "tab"]),
        (
            edited("{ generate: { count: 5, seed: 3 } }", "nowhere"),
            &["e.yaml:8:", "nowhere does not exist"],
        ),
        (
            edited("[bfs, greedy]", "external\n      command: ./absent"),
            &["e.yaml:12:", "`./absent` is not found"],
        ),
        (String::new(), &["e.yaml:1: the file is empty"]),
        (bomb, &["e.yaml:", "aliases", "limit"]),
        ("[".repeat(500_000), &["e.yaml:1:", "limit"]),
        ("#".repeat(1 << 21), &["e.yaml", "limit of 1 MiB"]),
    ];
    for (text, words) in cases {
        refuses(&Sandbox::with(&text), "\"$0\" run e.yaml", words);
    }
}

#[test]
fn puzzles() {
    let edited = |old: &str, new: &str| PUZZLE.replacen(old, new, 1);
    for (text, message) in [
        (
            PUZZLE[..14].to_owned(),
            "p.txt:3: the file ends before row 3",
        ),
        (
            edited("3 0 2 1\n", ""),
            "p.txt:7: the file ends before tile 2",
        ),
        (
            edited("#...", "#.."),
            "p.txt:3: this row has 3 cells, but the header says 4 columns",
        ),
        (
            edited("0 0 1 2", "0 3 1 2"),
            "p.txt:7: the source of tile 1, row 0 column 3, is on an obstacle",
        ),
        (
            edited("0 0 1 2", "0 0 1 4"),
            "p.txt:7: the destination of tile 1, row 1 column 4, is off the 4 × 4 board",
        ),
        (
            edited("3 0 2 1", "0 0 2 1"),
            "p.txt:8: the source of tile 2, row 0 column 0, is on another tile",
        ),
        (
            edited("4 4", "900000 900000"),
            "p.txt:1: the grid is 900000 × 900000, but must be from 1 × 1 to the limit, 512",
        ),
        (
            edited("\n2\n", "\n17\n"),
            "p.txt:6: there are 17 tiles, but must be from 1 to the limit, 16",
        ),
    ] {
        let sandbox = Sandbox::with("slider: { dataset: p.txt, solvers: [{ solver: bfs }] }");
        sandbox.write("p.txt", text);
        refuses(&sandbox, "\"$0\" run e.yaml", &[message]);
        refuses(
            &sandbox,
            "\"$0\" slider solve p.txt --output s.csv",
            &[message],
        );
    }
}

#[test]
fn datasets() {
    let sandbox = Sandbox::new();
    let restated = |size: u32| {
        let mut bytes = zip(&[("a.txt", format!("{PUZZLE}{}", "\n".repeat(5000)).as_bytes())]);
        let directory = bytes
            .windows(4)
            .position(|window| window == b"PK\x01\x02")
            .unwrap();
        bytes[directory + 24..][..4].copy_from_slice(&size.to_le_bytes());
        bytes
    };
    sandbox.write("huge.zip", restated(2 << 30));
    sandbox.write("lying.zip", restated(100));
    sandbox.write("member.zip", zip(&[("a.txt", &vec![b'\n'; 3 << 20])]));
    sandbox.write(
        "twice.zip",
        zip(&[
            ("a/p.txt", PUZZLE.as_bytes()),
            ("b/p.txt", PUZZLE.replace("1 2", "1 1").as_bytes()),
        ]),
    );
    sandbox.write("broken.zip", "no zip");
    sandbox.write("empty/notes.md", "");
    for (dataset, words) in [
        ("huge.zip", "limit of 1 GiB"),
        ("lying.zip", "lying.zip/a.txt"),
        ("member.zip", "limit of 1 MiB"),
        ("twice.zip", "same name"),
        ("broken.zip", "broken.zip"),
        ("empty", "holds no puzzles"),
    ] {
        refuses(
            &sandbox,
            &format!("\"$0\" slider solve {dataset}"),
            &[words],
        );
    }
}

#[test]
fn arguments() {
    let sandbox = Sandbox::with(SMALL);
    sandbox.write("output.txt", "kept");
    for (command, words) in [
        ("\"$1\" ai max abc", "`abc`"),
        ("\"$1\" ai max -1", "`-1`"),
        ("\"$1\" ai max 13", "to 12"),
        ("\"$1\" ai min 3", "max, avg"),
        ("\"$1\" solve max 3", "solve"),
        ("\"$1\" ai max 3 fast", "slow"),
        ("\"$0\" run e.yaml --shard 3/2", "I/N"),
        ("\"$0\" run e.yaml --results e.yaml", "is a file"),
        ("\"$0\" run absent.yaml", "absent.yaml"),
        ("\"$0\" report .", "no manifest.json"),
        ("\"$0\" init e.yaml", "--force"),
        ("\"$0\" slider generate .", "--force"),
        (
            "\"$0\" slider solve . --solver 'astar(wieght=2)'",
            "did you mean `weight`?",
        ),
        (
            "\"$0\" 2048 hint 1,2,0,0/0,0,0,0/0,3,0,0/0,0,0,1",
            "exponents",
        ),
        (
            "\"$0\" 2048 train --output output.txt --games 1",
            "--resume",
        ),
        (
            "\"$0\" 2048 train --output output.txt --games 1 --resume",
            "not a weights file",
        ),
    ] {
        refuses(&sandbox, command, &[words]);
    }
}
