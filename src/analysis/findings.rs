//! The questions that a report answers. Each is a set of comparisons, corrected together by Holm's method.

use super::compare::{Comparison, Measure, adjust};
use super::{Group, Scored};
use crate::games::game2048::standings::{Standing, families};
use crate::games::slider::standings::Standings;

/// Past this many variants, a table of all pairs is too long to read.
const MOST_PAIRED: usize = 20;

/// A leader against each of the rest.
pub struct Contest<T> {
    pub leader: T,
    /// Best first. In each comparison the rival is A and the leader is B.
    pub rivals: Vec<T>,
    pub comparisons: Vec<Comparison>,
}

impl<T: Copy> Contest<T> {
    fn new<'a, R: Scored>(ranked: Vec<T>, group: impl Fn(T) -> &'a Group<'a, R>) -> Option<Self> {
        let (&leader, rivals) = ranked.split_first()?;
        let comparisons = adjust(
            rivals
                .iter()
                .map(|&rival| Comparison::new(group(rival), group(leader), Measure::Score)),
        );
        Some(Self {
            leader,
            rivals: rivals.to_vec(),
            comparisons,
        })
    }
}

/// The highest mean score against the rest. Among equals the quicker leads.
pub fn best_score<'a>(
    standings: impl IntoIterator<Item = &'a Standing<'a>>,
) -> Option<Contest<&'a Standing<'a>>> {
    let mut ranked = Vec::from_iter(standings);
    ranked.sort_by(|a, b| {
        b.score
            .mean
            .total_cmp(&a.score.mean)
            .then(a.cost.seconds.total_cmp(&b.cost.seconds))
    });
    Contest::new(ranked, |standing| &standing.group)
}

/// The best depth of each solver that was tried at several.
pub fn best_depths<'a>(
    standings: &'a [Standing<'a>],
) -> impl Iterator<Item = (String, Contest<&'a Standing<'a>>)> {
    let swept = families(
        standings.iter().filter(|one| one.depth().is_some()),
        &["depth"],
    );
    swept
        .into_iter()
        .filter(|(_, members)| members.len() > 1)
        .filter_map(|(label, members)| Some((label, best_score(members)?)))
}

/// `avg` (B) against `max` (A), for each depth of one solver.
pub struct Propagations {
    pub label: String,
    pub depths: Vec<Option<u64>>,
    pub comparisons: Vec<Comparison>,
}

pub fn max_against_avg<'a>(standings: &'a [Standing<'a>]) -> impl Iterator<Item = Propagations> {
    families(standings, &["depth", "propagation"])
        .into_iter()
        .filter_map(|(label, members)| {
            let at_depth = |same: &[&Standing]| {
                let [max, avg] = ["max", "avg"]
                    .map(|name| same.iter().find(|one| one.propagation() == Some(name)));
                Some((
                    same[0].depth(),
                    Comparison::new(&max?.group, &avg?.group, Measure::Score),
                ))
            };
            let (depths, comparisons): (Vec<_>, Vec<_>) = members
                .chunk_by(|a, b| a.depth() == b.depth())
                .filter_map(at_depth)
                .unzip();
            (!depths.is_empty()).then(|| Propagations {
                label,
                depths,
                comparisons: adjust(comparisons),
            })
        })
}

/// The index of the variant with the lowest challenge score, against the rest. Among equals the quicker leads.
pub fn best_strategy<'a>(standings: &'a Standings<'a>) -> Option<Contest<usize>> {
    let (mut ranked, tallies) = (
        Vec::from_iter(0..standings.groups.len()),
        &standings.tallies,
    );
    ranked.sort_by(|&a, &b| {
        tallies[a]
            .score
            .cmp(&tallies[b].score)
            .then(tallies[a].cost.seconds.total_cmp(&tallies[b].cost.seconds))
    });
    Contest::new(ranked, |index| &standings.groups[index])
}

/// Every variant against every later one, unless there are too many.
pub fn all_pairs<R: Scored>(groups: &[&Group<R>]) -> Vec<Comparison> {
    let groups = if groups.len() <= MOST_PAIRED {
        groups
    } else {
        &[]
    };
    let from = |first: usize| {
        groups[first + 1..]
            .iter()
            .map(move |second| Comparison::new(groups[first], second, Measure::Score))
    };
    adjust((0..groups.len()).flat_map(from))
}
