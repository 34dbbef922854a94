//! Which trials are run, a round at a time.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Plan, RaceRecord, TuningRecord, Variant};
use crate::domain::{Measure, Outcome, Record, Row, Runnable};
use crate::stats::scoring::Score;

/// One variant on some inputs.
#[derive(Clone)]
pub struct Trials<G: Runnable> {
    pub variant: Arc<Variant<G>>,
    pub inputs: Arc<[G::Input]>,
}

/// Trials that have their rows.
pub struct Played<G: Runnable> {
    pub trials: Trials<G>,
    /// One for each input, in the same order, if the schedule is adaptive.
    pub results: Vec<TrialResult>,
}

/// All that a schedule may go by of a row.
#[derive(Clone, Copy)]
pub struct TrialResult {
    pub outcome: Outcome,
    /// By the objective.
    pub score: Score,
    pub is_copy: bool,
}

impl TrialResult {
    pub fn of<R: Record>(row: &Row<R>, objective: &Measure) -> Self {
        Self {
            outcome: row.outcome,
            score: objective.score_of(row),
            is_copy: row.extras().is_copy.is_some(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Conclusion {
    Race(RaceRecord),
    Tuning(TuningRecord),
    /// A race or a tuning is under way. No manifest has this.
    Pending {
        is_tuning: bool,
    },
}

/// Chooses each round from the rows of the earlier ones.
///
/// A resumed run asks for every round again. So the choice must follow from the arguments alone.
pub trait Schedule<G: Runnable>: Send + Sync {
    /// An empty round ends the schedule.
    fn next_round(&self, plan: &Plan<G>, earlier_rounds: &[Vec<Played<G>>]) -> Vec<Trials<G>>;

    /// Whether a round depends on the rows of earlier ones.
    fn is_adaptive(&self) -> bool {
        true
    }

    /// What a round that is under way is about, for the progress display.
    fn status(&self, _earlier_rounds: &[Vec<Played<G>>], _round: &[Trials<G>]) -> Option<String> {
        None
    }

    /// What it found, once it has ended.
    fn conclusion(&self, _plan: &Plan<G>, _rounds: &[Vec<Played<G>>]) -> Option<Conclusion> {
        None
    }
}

/// A plain sweep: every variant on every input.
pub struct OneRound;

impl<G: Runnable> Schedule<G> for OneRound {
    fn is_adaptive(&self) -> bool {
        false
    }
    fn next_round(&self, plan: &Plan<G>, earlier_rounds: &[Vec<Played<G>>]) -> Vec<Trials<G>> {
        if !earlier_rounds.is_empty() {
            return Vec::new();
        }
        let on_every_input = |variant: &Arc<Variant<G>>| Trials {
            variant: Arc::clone(variant),
            inputs: Arc::clone(&plan.inputs),
        };
        plan.variants.iter().map(on_every_input).collect()
    }
}
