//! The game 2048: its rules and the trait that its solvers implement.

pub(crate) mod adviser;
mod domain;
pub(crate) mod drawing;
pub(crate) mod engine;
mod examine;
mod figures;
mod lanes;
pub(crate) mod moves;
pub(crate) mod output;
pub(crate) mod play;
mod protocols;
pub(crate) mod record;
mod replay;
pub(crate) mod report;
pub(crate) mod rules;
mod section;
mod self_reports;
pub(crate) mod solvers;
mod verify;
pub(crate) mod workloads;

pub(crate) use domain::Game2048;
pub use rules::{Board, Game};

use crate::{Context, Direction, Stop};

/// A 2048 player. The harness makes a new one for every game.
pub trait Solver {
    /// Chooses one of `board`'s legal moves; there is at least one.
    fn choose(&mut self, board: Board, context: &mut Context) -> Result<Direction, Stop>;
}
