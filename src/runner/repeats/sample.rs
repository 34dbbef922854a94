//! Which of a program's trials are played again: those most likely to have been disturbed.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::Played;
use crate::domain::{Input, Runnable, TrialId};

/// One trial in this many is played again, or one of each variant, within these bounds.
const TRIALS_PER_REPLAY: usize = 20;
const FEWEST: usize = 2;
const MOST: usize = 20;
/// Up to this many suspects of each sort come on top.
const MOST_SUSPECTS: usize = 2;

pub struct Sample<'a, G: Runnable> {
    pub trials: Vec<&'a Played<'a, G>>,
    /// The first so many are played whatever they cost.
    pub required: usize,
}

/// For each trial that ran beside others, how like a collision that looks.
pub struct Company(HashMap<TrialId, Closeness>);

#[derive(Clone, Copy)]
struct Closeness {
    /// The seconds to the nearest start of another with the same score, as when one reads the
    /// other's answer from a file. Both of a pair have the same, so both are played again.
    twin_gap: Option<f64>,
    /// The seconds to the nearest start and end of a trial of another input. A program is most
    /// likely to use a scratch file as it starts or as it ends.
    start_gap: f64,
    end_gap: f64,
}

impl Company {
    /// `all` must be in the order in which they started.
    pub fn of<G: Runnable>(all: &[Played<G>]) -> Self {
        const MOST_AT_ONCE: usize = 64;
        let mut company = HashMap::new();
        for (index, first) in all.iter().enumerate() {
            let later = all[index + 1..].iter().take(MOST_AT_ONCE);
            for other in later.take_while(|next| next.circumstances.started < first.ended()) {
                let pair = Closeness::of(first, other);
                for trial in [first.row.trial, other.row.trial] {
                    company.entry(trial).or_insert(pair).add(pair);
                }
            }
        }
        Self(company)
    }

    /// The first few of some trials by a measure, less those for which it is `None`.
    fn closest<'a, G: Runnable>(
        &self,
        trials: &[&'a Played<'a, G>],
        measure: impl Fn(&Closeness) -> Option<f64>,
    ) -> Vec<&'a Played<'a, G>> {
        let measured =
            |&played: &&'a Played<G>| Some((measure(self.0.get(&played.row.trial)?)?, played));
        let mut ranked: Vec<_> = trials.iter().filter_map(measured).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranked.truncate(MOST_SUSPECTS);
        ranked.into_iter().map(|(_, played)| played).collect()
    }
}

impl Closeness {
    fn of<G: Runnable>(a: &Played<G>, b: &Played<G>) -> Self {
        let is_same_input = match a.input.case() {
            Some(case) => b.input.case() == Some(case),
            None => a.input.contents() == b.input.contents(),
        };
        let gap = |a: f64, b: f64| match is_same_input {
            true => f64::INFINITY,
            false => (a - b).abs(),
        };
        let start_gap = gap(a.circumstances.started, b.circumstances.started);
        Self {
            twin_gap: a.scores_like(b).then_some(start_gap),
            start_gap,
            end_gap: gap(a.ended(), b.ended()),
        }
    }

    fn add(&mut self, other: Self) {
        let twin_gaps = self.twin_gap.into_iter().chain(other.twin_gap);
        self.twin_gap = twin_gaps.reduce(f64::min);
        self.start_gap = self.start_gap.min(other.start_gap);
        self.end_gap = self.end_gap.min(other.end_gap);
    }
}

/// `own` must be in the order in which they started.
pub fn of<'a, G: Runnable>(own: &[&'a Played<'a, G>], company: &Company) -> Sample<'a, G> {
    // A limit would be reached again, at great cost. Such an engine plays by the clock.
    let can_repeat = |played: &&Played<G>| {
        !played.row.was_stopped_by(played.variant.spec.limits)
            && !played.variant.engine.is_indivisible()
    };
    let candidates: Vec<&Played<G>> = own.iter().copied().filter(can_repeat).collect();
    let twins = company.closest(&candidates, |own| own.twin_gap);
    let starts = company.closest(&candidates, |own| Some(own.start_gap));
    let ends = company.closest(&candidates, |own| Some(own.end_gap));
    let failures = candidates.iter().filter(|own| own.row.outcome.is_fault());
    let failures: Vec<&Played<G>> = failures.copied().take(MOST_SUSPECTS).collect();
    let variants: HashSet<_> = own.iter().map(|own| &own.variant.spec.label).collect();
    let count = (own.len() / TRIALS_PER_REPLAY).max(variants.len());
    let count = count.clamp(FEWEST, MOST);
    let mut trials = by_turns(most_telling_first(candidates.clone()));
    trials.truncate(count);

    // The last trial of a long-lived process stays first.
    let is_lasting = (trials.first()).is_some_and(|first| first.circumstances.earlier_trials > 0);
    let after_first = usize::from(is_lasting);
    let has_company = candidates.iter().any(|own| !own.circumstances.was_alone);
    let suspects = [twins, failures, starts, ends];
    let likeliest = suspects.iter().find(|sort| !sort.is_empty() && has_company);
    let required = (after_first + likeliest.map_or(0, Vec::len)).max(usize::from(has_company));
    trials.splice(after_first..after_first, suspects.concat());
    let mut seen = HashSet::new();
    trials.retain(|played| seen.insert(played.row.trial));
    Sample { trials, required }
}

/// Those whose process was oldest, and among equals those of middling length: the quickest may be
/// too easy to show anything, and the slowest cost too much.
fn most_telling_first<'a, G: Runnable>(
    mut trials: Vec<&'a Played<'a, G>>,
) -> Vec<&'a Played<'a, G>> {
    trials.sort_by(|a, b| a.row.seconds.total_cmp(&b.row.seconds));
    let middle = trials.len().saturating_sub(1) / 2;
    let mut ranked: Vec<_> = trials.into_iter().enumerate().collect();
    ranked.sort_by_key(|&(rank, played)| {
        (
            Reverse(played.circumstances.earlier_trials),
            rank.abs_diff(middle),
        )
    });
    ranked.into_iter().map(|(_, played)| played).collect()
}

/// Each variant's first, then each one's second, and so on.
fn by_turns<'a, G: Runnable>(trials: Vec<&'a Played<'a, G>>) -> Vec<&'a Played<'a, G>> {
    let mut counts = HashMap::<&str, usize>::new();
    let mut numbered = Vec::new();
    for played in trials {
        let count = counts.entry(&played.variant.spec.label).or_default();
        numbered.push((*count, played));
        *count += 1;
    }
    numbered.sort_by_key(|&(turn, _)| turn);
    numbered.into_iter().map(|(_, played)| played).collect()
}
