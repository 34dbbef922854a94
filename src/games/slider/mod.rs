//! The Tile-Slider puzzle: its rules, its file format and the trait that its solvers implement.

pub(crate) mod dataset;
mod domain;
pub(crate) mod drawing;
pub(crate) mod engine;
mod examine;
mod figures;
mod protocols;
pub(crate) mod recipe;
pub(crate) mod record;
mod replay;
pub(crate) mod report;
mod rules;
pub(crate) mod scoring;
mod section;
pub(crate) mod solvers;
mod stored_puzzles;
pub(crate) mod submission;
mod verify;
pub(crate) mod workloads;

pub(crate) use domain::Slider;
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
