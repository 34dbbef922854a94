//! The luck that all the trials of one replicate share, such as that of a training seed.
//!
//! Every replicate plays the same cases, so the values form a table with two random effects. The
//! spread of the replicates' means shows the luck of training. The spread of the cases' means shows
//! the luck of the cases. Both hold the luck of single trials, which must count only once.

use super::student::StandardError;
use super::{Interval, Summary, sequential};

/// What a variant's replicates show of the error of its mean. The default is for a variant without any.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ReplicateNoise {
    /// The replicates that have a value.
    pub count: usize,
    /// The standard error of the mean of their means.
    between: f64,
    /// The part of that error which comes from single trials.
    residual: f64,
}

/// One value for each case, which is its mean over any replicates.
#[derive(Clone, Debug, Default)]
pub struct Pooled {
    pub values: Vec<Option<f64>>,
    pub noise: ReplicateNoise,
}

impl Pooled {
    pub fn plain(values: Vec<Option<f64>>) -> Self {
        Self {
            values,
            noise: ReplicateNoise::default(),
        }
    }

    /// `table` has a row for each replicate, with a value for each case.
    pub fn of(table: &[Vec<Option<f64>>]) -> Self {
        let cases = table.first().map_or(0, Vec::len);
        let of_case = |case: usize| mean(table.iter().filter_map(|row| row[case]));
        let values: Vec<Option<f64>> = (0..cases).map(of_case).collect();
        let means = table
            .iter()
            .filter_map(|row| mean(row.iter().flatten().copied()));
        let Some(means) = Summary::of(means) else {
            return Self::plain(values);
        };
        let noise = ReplicateNoise {
            count: means.n,
            between: means.standard_error().map_or(0.0, |error| error.size),
            residual: residual_error(table, &values, means.n).unwrap_or(0.0),
        };
        Self { values, noise }
    }
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    Some(Summary::of(values)?.mean)
}

/// The error that single trials give the mean of a table, as in a two-way analysis of variance.
fn residual_error(
    table: &[Vec<Option<f64>>],
    case_means: &[Option<f64>],
    replicates: usize,
) -> Option<f64> {
    let mut residuals = Vec::new();
    for row in table {
        let gap = |(value, mean): (&Option<f64>, &Option<f64>)| Some((*value)? - (*mean)?);
        let gaps = || row.iter().zip(case_means).filter_map(gap);
        let level = mean(gaps()).unwrap_or(0.0);
        residuals.extend(gaps().map(|gap| gap - level));
    }
    let fitted = replicates + case_means.iter().flatten().count() - 1;
    let Summary { n, sd, .. } = Summary::of(residuals)?;
    let freedom = n.checked_sub(fitted).filter(|&freedom| freedom > 0)?;
    Some(sd? * ((n - 1) as f64 / freedom as f64 / n as f64).sqrt())
}

impl ReplicateNoise {
    /// The same for values that have been multiplied by a positive factor.
    pub fn times(self, factor: f64) -> Self {
        Self {
            between: factor * self.between,
            residual: factor * self.residual,
            ..self
        }
    }

    /// The 95% interval of a mean on just these cases, so without their luck.
    pub fn interval(self, mean: f64) -> Option<Interval> {
        let error = (self.count > 1).then(|| StandardError {
            size: self.between,
            degrees_of_freedom: (self.count - 1) as f64,
        });
        Some(error?.interval(mean))
    }

    /// For the sum of two means. They may share their replicates' luck, as checkpoints of the same
    /// trainings do, so the errors add up in full.
    pub fn plus(self, other: Self) -> Self {
        let counts = [self.count, other.count].into_iter();
        Self {
            count: counts.filter(|&count| count > 0).min().unwrap_or(0),
            between: self.between + other.between,
            residual: self.residual.hypot(other.residual),
        }
    }
}

/// Whether each of two variants has just two replicates. If training succeeds like a coin's toss, both
/// of one then beat both of the other one time in eight, however alike the two of each are.
pub fn are_too_few(variants: [ReplicateNoise; 2]) -> bool {
    variants.iter().all(|own| own.count == 2)
}

impl StandardError {
    /// For a race that has seen so many cases. It looks at the same replicates each time, so only the
    /// cases' error is widened for the many looks, and the result is used at the plain `tail`.
    pub(super) fn widened_for_looks(self, tail: f64, cases: f64) -> Self {
        let unit = Self { size: 1.0, ..self };
        let factor = unit.reach(sequential::level(tail, cases)) / unit.reach(tail);
        Self {
            size: factor * self.size,
            ..self
        }
    }

    /// Turns an error that goes by the cases into one that goes by the replicates of one or two
    /// variants: Welch's error over their means, widened by the luck of the cases that they share.
    /// `None` if a variant has values from just one of its replicates.
    pub(super) fn with_replicates(self, variants: &[ReplicateNoise]) -> Option<Self> {
        let pooled = || variants.iter().filter(|own| own.count > 0);
        let Some(fewest) = pooled().map(|own| own.count).min() else {
            return Some(self);
        };
        let between = pooled().map(|own| own.between).fold(0.0, f64::hypot);
        let residual = pooled().map(|own| own.residual).fold(0.0, f64::hypot);
        let of_cases = match residual < self.size {
            true => self.size * (1.0 - (residual / self.size).powi(2)).sqrt(),
            false => 0.0,
        };
        let part = |own: &ReplicateNoise| (own.between / between).powi(4) / (own.count - 1) as f64;
        let freedom = match between {
            0.0 => (fewest - 1) as f64,
            _ => pooled().map(part).sum::<f64>().recip(),
        };
        (fewest > 1).then_some(Self {
            size: between.hypot(of_cases),
            degrees_of_freedom: freedom.min(self.degrees_of_freedom),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::{Difference, Samples};

    fn pooled(table: &[[f64; 3]]) -> Pooled {
        let row = |row: &[f64; 3]| row.map(Some).to_vec();
        Pooled::of(&table.iter().map(row).collect::<Vec<_>>())
    }

    fn difference(a: &Pooled, b: &Pooled) -> Difference {
        let samples = Samples {
            a: a.values.iter().flatten().copied().collect(),
            b: b.values.iter().flatten().copied().collect(),
            is_paired: true,
            replicates: [a.noise, b.noise],
            ..Samples::default()
        };
        Difference::of(&samples).unwrap()
    }

    #[test]
    fn the_errors_are_those_of_a_two_way_analysis_of_variance() {
        // The mean squares are 24 between the replicates and 2 for the residuals.
        let Pooled { values, noise } = pooled(&[[1.0, 2.0, 6.0], [3.0, 8.0, 10.0]]);
        assert_eq!(values, [2.0, 5.0, 8.0].map(Some));
        assert!((noise.between.powi(2) - 24.0 / 6.0).abs() < 1e-12);
        assert!((noise.residual.powi(2) - 2.0 / 6.0).abs() < 1e-12);
    }

    #[test]
    fn one_replicate_gives_no_test() {
        let two = pooled(&[[1.0, 2.0, 6.0], [3.0, 8.0, 10.0]]);
        assert!(difference(&two, &two).p_value.is_some());
        assert_eq!(
            difference(&two, &pooled(&[[50.0, 60.0, 70.0]])).p_value,
            None
        );
    }
}
