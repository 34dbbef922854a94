//! Tile-Slider: every strategy on an easy, a middling and a hard puzzle.

mod common;

use common::measure;
use criterion::{Criterion, criterion_group, criterion_main};
use harness::internal;

const STRATEGIES: [&str; 7] = [
    "bfs",
    "idastar",
    "astar",
    "astar(weight=2)",
    "greedy",
    "beam(width=1000)",
    "bidirectional",
];
const STATES: u64 = 5_000_000;

fn strategies(criterion: &mut Criterion) {
    // The counts of `bfs` never change, so ranking by them always picks the same puzzles.
    let mut puzzles = internal::puzzles(100, 1);
    puzzles.sort_by_cached_key(|puzzle| {
        internal::solving("bfs", puzzle, 1_000_000).map_or(u64::MAX, |mut solve| solve())
    });
    for (difficulty, rank) in [("easy", 25), ("middling", 60), ("hard", 88)] {
        let workload = |label: &str| {
            internal::solving(label, &puzzles[rank], STATES).expect("every strategy solves these")
        };
        measure(
            criterion,
            &format!("slider, {difficulty} puzzle"),
            STRATEGIES.map(|label| (label, workload(label))),
        );
    }
}

criterion_group!(benches, strategies);
criterion_main!(benches);
