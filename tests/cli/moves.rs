//! `harness 2048 moves`.

use crate::sandbox::*;

const MOVES: &str = "2048 moves results/e dijkstra(depth=2) --output m.parquet";

fn played() -> Sandbox {
    let sandbox = Sandbox::with("game2048: { runs: 3, solvers: [{ solver: dijkstra, depth: 2 }] }");
    sandbox.run("run e.yaml").exits(0);
    sandbox
}

#[test]
fn a_games_rewards_add_up_to_its_score() {
    let sandbox = played();
    sandbox.run(&format!("{MOVES} --seed 1,3")).exits(0);
    let frame = sandbox.frame("m.parquet");
    let of_games = |name| {
        let all = sandbox.numbers("game2048", name);
        all[0] + all[2]
    };
    let rewards: i64 = frame["reward"].i64().unwrap().into_no_null_iter().sum();
    assert_eq!(
        (frame.height() as f64, rewards as f64),
        (of_games("moves"), of_games("score"))
    );
}

#[test]
fn a_file_is_replaced_only_on_request() {
    let sandbox = played();
    sandbox.write("m.parquet", "mine");
    sandbox.run(MOVES).exits(2).says("--force replaces it");
    assert_eq!(sandbox.read("m.parquet"), "mine");
    sandbox
        .run(&format!("{MOVES} --force --judge expectimax(depth=1)"))
        .exits(0);
    assert_eq!(sandbox.frame("m.parquet")["best"].null_count(), 0);
}
