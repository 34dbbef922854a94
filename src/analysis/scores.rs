//! Some variants' values by one measure, case by case, with failures counted in.

use std::collections::HashMap;

use super::cases::CaseKey;
use super::pairing::Pairing;
use super::{Group, References, Sides};
use crate::domain::{Measure, Reading, StoredRow};
use crate::stats::scoring::{Score, Scoring, Trial};
use crate::stats::{Interval, Pooled, Summary};

pub struct Scores<'a> {
    pub measure: Measure,
    pub scoring: Scoring,
    /// The group with the most cases.
    fullest: &'a Group<'a>,
    /// By each group's address. Labels would not do, since two folders may share them.
    values: HashMap<usize, Pooled>,
}

impl<'a> Scores<'a> {
    /// Relative scores and the cost of a failure depend on all of `groups`.
    pub fn new(groups: Vec<&'a Group<'a>>, measure: &Measure) -> Self {
        let has_instances = groups.iter().any(|group| group.has_instances());
        Self::on_scale(groups, measure, has_instances)
    }

    /// The scores in their own units, even those of instances.
    pub fn in_own_units(groups: Vec<&'a Group<'a>>, measure: &Measure) -> Self {
        Self::on_scale(groups, measure, false)
    }

    fn on_scale(groups: Vec<&'a Group<'a>>, measure: &Measure, is_relative: bool) -> Self {
        let keys = all_keys(&groups);
        let trials: Vec<_> = match measure.reading {
            Reading::MeanGap(span) => {
                let references = References::new(&groups);
                let of_group = |&group: &&Group<'a>| {
                    trials(group, &keys, |key, row| {
                        Score::Is(references.gaps(group, key, row).mean_over(span))
                    })
                };
                groups.iter().flat_map(of_group).collect()
            }
            Reading::Value | Reading::Square => {
                let of_group = |&group: &&Group<'a>| {
                    let (scorer, is_void) = (
                        group.scorer(measure),
                        group.is_disqualified && measure.penalises(),
                    );
                    trials(group, &keys, |_, row| {
                        if is_void {
                            Score::Failed
                        } else {
                            scorer.score(row)
                        }
                    })
                };
                groups.iter().flat_map(of_group).collect()
            }
        };
        drop(keys);
        let scores = trials.iter().flatten().map(|trial| trial.score);
        let scoring = measure.scoring(is_relative, scores);
        let mut values = scoring.values(measure.sign(), &trials).into_iter();
        let pooled = |group: &&Group| {
            let own = values.by_ref().take(group.cases.by_replicate().count());
            (address(group), group.cases.pool(own))
        };
        let fullest = groups.iter().max_by_key(|group| group.cases.len());
        Self {
            values: groups.iter().map(pooled).collect(),
            measure: measure.clone(),
            scoring,
            fullest: fullest.expect("there is a group to score"),
        }
    }

    pub fn is_relative(&self) -> bool {
        self.scoring == Scoring::Relative
    }

    /// One for each of a group's cases.
    pub fn of(&self, group: &Group) -> &[Option<f64>] {
        &self.pooled(group).values
    }

    pub fn pooled(&self, group: &Group) -> &Pooled {
        &self.values[&address(group)]
    }

    pub fn summary(&self, group: &Group) -> Option<Summary> {
        Summary::of(self.of(group).iter().flatten().copied())
    }

    /// A group's headline number: the mean of its values, or a replicate's mean total over its rows.
    ///
    /// A variant that played fewer inputs than another, as in a race, may have met only easy ones.
    /// So it gets the other's number, plus its own mean difference on the inputs that they share.
    pub fn number(&self, group: &Group) -> Option<f64> {
        let fullest = self.fullest;
        let may_have_been_lucky = group.game.info().has_hard_inputs && !group.is_disqualified;
        if !may_have_been_lucky || group.cases.len() == fullest.cases.len() {
            return self.own_number(group);
        }
        let pairing = Pairing::new(Sides {
            a: fullest,
            b: group,
        });
        let samples = pairing.samples(pairing.groups.map(|group| self.pooled(group)));
        let Some(gaps) = Summary::of(samples.gaps()) else {
            return self.own_number(group);
        };
        let weight = if self.is_total(group) {
            fullest.input_count()
        } else {
            1
        };
        Some(self.own_number(fullest)? + gaps.mean * weight as f64)
    }

    /// The 95% interval of that number. A total is exact for its inputs, so it has one only for the
    /// luck of any replicates.
    pub fn interval(&self, group: &Group) -> Option<Interval> {
        if self.is_total(group) {
            let noise = self.pooled(group).noise.times(group.input_count() as f64);
            return noise.interval(self.number(group)?);
        }
        let summary = self.summary(group)?;
        let shift = self.number(group)? - summary.mean;
        let interval = summary.interval_with(self.pooled(group).noise)?;
        Some(interval.map(|end| end + shift))
    }

    fn is_total(&self, group: &Group) -> bool {
        group.objective.is_total && self.measure.name == group.objective.measure.name
    }

    fn own_number(&self, group: &Group) -> Option<f64> {
        match self.scoring {
            Scoring::Penalty(penalty) if self.is_total(group) => {
                let scorer = group.scorer(&self.measure);
                let costs = group.rows.iter().map(|&row| scorer.score(row).value());
                let total: f64 = costs.map(|cost| cost.unwrap_or(penalty)).sum();
                Some(total / (group.rows.len() as f64 / group.input_count() as f64))
            }
            _ => Some(self.summary(group)?.mean),
        }
    }
}

fn address(group: &Group) -> usize {
    std::ptr::from_ref(group).addr()
}

/// The key of each case that some group has, sorted.
fn all_keys<'a>(groups: &[&Group<'a>]) -> Vec<CaseKey<'a>> {
    let mut all = Vec::new();
    for group in groups {
        let own = group.cases.keys();
        if !own.clone().eq(all.iter().copied()) {
            all.extend(own);
            all.sort();
            all.dedup();
        }
    }
    all
}

/// Those of each of a group's replicates. One that lacks a case gets a trial without a score.
fn trials<'a>(
    group: &Group<'a>,
    keys: &[CaseKey<'a>],
    score: impl Fn(CaseKey<'a>, StoredRow) -> Score,
) -> Vec<Vec<Trial>> {
    let mut all = Vec::new();
    for cases in group.cases.by_replicate() {
        let mut trials = Vec::with_capacity(group.cases.len());
        let mut case = 0;
        for (key, rows) in group.cases.keys().zip(cases) {
            while keys[case] != key {
                case += 1;
            }
            let scores = rows.iter().map(|&row| score(key, row));
            let scores = scores.chain(rows.is_empty().then_some(Score::Unknown));
            trials.extend(scores.map(|score| Trial { case, score }));
        }
        all.push(trials);
    }
    all
}
