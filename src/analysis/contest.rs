//! Sets of comparisons that answer one question, and are corrected together by Holm's method.

use super::{Comparison, Group, adjust};

/// Past this many variants, a table of all pairs is too long to read.
const MOST_PAIRED: usize = 20;

/// A leader against each of the rest.
pub struct Contest<'a, T> {
    pub leader: &'a T,
    /// Best first.
    pub rivals: Vec<&'a T>,
    /// One for each rival, in which the rival is A and the leader is B.
    pub comparisons: Vec<Comparison>,
}

impl<'a, T> Contest<'a, T> {
    /// `ranked` has the leader first.
    pub fn new(ranked: &[&'a T], group: impl Fn(&'a T) -> &'a Group<'a>) -> Self {
        let (&leader, rivals) = ranked.split_first().expect("a contest has a leader");
        let against_leader = |&rival| Comparison::of_scores(group(rival), group(leader));
        Self {
            leader,
            rivals: rivals.to_vec(),
            comparisons: adjust(rivals.iter().map(against_leader)),
        }
    }

    /// The same, but the lead passes to a rival that the tests prefer, and never back.
    pub fn settled(
        mut ranked: Vec<&'a T>,
        group: impl Fn(&'a T) -> &'a Group<'a> + Copy,
        prefers_rival: fn(&Comparison) -> bool,
    ) -> Self {
        let mut former_leaders = 0;
        loop {
            let contest = Self::new(&ranked, group);
            let mut rivals = contest.comparisons.iter().enumerate().skip(former_leaders);
            match rivals.find(|(_, against)| prefers_rival(against)) {
                Some((rival, _)) => ranked[..=rival + 1].rotate_right(1),
                None => return contest,
            }
            former_leaders += 1;
        }
    }

    /// The leader, and then its rivals.
    pub fn ranked(&self) -> Vec<&'a T> {
        [&[self.leader], &self.rivals[..]].concat()
    }
}

/// The variant that ranks first.
#[derive(Clone, Debug)]
pub struct Leader {
    pub label: String,
    /// Whether it is clearly ahead of every other.
    pub is_decided: bool,
}

impl Leader {
    /// `comparisons` are those of its contest.
    pub fn new(label: &str, comparisons: &[Comparison]) -> Self {
        Self {
            label: label.into(),
            is_decided: comparisons.iter().all(Comparison::is_b_clearly_ahead),
        }
    }
}

/// Every variant against every later one, unless there are too many.
pub fn all_pairs(groups: &[Group]) -> Vec<Comparison> {
    if groups.len() > MOST_PAIRED {
        return Vec::new();
    }
    let mut comparisons = Vec::new();
    for (index, a) in groups.iter().enumerate() {
        for b in &groups[index + 1..] {
            comparisons.push(Comparison::of_scores(a, b));
        }
    }
    adjust(comparisons)
}
