//! `harness eval`.

use crate::sandbox::*;

const BOTS: &str = r#"
def rotated(board, legal): return {"U": "L", "L": "U", "D": "R", "R": "D"}[legal[0]]
def stubborn(board): return "left"
def shape(board): return board.shape
def slide(puzzle):
    from slider_bot import solve
    free = {(row, col) for row in range(puzzle.rows) for col in range(puzzle.cols) if puzzle.grid[row][col] == "."}
    if len(free) > 40: return None
    return ["LURD".index(move) for move in solve(free, tuple(puzzle.sources), tuple(puzzle.destinations), puzzle.colours)]
"#;

fn with_bots() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy_in("examples", ".");
    sandbox.write("bots.py", BOTS);
    sandbox
}

#[test]
fn a_function_is_placed_and_leaves_an_experiment_to_go_on_from() {
    let sandbox = with_bots();
    let eval = |runs: u32| {
        sandbox
            .run(&format!("eval corner.py:get_move --runs {runs}"))
            .exits(0)
    };
    let ran = eval(14)
        .says("corner is clearly better than dijkstra(depth=0,propagation=avg).")
        .never_says("warning");
    let players: Vec<_> = ran.stdout.lines().skip(1).take(7).collect();
    assert!(
        players[0].contains("expectimax") && players[5].starts_with(">  corner"),
        "{players:#?}"
    );
    assert!(
        sandbox
            .read("report/eval-corner-game2048/index.html")
            .contains("<strong>corner ranks 6th of 7 variants.")
    );
    let file = "eval-corner-game2048.yaml";
    sandbox
        .run(&format!("run {file} --reuse"))
        .exits(0)
        .says("98 stored, 0 left");

    eval(2).says("12 stored, 2 left").says(file);
    sandbox.edit(file, "runs: 2", "runs: 3");
    eval(2).says("eval-corner-game2048-2.yaml");
    assert!(sandbox.read(file).contains("runs: 3"));
}

#[test]
fn a_command_is_taken_as_one_argument_or_several() {
    let sandbox = with_bots();
    sandbox.build_bot("LDRU");
    std::fs::rename(sandbox.path("bot"), sandbox.path("my: #bot")).unwrap();
    for bot in [
        "'my: #bot'",
        "'python3 bot2048.py --depth 1'",
        "bot2048.py",
        "-- python3 bot2048.py --depth 1",
    ] {
        sandbox
            .run(&format!("eval --runs 1 --results r --report p {bot}"))
            .exits(0)
            .says("--results r --report p");
    }
    sandbox
        .run("eval ./absent")
        .exits(2)
        .says("error: the program `./absent` is not found");
    sandbox
        .run("eval corner.py")
        .exits(1)
        .says("write corner.py:FUNCTION");
    sandbox
        .run("eval cat --game tasks")
        .exits(2)
        .says("possible values: game2048, slider");
}

#[test]
fn the_order_of_actions_is_found_or_corrected() {
    let sandbox = with_bots();
    sandbox.write(
        "digits.py",
        "from bot2048 import slide\ndef move(board):\n    tiles = sum(board, [])\n    return next(digit for digit, move in enumerate('URDL') if slide(tiles, move)[0] != tiles)\n",
    );
    sandbox
        .run("eval digits.py:move --runs 1")
        .exits(0)
        .says("action order URDL");
    assert!(
        sandbox
            .read("eval-digits-game2048.yaml")
            .contains("actions: URDL")
    );
    sandbox
        .run("eval digits.py:move --set actions=UDLR")
        .exits(1)
        .says("likely wrong")
        .says("actions=URDL");
    sandbox
        .run("eval bots.py:rotated")
        .exits(1)
        .says("read as LRUD");
    sandbox
        .run("eval bots.py:slide --game slider --runs 9")
        .exits(0)
        .says("action order LURD")
        .says("bidirectional");
}

#[test]
fn what_is_wrong_is_explained_before_any_game_is_stored() {
    let sandbox = with_bots();
    sandbox.edit("bot2048.py", ", flush=True", "");
    let ran = sandbox
        .command(HARNESS, "eval bot2048.py")
        .env_remove("PYTHONUNBUFFERED")
        .output();
    Ran::from(ran.unwrap()).exits(1).says("flush stdout");
    sandbox
        .run("eval bots.py:stubborn")
        .exits(1)
        .says("illegal moves")
        .says("on 9 of 12 test boards");
    sandbox
        .run("eval bots.py:shape")
        .exits(1)
        .says("line 4, in shape")
        .says("numpy=true");
    assert!(!sandbox.path("results").exists());
    sandbox
        .run("eval bots.py:stubborn --runs 1 --set illegal_moves=random")
        .exits(0);
}

#[test]
fn a_slow_start_is_not_taken_for_a_missing_flush() {
    let sandbox = Sandbox::new();
    sandbox.build_bot("LDRU");
    sandbox.script(
        "slow",
        "[ -e twice ] || { [ -e once ] && touch twice; touch once; sleep 2.5; }; exec ./bot",
    );
    sandbox
        .run("eval ./slow --runs 1")
        .exits(0)
        .never_says("flush");
}
