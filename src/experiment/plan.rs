//! What an experiment asks of one game, with nothing left to look up.

use std::sync::Arc;

use serde::Serialize;

use super::schedule::OneRound;
use super::{Schedule, Variant};
use crate::domain::{Domain, Input, Settings};

pub struct Plan {
    pub game: &'static dyn Domain,
    pub settings: Settings,
    pub variants: Vec<Arc<Variant>>,
    pub inputs: Arc<[Arc<dyn Input>]>,
    pub schedule: Box<dyn Schedule>,
}

impl Plan {
    /// Every variant on every input. `settings` must be a struct with named fields.
    pub fn sweep<I: Input>(
        game: &'static dyn Domain,
        settings: impl Serialize,
        variants: Vec<Arc<Variant>>,
        inputs: impl IntoIterator<Item = I>,
    ) -> Self {
        let Ok(serde_json::Value::Object(settings)) = serde_json::to_value(settings) else {
            unreachable!("a struct serialises as an object")
        };
        let share = |input: I| Arc::new(input) as Arc<dyn Input>;
        Self {
            game,
            settings,
            variants,
            inputs: inputs.into_iter().map(share).collect(),
            schedule: Box::new(OneRound),
        }
    }

    pub fn most_trials(&self) -> u64 {
        (self.variants.len() * self.inputs.len()) as u64
    }
}
