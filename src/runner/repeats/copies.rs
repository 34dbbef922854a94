//! Runs that are copies of each other, because the program seeds from the clock's second.

use std::collections::{BTreeMap, HashMap};

use super::Played;
use crate::Result;
use crate::domain::{Input, Runnable};

/// Trials that start this close together may read the same second from the clock.
const SAME_READING: f64 = 1.5;

/// Whether runs that started in one second nearly always came to the same. They also do so for a
/// program that uses no chance at all, which only a replay in another second tells apart.
pub fn go_by_the_second<G: Runnable>(own: &[&Played<G>]) -> bool {
    const LEAST_SHARE: f64 = 0.9;
    let (mut pairs, mut equal) = (0, 0);
    for runs in runs_of_each_case(own) {
        for [a, b] in runs.array_windows() {
            if a.circumstances.started.floor() == b.circumstances.started.floor() {
                pairs += 1;
                equal += u32::from(a.scores_like(b));
            }
        }
    }
    pairs > 0 && f64::from(equal) >= LEAST_SHARE * f64::from(pairs)
}

/// Whether the score of a trial's case changes from one second to the next, as it does not for a
/// program that only strays now and then. `in_later_second` plays the trial again.
pub fn change_with_the_second<G: Runnable>(
    own: &[&Played<G>],
    played: &Played<G>,
    mut in_later_second: impl FnMut() -> Result<Option<f64>>,
) -> Result<bool> {
    const MOST_REPLAYS: usize = 5;
    let is_its_case = |runs: &Vec<&Played<G>>| runs.iter().any(|run| std::ptr::eq(*run, played));
    let mut runs = runs_of_each_case(own).find(is_its_case).unwrap_or_default();
    runs.dedup_by_key(|run| run.circumstances.started.floor());
    let scores = runs.iter().map(|run| run.score());
    let mut scores: Vec<Option<f64>> = scores.collect();
    for _ in 0..MOST_REPLAYS {
        if are_varied(&scores) {
            break;
        }
        scores.push(in_later_second()?);
    }
    Ok(are_varied(&scores))
}

/// Whether three or more differ from the commonest, and at least one in four.
fn are_varied(scores: &[Option<f64>]) -> bool {
    let mut counts = HashMap::<Option<u64>, usize>::new();
    for score in scores {
        *counts.entry(score.map(f64::to_bits)).or_default() += 1;
    }
    let uncommon = scores.len() - counts.into_values().max().unwrap_or(0);
    uncommon >= 3 && 4 * uncommon >= scores.len()
}

/// The runs that repeat one which started just before them.
pub fn among<'a, G: Runnable>(own: &[&'a Played<'a, G>]) -> Vec<&'a Played<'a, G>> {
    let mut copies = Vec::new();
    for runs in runs_of_each_case(own) {
        let mut originals = HashMap::<u64, f64>::new();
        for run in runs {
            let Some(score) = run.score() else {
                continue;
            };
            let started = run.circumstances.started;
            match originals.get(&score.to_bits()) {
                Some(original) if started - original < SAME_READING => copies.push(run),
                _ => drop(originals.insert(score.to_bits(), started)),
            }
        }
    }
    copies
}

/// The runs of one variant that differ only in their seeds.
fn runs_of_each_case<'a, G: Runnable>(
    own: &[&'a Played<'a, G>],
) -> impl Iterator<Item = Vec<&'a Played<'a, G>>> {
    let mut by_case = BTreeMap::<_, Vec<&Played<G>>>::new();
    for &played in own {
        let case = (&played.variant.spec.label, played.input.case());
        by_case.entry(case).or_default().push(played);
    }
    by_case.into_values()
}
