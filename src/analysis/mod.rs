//! Stored rows become summaries, comparisons and verdicts.

mod baseline;
pub mod benchmarks;
mod compare;
mod contest;
mod doubts;
mod evidence;
mod group;
mod lookup;
mod measure;
mod pairing;
mod sides;
#[cfg(test)]
mod tests;
mod time_noise;
mod unfinished;
mod verdict;
mod verify;

pub use baseline::{Agreement, Audit};
pub use compare::{Comparison, adjust};
pub use contest::{Contest, Leader, all_pairs};
pub use doubts::{Doubts, MixedVersions};
pub use group::{Cost, Group};
pub use lookup::{CompareOptions, compare_labels, find_variant};
pub use measure::Measure;
pub use pairing::{identical_sets, paired_values};
pub use sides::Sides;
pub use verdict::Verdict;
pub use verify::{Check, Verification, same};
