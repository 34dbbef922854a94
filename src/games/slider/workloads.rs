//! Fixed work for the benchmarks.

use std::sync::Arc;

use super::dataset::NamedPuzzle;
use super::{Puzzle, engine, recipe};
use crate::Cancel;
use crate::experiment::Variant;
use crate::games::Workload;
use crate::search::Limits;

/// A built-in variant at work on a puzzle, if it solves it within `states`. A wrong label panics.
pub fn solving(label: &str, puzzle: &Puzzle, states: u64) -> Option<Workload> {
    let variant = Variant::of_label(label, Limits::default(), &engine::built_in())
        .expect("the label is valid");
    let inputs = [Arc::new(NamedPuzzle::new(String::new(), puzzle.clone()))];
    let limits = Limits {
        states: Some(states),
        ..Limits::default()
    };
    let solve = move || {
        let mut nodes = None;
        variant
            .engine
            .run(&inputs, limits, &Cancel::default(), &mut |_, attempt| {
                nodes = attempt.expanded.filter(|_| attempt.outcome.is_success());
            });
        nodes
    };
    solve()?;
    Some(Box::new(move || solve().unwrap_or(0)))
}

/// The first puzzles of the recipe.
pub fn puzzles(count: usize, seed: u64) -> Vec<Puzzle> {
    recipe::generate(count, seed)
        .map(|named| named.puzzle)
        .collect()
}
