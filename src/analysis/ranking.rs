//! A game's variants in the order of their headline numbers, and the comparisons among them.

use std::cell::RefCell;
use std::collections::HashMap;

use super::scores::Scores;
use super::{Comparison, Cost, Group, Sides, Verdict, adjust};
use crate::domain::Par;
use crate::stats::Interval;
use crate::stats::scoring::Scoring;

/// Past this many variants, a table of all pairs is too long to read.
const MOST_PAIRED: usize = 20;

pub struct Ranking<'a> {
    /// In the experiment's order.
    pub groups: &'a [Group<'a>],
    /// One for each of those.
    pub standings: Vec<Standing<'a>>,
    scores: Scores<'a>,
    /// Each label's place in `groups`.
    places: HashMap<&'a str, usize>,
    /// By the places of A and B. A report asks for some many times.
    compared: RefCell<HashMap<(usize, usize), Comparison>>,
}

pub struct Standing<'a> {
    pub group: &'a Group<'a>,
    /// From 0 for the best.
    pub rank: usize,
    /// The headline number.
    pub value: Option<f64>,
    /// `None` for a total without replicates, which is exact for its inputs.
    pub interval: Option<Interval>,
    pub cost: Cost,
    /// Whether it is the reader's own solver, in an experiment that also has built-in ones.
    pub is_own: bool,
}

/// A leader against each of some others, corrected together.
pub struct Contest<'a> {
    pub leader: &'a Standing<'a>,
    /// Best first.
    pub rivals: Vec<&'a Standing<'a>>,
    /// One for each rival, in which the rival is A and the leader is B.
    pub comparisons: Vec<Comparison>,
}

impl<'a> Ranking<'a> {
    /// There must be a group. Among equal numbers a race's leader comes first, then the variant with
    /// fewer failures, and then the quicker. The disqualified come last.
    pub fn new(groups: &'a [Group<'a>]) -> Self {
        let measure = &groups[0].objective.measure;
        let scores = Scores::new(groups.iter().collect(), measure);
        let mut standings: Vec<_> = groups
            .iter()
            .map(|group| Standing::new(group, &scores))
            .collect();
        let mut ranked: Vec<&mut Standing> = standings.iter_mut().collect();
        // Adding zero turns -0 into 0.
        let merit = |own: &Standing| {
            own.value
                .map_or(f64::MIN, |value| measure.sign() * value + 0.0)
        };
        ranked.sort_by(|a, b| {
            let by_race = b.group.leads_race.cmp(&a.group.leads_race);
            let by_failures = a.group.failed().cmp(&b.group.failed());
            let by_time = a.cost.seconds.total_cmp(&b.cost.seconds);
            (a.group.is_disqualified.cmp(&b.group.is_disqualified))
                .then(merit(b).total_cmp(&merit(a)))
                .then(by_race)
                .then(by_failures)
                .then(by_time)
        });
        let has_built_in = groups.iter().any(|group| !group.spec.is_users());
        for (rank, standing) in ranked.into_iter().enumerate() {
            standing.rank = rank;
            standing.is_own = has_built_in && standing.group.spec.is_users();
        }
        let places = groups.iter().map(Group::label).zip(0..).collect();
        Self {
            groups,
            standings,
            scores,
            places,
            compared: RefCell::default(),
        }
    }

    pub fn scoring(&self) -> Scoring {
        self.scores.scoring
    }

    /// Set if the objective is the time to solve.
    pub fn par(&self) -> Option<Par> {
        self.scores.measure.par()
    }

    /// The values whose mean is a variant's number: one for each of its cases.
    pub fn values(&self, group: &Group) -> &[Option<f64>] {
        self.scores.of(group)
    }

    pub fn best_first(&self) -> Vec<&Standing<'a>> {
        let mut ranked: Vec<_> = self.standings.iter().collect();
        ranked.sort_by_key(|standing| standing.rank);
        ranked
    }

    /// The reader's own variants, best first.
    pub fn own(&self) -> Vec<&Standing<'a>> {
        let mut own = self.best_first();
        own.retain(|standing| standing.is_own);
        own
    }

    /// The best few, with the reader's best among them whatever its rank.
    pub fn first_few(&self, count: usize) -> Vec<&Standing<'a>> {
        let mut shown = self.best_first();
        shown.truncate(count);
        if let Some(&own) = self.own().first().filter(|own| own.rank >= count) {
            shown[count - 1] = own;
        }
        shown
    }

    pub fn find(&self, label: &str) -> Option<&Standing<'a>> {
        Some(&self.standings[*self.places.get(label)?])
    }

    /// Not corrected for other tests.
    pub fn compare(&self, a: &Group, b: &Group) -> Comparison {
        let places = Sides { a, b }.map(|group| self.places[group.label()]);
        let groups = places.map(|place| &self.groups[place]);
        let mut compared = self.compared.borrow_mut();
        let known = compared.entry((places.a, places.b));
        known
            .or_insert_with(|| Comparison::new(groups, &self.scores))
            .clone()
    }

    /// The best of some variants against the others.
    pub fn contest<'s>(&self, among: impl IntoIterator<Item = &'s Standing<'s>>) -> Contest<'s> {
        let mut rivals: Vec<_> = among.into_iter().collect();
        rivals.sort_by_key(|standing| standing.rank);
        let leader = rivals.remove(0);
        let comparisons = adjust(
            rivals
                .iter()
                .map(|rival| self.compare(rival.group, leader.group)),
        );
        Contest {
            leader,
            rivals,
            comparisons,
        }
    }

    /// Every two of some variants, with the better ranked as B, unless there are too many.
    pub fn all_pairs(&self, best_first: &[&Standing]) -> Vec<Comparison> {
        if best_first.len() > MOST_PAIRED {
            return Vec::new();
        }
        let mut comparisons = Vec::new();
        for (index, b) in best_first.iter().enumerate() {
            comparisons.extend(
                best_first[index + 1..]
                    .iter()
                    .map(|a| self.compare(a.group, b.group)),
            );
        }
        adjust(comparisons)
    }
}

