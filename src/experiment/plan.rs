//! What an experiment asks of one game, with nothing left to look up.

use std::sync::Arc;

use super::{Baseline, Schedule, Variant};
use crate::domain::{Domain, Input, Settings};

pub struct Plan {
    pub game: &'static dyn Domain,
    pub settings: Settings,
    pub variants: Vec<Arc<Variant>>,
    pub inputs: Arc<[Arc<dyn Input>]>,
    pub schedule: Box<dyn Schedule>,
    pub is_tuning: bool,
    pub baseline: Option<Baseline>,
}

impl Plan {
    pub fn most_trials(&self) -> u64 {
        (self.variants.len() * self.inputs.len()) as u64
    }
}
