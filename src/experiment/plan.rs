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
    /// What the user should know of how its inputs were read.
    pub notes: Vec<String>,
    pub note_outputs: Option<NoteOutputs>,
}

/// Keeps the files that programs have written so far from becoming inputs of a later run. It may
/// get a moment, in nanoseconds since 1970, from which on only programs have written.
pub type NoteOutputs = Box<dyn Fn(Option<i64>) + Send + Sync>;

impl Plan {
    pub fn most_trials(&self) -> u64 {
        (self.variants.len() * self.inputs.len()) as u64
    }
}
