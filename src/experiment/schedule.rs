//! Which trials are run, a round at a time.

use std::sync::Arc;

use super::{Plan, Variant};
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

/// Chooses each round from the rows of the earlier ones.
///
/// A resumed run asks for every round again. So the choice must follow from the arguments alone,
/// and not from the times in the rows.
pub trait Schedule: Send + Sync {
    /// An empty round ends the schedule.
    fn next_round(&self, plan: &Plan, earlier_rounds: &[Vec<Played>]) -> Vec<Trials>;
}

/// A plain sweep: every variant on every input.
pub struct OneRound;

impl Schedule for OneRound {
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
