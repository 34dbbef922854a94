//! Which of a program's trials are played again: those most likely to have been disturbed.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::Played;
use crate::domain::TrialId;

/// One trial in this many is played again, within these bounds.
const TRIALS_PER_REPLAY: usize = 20;
const FEWEST: usize = 2;
const MOST: usize = 20;
/// Up to this many twins, and as many failures, come on top.
const MOST_SUSPECTS: usize = 2;

pub struct Sample<'a> {
    pub trials: Vec<&'a Played>,
    /// The first so many are played whatever they cost.
    pub required: usize,
}

/// Trials that ran at the same time as another with the same score. That is how it looks when one
/// reads the other's answer from a file that they share.
pub struct Twins(HashSet<TrialId>);

/// `all` must be in the order in which they started.
pub fn twins(all: &[Played]) -> Twins {
    const MOST_AT_ONCE: usize = 64;
    let mut twins = HashSet::new();
    for (index, first) in all.iter().enumerate() {
        let later = all[index + 1..].iter().take(MOST_AT_ONCE);
        let mut meanwhile = later.take_while(|next| next.circumstances.started < first.ended());
        if let Some(twin) = meanwhile.find(|next| next.scores_like(first)) {
            twins.extend([first.row.trial, twin.row.trial]);
        }
    }
    Twins(twins)
}

/// `own` must be in the order in which they started.
pub fn of<'a>(own: &[&'a Played], Twins(twins): &Twins) -> Sample<'a> {
    // A limit would be reached again, at great cost. Such an engine plays by the clock.
    let can_repeat = |played: &&Played| {
        !played.row.outcome.is_cut_off() && !played.variant.engine.is_indivisible()
    };
    let candidates: Vec<&Played> = own.iter().copied().filter(can_repeat).collect();
    let first_few = |is_suspect: &dyn Fn(&Played) -> bool| -> Vec<&Played> {
        let suspects = candidates.iter().copied().filter(|own| is_suspect(own));
        suspects.take(MOST_SUSPECTS).collect()
    };
    let twins = first_few(&|played| twins.contains(&played.row.trial));
    let failures = first_few(&|played| played.row.outcome.is_fault());
    let count = (own.len() / TRIALS_PER_REPLAY).clamp(FEWEST, MOST);
    let mut trials = by_turns(most_telling_first(candidates.clone()));
    trials.truncate(count);

    // The last trial of a long-lived process stays first.
    let is_lasting = (trials.first()).is_some_and(|first| first.circumstances.earlier_trials > 0);
    let has_company = candidates.iter().any(|own| !own.circumstances.was_alone);
    let required = (usize::from(is_lasting) + twins.len()).max(usize::from(has_company));
    let after_first = usize::from(is_lasting);
    trials.splice(after_first..after_first, [twins, failures].concat());
    let mut seen = HashSet::new();
    trials.retain(|played| seen.insert(played.row.trial));
    Sample { trials, required }
}

/// Those whose process was oldest, and among equals those of middling length: the quickest may be
/// too easy to show anything, and the slowest cost too much.
fn most_telling_first(mut trials: Vec<&Played>) -> Vec<&Played> {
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
fn by_turns(trials: Vec<&Played>) -> Vec<&Played> {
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