impl<'a> Standing<'a> {
    pub fn seconds_per_trial(&self) -> f64 {
        self.cost.seconds / self.group.rows.len() as f64
    }

    fn new(group: &'a Group<'a>, scores: &Scores) -> Self {
        Self {
            group,
            rank: 0,
            value: scores.number(group),
            interval: scores.interval(group),
            cost: Cost::of(&group.rows),
            is_own: false,
        }
    }
}

impl<'a> Contest<'a> {
    /// The leader, and then its rivals.
    pub fn ranked(&self) -> Vec<&'a Standing<'a>> {
        [&[self.leader], &self.rivals[..]].concat()
    }

    /// The same, but the reader's own come first.
    pub fn own_first(&self) -> Vec<&'a Standing<'a>> {
        let mut all = self.ranked();
        all.sort_by_key(|standing| !standing.is_own);
        all
    }

    /// Those that are worth a closer look: the reader's own, and then the best that are not
    /// identical with the leader.
    pub fn featured(&self) -> impl Iterator<Item = &'a Group<'a>> {
        let rivals = self.rivals.iter().zip(&self.comparisons);
        let distinct = rivals.filter(|(rival, against)| rival.is_own || !against.is_identical);
        let mut all = vec![self.leader];
        all.extend(distinct.map(|(rival, _)| rival));
        all.sort_by_key(|standing| !standing.is_own);
        all.into_iter().map(|standing| standing.group)
    }

    /// Whether the leader is clearly better than every other.
    pub fn is_decided(&self) -> bool {
        let is_better = |against: &Comparison| against.verdict() == Verdict::Better;
        self.leader.group.has_success() && self.comparisons.iter().all(is_better)
    }
}
