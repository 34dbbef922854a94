//! Stored rows become one ranking, comparisons and verdicts.

mod baseline;
pub mod benchmarks;
mod cases;
mod caveats;
mod checkers;
mod compare;
mod group;
mod instance_losses;
mod lookup;
mod margin;
mod measure;
mod pairing;
mod ranking;
mod scores;
mod sides;
mod significance;
#[cfg(test)]
mod tests;
mod time_noise;
mod tuning;
mod verdict;
mod verify;

pub use baseline::{Agreement, Audit};
pub use cases::{Case, case_name};
pub use caveats::Caveats;
pub use compare::{Comparison, adjust};
pub use group::{Cost, Group};
pub use instance_losses::LARGE_SHARE;
pub use lookup::{Question, compare_labels, find_game, find_variant};
pub use pairing::{identical_sets, paired_values};
pub use ranking::{Contest, Ranking, Standing};
pub use sides::Sides;
pub use tuning::Confirmation;
pub use verdict::{Contrary, Untested, Verdict};
pub use verify::{Check, Verifiable, Verification, same};
