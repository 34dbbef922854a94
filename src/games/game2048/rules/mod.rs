//! The rules of 2048.

pub mod board;
pub mod game;
pub mod lines;
mod notation;
pub mod risk;
mod size;

pub use board::Board;
pub use game::Game;
pub use size::BoardSize;
