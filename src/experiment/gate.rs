//! The rounds of `harness gate`: each program plays against itself at the base, until it is clear
//! whether any has become worse or slower.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::cases::Cases;
use super::inquiry::{GateQuestion, Overtime, Pair, seconds_of};
use super::race::{has_disagreement, results_by_label, values_and_rule};
use super::{Conclusion, Plan, Played, Schedule, TrialResult, Trials};
use crate::domain::{Input, Runnable};
use crate::stats::gate::{Decision, Evidence, GateRule, TOLERANCE};
use crate::stats::race::next_look;
use crate::stats::{Interval, Margin, Summary};

const OVERTIME: Overtime = Overtime {
    seconds: 40.0,
    trials: 1000,
};

/// How a gate ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GateRecord {
    pub margin: Option<Margin>,
    /// Whether it stopped before the experiment's last input.
    pub stopped_early: bool,
    /// The experiment's last seed. Trials with later ones count only for the time.
    pub last_seed: Option<u64>,
    pub pairs: Vec<GatedPair>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GatedPair {
    /// Their labels.
    pub base: Arc<str>,
    pub new: Arc<str>,
    /// The typical change in a trial's time, as a share. It takes a trial that both finished.
    pub slowdown: Option<f64>,
    pub slowdown_bounds: Option<Interval>,
    pub is_slower: bool,
    /// Whether its loss of score stopped the gate.
    pub is_worse: bool,
}

pub struct Gate<G: Runnable> {
    pub question: GateQuestion,
    pub pairs: Vec<Pair<G>>,
    pub cases: Cases<G>,
}

/// What the rounds so far show.
struct Look {
    /// The cases that will have been played after the next round. `None` if there is to be none.
    next_cases: Option<usize>,
    record: GateRecord,
}

impl<G: Runnable> Gate<G> {
    fn cases_played(&self, rounds: &[Vec<Played<G>>]) -> usize {
        let trials = rounds.iter().map(|round| round[0].results.len());
        trials.sum::<usize>() / self.cases.inputs_per_case
    }

    /// The experiment's own, and after those as many as the overtime holds.
    fn most_cases(&self, played: usize, rounds: &[Vec<Played<G>>]) -> usize {
        if played < self.cases.len() || !self.cases.have_seeds() {
            return self.cases.len();
        }
        let spent: f64 = rounds.iter().map(|round| seconds_of(round)).sum();
        let by_time = (played as f64 * OVERTIME.seconds / spent) as usize;
        by_time.min(OVERTIME.trials / self.cases.inputs_per_case)
    }

    fn look(&self, plan: &Plan<G>, rounds: &[Vec<Played<G>>]) -> Look {
        let played = self.cases_played(rounds);
        let most = self.most_cases(played, rounds);
        let results = results_by_label(rounds);
        let judge = |pair: &Pair<G>| {
            let [base, new] = [&pair.base, &pair.new].map(|own| &results[own.full_label()][..]);
            self.judge(plan, pair, [base, new], played >= most)
        };
        let judged = self.pairs.iter().filter(|_| played > 0).map(judge);
        let (decisions, pairs): (Vec<_>, Vec<_>) = judged.unzip();
        let is_open = decisions.contains(&Decision::Open) && !decisions.contains(&Decision::Fail);
        Look {
            next_cases: (played < most && (is_open || played == 0))
                .then(|| next_look(played).min(most)),
            record: GateRecord {
                margin: self.question.margin,
                stopped_early: played < self.cases.len(),
                last_seed: plan.inputs.iter().filter_map(|own| own.name().seed()).max(),
                pairs,
            },
        }
    }

