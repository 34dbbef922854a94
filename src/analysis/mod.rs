//! Stored rows become summaries, comparisons and verdicts.

pub mod benchmarks;
mod compare;
mod contest;
mod group;
mod lookup;
mod machines;
#[cfg(test)]
mod tests;
mod verify;

pub use compare::{Comparison, Measure, Sides, Verdict, adjust};
pub use contest::{Contest, all_pairs};
pub use group::{Cost, Group};
pub use lookup::{CompareOptions, compare_labels};
pub use machines::MixedMachines;
pub use verify::{Check, Verification, same};
