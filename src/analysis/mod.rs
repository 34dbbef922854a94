//! Stored rows become summaries, comparisons, findings and verdicts.

pub mod benchmarks;
pub mod compare;
pub mod findings;
pub mod game2048;
mod group;
mod lookup;
pub mod slider;
pub mod verify;

pub use group::{Cost, Group, Scored};
pub use lookup::find;
