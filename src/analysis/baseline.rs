//! One verdict for each program: whether it scores as the baseline does.
//!
//! A cell is one of its variants, beside the baseline's with the same parameters.

use std::collections::BTreeMap;

use super::cases::CaseKey;
use super::margin::scores_for_margin;
use super::{Comparison, Group, Ranking, Sides, Verdict, adjust};
use crate::experiment::{Baseline, Counterparts};
use crate::stats::{self, Difference, Margin, ReplicateNoise, Samples, Summary};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Agreement {
    Matches,
    Differs,
    Undecided,
}

pub struct Audit {
    pub name: String,
    pub margin: Margin,
    /// Its variants that the baseline has no counterpart of.
    pub unmatched: usize,
    /// In each, the baseline is A. They are corrected together.
    pub cells: Vec<Comparison>,
    /// Over the cells: the mean logarithm of the ratio, or under a margin in units the mean
    /// difference.
    pub pooled: Option<Difference>,
}

impl Audit {
    /// In the experiment's order.
    pub fn all(baseline: &Baseline, ranking: &Ranking) -> Vec<Self> {
        let groups = ranking.groups;
        let (own, others): (Vec<_>, Vec<_>) = groups
            .iter()
            .partition(|group| group.spec.name == baseline.name);
        let specs: Vec<_> = own.iter().map(|group| &group.spec).collect();
        let counterparts = Counterparts::new(&specs);
        let mut programs: Vec<Vec<Sides<&Group>>> = Vec::new();
        for b in others {
            let [index] = counterparts.of(&b.spec)[..] else {
                continue;
            };
            let cell = Sides { a: own[index], b };
            match programs
                .iter_mut()
                .find(|cells| cells[0].b.spec.name == b.spec.name)
            {
                Some(cells) => cells.push(cell),
                None => programs.push(vec![cell]),
            }
        }
        programs
            .iter()
            .map(|cells| Self::new(cells, ranking, baseline.margin))
            .collect()
    }

    fn new(cells: &[Sides<&Group>], ranking: &Ranking, margin: Margin) -> Self {
        let name = &cells[0].b.spec.name;
        let variants = ranking
            .groups
            .iter()
            .filter(|group| group.spec.name == *name);
        let comparisons = adjust(cells.iter().map(|cell| ranking.compare(cell.a, cell.b)));
        Self {
            name: name.clone(),
            unmatched: variants.count() - cells.len(),
            pooled: pool(cells, margin),
            cells: comparisons,
            margin,
        }
    }

    pub fn agreement(&self) -> Agreement {
        let interval = self.pooled.and_then(|pooled| pooled.interval);
        let negligible = match self.margin {
            Margin::Percent(_) => self.margin.around(1.0).map(f64::ln_1p),
            Margin::Units(_) => self.margin.around(0.0),
        };
        let is_within = interval.is_some_and(|interval| interval.is_within(negligible));
        if self.differing().next().is_some() {
            Agreement::Differs
        } else if is_within && !self.has_gaps() {
            Agreement::Matches
        } else {
            Agreement::Undecided
        }
    }

    /// The cells in which it clearly scores, or clearly fails, more or less.
    pub fn differing(&self) -> impl Iterator<Item = &Comparison> {
        let is_clear = |verdict| matches!(verdict, Verdict::Better | Verdict::Worse);
        let differs = move |cell: &&Comparison| {
            is_clear(cell.verdict_without_margin()) || is_clear(cell.success_verdict())
        };
        self.cells.iter().filter(differs)
    }

    /// Whether some cell has unfinished trials, or too few.
    pub fn has_gaps(&self) -> bool {
        let has_gap = |cell: &Comparison| !cell.can_show_likeness || cell.p_value().is_none();
        self.cells.iter().any(has_gap)
    }

    /// The fault in its noisiest cell that would be caught four times out of five, in the margin's
    /// kind of units. A smaller one may well go unseen.
    pub fn blind_spot(&self) -> Option<Margin> {
        let size = |cell: &Comparison| {
            let interval = cell.difference?.interval?;
            let fault = stats::detectable((interval.high - interval.low) / 2.0, self.cells.len());
            Some(match self.margin {
                Margin::Units(_) if cell.is_relative => return None,
                Margin::Units(_) => fault,
                Margin::Percent(_) => 100.0 * fault / cell.means?.a.abs(),
            })
        };
        let sizes = self.cells.iter().filter_map(size);
        let largest = sizes.filter(|size| size.is_normal()).reduce(f64::max)?;
        Some(if self.margin.is_relative() {
            Margin::Percent(largest)
        } else {
            Margin::Units(largest)
        })
    }
}

/// Cells that share a seed share its luck, so the error is summed seed by seed before it is
/// squared.
fn pool(cells: &[Sides<&Group>], margin: Margin) -> Option<Difference> {
    let share = 1.0 / cells.len() as f64;
    let mut estimate = 0.0;
    let mut errors = BTreeMap::<CaseKey, f64>::new();
    let mut replicates = [ReplicateNoise::default(); 2];
    for &cell in cells {
        let scores = scores_for_margin(cell, &cell.a.objective.measure, margin);
        for ((group, sign), noise) in [(cell.a, -1.0), (cell.b, 1.0)]
            .into_iter()
            .zip(&mut replicates)
        {
            let keyed = group.cases.keys().zip(scores.of(group));
            let values: Vec<_> = keyed
                .filter_map(|(key, value)| Some((key, (*value)?)))
                .collect();
            let Summary { mean, n, .. } = Summary::of(values.iter().map(|(_, value)| *value))?;
            let (level, scale) = match (margin.is_relative(), mean > 0.0) {
                (false, _) => (mean, 1.0),
                (true, true) => (mean.ln(), mean),
                (true, false) => return None,
            };
            estimate += sign * share * level;
            *noise = noise.plus(scores.pooled(group).noise.times(share / scale));
            for (key, value) in values {
                *errors.entry(key).or_default() += sign * share * (value - mean) / scale / n as f64;
            }
        }
    }
    let count = errors.len();
    Difference::of(&Samples {
        a: vec![0.0; count],
        b: errors
            .values()
            .map(|error| estimate + error * count as f64)
            .collect(),
        is_paired: true,
        replicates,
        is_sequential: cells[0].a.is_raced,
        ..Samples::default()
    })
}
