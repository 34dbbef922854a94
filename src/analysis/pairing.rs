//! The cases of two variants, matched by their inputs.

use std::collections::HashMap;

use polars::prelude::{Column, DataFrame, DataFrameJoinOps, IdxSize, PolarsResult};

use super::cases::Cases;
use super::{Case, Group, Sides};
use crate::domain::{Cells, Measure, Outcome, Scorer, StoredRow};
use crate::stats::{Pooled, Samples, Summary};

/// Keeps thousands of variants with equal totals from being compared pair by pair.
const MOST_CANDIDATES: usize = 8;

pub struct Pairing<'a> {
    pub groups: Sides<&'a Group<'a>>,
    /// The indices of the cases that both have.
    pub pairs: Vec<Sides<u32>>,
    /// Whether tests go by the pairs.
    pub is_used: bool,
}

impl<'a> Pairing<'a> {
    pub fn new(groups: Sides<&'a Group<'a>>) -> Self {
        let Sides { a, b } = groups;
        let pairs = pairs(Sides {
            a: &a.cases,
            b: &b.cases,
        });
        // Pairing a few rows out of many would throw most of the evidence away. But instances
        // differ in scale, so each can be compared only with itself.
        let has_enough = 2 * pairs.len() >= a.cases.len().min(b.cases.len());
        let follows_seeds = |group: &Group| !group.is_self_reported() && group.overview.copies == 0;
        let has_instances = a.has_instances() || b.has_instances();
        Self {
            groups,
            pairs,
            is_used: has_instances || (has_enough && follows_seeds(a) && follows_seeds(b)),
        }
    }

    /// The rows of each pair.
    pub fn cases(&self) -> impl Iterator<Item = Sides<Case<'a>>> {
        let groups = self.groups;
        self.pairs.iter().map(move |&pair| {
            groups
                .zip(pair)
                .map(|(group, index)| group.cases.get(index as usize))
        })
    }

    /// What a test takes of each side's values, which has one for each case.
    pub fn samples(&self, pooled: Sides<&Pooled>) -> Samples {
        let values = pooled.map(|own| &own.values);
        let Sides { a, b } = if self.is_used {
            let both = |pair: &Sides<u32>| values.a[pair.a as usize].zip(values.b[pair.b as usize]);
            let (a, b) = self.pairs.iter().filter_map(both).unzip();
            Sides { a, b }
        } else {
            values.map(|own| own.iter().flatten().copied().collect())
        };
        Samples {
            a,
            b,
            is_paired: self.is_used,
            is_sequential: self.groups.a.is_raced || self.groups.b.is_raced,
            replicates: [pooled.a.noise, pooled.b.noise],
            ..Samples::default()
        }
    }

    /// Each case's mean in a measure's own units, over the trials that have a score.
    pub fn plain_samples(&self, measure: &Measure) -> Samples {
        let means = self
            .groups
            .map(|group| group.cases.means(group.scorer(measure)));
        self.samples(Sides {
            a: &means.a,
            b: &means.b,
        })
    }

    /// The rows of a kind among the cases that a test may use.
    pub fn rows(&self, is_wanted: impl Fn(StoredRow) -> bool) -> Sides<Vec<StoredRow<'a>>> {
        let wanted = |case: Case<'a>| case.iter().copied().filter(|&row| is_wanted(row));
        if !self.is_used {
            return self.groups.map(|group| wanted(&group.cases.rows).collect());
        }
        let mut rows = Sides::<Vec<_>>::default();
        for pair in self.cases() {
            rows.a.extend(wanted(pair.a));
            rows.b.extend(wanted(pair.b));
        }
        rows
    }

    /// Whether both sides did the very same on every input that they share.
    pub fn is_identical(&self) -> bool {
        let cells = |name: &&str| self.groups.map(|group| group.table.cells(name));
        let mut columns = self.groups.a.game.info().play.iter().map(cells);
        let has_success = self.cases().any(|pair| success_share(pair.a) > 0.0);
        let end_alike =
            |a: StoredRow, b: StoredRow| a.outcome() == b.outcome() && !a.outcome().is_unfinished();
        let agree = |cells: Sides<&Cells>| {
            self.holds_for_all_rows(|a, b| {
                let (a, b) = (cells.a.value(a.index), cells.b.value(b.index));
                a == b || a.is_null() || b.is_null()
            })
        };
        // Anytime solvers that end alike may still have taken different ways there.
        let is_comparable = self.is_used && self.groups.a.objective.anytime_limit.is_none();
        is_comparable && has_success && self.holds_for_all_rows(end_alike) && columns.all(agree)
    }

    fn holds_for_all_rows(&self, holds: impl Fn(StoredRow, StoredRow) -> bool) -> bool {
        let are_same = |pair: Sides<Case>| {
            pair.a.len() == pair.b.len() && pair.a.iter().zip(pair.b).all(|(&a, &b)| holds(a, b))
        };
        self.cases().all(are_same)
    }

    /// Whether one side has a suspect score where the other has not.
    pub fn has_lone_suspect(&self) -> bool {
        let Sides { a, b } = self.groups;
        let differs = |pair: Sides<Case>| a.suspects_among(pair.a) != b.suspects_among(pair.b);
        a.suspects() + b.suspects() > 0 && self.cases().any(differs)
    }

    /// Among the pairs, those that only one side finished or solved, or finished more often.
    pub fn only_succeeded(&self) -> Sides<usize> {
        let mut only = Sides::default();
        if self.groups.map(|group| group.overview.unsuccessful) == only {
            return only;
        }
        for pair in self.cases() {
            let share = pair.map(success_share);
            only.a += usize::from(share.a > share.b);
            only.b += usize::from(share.b > share.a);
        }
        only
    }

    /// The names of the trials that A finished or solved, and B failed or lacks.
    pub fn lost(&self) -> Vec<String> {
        let Sides { a, b } = self.groups;
        if b.overview.unsuccessful == 0 && self.pairs.len() == a.cases.len() {
            return Vec::new();
        }
        let mut pairs = self.pairs.iter().peekable();
        let mut lost = Vec::new();
        for (index, own) in (0..).zip(a.cases.iter()) {
            let partner = pairs
                .next_if(|pair| pair.a == index)
                .map(|pair| b.cases.get(pair.b as usize));
            // B does not lack a run that is left out as a copy.
            let share_if_absent = if b.overview.copies > 0 { 1.0 } else { 0.0 };
            let is_near_miss = partner.is_some_and(|partner| self.is_near_miss(own, partner));
            if success_share(own) > partner.map_or(share_if_absent, success_share) && !is_near_miss
            {
                let failed = partner
                    .into_iter()
                    .flatten()
                    .find(|row| !row.outcome().is_success());
                lost.push(failed.unwrap_or(&own[0]).input_name().to_string());
            }
        }
        lost
    }

    /// Whether B only ran out of time, and with seeds on which A came near the limit too. Noise alone
    /// does that, so it counts in the PAR score and nowhere else.
    fn is_near_miss(&self, of_a: Case, of_b: Case) -> bool {
        let measure = &self.groups.a.objective.measure;
        let Some(par) = measure.par() else {
            return false;
        };
        let scorer = self.groups.a.scorer(measure);
        let is_slow = |&row: &StoredRow| {
            scorer
                .score(row)
                .value()
                .is_none_or(|time| time > par.limit / 2.0)
        };
        let is_excused = |failed: &StoredRow| {
            let mut same_seed = of_a
                .iter()
                .filter(|own| own.input_seed() == failed.input_seed());
            failed.outcome() == Outcome::TimeLimit && same_seed.all(is_slow)
        };
        let mut failures = of_b.iter().filter(|row| !row.outcome().is_success());
        of_a.iter().any(is_slow) && failures.all(is_excused)
    }
}

