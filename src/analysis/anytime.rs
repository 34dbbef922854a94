//! How far anytime solvers are from the best, over time.

use std::collections::BTreeMap;

use super::cases::CaseKey;
use super::scores::Scores;
use super::tuning::Estimate;
use super::{Comparison, Group, Sides, adjust_each};
use crate::domain::{Measure, StoredRow, TRACE_COLUMN, Trace};
use crate::stats::Interval;

/// The budgets that are tested are the limit, half of it, a quarter, and so on.
const BUDGETS: i32 = 8;

/// What some variants' values are set against: for each case, the best known or found.
pub struct References<'a>(BTreeMap<CaseKey<'a>, f64>);

impl<'a> References<'a> {
    pub fn new(groups: &[&Group<'a>]) -> Self {
        let mut bests = BTreeMap::new();
        for group in groups.iter().filter(|group| !group.is_disqualified) {
            let measure = &group.objective.measure;
            let (scorer, sign) = (group.scorer(measure), measure.sign());
            for (key, case) in group.cases.keys().zip(group.cases.iter()) {
                let known = case[0]
                    .input_label()
                    .and_then(|name| group.objective.features.best_known(name));
                let found = case.iter().filter_map(|&row| scorer.score(row).value());
                for value in found.chain(known) {
                    let best = bests.entry(key).or_insert(value);
                    *best = sign * f64::max(sign * *best, sign * value);
                }
            }
        }
        Self(bests)
    }

    /// A failed trial has a gap of 1 throughout.
    pub fn gaps(&self, group: &Group<'a>, key: CaseKey<'a>, row: StoredRow) -> Gaps {
        let measure = &group.objective.measure;
        let score = group.scorer(measure).score(row).value();
        let (Some(score), Some(&best), false) = (score, self.0.get(&key), group.is_disqualified)
        else {
            return Gaps(Vec::new());
        };
        let trace = group.table.cells(TRACE_COLUMN).text(row.index);
        let Trace(points) = trace.map(Trace::parse).unwrap_or_default();
        // Only the last value was checked, so no earlier one counts as better. It counts from the
        // limit at the latest, though it may have come in the moment after.
        let sign = measure.sign();
        let end = row
            .seconds()
            .min(group.objective.anytime_limit.unwrap_or(f64::MAX));
        let earlier = points.into_iter().filter(|&(seconds, _)| seconds < end);
        let earlier =
            earlier.map(|(seconds, value)| (seconds, sign * f64::min(sign * value, sign * score)));
        let steps = earlier.chain([(end, score)]);
        Gaps(
            steps
                .map(|(seconds, value)| (seconds, primal_gap(value, best)))
                .collect(),
        )
    }

    /// A variant's mean gap over its cases, at each of some times.
    pub fn curve(&self, group: &Group<'a>, times: &[f64]) -> Vec<f64> {
        let mut means = vec![0.0; times.len()];
        for (key, case) in group.cases.keys().zip(group.cases.iter()) {
            let weight = 1.0 / (case.len() * group.cases.len()) as f64;
            for gaps in case.iter().map(|&row| self.gaps(group, key, row)) {
                for (mean, &seconds) in means.iter_mut().zip(times) {
                    *mean += weight * gaps.at(seconds);
                }
            }
        }
        means
    }
}

/// Berthold's primal gap: from 0 at the best, to 1 for a value of the other sign.
fn primal_gap(value: f64, best: f64) -> f64 {
    match (value - best).abs() {
        0.0 => 0.0,
        distance => (distance / value.abs().max(best.abs())).min(1.0),
    }
}

/// One trial's primal gap, as pairs of seconds and the gap from then on. Before the first, it is 1.
pub struct Gaps(Vec<(f64, f64)>);

impl Gaps {
    fn at(&self, seconds: f64) -> f64 {
        let earlier = self.0.partition_point(|&(since, _)| since <= seconds);
        earlier.checked_sub(1).map_or(1.0, |last| self.0[last].1)
    }

    /// The span may be a single moment.
    pub fn mean_over(&self, Interval { low, high }: Interval) -> f64 {
        if low == high {
            return self.at(low);
        }
        let (mut area, mut since, mut gap) = (0.0, low, self.at(low));
        for &(seconds, next) in self
            .0
            .iter()
            .filter(|(seconds, _)| (low..high).contains(seconds))
        {
            area += gap * (seconds - since);
            (since, gap) = (seconds, next);
        }
        (area + gap * (high - since)) / (high - low)
    }
}

/// Which variant is nearest the best by one measure of gaps, and how it stands against the others.
pub struct Lead<'a> {
    /// Each variant with its mean gap, the least first.
    pub ranked: Vec<(&'a Group<'a>, Estimate)>,
    /// The first is B, and each of the others is A.
    pub comparisons: Vec<Comparison>,
}

impl<'a> Lead<'a> {
    pub fn by(groups: &'a [Group<'a>], measure: &Measure) -> Self {
        let scores = Scores::new(groups.iter().collect(), measure);
        let with_gap = |group| {
            let estimate = Estimate {
                mean: scores.summary(group)?.mean,
                interval: scores.interval(group),
            };
            Some((group, estimate))
        };
        let mut ranked: Vec<_> = groups.iter().filter_map(with_gap).collect();
        ranked.sort_by(|(_, a), (_, b)| a.mean.total_cmp(&b.mean));
        let compare = |&(a, _): &(&Group, Estimate)| {
            Comparison::new(Sides { a, b: ranked[0].0 }, &scores).on_few_cases()
        };
        let comparisons = ranked.iter().skip(1).map(compare).collect();
        Self {
            ranked,
            comparisons,
        }
    }

    /// At each budget by which some variant has a value, after its seconds. They are corrected
    /// together.
    pub fn at_budgets(groups: &'a [Group<'a>], limit: f64) -> Vec<(f64, Self)> {
        let budgets = (0..BUDGETS)
            .rev()
            .map(|halvings| limit * 0.5f64.powi(halvings));
        let leads = budgets.map(|seconds| (seconds, Self::by(groups, &Measure::gap_at(seconds))));
        let mut leads: Vec<_> = leads
            .filter(|(_, lead)| lead.ranked[0].1.mean < 1.0)
            .collect();
        adjust_each(leads.iter_mut().flat_map(|(_, lead)| &mut lead.comparisons));
        leads
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_primal_integral_is_the_mean_height_of_the_steps() {
        let gaps = Gaps(vec![
            (1.0, primal_gap(200.0, 100.0)),
            (3.0, primal_gap(125.0, 100.0)),
        ]);
        let whole = Interval {
            low: 0.0,
            high: 8.0,
        };
        assert_eq!(gaps.mean_over(whole), (1.0 + 2.0 * 0.5 + 5.0 * 0.2) / 8.0);
        assert_eq!(
            [0.9, 1.0, 9.0].map(|seconds| gaps.at(seconds)),
            [1.0, 0.5, 0.2]
        );
        assert_eq!(
            [(0.0, 0.0), (1.0, 0.0), (1.0, -1.0)].map(|(a, b)| primal_gap(a, b)),
            [0.0, 1.0, 1.0]
        );
    }
}
