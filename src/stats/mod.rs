//! Summaries, intervals and tests: numbers in, numbers out. Intervals are at 95% and tests are two-sided.

mod significance;
mod summary;
#[cfg(test)]
mod tests;

pub use significance::{Difference, Ratio, holm, mcnemar};
pub use summary::{Summary, quantile};

/// A p-value below this is a clear difference.
pub const ALPHA: f64 = 0.05;

/// Its low and its high end.
pub type Interval = [f64; 2];
