//! `solver: python`.

use serde_json::json;

use crate::sandbox::*;

/// With one item for each set of keys, named 0, 1 and so on.
fn with_bots(source: &str, items: &[&str]) -> Sandbox {
    let item = |(index, keys)| format!("    - {{ solver: python, name: '{index}', {keys} }}\n");
    let items: String = items.iter().enumerate().map(item).collect();
    let sandbox = Sandbox::with(&format!("game2048:\n  runs: 2\n  solvers:\n{items}"));
    sandbox.write("bot.py", source);
    sandbox
}

#[test]
fn every_board_and_every_kind_of_answer_plays_the_same_games() {
    const SOURCE: &str = r#"
import enum
from bot2048 import slide

def best(tiles):
    return next(move for move in "LDRU" if slide(tiles, move)[0] != tiles)

def values(board):
    print("thinking")
    return best(sum(board, []))

def exponents(board):
    move = best([cell and 2 ** cell for row in board for cell in row])
    return {"L": "LEFT", "D": "down", "R": "Right", "U": "u"}[move]

def onehot(board):
    assert all(len(cell) == 16 and sum(cell) == 1 for row in board for cell in row)
    return "URDL".index(best([2 ** cell.index(1) & ~1 for row in board for cell in row]))

class Array:
    def __init__(self, value): self.value = value
    def tolist(self): return [self.value]

Way = enum.Enum("Way", {"LEFT": 7, "DOWN": 8, "RIGHT": 9, "UP": 10})

class Agent:
    def __init__(self, order): self.order, self.score = order, -1
    def __call__(self, board, legal, score, loud):
        assert loud is True and score >= self.score
        self.score = score
        return next(way for way in Way if way.name[0] in legal)
    def act(self, board, legal_actions):
        return Array(min(legal_actions, key=lambda digit: self.order.index(str(digit)))), None
"#;
    let sandbox = with_bots(
        SOURCE,
        &[
            "function: 'bot.py:values'",
            "function: 'bot:exponents', board: exponents",
            "function: 'bot.py:onehot', board: onehot, actions: [up, right, down, left]",
            "function: 'bot.py:Agent', args: { order: 1, loud: true }",
            "function: 'bot.py:Agent.act', actions: URDL, args: { order: '3210' }",
        ],
    );
    sandbox.copy_in("examples", ".");
    sandbox.run("run e.yaml").exits(0).never_says("thinking");
    let games = sandbox.column("game2048", "actions");
    assert_eq!(games.len(), 10);
    assert!(games.chunks(2).all(|own| own == &games[..2]), "{games:?}");
    sandbox
        .run("verify results/e")
        .exits(0)
        .says("10 rows verified");
    assert!(!sandbox.path("__pycache__").exists());
}

#[test]
fn an_exception_shows_its_traceback_and_costs_one_game() {
    const SOURCE: &str = "
import os
def move(board, legal):
    if not os.path.exists('once'):
        open('once', 'w')
        raise ValueError('<b>no</b>')
    return legal[0]
";
    let sandbox = with_bots(
        SOURCE,
        &["function: 'bot.py:move'", "function: 'bot.py:mvoe'"],
    );
    sandbox
        .run("run e.yaml --jobs 1")
        .exits(1)
        .says("bot has no `mvoe`; it has move");
    assert_eq!(
        sandbox.column("game2048", "outcome"),
        ["error", "finished", "error", "error"]
    );
    for page in ["index.html", "README.md"] {
        let page = sandbox.read(&format!("report/e/{page}"));
        assert!(
            page.contains("bot.py&quot;, line 6, in move\n    raise ValueError"),
            "{page}"
        );
        assert!(!page.contains("<b>") && !page.contains("&lt;string&gt;"));
    }
}

#[test]
fn random_numbers_follow_from_the_game_on_any_number_of_threads() {
    const SOURCE: &str = "
import random
TABLE = random.random()
def move(board, legal):
    import numpy.random
    choice = random.choice(list(set(legal)))
    return choice, {'table': TABLE, 'numpy': numpy.random.SEED}
";
    let sandbox = Sandbox::with(
        "game2048: { runs: 6, solvers: [{ solver: python, function: 'random.py:move' }] }",
    );
    sandbox.write("random.py", SOURCE);
    sandbox.write("numpy/__init__.py", "");
    sandbox.write(
        "numpy/random.py",
        "def seed(value):\n    global SEED\n    SEED = value\n",
    );
    let played = |jobs: u32| {
        sandbox
            .run(&format!("run e.yaml --fresh --jobs {jobs}"))
            .exits(0);
        ["actions", "metric_table", "metric_numpy"].map(|name| sandbox.column("game2048", name))
    };
    let alone = played(1);
    assert_eq!(played(3), alone);
    assert_ne!(alone[2][0], alone[2][1]);
}

