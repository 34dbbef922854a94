//! The rules of Tile-Slider, and a puzzle as text.

mod building;
mod format;
mod letter_grid;
pub mod puzzle;

pub use puzzle::{Cell, Puzzle};
