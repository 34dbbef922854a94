//! A program's versions side by side: their numbers, and each one against the one before.

use std::sync::Arc;

use super::scores::Scores;
use super::{Comparison, Group, Sides, checkers, measure};
use crate::domain::Measure;
use crate::stats::Interval;
use crate::store::Version;
use crate::words::excerpt;

/// The versions of one label, oldest first.
pub struct Versions<'a> {
    pub stored: Vec<Version<'a>>,
    /// One for each, with a label such as `mine@3`.
    pub groups: Vec<Group<'a>>,
}

/// How one version stands.
pub struct VersionStanding<'a> {
    pub version: &'a Version<'a>,
    pub group: &'a Group<'a>,
    /// Its headline number, among the versions that have its objective and its checker.
    pub value: Option<f64>,
    pub interval: Option<Interval>,
    /// The one before is A. `None` for the first, and after a change of the objective.
    pub against_last: Option<Comparison>,
}

impl<'a> Versions<'a> {
    pub fn new(stored: Vec<Version<'a>>) -> Self {
        let group = |version: &Version<'a>| {
            let mut spec = version.spec.clone();
            spec.label = format!("{}@{}", spec.label, version.number).into();
            Group::alone(version.results, spec, Arc::clone(&version.rows))
        };
        Self {
            groups: stored.iter().map(group).collect(),
            stored,
        }
    }

    pub fn standings(&'a self) -> Vec<VersionStanding<'a>> {
        let mut standings: Vec<VersionStanding> = Vec::new();
        let mut scores = None;
        for (version, group) in self.stored.iter().zip(&self.groups) {
            let last = standings.last().map(|last| last.group);
            let pair = last.map(|a| Sides { a, b: group });
            if !pair.is_some_and(are_comparable) {
                scores = None;
            }
            let scores = &*scores.get_or_insert_with(|| scores_beside(group, &self.groups));
            let against_last = pair.and_then(|pair| {
                let measure = measure::shared_objective(pair).ok()?;
                Some(match are_comparable(pair) && measure == scores.measure {
                    true => Comparison::new(pair, scores),
                    false => Comparison::new(pair, &Scores::new(vec![pair.a, pair.b], &measure)),
                })
            });
            standings.push(VersionStanding {
                version,
                group,
                value: scores.number(group),
                interval: scores.interval(group),
                against_last,
            });
        }
        standings
    }

    /// The place of the version that follows the `@` of a label, as in `3` or `best`.
    pub fn find(&mut self, which: &str) -> Result<usize, String> {
        if which.eq_ignore_ascii_case("best") {
            let (place, among) = best(&self.groups);
            self.groups[place].best_of = among;
            return Ok(place);
        }
        let is_meant = |version: &Version| which.parse() == Ok(version.number);
        self.stored.iter().position(is_meant).ok_or_else(|| {
            let last = self.stored.last().expect("a label has a version");
            format!(
                "{} has no version `{}`; write `best`, or a number up to {}",
                last.spec.label,
                excerpt(which),
                last.number
            )
        })
    }
}

/// The place of the best among those that can be compared with the newest, and how many those are.
/// Of equals, it is the newest.
pub fn best(groups: &[Group]) -> (usize, usize) {
    let newest = groups.last().expect("a label has a version");
    let scores = scores_beside(newest, groups);
    let places = (0..groups.len()).filter(|&own| {
        are_comparable(Sides {
            a: &groups[own],
            b: newest,
        })
    });
    let merit = |&place: &usize| {
        let value = scores.number(&groups[place]);
        value.map_or(f64::MIN, |value| scores.measure.sign() * value + 0.0)
    };
    let place = places.clone().max_by(|a, b| merit(a).total_cmp(&merit(b)));
    (place.unwrap_or(groups.len() - 1), places.count())
}

/// Whether their scores are on one scale.
pub fn are_comparable(groups: Sides<&Group>) -> bool {
    measure::shared_objective(groups).is_ok()
        && groups.a.has_instances() == groups.b.has_instances()
        && !checkers::differ(groups)
}

/// The scores of all the versions that can be compared with one.
fn scores_beside<'a>(one: &'a Group<'a>, all: &'a [Group<'a>]) -> Scores<'a> {
    let peers = all.iter().filter(|&a| are_comparable(Sides { a, b: one }));
    let peers: Vec<&Group> = peers.collect();
    let measures = peers.iter().map(|own| &own.objective.measure);
    let penalty = |own: &Measure| own.par().map_or(0.0, |par| par.penalty());
    let measure = measures.max_by(|a, b| penalty(a).total_cmp(&penalty(b)));
    Scores::new(peers.clone(), measure.unwrap_or(&one.objective.measure))
}
