//! Which trials are run, a round at a time.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Plan, RaceRecord, TuningRecord, Variant};
use crate::domain::{Input, Row};

/// One variant on some inputs.
#[derive(Clone)]
pub struct Trials {
    pub variant: Arc<Variant>,
    pub inputs: Arc<[Arc<dyn Input>]>,
}

/// Trials that have their rows: one for each input, in the same order.
pub struct Played {
    pub trials: Trials,
    pub rows: Vec<Row>,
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
/// A resumed run asks for every round again. So the choice must follow from the arguments alone,
/// and not from the times in the rows.
pub trait Schedule: Send + Sync {
    /// An empty round ends the schedule.
    fn next_round(&self, plan: &Plan, earlier_rounds: &[Vec<Played>]) -> Vec<Trials>;

    /// Whether a round depends on the rows of earlier ones.
    fn is_adaptive(&self) -> bool {
        true
    }

    /// What a round that is under way is about, for the progress display.
    fn status(&self, _earlier_rounds: &[Vec<Played>], _round: &[Trials]) -> Option<String> {
        None
    }

    /// What it found, once it has ended.
    fn conclusion(&self, _plan: &Plan, _rounds: &[Vec<Played>]) -> Option<Conclusion> {
        None
    }
}

/// A plain sweep: every variant on every input.
pub struct OneRound;

impl Schedule for OneRound {
    fn is_adaptive(&self) -> bool {
        false
    }
    fn next_round(&self, plan: &Plan, earlier_rounds: &[Vec<Played>]) -> Vec<Trials> {
        if !earlier_rounds.is_empty() {
            return Vec::new();
        }
        let on_every_input = |variant: &Arc<Variant>| Trials {
            variant: Arc::clone(variant),
            inputs: Arc::clone(&plan.inputs),
        };
        plan.variants.iter().map(on_every_input).collect()
    }
}
