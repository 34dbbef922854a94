//! Which trials are run, a round at a time.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::{BisectRecord, GateRecord, Plan, RaceRecord, TuningRecord, Variant};
use crate::domain::{Measure, Outcome, Record, RowOf, Runnable};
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
    /// By the schedule's measure.
    pub score: Score,
    pub seconds: f64,
    pub is_copy: bool,
    /// A hash of what it answered, such as SAT.
    pub answer: Option<u32>,
}

impl TrialResult {
    /// What each trial of a disqualified variant counts as.
    pub const WRONG: Self = Self {
        outcome: Outcome::Invalid,
        score: Score::Failed,
        seconds: 0.0,
        is_copy: false,
        answer: None,
    };

    pub fn of<G: Runnable>(row: &RowOf<G>, plan: &Plan<G>) -> Self {
        let objective = &plan.objective;
        let answer = objective.answer_column.and_then(|name| row.game.text(name));
        Self {
            outcome: row.outcome,
            score: plan.schedule.measure(plan).score_of(row),
            seconds: row.seconds,
            answer: answer.map(|own| FxBuildHasher.hash_one(own.to_lowercase()) as u32),
            is_copy: row.extras().is_copy.is_some(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Conclusion {
    Race(RaceRecord),
    Tuning(TuningRecord),
    Gate(GateRecord),
    Bisect(BisectRecord),
    /// One of those is under way. No manifest has this.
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

    /// What the scores of its results are of.
    fn measure<'a>(&'a self, plan: &'a Plan<G>) -> &'a Measure {
        &plan.objective.measure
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