/// The indices of the cases that both sides have, in the order of their keys.
fn pairs(cases: Sides<&Cases>) -> Vec<Sides<u32>> {
    // Variants mostly meet the same inputs, or one stops sooner.
    if cases.a.keys().zip(cases.b.keys()).all(|(a, b)| a == b) {
        let count = cases.a.len().min(cases.b.len()) as u32;
        return (0..count)
            .map(|index| Sides { a: index, b: index })
            .collect();
    }
    // The join fails only where one side has seeds and the other instances, which share no case.
    join(cases).unwrap_or_default()
}

fn join(cases: Sides<&Cases>) -> PolarsResult<Vec<Sides<u32>>> {
    let frame = |cases: &Cases, side: &str| {
        let indices: Vec<IdxSize> = (0..cases.len() as IdxSize).collect();
        DataFrame::new(
            cases.len(),
            vec![cases.key_column("key"), Column::new(side.into(), indices)],
        )
    };
    let joined = frame(cases.a, "a")?.inner_join(&frame(cases.b, "b")?, ["key"], ["key"])?;
    let indices = joined["a"]
        .idx()?
        .into_no_null_iter()
        .zip(joined["b"].idx()?.into_no_null_iter());
    let mut pairs: Vec<_> = indices.map(|(a, b)| Sides { a, b }).collect();
    pairs.sort_unstable_by_key(|pair| pair.a);
    Ok(pairs)
}

/// The sets of two or more variants that did the very same, in the experiment's order.
pub fn identical_sets<'a>(groups: &'a [Group<'a>]) -> Vec<Vec<&'a Group<'a>>> {
    // Only variants with equal means need to be compared row by row.
    let mut by_mean = HashMap::<Option<u64>, Vec<usize>>::new();
    let mut sets: Vec<Vec<&Group>> = Vec::new();
    for b in groups {
        let candidates = by_mean
            .entry(b.mean_score().map(|score| score.mean.to_bits()))
            .or_default();
        let fits = |&&place: &&usize| {
            Pairing::new(Sides {
                a: sets[place][0],
                b,
            })
            .is_identical()
        };
        match candidates.iter().take(MOST_CANDIDATES).find(fits) {
            Some(&place) => sets[place].push(b),
            None => {
                candidates.push(sets.len());
                sets.push(vec![b]);
            }
        }
    }
    sets.retain(|set| set.len() > 1);
    sets
}

/// Every case that both sides have a value for, as A's rows, with each side's mean on it. A time to
/// solve is the limit where the trial failed.
pub fn paired_values<'a>(
    groups: Sides<&'a Group<'a>>,
    measure: &Measure,
) -> Vec<(Case<'a>, Sides<f64>)> {
    let scorers = groups.map(|group| group.scorer(measure));
    let mean = |(scorer, case): (Scorer, Case)| match measure.par() {
        Some(par) => {
            let times = case.iter().map(|&row| scorer.score(row).value());
            Some(Summary::of(times.map(|time| time.unwrap_or(par.limit)))?.mean)
        }
        None => scorer.mean(case),
    };
    let both = |pair: Sides<Case<'a>>| {
        let means = scorers.zip(pair).map(mean);
        Some((pair.a, means.both()?))
    };
    Pairing::new(groups).cases().filter_map(both).collect()
}

pub fn success_share(case: Case) -> f64 {
    let successes = case.iter().filter(|row| row.outcome().is_success());
    successes.count() as f64 / case.len() as f64
}
