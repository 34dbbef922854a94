//! What an experiment asks of one game, with nothing left to look up.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Baseline, Schedule, Variant};
use crate::domain::{Domain, Input, Settings};
use crate::external::Stems;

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
    pub input_files: Option<Box<dyn InputFiles>>,
}

/// Inputs that are files, beside which programs may write.
pub trait InputFiles: Send + Sync {
    fn paths(&self) -> &[PathBuf];

    /// Keeps the files that programs have written so far from becoming inputs of a later run.
    fn note_outputs(&self, stems: &Stems);
}

impl Plan {
    pub fn most_trials(&self) -> u64 {
        (self.variants.len() * self.inputs.len()) as u64
    }
}
