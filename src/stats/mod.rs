//! Summaries, intervals and tests: numbers in, numbers out.
//!
//! Intervals are at 95% and tests are two-sided.

pub mod bisect;
pub mod capped;
pub mod few;
pub mod gate;
mod margin;
pub mod race;
mod replicates;
pub mod scoring;
pub mod sequential;
mod significance;
mod student;
mod summary;
pub mod survival;
#[cfg(test)]
mod tests;
pub mod tuner;

pub use margin::Margin;
pub use replicates::{Pooled, ReplicateNoise};
pub use significance::{Difference, Ratio, Samples, detectable, holm, mcnemar};
pub use summary::{Summary, median, pooled_deviation, quantile, share_interval};

/// A p-value below this is a clear difference.
pub const ALPHA: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    pub fn around(centre: f64, reach: f64) -> Self {
        Self {
            low: centre - reach,
            high: centre + reach,
        }
    }

    /// The interval under a rising function.
    pub fn map(self, rising: impl Fn(f64) -> f64) -> Self {
        Self {
            low: rising(self.low),
            high: rising(self.high),
        }
    }

    pub fn is_within(self, outer: Self) -> bool {
        outer.low < self.low && self.high < outer.high
    }

    /// From the least of some values to the greatest. With none, `low` lies above `high`.
    pub fn spanning(values: impl Iterator<Item = f64> + Clone) -> Self {
        Self {
            low: values.clone().fold(f64::MAX, f64::min),
            high: values.fold(f64::MIN, f64::max),
        }
    }

    pub fn ends(self) -> [f64; 2] {
        [self.low, self.high]
    }
}
