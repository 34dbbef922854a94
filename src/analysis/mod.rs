//! Stored rows become summaries, comparisons, findings and verdicts.

pub mod benchmarks;
pub mod compare;
pub mod findings;
mod group;
mod lookup;
pub mod verify;

pub use group::{Cost, Group, Scored};
pub use lookup::find;
