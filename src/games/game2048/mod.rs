//! The game 2048: its rules and the trait that its solvers implement.

mod adviser;
pub(crate) mod commands;
mod domain;
mod engine;
mod examine;
mod figures;
mod lanes;
mod output;
mod play;
mod protocols;
pub(crate) mod record;
mod replay;
mod report;
mod rules;
mod section;
mod self_reports;
mod solvers;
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
