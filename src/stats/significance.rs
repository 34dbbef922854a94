//! Comparing two samples.

use statrs::distribution::{Binomial, Continuous, ContinuousCDF, DiscreteCDF, Normal, StudentsT};

use super::{ALPHA, Interval, Summary};

const POWER: f64 = 0.8;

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
    /// The paired t-test. `None` without a pair.
    pub fn paired(pairs: &[(f64, f64)]) -> Option<Self> {
        let gaps = Summary::of(pairs.iter().map(|(a, b)| b - a))?;
        let spread = gaps
            .squared_error()
            .map(|squared| (squared.sqrt(), (gaps.n - 1) as f64));
        Some(Self::new(gaps.mean, spread, gaps.sd.map(|sd| sd * sd), 1.0))
    }

    /// Welch's test. `None` if a side is empty.
    pub fn unpaired(a: &[f64], b: &[f64]) -> Option<Self> {
        let (a, b) = (
            Summary::of(a.iter().copied())?,
            Summary::of(b.iter().copied())?,
        );
        let variance = a.sd.zip(b.sd).map(|(a, b)| a * a + b * b);
        Some(Self::new(b.mean - a.mean, welch(&a, &b), variance, 2.0))
    }

    /// `spread` is the standard error with its degrees of freedom, and `variance` that of a difference of two values.
    fn new(mean: f64, spread: Option<(f64, f64)>, variance: Option<f64>, samples: f64) -> Self {
        let p_value = spread.map(|(error, freedom)| match (mean == 0.0, error == 0.0) {
            (true, _) => 1.0,
            (false, true) => 0.0,
            (false, false) => 2.0 * student(freedom).sf(mean.abs() / error),
        });
        let runs_needed = variance.filter(|_| mean != 0.0).map(|variance| {
            let [level, power] =
                [1.0 - ALPHA / 2.0, POWER].map(|share| Normal::standard().inverse_cdf(share));
            // The last term is Guenther's correction for testing with t where this formula has the normal.
            let runs = (level + power).powi(2) * variance / (mean * mean)
                + level * level / (2.0 * samples);
            (runs.ceil() as u64).max(2)
        });
        Self {
            mean,
            interval: spread.map(|(error, freedom)| t_interval(mean, error, freedom)),
            p_value,
            runs_needed,
        }
    }
}

/// The ratio of two means, B / A. Its interval comes from the delta method on the logarithm.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ratio {
    pub value: f64,
    pub interval: Option<Interval>,
}

impl Ratio {
    /// `None` unless both means are above 0.
    pub fn paired(pairs: &[(f64, f64)]) -> Option<Self> {
        let (a, b): (Vec<f64>, Vec<f64>) = pairs.iter().copied().unzip();
        Self::new(&a, &b, |a, b| {
            Difference::paired(&Vec::from_iter(a.iter().copied().zip(b.iter().copied())))
        })
    }

    pub fn unpaired(a: &[f64], b: &[f64]) -> Option<Self> {
        Self::new(a, b, Difference::unpaired)
    }

    fn new(
        a: &[f64],
        b: &[f64],
        test: impl Fn(&[f64], &[f64]) -> Option<Difference>,
    ) -> Option<Self> {
        let relative = |values: &[f64]| {
            let mean = Summary::of(values.iter().copied())
                .map(|summary| summary.mean)
                .filter(|&mean| mean > 0.0)?;
            Some((
                mean,
                Vec::from_iter(values.iter().map(|value| value / mean)),
            ))
        };
        let ((mean_a, a), (mean_b, b)) = (relative(a)?, relative(b)?);
        let value = mean_b / mean_a;
        Some(Self {
            value,
            interval: test(&a, &b)?
                .interval
                .map(|ends| ends.map(|end| value * end.exp())),
        })
    }
}

/// The exact McNemar test, from the numbers of cases in which only A and only B succeeded.
pub fn mcnemar(only_a: usize, only_b: usize) -> f64 {
    let coin = Binomial::new(0.5, (only_a + only_b) as u64).expect("a half is a valid chance");
    (2.0 * coin.cdf(only_a.min(only_b) as u64)).min(1.0)
}

/// Holm's correction of the p-values that answer one question. Tests that could not be made do not count.
pub fn holm(p_values: &[Option<f64>]) -> Vec<Option<f64>> {
    let mut order: Vec<(usize, f64)> = p_values
        .iter()
        .enumerate()
        .filter_map(|(index, p)| Some((index, (*p)?)))
        .collect();
    order.sort_by(|a, b| a.1.total_cmp(&b.1));
    let (mut adjusted, mut highest) = (vec![None; p_values.len()], 0.0f64);
    for (rank, &(index, p)) in order.iter().enumerate() {
        highest = highest.max(p * (order.len() - rank) as f64).min(1.0);
        adjusted[index] = Some(highest);
    }
    adjusted
}

/// The standard error of a difference of means, and the Welch–Satterthwaite degrees of freedom.
fn welch(a: &Summary, b: &Summary) -> Option<(f64, f64)> {
    let (error_a, error_b) = (a.squared_error()?, b.squared_error()?);
    let freedom = (error_a + error_b).powi(2)
        / (error_a.powi(2) / (a.n - 1) as f64 + error_b.powi(2) / (b.n - 1) as f64);
    Some((
        (error_a + error_b).sqrt(),
        if freedom.is_finite() { freedom } else { 1.0 },
    ))
}

pub(super) fn t_interval(mean: f64, error: f64, freedom: f64) -> Interval {
    // Newton's steps from the normal's quantile, which lies below.
    let (t, mut quantile) = (
        student(freedom),
        Normal::standard().inverse_cdf(1.0 - ALPHA / 2.0),
    );
    for _ in 0..12 {
        quantile += (t.sf(quantile) - ALPHA / 2.0) / t.pdf(quantile);
    }
    [mean - quantile * error, mean + quantile * error]
}

fn student(freedom: f64) -> StudentsT {
    StudentsT::new(0.0, 1.0, freedom).expect("there is at least one degree of freedom")
}
