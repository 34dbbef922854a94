//! What an experiment asks of one game, with nothing left to look up.

use std::sync::Arc;

use super::{Baseline, Schedule, Variant};
use crate::domain::{Domain, Input, Settings};
use crate::external::Stage;

pub struct Plan {
    pub game: &'static dyn Domain,
    pub settings: Settings,
    pub variants: Vec<Arc<Variant>>,
    pub inputs: Arc<[Arc<dyn Input>]>,
    pub schedule: Box<dyn Schedule>,
    pub is_tuning: bool,
    pub baseline: Option<Baseline>,
    /// What the user should know of how its inputs were read.
    pub notes: Vec<String>,
    /// Keeps the files that its programs have written so far from becoming inputs of a later run.
    pub note_outputs: Option<Box<dyn Fn(Stage) + Send + Sync>>,
}

impl Plan {
    pub fn most_trials(&self) -> u64 {
        (self.variants.len() * self.inputs.len()) as u64
    }
}
