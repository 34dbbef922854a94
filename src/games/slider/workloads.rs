//! Fixed work for the benchmarks.

use std::sync::Arc;

use super::dataset::NamedPuzzle;
use super::{Puzzle, engine, recipe};
use crate::Cancel;
use crate::experiment::Variant;
use crate::search::Limits;

/// What a variant made of one puzzle.
pub struct Solved {
    /// The solution's moves.
    pub length: u64,
    /// The nodes that the search expanded.
    pub expanded: u64,
}

/// A built-in variant, to be set to work on some puzzles again and again. It gives `None` for each
/// that it does not solve within `states`. A wrong label panics.
pub fn solving(
    label: &str,
    puzzles: &[Puzzle],
    states: u64,
) -> impl Fn() -> Vec<Option<Solved>> + use<> {
    let variant = Variant::of_label(label, Limits::default(), &engine::built_in())
        .expect("the label is valid");
    let named = |puzzle: &Puzzle| Arc::new(NamedPuzzle::new(String::new(), puzzle.clone()));
    let inputs: Vec<_> = puzzles.iter().map(named).collect();
    let limits = Limits {
        states: Some(states),
        ..Limits::default()
    };
    move || {
        let mut all = Vec::new();
        variant
            .engine
            .run(&inputs, limits, &Cancel::default(), &mut |_, attempt| {
                let both = attempt.record.length.zip(attempt.expanded);
                all.push(both.map(|(length, expanded)| Solved { length, expanded }));
            });
        all
    }
}

/// The first puzzles of the recipe.
pub fn puzzles(count: usize, seed: u64) -> Vec<Puzzle> {
    recipe::generate(count, seed)
        .map(|named| named.puzzle)
        .collect()
}
