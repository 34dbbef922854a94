//! The findings section, and phrases that the findings of every game use.

use std::mem;

use super::comparison::likeness;
use super::page::{Answer, Block, Finding, Page};
use super::{Chapter, numbers};
use crate::analysis::{Comparison, Group, Sides, identical_sets};
use crate::domain::Failure;
use crate::words::{counted, joined};

/// The solvers that get findings of their own, and the names that one sentence lists.
pub const MOST_LISTED: usize = 6;
/// The rivals that a headline names.
const MOST_NAMED: usize = 2;

const METHOD: &str = "A difference is clear when its p-value, corrected by Holm's method within \
    its question, is below 0.05. Intervals are at 95%, and not corrected.";

/// Moves the chapters' findings onto the page, after the cautions that come first.
pub(super) fn add(page: &mut Page, cautions: &[String], chapters: &mut [Chapter]) {
    page.section("Findings");
    page.cautions(cautions);
    let (mut answers, mut others) = (Vec::new(), Vec::new());
    for chapter in &mut *chapters {
        let mut findings = mem::take(&mut chapter.findings).into_iter();
        let picture = chapter.picture.take();
        answers.extend(findings.next().map(|finding| Answer { finding, picture }));
        others.extend(findings);
    }
    page.blocks.push(Block::Answers(answers));
    page.findings(others);
    let scopes = Vec::from_iter(chapters.iter().map(|chapter| &*chapter.scope));
    page.paragraph(scopes.join(" "));
    page.paragraph(METHOD);
    for chapter in chapters {
        page.append(mem::take(&mut chapter.finding_tables));
    }
}

/// `a, b and c`, with a long list cut short.
pub fn listed(names: impl IntoIterator<Item = String>) -> String {
    let mut names = Vec::from_iter(names);
    if names.len() > MOST_LISTED + 1 {
        let others = names.drain(MOST_LISTED..).count();
        names.push(format!("{others} more"));
    }
    joined(names, "and")
}

/// Names the variants that did the very same, unless all did, which the answer says.
pub(super) fn identical(groups: &[Group]) -> Option<Finding> {
    let sets = identical_sets(groups);
    let count: usize = sets.iter().map(Vec::len).sum();
    let names = |set: &Vec<&Group>| listed(set.iter().map(|group| group.label().into()));
    let shown = Vec::from_iter(sets.iter().take(MOST_LISTED).map(names)).join("; ");
    let info = groups[0].game.info();
    let headline = match &sets[..] {
        [] => return None,
        [_] if count == groups.len() => return None,
        [_] => format!("{}: {count} variants are identical.", info.title),
        _ => format!(
            "{}: there are {} sets of identical variants.",
            info.title,
            sets.len()
        ),
    };
    let reason = format!("These did the very same in each {}: {shown}.", info.trial);
    Some(Finding::new(headline, reason))
}

/// A leader, and the rivals that it is not clearly ahead of.
pub struct Lead<'a> {
    pub leader: String,
    /// Each after its name.
    pub close: Vec<(String, &'a Comparison)>,
    /// All that were ranked, the leader too.
    pub entrants: usize,
    /// What one of them is called.
    pub noun: &'static str,
}

impl Lead<'_> {
    /// A short headline, without its full stop.
    pub fn in_words(&self) -> String {
        let Self {
            leader,
            close,
            entrants,
            noun,
        } = self;
        let comparisons = || close.iter().map(|(_, against)| *against);
        let Some(fewest) = comparisons().min_by_key(|against| against.n.b) else {
            return format!("{leader} is best");
        };
        let is_everyone = close.len() + 1 == *entrants;
        let is_named = close.len() <= MOST_NAMED;
        let all = if is_everyone && close.len() >= MOST_NAMED {
            format!("these {entrants} {noun}s")
        } else if is_named {
            let rivals = close.iter().map(|(name, _)| name.clone());
            joined([leader.clone()].into_iter().chain(rivals), "and")
        } else {
            format!("{} of these {entrants} {noun}s", close.len() + 1)
        };
        let relation = if comparisons().all(|against| against.is_identical) {
            Some("identical".into())
        } else {
            likeness(comparisons()).filter(|_| is_named)
        };
        match relation {
            Some(relation) if is_everyone => format!("{all} are {relation}"),
            Some(relation) => format!("{all} lead, and are {relation}"),
            None => {
                let trials = counted(fewest.n.b, fewest.unit());
                format!("{trials} cannot separate {all}")
            }
        }
    }
}

/// `12% more than A`, `3.4 times as much as A` or `8 less than A`: B's mean against A's.
pub fn advantage(against: &Comparison, rival: &str) -> String {
    let (Some(means), Some(gap)) = (against.means, against.mean_difference()) else {
        return String::new();
    };
    let way = if gap < 0.0 { "less" } else { "more" };
    let amount = match means.b / means.a {
        _ if gap == 0.0 => "the same as".into(),
        _ if means.a <= 0.0 || means.b <= 0.0 => {
            format!("{} {way} than", numbers::number(gap.abs()))
        }
        ratio @ 2.0.. => format!("{} times as much as", numbers::two_digits(ratio)),
        ratio if ratio < 0.1 => format!("1/{} of", numbers::two_digits(ratio.recip())),
        ratio => format!(
            "{}% {way} than",
            numbers::two_digits(100.0 * (ratio - 1.0).abs())
        ),
    };
    let are_all_used = against.unmatched == Sides::default()
        && (against.game.failure == Failure::KeepsScore || against.unfinished == Sides::default());
    let basis = match (against.is_paired, are_all_used) {
        (false, _) => format!(" in other {}s", against.unit()),
        (true, false) => format!(
            " on the {} that both have",
            counted(against.n.b, against.unit())
        ),
        (true, true) if against.is_log => " on a typical instance".into(),
        (true, true) => String::new(),
    };
    format!("{amount} {rival}{basis}")
}

/// `, and is 8,900 times faster`.
pub fn speed_clause(against: &Comparison) -> String {
    let time = against.time.filter(|time| time.interval.is_some());
    time.map(|time| format!(", and is {}", numbers::speed(time)))
        .unwrap_or_default()
}

/// The same as a sentence, with its interval.
pub fn speed_sentence(against: &Comparison) -> String {
    let speed = against.time.map(numbers::speed_in_full);
    speed
        .map(|speed| format!(" Its speed: {speed}."))
        .unwrap_or_default()
}
