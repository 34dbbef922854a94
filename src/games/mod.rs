//! A folder for each game.

pub mod game2048;
pub mod slider;
