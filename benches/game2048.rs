//! 2048: the moves, every `dijkstra` engine, and the stronger players, all on the same boards.

mod common;

use std::hint::black_box;

use common::measure;
use criterion::{Criterion, criterion_group, criterion_main};
use harness::Direction;
use harness::game2048::{Board, Game};
use harness::internal::{self, Workload};

/// Boards from the middle of 32 games of a simple player, which are about as full as a solver's
/// are.
fn boards() -> Vec<Board> {
    let midgame = |seed: u64| {
        let (mut game, mut trail) = (Game::new(seed), Vec::new());
        while let Some(direction) = game
            .board()
            .legal_moves()
            .max_by_key(|&to| game.board().slide(to).map(|(_, points)| points))
        {
            trail.push(game.board());
            game.play(direction);
        }
        trail[trail.len() * 2 / 3]
    };
    (0..32).map(midgame).collect()
}

fn moves(criterion: &mut Criterion) {
    let sliding = |boards: Vec<Board>| -> Workload {
        Box::new(move || {
            let each = boards.iter().flat_map(|&board| {
                Direction::ALL.map(|direction| black_box(board).slide(direction))
            });
            each.map(black_box).count() as u64
        })
    };
    // A tile past 32768 does not fit the table, so such boards take the plain rule.
    let with_giant = |board: Board| {
        format!("65536,{}", board.to_string().split_once(',').unwrap().1)
            .parse()
            .unwrap()
    };
    let workloads = [
        (
            "plain rule",
            sliding(boards().into_iter().map(with_giant).collect()),
        ),
        ("table", sliding(boards())),
    ];
    measure(criterion, "2048 moves", workloads);
}

fn dijkstra(criterion: &mut Criterion) {
    for (depth, propagation) in [1, 3, 6]
        .into_iter()
        .flat_map(|depth| [(depth, "max"), (depth, "avg")])
    {
        let label = |order: &str| {
            format!("dijkstra(depth={depth},propagation={propagation},order={order})")
        };
        let layered = internal::appraising_on_each_instruction_set(&label("layered"), &boards());
        let layered = layered
            .into_iter()
            .map(|(instructions, workload)| (format!("layered, {instructions}"), workload));
        let best_first = (
            "best-first".to_owned(),
            internal::appraising(&label("best-first"), &boards()),
        );
        measure(
            criterion,
            &format!("2048 dijkstra, depth {depth}, {propagation}"),
            layered.chain([best_first]),
        );
    }
}

fn players(criterion: &mut Criterion) {
    let scratch = tempfile::tempdir().unwrap();
    let weights = scratch.path().join("bench.weights");
    internal::train(&weights, 200).unwrap();
    let learned = [1, 2].map(|depth| {
        (
            format!("ntuple(depth={depth})"),
            format!("ntuple(depth={depth},weights={weights:?})"),
        )
    });
    let others = [
        "montecarlo(playouts=100)",
        "expectimax(depth=1)",
        "expectimax(depth=2)",
        "expectimax(depth=3)",
    ];
    let all = others
        .map(|label| (label.to_owned(), label.to_owned()))
        .into_iter()
        .chain(learned);
    measure(
        criterion,
        "2048 stronger players",
        all.map(|(name, label)| (name, internal::appraising(&label, &boards()))),
    );
}

criterion_group!(benches, moves, dijkstra, players);
criterion_main!(benches);