    fn judge(
        &self,
        plan: &Plan<G>,
        pair: &Pair<G>,
        rows: [&[TrialResult]; 2],
        is_last: bool,
    ) -> (Decision, GatedPair) {
        let own_inputs = self.cases.input_count();
        let scored = rows.map(|own| &own[..own.len().min(own_inputs)]);
        let margin = self.question.margin.unwrap_or(TOLERANCE);
        let (values, rule) = values_and_rule(plan, &self.cases, &scored, margin);
        let slowdowns = slowdowns(rows, plan.objective.measure.par().is_some());
        let evidence = Evidence {
            base: &values[0],
            new: &values[1],
            slowdowns: &slowdowns,
            has_all_scores: rows[0].len() >= own_inputs,
            is_last,
        };
        let gate = GateRule {
            rule,
            has_margin: self.question.margin.is_some(),
            pairs: self.pairs.len(),
        };
        let has_copies = rows.iter().copied().flatten().any(|row| row.is_copy);
        let is_base_broken = scored[0].iter().all(|row| row.outcome.is_fault());
        let decision = match is_base_broken || self.has_new_fault(scored) {
            true => Decision::Fail,
            // These leave the scores in doubt, so nothing is decided early.
            false if !evidence.has_all_scores && (has_copies || has_disagreement(&rows)) => {
                Decision::Open
            }
            false => gate.decide(&evidence),
        };
        let record = GatedPair {
            base: Arc::clone(&pair.base.spec.label),
            new: Arc::clone(&pair.new.spec.label),
            slowdown: Summary::of(slowdowns.iter().copied()).map(|own| own.mean.exp_m1()),
            slowdown_bounds: gate.slowdown(&evidence),
            is_slower: gate.is_slower(&evidence),
            is_worse: !has_copies && gate.is_worse(&evidence),
        };
        (decision, record)
    }

    /// Whether the new version crashed or answered wrongly on a case that the base finished.
    fn has_new_fault(&self, [base, new]: [&[TrialResult]; 2]) -> bool {
        let size = self.cases.inputs_per_case;
        base.chunks(size).zip(new.chunks(size)).any(|(base, new)| {
            base.iter().all(|row| row.outcome.is_success())
                && new.iter().any(|row| row.outcome.is_fault())
        })
    }
}

/// For each trial that both finished, the logarithm of the new time over the base's.
fn slowdowns([base, new]: [&[TrialResult]; 2], is_score_a_time: bool) -> Vec<f64> {
    let time = |row: &TrialResult| match is_score_a_time {
        true => row.score.value(),
        false => Some(row.seconds).filter(|_| row.outcome.is_success()),
    };
    let slowdown = |(base, new)| Some(log_seconds(time(new)?) - log_seconds(time(base)?));
    base.iter().zip(new).filter_map(slowdown).collect()
}

/// Times differ by factors, and a clock may read 0.
pub(super) fn log_seconds(seconds: f64) -> f64 {
    seconds.max(1e-6).ln()
}

impl<G: Runnable> Schedule<G> for Gate<G> {
    fn next_round(&self, plan: &Plan<G>, earlier_rounds: &[Vec<Played<G>>]) -> Vec<Trials<G>> {
        let Some(end) = self.look(plan, earlier_rounds).next_cases else {
            return Vec::new();
        };
        let (start, size) = (
            self.cases_played(earlier_rounds),
            self.cases.inputs_per_case,
        );
        let inputs = (start * size..end * size).map(|index| self.cases.input(index));
        let inputs: Arc<[_]> = inputs.collect();
        let trials = |variant| Trials {
            variant: Arc::clone(variant),
            inputs: Arc::clone(&inputs),
        };
        let variants = self.pairs.iter().flat_map(|pair| [&pair.base, &pair.new]);
        variants.map(trials).collect()
    }

    fn status(&self, earlier_rounds: &[Vec<Played<G>>], _: &[Trials<G>]) -> Option<String> {
        Some(match self.cases_played(earlier_rounds) < self.cases.len() {
            true => "the work tree against the base".into(),
            false => "further seeds, to settle the time".into(),
        })
    }

    fn conclusion(&self, plan: &Plan<G>, rounds: &[Vec<Played<G>>]) -> Option<Conclusion> {
        Some(Conclusion::Gate(self.look(plan, rounds).record))
    }
}
