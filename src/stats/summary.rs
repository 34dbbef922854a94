//! Describing one sample.

use statrs::distribution::{Beta, ContinuousCDF};

use super::student::StandardError;
use super::{ALPHA, Interval};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summary {
    pub n: usize,
    pub mean: f64,
    /// The sample deviation, which takes two values.
    pub sd: Option<f64>,
}

impl Summary {
    /// `None` if there are no values.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let values = Vec::from_iter(values);
        let (n, &first) = (values.len(), values.first()?);
        // Equal values must give a deviation of exactly 0, which a rounded mean would not.
        let mean = if values.iter().all(|&value| value == first) {
            first
        } else {
            values.iter().sum::<f64>() / n as f64
        };
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        Some(Self {
            n,
            mean,
            sd: (n > 1).then(|| (squares / (n - 1) as f64).sqrt()),
        })
    }

    /// The variance of the mean.
    pub(super) fn squared_error(&self) -> Option<f64> {
        self.sd.map(|sd| sd * sd / self.n as f64)
    }

    pub(super) fn standard_error(&self) -> Option<StandardError> {
        Some(StandardError {
            size: self.squared_error()?.sqrt(),
            degrees_of_freedom: (self.n - 1) as f64,
        })
    }

    /// Student's interval for the mean.
    pub fn interval(&self) -> Option<Interval> {
        Some(self.standard_error()?.interval(self.mean))
    }
}

/// Clopper and Pearson's interval for a share, which covers it at least 95 times in 100.
pub fn share_interval(successes: usize, trials: usize) -> Interval {
    let lowest = |count: usize| match Beta::new(count as f64, (trials - count + 1) as f64) {
        Ok(beta) => beta.inverse_cdf(ALPHA / 2.0),
        Err(_) => 0.0,
    };
    Interval {
        low: lowest(successes),
        high: 1.0 - lowest(trials - successes),
    }
}

/// The value that a share of some sorted values lies below, interpolated.
pub fn quantile(sorted: &[f64], share: f64) -> f64 {
    debug_assert!(!sorted.is_empty() && sorted.is_sorted());
    let place = share * (sorted.len() - 1) as f64;
    let below = sorted[place.floor() as usize];
    let above = sorted[place.ceil() as usize];
    below + place.fract() * (above - below)
}
