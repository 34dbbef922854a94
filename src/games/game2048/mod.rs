//! The game 2048: its rules and the trait that its solvers implement.

pub(crate) mod commands;
pub(crate) mod domain;
pub(crate) mod lanes;
pub(crate) mod output;
pub(crate) mod play;
pub(crate) mod report;
pub(crate) mod rules;
pub(crate) mod solvers;
pub(crate) mod standings;
mod verify;

pub use rules::Board;
pub use rules::Game;
pub(crate) use rules::game::{MAX_SEED, program_seed};

use crate::{Context, Direction, Stop};

/// A 2048 player. The harness makes a new one for every game.
pub trait Solver {
    /// Chooses one of `board`'s legal moves; there is at least one.
    fn choose(&mut self, board: Board, context: &mut Context) -> Result<Direction, Stop>;
}
