//! A folder for each game. `library/games.rs` lists them.

pub mod game2048;
pub mod slider;
pub mod tasks;
#[cfg(test)]
pub mod toy;
