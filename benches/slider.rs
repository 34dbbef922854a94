//! Tile-Slider: every strategy on the same puzzles, its speed beside the length of its solutions.

mod common;

use std::ops::Range;

use common::{Case, measure};
use criterion::{Criterion, criterion_group, criterion_main};
use harness::internal::{self, Quality, Solved};
use harness::slider::Puzzle;

const STRATEGIES: [&str; 10] = [
    "bfs",
    "idastar",
    "astar(weight=1)",
    "astar(weight=2)",
    "astar(weight=5)",
    "greedy",
    "beam(width=100)",
    "beam(width=1000)",
    "bidirectional",
    "anytime",
];
const STATES: u64 = 5_000_000;

/// The recipe's first puzzles for which `bfs` expands so many nodes. Its counts never change, so
/// these are always the same puzzles.
fn puzzles(count: usize, nodes: Range<u64>) -> Vec<Puzzle> {
    let fits = |puzzle: &Puzzle| {
        let solved = internal::solving("bfs", std::slice::from_ref(puzzle), 2 * nodes.end)();
        matches!(&solved[0], Some(solved) if nodes.contains(&solved.expanded))
    };
    let all = internal::puzzles(300, 1).into_iter();
    all.filter(fits).take(count).collect()
}

fn strategy(label: &str, puzzles: &[Puzzle]) -> Case {
    let solve = internal::solving(label, puzzles, STATES);
    let length =
        |solved: Option<Solved>| solved.expect("every strategy solves these").length as f64;
    let lengths: Vec<f64> = solve().into_iter().map(length).collect();
    let workload = move || solve().iter().flatten().map(|solved| solved.expanded).sum();
    let (solver, setting) = label
        .trim_end_matches(')')
        .split_once('(')
        .unwrap_or((label, ""));
    Case::new(label, Box::new(workload))
        .along(solver, &setting.replace('=', " "))
        .with_quality(move || Quality::of_lengths(&lengths))
}

fn strategies(criterion: &mut Criterion) {
    for (kind, count, nodes) in [("easy", 40, 0..20_000), ("hard", 12, 100_000..400_000)] {
        let puzzles = puzzles(count, nodes);
        let iteration = format!("solves the same {} {kind} puzzles", puzzles.len());
        let cases = STRATEGIES.map(|label| strategy(label, &puzzles));
        measure(
            criterion,
            &format!("Tile-Slider on {kind} puzzles"),
            &iteration,
            cases,
        );
    }
}

criterion_group!(benches, strategies);
criterion_main!(benches);
