//! Noting which files a run's outside programs write, so that a later run takes those neither for
//! the user's edits nor for inputs.

use std::collections::{BTreeSet, HashMap};

use super::pool::Finished;
use crate::external::{Folders, Stage, Surroundings};
use crate::store::Journal;
use crate::{Experiment, Result};

/// What has changed by the time that a program has played this many trials, it is taken to write.
const EARLY_TRIALS: usize = 3;

pub struct OutputWatch<'a> {
    experiment: &'a Experiment,
    folders: Folders,
    pub surroundings: Surroundings,
    noted: BTreeSet<String>,
    /// By the name of each program.
    trials: HashMap<String, usize>,
}

/// `None` if the experiment has no outside program.
pub fn folders_of(experiment: &Experiment) -> Option<Folders> {
    let mut others = Vec::new();
    for program in experiment.variants().filter_map(|own| own.program.as_ref()) {
        others.push(&*program.cwd);
        others.extend(program.named.source_folders());
    }
    (!others.is_empty()).then(|| Folders::new(&experiment.folder, others))
}

impl<'a> OutputWatch<'a> {
    pub fn start(experiment: &'a Experiment) -> Option<Self> {
        let folders = folders_of(experiment)?;
        Some(Self {
            experiment,
            surroundings: Surroundings::record(&folders),
            folders,
            noted: BTreeSet::new(),
            trials: HashMap::new(),
        })
    }

    /// Must come before some rows are saved, so that no row is stored without its outputs.
    pub fn before_saving(&mut self, rows: &[Finished], journal: &mut Journal) -> Result<()> {
        let mut is_early = false;
        for finished in rows.iter().filter(|own| own.variant.program.is_some()) {
            let count = self
                .trials
                .entry(finished.variant.program_name())
                .or_default();
            is_early |= *count < EARLY_TRIALS;
            *count += 1;
        }
        match is_early {
            true => self.look(Stage::Early, journal),
            false => Ok(()),
        }
    }

    pub fn look(&mut self, stage: Stage, journal: &mut Journal) -> Result<()> {
        self.look_among_inputs(stage);
        let outputs = self.surroundings.outputs(&self.folders, stage);
        let new: Vec<&String> = outputs.difference(&self.noted).collect();
        if !new.is_empty() {
            journal.outputs(&new)?;
        }
        self.noted.extend(outputs);
        Ok(())
    }

    pub fn look_among_inputs(&self, stage: Stage) {
        let plans = self.experiment.plans.iter();
        for note_outputs in plans.filter_map(|plan| plan.note_outputs.as_ref()) {
            note_outputs(stage);
        }
    }
}
