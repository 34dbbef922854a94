//! The Tile-Slider puzzle: its rules, its file format and the trait that its solvers implement.

pub(crate) mod commands;
pub(crate) mod dataset;
pub(crate) mod domain;
pub(crate) mod recipe;
pub(crate) mod report;
pub(crate) mod rules;
pub(crate) mod scoring;
pub(crate) mod solvers;
pub(crate) mod standings;
pub(crate) mod submission;
mod verify;

pub use rules::{Cell, Puzzle};

use crate::{Context, Direction, Stop};

/// The longest solution that the challenge accepts.
pub(crate) const MAX_MOVES: usize = 1000;

/// What a solver found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer {
    /// Moves that solve the puzzle. The harness replays them before it believes them.
    Solved(Vec<Direction>),
    /// The search proved that there is no solution.
    Unsolvable,
    /// An incomplete search ran dry.
    GaveUp,
}

/// A Tile-Slider solver. The harness makes a new one for every puzzle.
pub trait Solver {
    /// Looks for a solution.
    fn solve(&mut self, puzzle: &Puzzle, context: &mut Context) -> Result<Answer, Stop>;

    /// Whether its solutions are proven shortest. The report measures other solvers against those.
    fn is_optimal(&self) -> bool {
        false
    }
}
