//! `harness replay`, and the replays and blunders in reports.

use harness::Direction;
use harness::game2048::Game;

use crate::sandbox::*;

const CORNER: &str = "def move(board, legal):\n    return min(legal, key='LDRU'.index)\n";
const EXPERIMENT: &str = "\
game2048:
  runs: 6
  solvers:
    - { solver: dijkstra, depth: 2 }
    - { solver: python, name: corner, function: 'bot.py:move' }
slider:
  dataset: { generate: { count: 12, seed: 3 } }
  solvers:
    - { solver: [greedy, bidirectional] }
    - { solver: bfs, limits: { states: 1 } }
";

/// With nothing left but the results.
fn stored() -> Sandbox {
    let sandbox = Sandbox::with(EXPERIMENT);
    sandbox.write("bot.py", CORNER);
    sandbox.run("run e.yaml").exits(0);
    for name in ["e.yaml", "bot.py"] {
        std::fs::remove_file(sandbox.path(name)).unwrap();
    }
    sandbox
}

#[test]
fn a_game_is_replayed_from_its_seed_or_its_moves_and_hint_agrees_with_its_blunders() {
    let sandbox = stored();
    let mut blunders = 0;
    for row in sandbox.results("results/e").game2048().iter().step_by(2) {
        let command = format!(
            "replay results/e '{}' --seed {}",
            row.variant, row.game.seed
        );
        let replay = sandbox
            .run(&format!("{command} --json --horizon 4"))
            .exits(0)
            .json();
        let mut game = Game::new(row.game.seed);
        let mut boards = Vec::new();
        for letter in replay["actions"].as_str().unwrap().chars() {
            boards.push(game.board());
            assert!(game.play(Direction::from_letter(letter).unwrap()));
        }
        assert!(game.board().is_dead() && game.score() == row.game.score);
        assert_eq!(replay["score"], row.game.score);

        for blunder in replay["blunders"].as_array().unwrap() {
            let board = boards[blunder["move"].as_u64().unwrap() as usize - 1];
            assert_eq!(blunder["board"], serde_json::json!(board.tiles()));
            let hint = sandbox
                .run(&format!("2048 hint {board} --json --horizon 4"))
                .json();
            let risk = |key: &str| hint["risks"][blunder[key].as_str().unwrap()].as_f64();
            assert_eq!(risk("played"), blunder["risk"].as_f64());
            assert_eq!(risk("safest"), blunder["safest_risk"].as_f64());
            assert!(risk("played").unwrap() > risk("safest").unwrap() + 0.05);
            blunders += 1;
        }
    }
    assert!(blunders > 3);
    sandbox
        .run("replay results/e corner --seed 1")
        .says("Move 1 of")
        .says("% chance of ending the game within 6 moves; ");
}

#[test]
fn a_judge_may_be_a_solver_or_a_bot_and_so_may_a_hint() {
    let sandbox = stored();
    sandbox.write("bot.py", CORNER);
    let judged = |judge: &str| {
        sandbox
            .run(&format!(
                "replay results/e corner --seed 2 --json --judge '{judge}'"
            ))
            .exits(0)
            .json()
    };
    let by_itself = judged("bot.py:move");
    assert_eq!(
        by_itself["judge"]["agreements"],
        by_itself["actions"].as_str().unwrap().len()
    );
    let by_stronger = judged("expectimax(depth=1)");
    let disagreements = by_stronger["judge"]["disagreements"].as_array().unwrap();
    let losses: Vec<_> = disagreements
        .iter()
        .map(|each| each["loss"].as_f64().unwrap())
        .collect();
    assert!(losses.len() == 5 && losses.is_sorted_by(|a, b| a >= b) && losses[4] > 0.0);

    let hint = "2048 hint 16,2,0,4/16,4,2,4/64,16,8,2/128,32,16,4 --solver bot.py:move";
    sandbox.run(hint).exits(0).says("Play L").says("9%");
    sandbox.write("bot.py", "def move(board):\n    raise KeyError('oh')\n");
    sandbox.run(hint).exits(1).says("KeyError");
}

#[test]
fn a_solution_is_shown_beside_the_shortest_known() {
    let sandbox = stored();
    let results = sandbox.results("results/e");
    let lengths = |label: &str| {
        let rows = results.slider().iter().filter(|row| *row.variant == *label);
        rows.map(|row| row.game.length.unwrap()).collect::<Vec<_>>()
    };
    let (own, least) = (lengths("greedy"), lengths("bidirectional"));
    let index = (0..own.len())
        .find(|&index| own[index] > least[index])
        .unwrap();
    let command = format!("replay results/e greedy --puzzle {}", index + 1);
    let replay = sandbox.run(&format!("{command} --json")).exits(0).json();
    assert_eq!(replay["shortest"]["length"], least[index]);
    assert_eq!(
        replay["trails"][0].as_array().unwrap().len() as u64,
        own[index] + 1
    );
    sandbox
        .run(&format!("{command} --html r.html"))
        .exits(0)
        .says("the fewest possible");
    assert_eq!(sandbox.read("r.html").matches("<svg").count(), 2);
}

#[test]
fn what_cannot_be_replayed_is_refused_with_what_can() {
    let sandbox = stored();
    for (arguments, message) in [
        ("cornr --seed 1", "did you mean `corner`?"),
        ("corner --seed 7", "6 games, from seed 1 to seed 6"),
        ("greedy --seed 1", "Tile-Slider with --puzzle"),
        (
            "greedy --puzzle nope",
            "12 puzzles, from 0001.txt to 0012.txt",
        ),
        (
            "bfs --puzzle 0001.txt",
            "can be replayed for bidirectional and greedy",
        ),
        ("corner --seed 1 --horizon 9", "from 1 to 8"),
        ("corner --seed 1 --judge nope", "`expectimax`"),
    ] {
        sandbox
            .run(&format!("replay results/e {arguments}"))
            .exits(2)
            .says(message);
    }
}

#[test]
fn a_long_walk_on_a_huge_grid_prints_little() {
    let sandbox = Sandbox::new();
    let grid = (".".repeat(512) + "\n").repeat(512);
    sandbox.write("p/huge.txt", format!("512 512\n{grid}1\n0 0 511 511\n"));
    let moves = "RDLU".repeat(249) + "RDLR";
    let ran = sandbox
        .run(&format!("slider play p/huge.txt {moves}"))
        .says("Move 2: D  a 511,511");
    assert!(ran.stdout.len() < 100_000);

    sandbox.write(
        "e.yaml",
        format!(
            "slider: {{ dataset: p, solvers: [{{ solver: external, command: echo {moves} }}] }}"
        ),
    );
    sandbox.run("run e.yaml").exits(0);
    let ran = sandbox
        .run("replay results/e external --puzzle huge")
        .says("After move 1000");
    assert!(ran.stdout.len() < 6_000_000);
}

#[test]
fn a_report_embeds_replays_and_says_what_it_leaves_out() {
    let sandbox = stored();
    let page = sandbox.read("report/e/README.md");
    for text in [
        "Its worst game, seed",
        "harness replay results/e corner --seed",
        "Replays of greedy",
    ] {
        assert!(page.contains(text), "{text}");
    }
    // To play even one of three long games again would cost a third of the run.
    sandbox.write(
        "e.yaml",
        "game2048: { runs: 3, solvers: [{ solver: expectimax, depth: 3 }] }",
    );
    sandbox.run("run e.yaml").exits(0);
    let page = sandbox.read("report/e/README.md");
    assert!(page.contains("leaves out 3 replays"), "{page}");
}
