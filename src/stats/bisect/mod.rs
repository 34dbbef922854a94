//! Probabilistic bisection: finding the commit that made a noisy value worse.
//!
//! 1. The two ends play until a paired test shows a loss, or rules one out.
//! 2. The commit that is nearest to being as likely good as bad plays, again and again.
//! 3. A commit is named once it has a chance of 95%, and is worse than the one before it by a paired
//!    test of those two alone. That guards against a history which the model does not fit.

mod posterior;
#[cfg(test)]
mod tests;

use std::ops::Range;

use self::posterior::Posterior;
use super::race::{FIRST_LOOK, Rule, next_look};
use super::{Summary, sequential};

pub const CONFIDENCE: f64 = 0.95;
// The chances that equal ends are taken to differ, on the way and at the last look.
const EARLY_ERROR: f64 = 0.03;
const LAST_ERROR: f64 = 0.02;
/// The level of the test of a commit against the one before it.
const CONFIRMATION: f64 = 0.01;
/// The search is called off below this logarithm of the Bayes factor for a loss.
const ENDS_DIFFERED_BY_CHANCE: f64 = -1.0;
/// A build takes time, so a new commit must tell this many times as much as one that has played.
const PRICE_OF_BUILD: f64 = 1.3;
/// A commit plays at least so many inputs at a time.
const SMALLEST_STEP: usize = 8;

/// A commit's value for each input, up to the last that it has played. Higher is better.
pub type Values = Vec<Option<f64>>;

pub struct Bisection<'a> {
    /// For each commit, from the good end to the bad one.
    pub values: &'a [Values],
    /// For each commit, the trials that it has played, with a value or without.
    pub trials: &'a [usize],
    /// For each commit, whether it cannot be played.
    pub is_skipped: &'a [bool],
    /// The ends do not differ once a loss of its margin is ruled out.
    pub rule: Rule,
    /// The most trials for one commit.
    pub most_trials: usize,
    /// The number of inputs that there are.
    pub inputs: usize,
    /// Whether values compare only within a round, as times do. Each round then has new inputs.
    pub is_timed: bool,
}

pub enum Step {
    /// Each commit is to play some inputs.
    Play(Vec<(usize, Range<usize>)>),
    NoLoss(Ends),
    /// The loss came with one of these commits, each with its chance, the likeliest first.
    Candidates {
        chances: Vec<(usize, f64)>,
        /// Whether no more trials could shorten the list.
        is_settled: bool,
    },
}

/// How the bad end stands against the good one.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ends {
    Worse,
    Better,
    /// A loss of the margin is ruled out.
    Alike,
    Undecided,
}

