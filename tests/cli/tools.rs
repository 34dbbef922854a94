use serde_json::json;

use crate::sandbox::*;

#[test]
fn a_hint_gives_the_value_of_each_legal_move() {
    let sandbox = Sandbox::new();
    let hint = |board: &str| {
        sandbox
            .run(&format!(
                "2048 hint {board} --solver 'dijkstra(depth=1)' --json"
            ))
            .exits(0)
            .json()
    };
    assert_eq!(
        hint("4 4 0 0 0 0 0 0 0 0 0 0 0 0 0 0"),
        json!({ "move": "L", "values": { "L": 8, "R": 8, "D": 0 }, "risks": { "L": 0, "R": 0, "D": 0 } })
    );
    assert_eq!(
        hint("[[2,4,2,4],[4,2,4,2],[2,4,2,4],[4,2,4,2]]"),
        json!({ "move": null, "values": {}, "risks": {} })
    );
    let example = "2048 hint 4,4,8,0/2,0,8,16/2,0,0,0/0,0,0,0 --solver 'dijkstra(spawn=none,propagation=avg)'";
    sandbox
        .run(example)
        .exits(0)
        .says("U     48.80")
        .says("R     27.73")
        .says("Play U");
}

#[test]
fn score_says_what_is_wrong_with_each_row() {
    let sandbox = Sandbox::new();
    for name in ["right", "wrong", "long", "letter", "empty", "missing"] {
        sandbox.write(&format!("p/{name}.txt"), PUZZLE);
    }
    let long = "U".repeat(999) + "RD";
    sandbox.write(
        "s.csv",
        format!("filename,moves\nright,URD\nwrong,UR\nlong,{long}\nletter,URX\nempty,\nother,U\n"),
    );
    let ran = sandbox
        .run("slider score p s.csv")
        .exits(1)
        .says("5,000,009");
    [
        "s.csv:3: wrong.txt: after move 2",
        "s.csv:4: long.txt: too long: 1001 moves",
        "s.csv:5: letter.txt: move 3 is 'X'",
        "s.csv:6: empty.txt: no moves",
        "s.csv: missing.txt: missing",
        "s.csv:7: other: the dataset has no such puzzle",
    ]
    .into_iter()
    .fold(ran, Ran::says);
    assert_eq!(
        sandbox
            .run("slider score p s.csv --penalty 10 --json")
            .exits(1)
            .json()["score"],
        59
    );
}

#[test]
fn generated_puzzles_are_solved_and_scored() {
    let sandbox = Sandbox::new();
    sandbox
        .run("slider generate p --count 30 --seed 9")
        .exits(0);
    let score = |solver: &str| {
        sandbox
            .run(&format!("slider solve p --output s.csv {solver}"))
            .exits(0)
            .says("Solved 30 of 30");
        sandbox.run("slider score p s.csv --json").exits(0).json()["score"]
            .as_u64()
            .unwrap()
    };
    assert!(score("") == score("--solver astar") && score("") < score("--solver greedy"));
    sandbox
        .run("slider generate p --count 2 --force")
        .exits(0)
        .says("28 other files");
    sandbox
        .run("slider solve p/0001.txt --output p/0001.txt")
        .exits(2)
        .says("is also the input");
}

#[test]
fn play_shows_and_draws_each_step() {
    let sandbox = Sandbox::new();
    sandbox.write("<script>.txt", PUZZLE);
    let ran = sandbox
        .run("slider play '<script>.txt' urd --svg steps.svg")
        .exits(0)
        .says("Solved in 3 moves");
    ran.says("Move 1: U\na . . # \n# . A . \nb B # . \n. # . # \n");
    let svg = sandbox.read("steps.svg");
    let texts: Vec<_> = roxmltree::Document::parse(&svg)
        .unwrap()
        .descendants()
        .filter_map(|node| node.text().map(str::to_owned))
        .collect();
    assert!(texts.contains(&"<script>.txt: solved".into()) && texts.contains(&"Move 3: D".into()));
}

#[test]
fn the_starter_experiment_runs() {
    let sandbox = Sandbox::new();
    sandbox.run("init").exits(0);
    sandbox
        .run("run experiment.yaml")
        .exits(0)
        .says("report/experiment/index.html");
}

#[test]
fn every_command_has_help_with_an_example() {
    let sandbox = Sandbox::new();
    let mut commands = vec![String::new()];
    let mut seen = 0;
    while let Some(command) = commands.pop() {
        let help = sandbox
            .run(&format!("{command} --help"))
            .exits(0)
            .says("Example")
            .stdout;
        let listed = help
            .split("Commands:\n")
            .nth(1)
            .unwrap_or("")
            .lines()
            .map_while(|line| line.split_whitespace().next());
        commands.extend(
            listed
                .filter(|&name| name != "help")
                .map(|name| format!("{command} {name}")),
        );
        seen += 1;
    }
    assert_eq!(seen, 31);
    sandbox
        .run("--version")
        .exits(0)
        .says(env!("CARGO_PKG_VERSION"));
    sandbox
        .run("completions zsh")
        .exits(0)
        .says("--fail-if-worse");
    sandbox
        .run("solvers")
        .exits(0)
        .says("a whole number from 0 to 12 (default 3)");
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let sandbox = Sandbox::with(SMALL);
    sandbox.write("p.txt", PUZZLE);
    for args in [
        "solvers",
        "completions bash",
        "run e.yaml --dry-run",
        "slider solve p.txt",
        "slider play p.txt URD",
        "--help",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = Ran::from(
            sandbox
                .command(HARNESS, args)
                .stdout(writer)
                .output()
                .unwrap(),
        )
        .exits(0);
        assert!(
            ran.stderr.is_empty() || ran.stderr.starts_with("Solved"),
            "{args}: {ran:?}"
        );
    }
}

#[test]
fn init_writes_the_sweep_and_run_reads_it_from_stdin() {
    let sandbox = Sandbox::new();
    sandbox.run("init --sweep s.yaml").exits(0);
    let dry_run = sandbox.shell(&format!("{HARNESS} run - --dry-run < s.yaml"));
    dry_run.exits(0).says("32,000 trials");
}
