//! One verdict for each program: whether it scores as the baseline does.
//!
//! A cell is one of its variants, beside the baseline's with the same parameters.

use std::collections::BTreeMap;

use super::compare::Question;
use super::{Comparison, Group, Sides, Verdict, adjust, pairing};
use crate::domain::Key;
use crate::experiment::{Baseline, Counterparts};
use crate::stats::{self, Difference, Margin, Samples, Summary};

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
    pub fn all(baseline: &Baseline, groups: &[Group]) -> Vec<Self> {
        let (own, others): (Vec<_>, Vec<_>) = groups
            .iter()
            .partition(|group| group.spec.name == baseline.name);
        let specs = Vec::from_iter(own.iter().map(|group| &group.spec));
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
            .map(|cells| Self::new(cells, groups, baseline.margin))
            .collect()
    }

    fn new(cells: &[Sides<&Group>], groups: &[Group], margin: Margin) -> Self {
        let name = &cells[0].b.spec.name;
        let variants = groups.iter().filter(|group| group.spec.name == *name);
        let question = Question::of_scores(Some(margin));
        let comparisons = adjust(cells.iter().map(|&cell| Comparison::new(cell, &question)));
        Self {
            name: name.clone(),
            unmatched: variants.count() - cells.len(),
            pooled: pool(cells, &comparisons, margin),
            cells: comparisons,
            margin,
        }
    }

    pub fn agreement(&self) -> Agreement {
        let interval = self.pooled.and_then(|pooled| pooled.interval);
        let is_within =
            interval.is_some_and(|interval| interval.is_within(self.margin.around(1.0, true)));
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
        let has_gap = |cell: &Comparison| !cell.can_show_likeness || cell.p_value.is_none();
        self.cells.iter().any(has_gap)
    }

    /// The fault in its noisiest cell that would be caught four times out of five, in the margin's
    /// kind of units. A smaller one may well go unseen.
    pub fn blind_spot(&self) -> Option<Margin> {
        let size = |cell: &Comparison| {
            let interval = cell.difference?.interval?;
            let fault = stats::detectable((interval.high - interval.low) / 2.0, self.cells.len());
            Some(match self.margin {
                Margin::Units(_) => fault,
                Margin::Percent(_) if cell.is_log => 100.0 * fault.exp_m1(),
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
fn pool(cells: &[Sides<&Group>], comparisons: &[Comparison], margin: Margin) -> Option<Difference> {
    let share = 1.0 / cells.len() as f64;
    let mut estimate = 0.0;
    let mut errors = BTreeMap::<Key, f64>::new();
    for (cell, comparison) in cells.iter().zip(comparisons) {
        for (group, sign) in [(cell.a, -1.0), (cell.b, 1.0)] {
            let values = unit_values(group, comparison.is_log);
            let Summary { mean, n, .. } = Summary::of(values.iter().map(|(_, value)| *value))?;
            let (level, scale) = match (margin.is_relative() && !comparison.is_log, mean > 0.0) {
                (false, _) => (mean, 1.0),
                (true, true) => (mean.ln(), mean),
                (true, false) => return None,
            };
            estimate += sign * share * level;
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
        is_sequential: comparisons[0].is_sequential,
        ..Samples::default()
    })
}

fn unit_values<'a>(group: &'a Group, is_log: bool) -> Vec<(Key<'a>, f64)> {
    let keyed = |unit| {
        let mean = pairing::mean(unit, |row| group.game.score(row))?;
        Some((
            pairing::key(group.game, unit),
            if is_log { mean.ln() } else { mean },
        ))
    };
    group.units().filter_map(keyed).collect()
}