#[test]
fn pytorch_is_seeded_as_it_is_imported() {
    let source =
        "import torch\nNET = torch.SEED\ndef move(board, legal): return legal[0], {'net': NET}";
    let sandbox = with_bots(source, &["function: 'bot.py:move'"]);
    sandbox.write(
        "torch/__init__.py",
        "SEED = 99\ndef manual_seed(value):\n    global SEED\n    SEED = value\n",
    );
    sandbox.run("run e.yaml").exits(0);
    assert_eq!(sandbox.numbers("game2048", "metric_net"), [0.0; 2]);
}

#[test]
fn unquoted_words_for_truth_and_nothing_reach_a_function_as_such() {
    const SOURCE: &str = "
def move(board, legal, **given):
    assert given == dict(a=True, b=False, c=None, d=None, e='on', f='None', g='only'), given
    return legal[0]
";
    let args = "{ a: on, b: no, c: None, d: null, e: 'on', f: \"None\", g: only }";
    let sandbox = with_bots(SOURCE, &[&format!("function: 'bot.py:move', args: {args}")]);
    sandbox.run("run e.yaml").exits(0);
    sandbox.edit("e.yaml", "g: only", "g: { choose: [only] }");
    sandbox.edit("e.yaml", "[only]", "[only, other]");
    sandbox.run("tune e.yaml --budget 40").exits(0);
    sandbox.run("run e-tuned.yaml").exits(0);
}

#[test]
fn annotations_that_only_a_type_checker_can_resolve_are_left_alone() {
    // From Python 3.14 on they need no quotes, and are evaluated only when something asks.
    const SOURCE: &str = "
import sys
annotation = 'Board' if sys.version_info >= (3, 14) else repr('Board')
exec(f'def move(board: {annotation}, legal): return legal[0]')
";
    with_bots(SOURCE, &["function: 'bot.py:move'"])
        .run("run e.yaml")
        .exits(0);
}

#[test]
fn a_function_solves_puzzles_gives_up_or_is_refuted() {
    const SOURCE: &str = r##"
def solve(puzzle, how):
    assert puzzle.startswith("4 4\n...#\n") and puzzle.grid[1] == "#..."
    assert (puzzle.rows, puzzle.sources[1], puzzle.destinations[0]) == (4, (3, 0), (1, 2))
    return {"a": ("up", "right", "down"), "b": ("URD", {"expanded": 9}), "c": None, "d": "unsolvable"}[how]
"##;
    let sandbox = Sandbox::with(
        "slider: { dataset: p.txt, solvers: [{ solver: python, function: 'bot.py:solve', args: { how: [a, b, c, d] } }] }",
    );
    sandbox.write("bot.py", SOURCE);
    sandbox.write("p.txt", PUZZLE);
    sandbox
        .run("run e.yaml")
        .exits(1)
        .says("no solution, but `URD` is one");
    assert_eq!(
        sandbox.column("slider", "outcome"),
        ["solved", "solved", "gave_up", "invalid"]
    );
    assert_eq!(
        json!(sandbox.column("slider", "expanded")),
        json!([null, 9, null, null])
    );
}

#[test]
fn a_wrong_key_names_its_line_and_its_cure() {
    for (keys, message) in [
        ("function: bot.py", "write it as in `bot.py:get_move`"),
        (
            "function: 'absent.py:f'",
            "the file `absent.py` is not found",
        ),
        (
            "function: 'bot.py:f', python: ./absent",
            "`./absent` is not found",
        ),
        (
            "function: 'bot.py:f', board: hot",
            "values or exponents or onehot",
        ),
        (
            "function: 'bot.py:f', actions: URDD",
            "each of U, D, L and R once",
        ),
        (
            "function: 'bot.py:f', cwd: absent",
            "the `cwd` absent is no folder",
        ),
        ("function: 'bot.py:f', depth: 2", "go under `args`"),
        ("board: values", "needs `function`"),
    ] {
        with_bots("", &[keys])
            .run("run e.yaml")
            .exits(2)
            .says("e.yaml:4: ")
            .says(message);
    }
}

#[test]
fn what_c_prints_lands_in_the_log_of_its_own_game() {
    const SOURCE: &str = "
import ctypes
class Bot:
    def __init__(self): ctypes.CDLL(None).printf(b'new game')
    def __call__(self, board, legal): return legal[0]
";
    let sandbox = with_bots(SOURCE, &["function: 'bot.py:Bot', keep_stderr: true"]);
    sandbox
        .shell("unset PYTHONUNBUFFERED; \"$0\" run e.yaml --jobs 1")
        .exits(0);
    assert_eq!(sandbox.column("game2048", "stderr"), ["new game"; 2]);
}
