//! What each variant scored, as it is and relative to the best known.
//!
//! A case is an instance with all its seeds, or else one seed.

use std::collections::BTreeMap;

use super::Tasks;
use super::record::SCORE;
use crate::analysis::{Comparison, Contest, Cost, Group, Verdict};
use crate::domain::{Domain, Key, Row};
use crate::stats::Summary;

/// The extreme scores that any variant got on a case.
#[derive(Clone, Copy)]
pub struct Known<'a> {
    pub best: &'a Row,
    worst: f64,
}

pub struct Standing<'a> {
    pub group: &'a Group<'a>,
    /// Over the cases that it finished, each with its mean.
    pub score: Option<Summary>,
    /// Each such mean over the case's best known score. Empty unless all scores are above 0.
    pub relative: Vec<f64>,
    pub cost: Cost,
    /// Lower is better. A failed trial counts as the worst known score.
    rank: f64,
}

impl Standing<'_> {
    pub fn label(&self) -> &str {
        self.group.label()
    }

    pub fn mean_relative(&self) -> Option<f64> {
        Some(Summary::of(self.relative.iter().copied())?.mean)
    }

    pub fn seconds_per_trial(&self) -> f64 {
        self.cost.seconds / self.group.rows.len() as f64
    }
}

pub struct Standings<'a> {
    pub all: Vec<Standing<'a>>,
    pub known: BTreeMap<Key<'a>, Known<'a>>,
    pub has_instances: bool,
    pub are_all_positive: bool,
    /// 1 where lower is better, and else −1.
    sign: f64,
}

impl<'a> Standings<'a> {
    pub fn new(groups: &'a [Group<'a>]) -> Self {
        let mut standings = Self {
            all: Vec::new(),
            known: BTreeMap::new(),
            has_instances: groups[0].has_instances(),
            are_all_positive: true,
            sign: -groups[0].objective.sign(),
        };
        for row in groups.iter().flat_map(|group| &group.rows) {
            standings.note(row);
        }
        standings.all = groups
            .iter()
            .map(|group| standings.standing(group))
            .collect();
        standings
    }

    fn note(&mut self, row: &'a Row) {
        let Some(score) = row.get(SCORE) else { return };
        self.are_all_positive &= score > 0.0;
        let known = self.known.entry(case(row)).or_insert(Known {
            best: row,
            worst: score,
        });
        if self.sign * score < self.sign * known.best_score() {
            known.best = row;
        }
        if self.sign * score > self.sign * known.worst {
            known.worst = score;
        }
    }

    fn standing(&self, group: &'a Group<'a>) -> Standing<'a> {
        let (mut means, mut relative, mut ranks) = (Vec::new(), Vec::new(), Vec::new());
        for rows in group.units() {
            let Some(known) = self.known.get(&case(rows[0])) else {
                continue;
            };
            let originals = || rows.iter().filter(|row| !row.extras().is_copy);
            let scores = || originals().map(|row| row.get(SCORE));
            let own = mean(scores().flatten());
            means.extend(own);
            relative.extend(
                own.filter(|_| self.are_all_positive)
                    .map(|own| own / known.best_score()),
            );
            let with_failures = mean(scores().map(|score| score.unwrap_or(known.worst)));
            ranks.extend(with_failures.map(|mean| self.on_scale_of_tests(mean)));
        }
        Standing {
            group,
            score: Summary::of(means),
            relative,
            cost: Cost::of(&group.rows),
            rank: self.sign * mean(ranks).unwrap_or(0.0),
        }
    }

    /// The best score of any variant on a row's case.
    pub fn best_known(&self, row: &Row) -> Option<f64> {
        let known: &BTreeMap<Key, Known> = &self.known;
        known.get(&case(row)).map(Known::best_score)
    }

    fn on_scale_of_tests(&self, score: f64) -> f64 {
        if self.has_instances && self.are_all_positive {
            score.ln()
        } else {
            score
        }
    }

    /// The best against the rest. `None` if no trial has a score.
    pub fn contest(&'a self) -> Option<Contest<'a, Standing<'a>>> {
        let mut ranked = Vec::from_iter(&self.all);
        ranked.sort_by(|a, b| {
            let by_failures = a.group.failed().cmp(&b.group.failed());
            let by_time = a.cost.seconds.total_cmp(&b.cost.seconds);
            a.rank.total_cmp(&b.rank).then(by_failures).then(by_time)
        });
        ranked[0].score?;
        Some(Contest::settled(
            ranked,
            |standing| standing.group,
            prefers_a,
        ))
    }
}

impl Known<'_> {
    pub fn best_score(&self) -> f64 {
        self.best.get(SCORE).expect("the best row has a score")
    }
}

/// Whether A scores clearly better, or B fails more often and does not score clearly better.
fn prefers_a(against: &Comparison) -> bool {
    match against.verdict() {
        Verdict::Better => false,
        Verdict::Worse => true,
        _ => against.only_succeeded.a > against.only_succeeded.b,
    }
}

fn case(row: &Row) -> Key<'_> {
    Tasks
        .instance(row)
        .map_or_else(|| Tasks.input_identity(row), Key::Text)
}

fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    Some(Summary::of(values)?.mean)
}
