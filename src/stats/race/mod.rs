//! When a race may drop a variant, and when it may stop.
//!
//! Each variant has a value for each of the same cases, and higher is better.
//!
//! A race ends wrongly only if the truly best variant is dropped, or a variant that is worse by
//! more than the margin is shown to be within it of that one. Either takes a one-sided error
//! between the best and one of the others, so each of those gets an equal share of [`ALPHA`].

use super::replicates::are_too_few;
use super::student::StandardError;
use super::{ALPHA, Interval, Margin, ReplicateNoise, Summary, sequential};

/// Fewer cases say too little of the scores' shape.
pub const FIRST_LOOK: usize = 16;
/// For values whose tail is unknown. An event that comes one time in fifty is then missed one time
/// in twenty.
pub const FEWEST_FOR_UNKNOWN_TAILS: usize = 150;
/// Unless so many values differ from the commonest, a rare one may not have been seen yet.
const FEWEST_UNUSUAL: usize = 8;

/// The number of cases at the look after one at `cases`.
pub fn next_look(cases: usize) -> usize {
    FIRST_LOOK.max(cases + cases / 4)
}

#[derive(Clone, Copy)]
pub struct Rule {
    pub margin: Margin,
    /// Nothing is decided on fewer cases.
    pub fewest_cases: usize,
}

/// How the variants that are left stand. Each is known by its index.
#[derive(Debug)]
pub struct Look {
    pub leader: usize,
    pub behind: Vec<usize>,
    /// Those that may still be better than the leader by more than the margin.
    pub open: Vec<usize>,
}

impl Rule {
    /// `replicates` has an entry for each variant. `entrants` is the number of variants that the race
    /// began with.
    pub fn look(self, values: &[Vec<f64>], replicates: &[ReplicateNoise], entrants: usize) -> Look {
        let means: Vec<_> = values.iter().map(|own| mean(own)).collect();
        let by_mean = |&a: &usize, &b: &usize| means[b].total_cmp(&means[a]);
        let leader = (0..values.len())
            .min_by(by_mean)
            .expect("a race has a variant");
        let cases = values[leader].len();
        let tail = ALPHA / (entrants.max(2) - 1) as f64;
        let mut look = Look {
            leader,
            behind: Vec::new(),
            open: Vec::new(),
        };
        for (rival, own) in values
            .iter()
            .enumerate()
            .filter(|&(rival, _)| rival != leader)
        {
            let are_tied = is_mostly_equal(
                values[leader]
                    .iter()
                    .zip(own)
                    .map(|(ahead, value)| ahead - value),
            );
            let surprise = self
                .surprise(own, are_tied)
                .max(self.surprise(&values[leader], are_tied));
            let leads_with = |allowance: &dyn Fn(f64) -> f64| {
                let pairs = values[leader].iter().zip(own);
                let gaps: Vec<_> = pairs
                    .map(|(ahead, &value)| ahead - value + allowance(value))
                    .collect();
                let noises = [replicates[leader], replicates[rival]];
                let reach = reach_at_a_look(error_of(&gaps, surprise), noises, tail, cases as f64);
                cases >= self.fewest_cases && reach.is_some_and(|reach| mean(&gaps) > reach)
            };
            if leads_with(&|_| 0.0) {
                look.behind.push(rival);
            } else if !leads_with(&|value| self.allowance(value, means[rival])) {
                look.open.push(rival);
            }
        }
        look
    }

    /// Bounds on the mean of `new` less `base`. Each fails with the chance `tail`.
    pub fn gain(self, base: &[f64], new: &[f64], tail: f64) -> Interval {
        let gaps: Vec<f64> = new.iter().zip(base).map(|(new, base)| new - base).collect();
        let are_tied = is_mostly_equal(gaps.iter().copied());
        let surprise = self
            .surprise(base, are_tied)
            .max(self.surprise(new, are_tied));
        Interval::around(mean(&gaps), error_of(&gaps, surprise).reach(tail))
    }

    /// Whether the ordinary 95% interval of the values' mean is within the margin.
    pub fn is_known(self, values: &[f64], replicates: ReplicateNoise) -> bool {
        // A sample that happens to be narrow would stop too soon, so a short one is not trusted.
        if values.len() < self.fewest_cases.max(2 * FIRST_LOOK) {
            return false;
        }
        let surprise = self.surprise(values, is_mostly_equal(values.iter().copied()));
        let error = error_of(values, surprise).with_replicates(&[replicates]);
        error.is_some_and(|error| error.reach(ALPHA / 2.0) < self.margin.around(mean(values)).high)
    }

    /// One value's part of the margin. Taken value by value, the noise in the mean that a
    /// percentage refers to is part of the test.
    fn allowance(self, value: f64, mean: f64) -> f64 {
        match self.margin {
            Margin::Percent(percent) => percent / 100.0 * value * mean.signum(),
            Margin::Units(units) => units,
        }
    }

    /// How far off a value that has not been seen yet is taken to be: as far as a score of 0,
    /// unless that is a great many margins. Values that are tied show nothing of their scale.
    fn surprise(self, values: &[f64], are_tied: bool) -> f64 {
        const MOST_MARGINS: f64 = 50.0;
        const LEAST_MARGINS_IF_TIED: f64 = 20.0;
        let mean = mean(values);
        let margin = self.margin.around(mean).high;
        let least = if are_tied { LEAST_MARGINS_IF_TIED } else { 0.0 };
        mean.abs().clamp(least * margin, MOST_MARGINS * margin)
    }
}

/// The lead that chance exceeds, at any look, with the probability `tail`. `None` if the replicates
/// are too few to tell.
fn reach_at_a_look(
    error: StandardError,
    replicates: [ReplicateNoise; 2],
    tail: f64,
    cases: f64,
) -> Option<f64> {
    if replicates.iter().all(|own| own.count == 0) {
        return Some(error.reach(sequential::level(tail, cases)));
    }
    // Either of two equal variants may be the one to lead.
    let tail = tail / 2.0;
    let error = error
        .widened_for_looks(tail, cases)
        .with_replicates(&replicates)?;
    (!are_too_few(replicates)).then(|| error.reach(tail))
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn is_mostly_equal(values: impl Iterator<Item = f64>) -> bool {
    let mut sorted: Vec<_> = values.collect();
    sorted.sort_by(f64::total_cmp);
    let commonest = sorted.chunk_by(|a, b| a == b).map(<[f64]>::len).max();
    sorted.len() - commonest.unwrap_or(0) < FEWEST_UNUSUAL
}

/// Of the mean, as if two more values lay a `surprise` away from it.
fn error_of(values: &[f64], surprise: f64) -> StandardError {
    let count = values.len() as f64;
    let deviation = Summary::of(values.iter().copied()).and_then(|summary| summary.sd);
    let deviation = deviation
        .unwrap_or(0.0)
        .hypot(surprise * (2.0 / count).sqrt());
    StandardError {
        size: deviation / count.sqrt(),
        degrees_of_freedom: (count - 1.0).max(1.0),
    }
}

#[cfg(test)]
mod tests;
