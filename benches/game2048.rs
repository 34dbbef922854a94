//! 2048: every player's speed beside its score, and the parts that they are made of.

mod common;

use std::hint::black_box;

use common::{Case, measure};
use criterion::{Criterion, criterion_group, criterion_main};
use harness::Direction;
use harness::game2048::{Board, Game};
use harness::internal::{self, Quality, Workload};

const CHOOSING: &str = "chooses a move on each of the same 32 boards, from the middle of games";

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

/// A solver that chooses moves, and whose quality is its score over some games.
fn player(name: &str, label: &str, games: u64) -> Case {
    let own_label = label.to_owned();
    Case::new(name, internal::appraising(label, &boards()))
        .with_quality(move || Quality::of_scores(&internal::scores(&own_label, games)))
}

fn dijkstra(depth: u32, propagation: &str) -> Case {
    let label = format!("dijkstra(depth={depth},propagation={propagation})");
    player(&label, &label, 1000).along(
        &format!("dijkstra, {propagation}"),
        &format!("depth {depth}"),
    )
}

fn depths(criterion: &mut Criterion) {
    let both = |depth| [dijkstra(depth, "max"), dijkstra(depth, "avg")];
    let cases = (1..=6).flat_map(both);
    measure(
        criterion,
        "2048 with max and avg propagation",
        CHOOSING,
        cases,
    );
}

fn players(criterion: &mut Criterion) {
    let scratch = tempfile::tempdir().unwrap();
    let (weights, tables) = (
        scratch.path().join("weights"),
        scratch.path().join("tables"),
    );
    internal::train(&weights, 1000).unwrap();
    internal::prepare(&tables).unwrap();

    let mut cases = vec![dijkstra(2, "avg"), dijkstra(4, "avg"), dijkstra(6, "avg")];
    for (playouts, games) in [(10, 100), (100, 30)] {
        let label = format!("montecarlo(playouts={playouts})");
        cases.push(
            player(&label, &label, games).along("montecarlo", &format!("playouts {playouts}")),
        );
    }
    for (depth, games) in [(1, 200), (2, 50), (3, 10)] {
        let label = format!("expectimax(depth={depth})");
        cases.push(player(&label, &label, games).along("expectimax", &format!("depth {depth}")));
    }
    for (depth, games) in [(1, 200), (2, 50)] {
        let name = format!("ntuple(depth={depth})");
        let label = format!("ntuple(depth={depth},weights={weights:?})");
        let series = "ntuple, after 1,000 games";
        cases.push(player(&name, &label, games).along(series, &format!("depth {depth}")));
    }
    let tablebase = format!("tablebase(tables={tables:?})");
    cases.push(player("tablebase", &tablebase, 10).along("tablebase, tiny tables", ""));
    measure(criterion, "2048 with every player", CHOOSING, cases);

    let covered = internal::looked_up_boards(&tablebase, 32);
    let look_up = Case::new("tablebase", internal::appraising(&tablebase, &covered));
    let iteration = "looks up the move for each of 32 boards that the tiny tables cover";
    measure(criterion, "The look-up of tablebase", iteration, [look_up]);
}

fn instruction_sets(criterion: &mut Criterion) {
    const LABEL: &str = "dijkstra(depth=6,propagation=avg)";
    let sets = internal::appraising_on_each_instruction_set(LABEL, &boards());
    let mut cases: Vec<Case> = sets
        .into_iter()
        .map(|(set, work)| Case::new(set, work))
        .collect();
    let best_first = LABEL.replace(')', ",order=best-first)");
    let plain = internal::appraising(&best_first, &boards());
    cases.push(Case::new("best-first, with no vectors", plain));
    let iteration = format!("{CHOOSING}, by {LABEL}");
    measure(criterion, "Instruction sets", &iteration, cases);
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
    let giants = boards().into_iter().map(with_giant).collect();
    let cases = [
        Case::new("plain rule", sliding(giants)),
        Case::new("table", sliding(boards())),
    ];
    let iteration = "slides each of 32 boards in all four directions";
    measure(criterion, "The moves of 2048", iteration, cases);
}

criterion_group!(benches, depths, players, instruction_sets, moves);
criterion_main!(benches);
