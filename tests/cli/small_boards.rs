//! The key `size`, the solver `optimal`, and regret.

use serde_json::json;

use crate::sandbox::*;

/// It knows nothing of the harness's rules, and checks the board's shape.
const BOT: &str = "def act(board, legal):
    assert (len(board), len(board[0])) == (2, 3)
    return legal[0]
";

fn on_2x3(solvers: &str) -> Sandbox {
    let sandbox = Sandbox::with(&format!(
        "game2048:\n  size: 2x3\n  runs: 200\n  solvers: [{solvers}]"
    ));
    sandbox.write("bot.py", BOT);
    sandbox
}

#[test]
fn perfect_play_has_no_regret_and_scores_the_optimum() {
    let served = format!("{{ solver: external, command: '{HARNESS} 2048 serve optimal' }}");
    let sandbox = on_2x3(&format!("{{ solver: optimal }}, {served}"));
    sandbox
        .run("run e.yaml")
        .exits(0)
        .says("Perfect play scores 480");
    assert_eq!(sandbox.numbers("game2048", "regret"), [0.0; 400]);
    assert_eq!(sandbox.column("game2048", "size"), ["2x3"; 400]);
    // The deviation is about 200, so the mean's is about 15.
    let mean = sandbox.summary()["game2048"]["ranking"][0]["value"]
        .as_f64()
        .unwrap();
    assert!((mean - 480.0).abs() < 45.0, "{mean}");
    sandbox
        .run("verify results/e")
        .exits(0)
        .says("400 rows verified");
    assert!(sandbox.path(".cache/harness/2048-2x3.values").is_file());
}

#[test]
fn a_games_regret_is_the_cost_of_the_mistakes_that_its_replay_marks() {
    let sandbox =
        on_2x3("{ solver: python, function: bot.py:act }, { solver: dijkstra, depth: 4 }");
    sandbox.run("run e.yaml").exits(0);
    sandbox.run("verify results/e").exits(0);
    let regrets = sandbox.numbers("game2048", "regret");
    for (variant, row) in [("dijkstra(depth=4)", 0), ("python", 200)] {
        let replay = format!("replay results/e {variant} --seed 1");
        sandbox.run(&replay).exits(0).says("points;");
        let json = sandbox.run(&format!("{replay} --json")).json();
        let mistakes = json["mistakes"].as_array().unwrap();
        let costs: f64 = mistakes
            .iter()
            .map(|own| own["cost"].as_f64().unwrap())
            .sum();
        assert!(costs > 0.0 && (costs - regrets[row]).abs() < 1e-9);
    }
    let compare = sandbox.run("compare results/e python dijkstra(depth=4) --measure regret --json");
    assert_eq!(compare.json()["verdict"], "better");
    assert!(
        sandbox
            .read("report/e/README.md")
            .contains("The share of the optimum")
    );
}

#[test]
fn a_game_that_fails_gives_away_all_that_was_left() {
    let sandbox = on_2x3("{ solver: external, command: 'false' }");
    sandbox.run("run e.yaml").exits(1);
    let regrets = sandbox.numbers("game2048", "regret");
    assert!(
        regrets.iter().all(|regret| (470.0..490.0).contains(regret)),
        "{regrets:?}"
    );
}

#[test]
fn sizes_share_no_rows_and_are_not_compared() {
    let sandbox = on_2x3("{ solver: dijkstra, depth: 1 }");
    sandbox.run("run e.yaml --results results/small").exits(0);
    sandbox.run("run e.yaml").exits(0);
    sandbox.edit("e.yaml", "2x3", "4 × 4");
    sandbox.run("run e.yaml").exits(0).says("0 stored");
    let compare = "compare results/e dijkstra(depth=1) dijkstra(depth=1) --against results/small";
    sandbox.run(compare).exits(2).says("B by the rules for 2x3");
}

#[test]
fn solvers_that_need_another_size_refuse_by_name() {
    let self_player = "{ solver: external, name: own, command: 'true', protocol: output-txt }";
    for (solver, name) in [
        ("{ solver: expectimax }", "expectimax"),
        (self_player, "own"),
    ] {
        let message = format!("e.yaml:2: {name} plays only the 4x4 board");
        on_2x3(solver).run("run e.yaml").exits(2).says(&message);
    }
    let sandbox = on_2x3("{ solver: optimal }");
    sandbox.edit("e.yaml", "2x3", "3x4");
    sandbox
        .run("run e.yaml")
        .exits(2)
        .says("2x2, 2x3, 2x4, 3x3 or 4x4");
    sandbox.edit("e.yaml", "  size: 3x4\n", "");
    sandbox
        .run("run e.yaml")
        .exits(2)
        .says("optimal plays only the boards that can be solved");
    sandbox
        .run("2048 hint 2,0/0,2 --solver montecarlo")
        .exits(2)
        .says("montecarlo plays only");
}

#[test]
fn a_hint_on_a_small_board_is_exact_even_where_no_game_gets() {
    let hint = |board: &str| {
        Sandbox::new()
            .run(&format!("2048 hint {board} --json"))
            .exits(0)
            .json()
    };
    // Left merges the 2s. A new 2 then ends the game; a new 4 scores 8, and no more can follow.
    let values = &hint("2,2/64,128")["values"];
    assert!(
        (values["L"].as_f64().unwrap() - 4.8).abs() < 1e-9,
        "{values}"
    );
    assert_eq!(hint("2,4,0,0,8,2"), hint("2,4,0/0,8,2"));
    assert_eq!(hint("0,0/0,0")["move"], json!(null));
}

#[test]
fn eval_examines_and_places_a_bot_on_a_small_board() {
    let eval = on_2x3("").run("eval bot.py:act --size 2x3 --runs 20");
    eval.exits(0)
        .says("clearly worse than")
        .says("optimal")
        .never_says("warning");
}

#[test]
fn eval_reads_the_full_size_however_it_is_written() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.py", "def act(board, legal):\n    return legal[0]\n");
    let eval = sandbox.run("eval bot.py:act --size 4X4 --runs 5 --rivals quick");
    eval.exits(0).never_says("optimal");
}
