//! Describing one sample.

use statrs::distribution::{Beta, ContinuousCDF};

use super::student::StandardError;
use super::{ALPHA, Interval, ReplicateNoise};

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
        let values: Vec<_> = values.into_iter().collect();
        let (n, &first) = (values.len(), values.first()?);
        // Equal values must give a deviation of exactly 0, which a rounded mean would not.
        let mean = if values.iter().all(|&value| value == first) {
            first
        } else {
            values.iter().sum::<f64>() / n as f64
        };
        // The squares of tiny numbers would be 0, so they are taken in units of the largest gap.
        let gaps = || values.iter().map(|value| (value - mean).abs());
        let unit = gaps().fold(f64::MIN_POSITIVE, f64::max);
        let squares: f64 = gaps().map(|gap| (gap / unit).powi(2)).sum();
        Some(Self {
            n,
            mean,
            sd: (n > 1).then(|| unit * (squares / (n - 1) as f64).sqrt()),
        })
    }

    pub(super) fn standard_error(&self) -> Option<StandardError> {
        Some(StandardError {
            size: self.sd? / (self.n as f64).sqrt(),
            degrees_of_freedom: (self.n - 1) as f64,
        })
    }

    /// The chance of a mean this far from 0, if the true one is 0.
    pub fn p_value(&self) -> Option<f64> {
        Some(self.standard_error()?.p_value(self.mean))
    }

    /// The same, by a deviation that is known from other samples.
    pub fn p_value_given(&self, deviation: Deviation) -> f64 {
        let error = StandardError {
            size: deviation.size / (self.n as f64).sqrt(),
            degrees_of_freedom: deviation.degrees_of_freedom,
        };
        error.p_value(self.mean)
    }

    /// Student's interval for the mean.
    pub fn interval(&self) -> Option<Interval> {
        self.interval_with(ReplicateNoise::default())
    }

    /// The same, where each value is a case's mean over some replicates.
    pub fn interval_with(&self, replicates: ReplicateNoise) -> Option<Interval> {
        let error = self.standard_error()?.with_replicates(&[replicates])?;
        Some(error.interval(self.mean))
    }
}

#[derive(Clone, Copy)]
pub struct Deviation {
    pub size: f64,
    degrees_of_freedom: f64,
}

/// The deviation within some samples, taken to be the same in all. `None` if none has two values.
pub fn pooled_deviation<'a>(samples: impl IntoIterator<Item = &'a Summary>) -> Option<Deviation> {
    let (mut squares, mut degrees_of_freedom) = (0.0, 0.0);
    for sample in samples {
        degrees_of_freedom += (sample.n - 1) as f64;
        squares += (sample.n - 1) as f64 * sample.sd.unwrap_or(0.0).powi(2);
    }
    let size = (squares / degrees_of_freedom).sqrt();
    (degrees_of_freedom > 0.0).then_some(Deviation {
        size,
        degrees_of_freedom,
    })
}

pub fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut sorted: Vec<f64> = values.collect();
    sorted.sort_unstable_by(f64::total_cmp);
    (!sorted.is_empty()).then(|| quantile(&sorted, 0.5))
}

/// Clopper and Pearson's interval for a share, which covers it at least 95 times in 100.
pub fn share_interval(successes: usize, trials: usize) -> Interval {
    let lowest = |count: usize| match Beta::new(count as f64, (trials - count + 1) as f64) {
        Ok(beta) => bisect(|share| beta.cdf(share) < ALPHA / 2.0),
        Err(_) => 0.0,
    };
    Interval {
        low: lowest(successes),
        high: 1.0 - lowest(trials - successes),
    }
}

/// The point from 0 to 1 at which something stops being true. statrs's own `inverse_cdf` never
/// returns for some rare shares of a million trials.
fn bisect(is_below: impl Fn(f64) -> bool) -> f64 {
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..f64::MANTISSA_DIGITS {
        let middle = f64::midpoint(low, high);
        (low, high) = if is_below(middle) {
            (middle, high)
        } else {
            (low, middle)
        };
    }
    low
}

/// The value that a share of some sorted values lies below, interpolated.
pub fn quantile(sorted: &[f64], share: f64) -> f64 {
    debug_assert!(!sorted.is_empty() && sorted.is_sorted());
    let place = share * (sorted.len() - 1) as f64;
    let below = sorted[place.floor() as usize];
    let above = sorted[place.ceil() as usize];
    below + place.fract() * (above - below)
}
