//! The Tile-Slider part of a report.

pub mod findings;
mod plots;
pub mod steps;
pub mod tables;
