//! The rules of Tile-Slider, and a puzzle as text.

mod building;
mod format;
pub mod puzzle;

pub use puzzle::{Cell, Puzzle};
