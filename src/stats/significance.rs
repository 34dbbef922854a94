//! Comparing two samples.

use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, Normal};

use super::student::StandardError;
use super::{ALPHA, Interval, ReplicateNoise, Summary, replicates, sequential};

const POWER: f64 = 0.8;

/// The values of A and of B.
#[derive(Clone, Debug, Default)]
pub struct Samples {
    pub a: Vec<f64>,
    pub b: Vec<f64>,
    /// Whether the values at equal places belong together.
    pub is_paired: bool,
    /// The variance of an error that many of A's values share, and that therefore does not show in
    /// their spread. It is relative to their mean.
    pub shared_noise_a: f64,
    pub shared_noise_b: f64,
    /// Whether their number was chosen by looking at them, as in a race.
    pub is_sequential: bool,
    /// Of A and of B, where each of their values is a mean over replicates.
    pub replicates: [ReplicateNoise; 2],
}

impl Samples {
    pub fn has_replicates(&self) -> bool {
        self.replicates.iter().any(|own| own.count > 0)
    }

    /// What the shared noise adds to the variance of the difference of means.
    fn shared_variance(&self) -> f64 {
        let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len().max(1) as f64;
        mean(&self.a).powi(2) * self.shared_noise_a + mean(&self.b).powi(2) * self.shared_noise_b
    }

    /// Whether each side is mostly one value, among too few to have shown a rarer one, or a side has
    /// just two replicates. An interval is then too narrow to show that the sides are alike.
    pub fn may_hide_values(&self) -> bool {
        /// A value that comes one time in twenty is then missed one time in twenty.
        const ENOUGH: usize = 60;
        let is_mostly_one = |values: &[f64]| {
            let copies = |value| values.iter().filter(|&other| other == value).count();
            values.len() < ENOUGH && values.iter().any(|value| 2 * copies(value) > values.len())
        };
        let has_two_replicates = self.replicates.iter().any(|own| own.count == 2);
        has_two_replicates || (is_mostly_one(&self.a) && is_mostly_one(&self.b))
    }

    fn size(&self) -> f64 {
        self.a.len().min(self.b.len()) as f64
    }

    /// Allows for their number having been chosen by looking at them.
    pub fn valid_p_value(&self, plain: f64) -> f64 {
        // With replicates, the error has been widened instead.
        if self.is_sequential && !self.has_replicates() {
            sequential::p_value(plain, self.size())
        } else {
            plain
        }
    }

    fn plain_p_value(&self, error: StandardError, mean: f64) -> f64 {
        /// The chance that one of two coins beats the other twice running.
        const TWICE_RUNNING: f64 = 0.125;
        let has_two_values = error.size == 0.0 && self.a.len().max(self.b.len()) == 2;
        let is_too_few = has_two_values || replicates::are_too_few(self.replicates);
        let least = if is_too_few { TWICE_RUNNING } else { 0.0 };
        error.p_value(mean).max(least)
    }

    /// B − A for each pair. Unpaired samples have none.
    pub fn gaps(&self) -> impl Iterator<Item = f64> {
        debug_assert!(!self.is_paired || self.a.len() == self.b.len());
        let pairs = if self.is_paired { self.a.len() } else { 0 };
        (0..pairs).map(|index| self.b[index] - self.a[index])
    }
}

/// The difference of two means, B − A.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    pub mean: f64,
    /// This and the rest need at least two values on each side.
    pub interval: Option<Interval>,
    pub p_value: Option<f64>,
    /// The values on each side that would show a difference of this size four times out of five.
    pub runs_needed: Option<u64>,
}

impl Difference {
    /// The paired t-test, or else Welch's. `None` if a side is empty.
    pub fn of(samples: &Samples) -> Option<Self> {
        if samples.is_paired {
            let gaps = Summary::of(samples.gaps())?;
            let runs = gaps.sd.and_then(|sd| runs_needed(gaps.mean, sd * sd, 1.0));
            return Some(Self::new(gaps.mean, gaps.standard_error(), runs, samples));
        }
        let a = Summary::of(samples.a.iter().copied())?;
        let b = Summary::of(samples.b.iter().copied())?;
        let mean = b.mean - a.mean;
        let variance = a.sd.zip(b.sd).map(|(a, b)| a * a + b * b);
        let runs = variance.and_then(|variance| runs_needed(mean, variance, 2.0));
        Some(Self::new(mean, welch(&a, &b), runs, samples))
    }