impl Bisection<'_> {
    pub fn step(&self) -> Step {
        let last = self.values.len() - 1;
        let has_begun = self.values[1..last].iter().any(|own| !own.is_empty());
        if !has_begun && let Some(step) = self.compare_ends(last) {
            return step;
        }
        let Posterior { chances, evidence } = Posterior::of(self.values);
        if has_begun && evidence < ENDS_DIFFERED_BY_CHANCE {
            return Step::NoLoss(Ends::Undecided);
        }
        let usable: Vec<usize> = (0..=last).filter(|&own| !self.is_skipped[own]).collect();
        let chance = |[good, bad]: [usize; 2]| chances[good + 1..=bad].iter().sum::<f64>();
        let neighbours = usable.array_windows().copied();
        let likeliest = neighbours.max_by(|&a, &b| chance(a).total_cmp(&chance(b)));
        let [good, bad] = likeliest.expect("the ends are usable");

        let round = if chance([good, bad]) < CONFIDENCE {
            self.most_telling(&chances, &usable)
        } else if self.is_loss(good, bad, CONFIRMATION) {
            return Step::Candidates {
                chances: (good + 1..=bad).map(|own| (own, chances[own])).collect(),
                is_settled: true,
            };
        } else {
            self.side_by_side(&[good, bad])
        };
        round.map_or_else(|| credible_set(&chances), Step::Play)
    }

    /// `None` once they are shown to differ.
    fn compare_ends(&self, last: usize) -> Option<Step> {
        let (good, bad) = self.paired(0, last);
        let played = self.values[0].len();
        let most = self.most_trials.min(self.inputs);
        let tail = match played < most {
            true => sequential::level(EARLY_ERROR, good.len().max(1) as f64),
            false => LAST_ERROR,
        };
        if self.is_loss(0, last, tail) {
            return None;
        }
        let is_ruled_out = || {
            let mean = good.iter().sum::<f64>() / good.len() as f64;
            self.rule.gain(&good, &bad, tail).low >= self.rule.margin.around(mean).low
        };
        if self.is_loss(last, 0, tail) {
            return Some(Step::NoLoss(Ends::Better));
        }
        let has_tied_throughout = played >= most && good == bad;
        if has_tied_throughout || (good.len() >= self.rule.fewest_cases && is_ruled_out()) {
            return Some(Step::NoLoss(Ends::Alike));
        }
        if played >= most || (played >= FIRST_LOOK && good.is_empty()) {
            return Some(Step::NoLoss(Ends::Undecided));
        }
        let inputs = played..next_look(played).min(most);
        Some(Step::Play(vec![(0, inputs.clone()), (last, inputs)]))
    }

    /// Two commits' values on the inputs that both have one for.
    fn paired(&self, a: usize, b: usize) -> (Vec<f64>, Vec<f64>) {
        let pairs = self.values[a].iter().zip(&self.values[b]);
        pairs.filter_map(|(a, b)| a.zip(*b)).unzip()
    }

    /// By a one-sided paired t-test.
    fn is_loss(&self, good: usize, bad: usize, tail: f64) -> bool {
        let (good, bad) = self.paired(good, bad);
        let losses = Summary::of(good.iter().zip(bad).map(|(good, bad)| good - bad));
        losses.is_some_and(|own| own.mean > 0.0 && own.p_value().is_some_and(|p| p < 2.0 * tail))
    }

    /// The next round of the search. `None` if nothing that could tell more may play.
    fn most_telling(
        &self,
        chances: &[f64],
        usable: &[usize],
    ) -> Option<Vec<(usize, Range<usize>)>> {
        const LEAST_DOUBT: f64 = 0.01;
        let mut totals = chances.to_vec();
        for commit in 1..totals.len() {
            totals[commit] += totals[commit - 1];
        }
        let bad_by = |commit: usize| totals[commit];
        let doubt = |&commit: &usize| {
            let price = match self.values[commit].is_empty() {
                true => PRICE_OF_BUILD,
                false => 1.0,
            };
            bad_by(commit) * (1.0 - bad_by(commit)) / price
        };
        let by_doubt = |a: &usize, b: &usize| doubt(a).total_cmp(&doubt(b));
        let with_room = usable.iter().copied().filter(|&own| self.room(own) > 0);
        let probe = with_room
            .filter(|own| doubt(own) > LEAST_DOUBT)
            .max_by(by_doubt)?;

        // The nearest that has played, and is likely on the other side of the loss.
        let played = usable.iter().copied();
        let mut played = played.filter(|&own| !self.values[own].is_empty());
        let partner = match bad_by(probe) < 0.5 {
            true => played.find(|&own| bad_by(own) >= 0.5),
            false => played.rfind(|&own| bad_by(own) < 0.5),
        }?;
        if self.is_timed {
            return self.side_by_side(&[0, probe, partner, self.values.len() - 1]);
        }
        // A value tells nothing until another commit has played its input too.
        let inputs = self.next_inputs(probe, self.values[probe].len())?;
        let is_ahead = |own: usize| own != probe && self.values[own].len() >= inputs.end;
        let mut round = vec![(probe, inputs.clone())];
        if !usable.iter().copied().any(is_ahead) {
            round.push((partner, self.values[partner].len()..inputs.end));
        }
        Some(round)
    }

    /// A round that gives some commits more inputs in common.
    fn side_by_side(&self, commits: &[usize]) -> Option<Vec<(usize, Range<usize>)>> {
        let mut commits = commits.to_vec();
        commits.sort_unstable();
        commits.dedup();
        let behind = *commits.iter().min_by_key(|&&own| self.trials[own])?;
        let first = match self.is_timed {
            true => self.values.iter().map(Vec::len).max()?,
            false => self.values[behind].len(),
        };
        let Range { start, end } = self.next_inputs(behind, first)?;
        let lacked = |own: usize| (own, start.max(self.values[own].len())..end);
        let round = commits.into_iter().map(lacked);
        Some(round.filter(|(_, inputs)| !inputs.is_empty()).collect())
    }

    fn next_inputs(&self, commit: usize, first: usize) -> Option<Range<usize>> {
        let step = SMALLEST_STEP.max(self.trials[commit] / 4);
        let end = self.inputs.min(first + step.min(self.room(commit)));
        (first < end).then_some(first..end)
    }

    fn room(&self, commit: usize) -> usize {
        let most = self.most_trials.min(self.inputs);
        most.saturating_sub(self.trials[commit])
    }
}

/// The fewest commits that together have the chance [`CONFIDENCE`].
fn credible_set(chances: &[f64]) -> Step {
    let mut chances: Vec<(usize, f64)> = chances.iter().copied().enumerate().collect();
    chances.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut total = 0.0;
    chances.retain(|&(_, chance)| {
        let is_needed = total < CONFIDENCE;
        total += chance;
        is_needed
    });
    Step::Candidates {
        chances,
        is_settled: false,
    }
}
