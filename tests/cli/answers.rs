//! Programs as they are: their folder, their variables, their words and their illegal moves.

use crate::sandbox::*;

fn with_items(items: &[&str]) -> Sandbox {
    let item = |(index, keys)| format!("    - {{ solver: external, name: '{index}', {keys} }}\n");
    let items: String = items.iter().enumerate().map(item).collect();
    let sandbox = Sandbox::with(&format!("game2048:\n  runs: 1\n  solvers:\n{items}"));
    sandbox.build_bot("LDRU");
    sandbox
}

#[test]
fn words_and_digits_play_as_letters_do() {
    let sandbox = with_items(&[
        "command: ./bot",
        "command: sh say.sh LEFT Down right UP",
        "command: sh say.sh 3 2 1 0, actions: urdl",
    ]);
    let script = "./bot | while read move; do case $move in L) echo $1;; D) echo $2;; R) echo $3;; U) echo $4;; esac; done";
    sandbox.write("say.sh", script);
    sandbox.run("run e.yaml").exits(0);
    let games = sandbox.column("game2048", "actions");
    assert!(games[1] == games[0] && games[2] == games[0]);
    sandbox.edit("e.yaml", ", actions: urdl", "");
    sandbox
        .run("run e.yaml")
        .exits(1)
        .says("as in `actions: URDL`");
}

#[test]
fn a_stray_line_points_to_stderr_which_is_kept_on_request() {
    let sandbox = with_items(&[
        "command: sh -c 'echo Loading...; ./bot'",
        "command: sh -c 'echo Loading...; cat', protocol: jsonl",
        "command: sh -c 'echo Loading... >&2; ./bot; echo done >&2', keep_stderr: true",
    ]);
    sandbox.run("run e.yaml").exits(1);
    for detail in &sandbox.column("game2048", "detail")[..2] {
        let detail = detail.as_str().unwrap();
        assert!(
            detail.contains("`Loading...`") && detail.contains("to stderr"),
            "{detail}"
        );
    }
    let logs = sandbox.column("game2048", "stderr");
    assert!(
        logs[0].is_null() && logs[2] == "Loading...\ndone\n",
        "{logs:?}"
    );
    assert_eq!(
        logs[2],
        sandbox.read("report/e/game2048-stderr/2, seed 1.txt")
    );
}

#[test]
fn cwd_and_env_reach_the_program_and_its_identity() {
    let sandbox = with_items(&[
        "command: ./start, reuse: true, inputs: engine/model, cwd: engine/, env: { MODE: 1.50, LEVEL: 'n{env}' }, args: { env: 3 }",
    ]);
    sandbox.script(
        "engine/start",
        "[ \"$MODE $LEVEL $(cat model)\" = '1.50 n3 big' ] && exec ../bot",
    );
    sandbox.write("engine/model", "big");
    sandbox
        .run("run e.yaml")
        .exits(0)
        .never_says("does not use");
    sandbox.run("run e.yaml --dry-run").says(" 0 left");
    sandbox.edit("e.yaml", "1.50", "1.5");
    sandbox.run("run e.yaml --dry-run").says(" 1 left");
    sandbox.edit("e.yaml", "1.5", "1.50");
    sandbox.write("engine/model", "small");
    sandbox
        .run("run e.yaml --dry-run")
        .says(" 1 left")
        .says("engine/model");
}

#[test]
fn a_key_at_its_default_leaves_stored_rows_valid() {
    let sandbox = with_items(&["command: ./bot"]);
    sandbox.run("run e.yaml").exits(0);
    let defaults =
        "./bot, cwd: ./, env: {}, keep_stderr: no, illegal_moves: invalid, fresh_process: false";
    sandbox.edit("e.yaml", "./bot", defaults);
    sandbox.run("run e.yaml --reuse").exits(0).says(" 0 left");
}

#[test]
fn illegal_moves_are_counted_and_cannot_go_on_for_ever() {
    let sandbox = with_items(&[
        "command: sh turns.sh, illegal_moves: retry",
        "command: sh left.sh, illegal_moves: random",
        "command: sh left.sh, illegal_moves: retry",
        "command: sh left.sh",
    ]);
    sandbox.write(
        "turns.sh",
        "while :; do for move in L D R U; do read _ || exit; echo $move; done; done",
    );
    sandbox.write("left.sh", "while read _; do echo L; done");
    sandbox
        .run("run e.yaml")
        .exits(1)
        .says("100 answers in a row were illegal");
    assert_eq!(
        sandbox.column("game2048", "outcome"),
        ["finished", "finished", "invalid", "invalid"]
    );
    let (counts, games) = (
        sandbox.column("game2048", "metric_illegal_moves"),
        sandbox.column("game2048", "actions"),
    );
    let skipped_in_turns =
        games[0]
            .as_str()
            .unwrap()
            .chars()
            .fold((0, 0), |(next, skipped), played| {
                let place = "LDRU".find(played).unwrap();
                ((place + 1) % 4, skipped + (place + 4 - next) % 4)
            });
    let replaced = games[1].as_str().unwrap().replace('L', "").len();
    assert_eq!(
        counts[..3],
        [skipped_in_turns.1 as f64, replaced as f64, 100.0]
    );
    assert!(counts[3].is_null());
    sandbox
        .run("verify results/e")
        .exits(0)
        .says("4 rows verified");
}

#[test]
fn a_slider_program_gives_up_or_says_that_there_is_no_solution() {
    let sandbox = Sandbox::with(
        "slider: { dataset: p.txt, solvers: [{ solver: external, command: 'printf {say}', args: { say: ['gave_up\\nexpanded = 7', 'No solution'] } }] }",
    );
    sandbox.write("p.txt", "1 3\n...\n1\n0 0 0 1\n");
    sandbox.run("run e.yaml").exits(0);
    assert_eq!(
        sandbox.column("slider", "outcome"),
        ["unsolvable", "gave_up"]
    );
    assert_eq!(sandbox.column("slider", "expanded")[1], 7);
}