    fn new(
        mean: f64,
        error: Option<StandardError>,
        runs_needed: Option<u64>,
        samples: &Samples,
    ) -> Self {
        let (mut tail, mut error) = (ALPHA / 2.0, error);
        if samples.is_sequential && samples.has_replicates() {
            error = error.map(|error| error.widened_for_looks(tail, samples.size()));
        } else if samples.is_sequential {
            tail = sequential::level(tail, samples.size());
        }
        let shared_variance = samples.shared_variance();
        let error = error.and_then(|error| error.with_replicates(&samples.replicates));
        let error = error.map(|error| error.with_known(shared_variance));
        Self {
            mean,
            interval: error.map(|error| Interval::around(mean, error.reach(tail))),
            p_value: error.map(|error| samples.valid_p_value(samples.plain_p_value(error, mean))),
            // More values do not average shared noise away.
            runs_needed: runs_needed
                .filter(|_| shared_variance == 0.0 && !samples.has_replicates()),
        }
    }
}

/// `variance` is that of a difference of two values, in a test of one sample or of two.
fn runs_needed(mean: f64, variance: f64, sample_count: f64) -> Option<u64> {
    let level = Normal::standard().inverse_cdf(1.0 - ALPHA / 2.0);
    let power = Normal::standard().inverse_cdf(POWER);
    let by_normal = (level + power).powi(2) * variance / (mean * mean);
    // Guenther's correction, for testing with t where that formula has the normal.
    let correction = level * level / (2.0 * sample_count);
    (mean != 0.0).then(|| ((by_normal + correction).ceil() as u64).max(2))
}

/// The difference that one of several corrected tests finds four times out of five, given how far
/// its 95% interval reaches.
pub fn detectable(reach: f64, tests: usize) -> f64 {
    let quantile = |tail: f64| -Normal::standard().inverse_cdf(tail);
    let needed = quantile(ALPHA / 2.0 / tests as f64) + quantile(1.0 - POWER);
    reach * needed / quantile(ALPHA / 2.0)
}

/// The error of a difference of means, with the Welch–Satterthwaite degrees of freedom.
fn welch(a: &Summary, b: &Summary) -> Option<StandardError> {
    let (error_a, error_b) = (a.standard_error()?, b.standard_error()?);
    let size = error_a.size.hypot(error_b.size);
    let part = |own: StandardError| (own.size / size).powi(4) / own.degrees_of_freedom;
    let freedom = (part(error_a) + part(error_b)).recip();
    Some(StandardError {
        size,
        degrees_of_freedom: if freedom.is_finite() { freedom } else { 1.0 },
    })
}

/// The ratio of two means, B / A. Its interval comes from the delta method on the logarithm.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ratio {
    pub value: f64,
    pub interval: Option<Interval>,
}

impl Ratio {
    /// `None` unless both means are above 0.
    pub fn of(samples: &Samples) -> Option<Self> {
        let mean_a = positive_mean(&samples.a)?;
        let mean_b = positive_mean(&samples.b)?;
        let [of_a, of_b] = samples.replicates;
        let relative = Samples {
            replicates: [of_a.times(mean_a.recip()), of_b.times(mean_b.recip())],
            a: samples.a.iter().map(|value| value / mean_a).collect(),
            b: samples.b.iter().map(|value| value / mean_b).collect(),
            ..*samples
        };
        let value = mean_b / mean_a;
        let of_logarithm = Difference::of(&relative)?.interval;
        let interval = of_logarithm.map(|interval| interval.map(|end| value * end.exp()));
        Some(Self { value, interval })
    }
}

fn positive_mean(values: &[f64]) -> Option<f64> {
    let mean = Summary::of(values.iter().copied())?.mean;
    (mean > 0.0).then_some(mean)
}

/// The exact McNemar test, from the numbers of cases in which only A and only B succeeded.
pub fn mcnemar(only_a: usize, only_b: usize) -> f64 {
    let coin = Binomial::new(0.5, (only_a + only_b) as u64).expect("a half is a valid chance");
    (2.0 * coin.cdf(only_a.min(only_b) as u64)).min(1.0)
}

/// Holm's correction of the p-values that answer one question. Tests that could not be made do
/// not count.
pub fn holm<'a>(p_values: impl IntoIterator<Item = &'a mut Option<f64>>) {
    let mut rising: Vec<&mut f64> = p_values.into_iter().flatten().collect();
    rising.sort_by(|a, b| a.total_cmp(b));
    let tests = rising.len();
    let mut highest = 0.0f64;
    for (rank, p_value) in rising.into_iter().enumerate() {
        highest = highest.max(*p_value * (tests - rank) as f64).min(1.0);
        *p_value = highest;
    }
}
