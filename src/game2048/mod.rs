//! The game 2048: its rules and the trait that its solvers implement.

mod board;
mod game;
pub(crate) mod lanes;
mod notation;
pub(crate) mod output;
pub(crate) mod play;
mod rows;
pub(crate) mod solvers;

pub use board::Board;
pub use game::Game;
pub(crate) use game::{MAX_SEED, program_seed};

use crate::{Context, Direction, Stop};

/// A 2048 player. The harness makes a new one for every game.
pub trait Solver {
    /// Chooses one of `board`'s legal moves; there is at least one.
    fn choose(&mut self, board: Board, context: &mut Context) -> Result<Direction, Stop>;
}
