//! Noting which files a run's outside programs write, so that a later run takes those neither for
//! the user's edits nor for inputs.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use super::Plans;
use super::jobs::seconds_since_1970;
use super::pool::Finished;
use crate::Result;
use crate::experiment::InputFiles;
use crate::external::{Folders, Outputs, Stems, Surroundings};
use crate::store::Journal;

/// Looking at files may take this long, and this share of the run's time.
const SPARE_SECONDS: f64 = 0.03;
const SHARE_OF_TIME: f64 = 0.01;
/// The times of files lag by up to a tick of the kernel.
const LAG_SECONDS: f64 = 0.01;

pub struct OutputWatch<'a> {
    experiment: &'a Plans,
    folders: Folders,
    surroundings: Surroundings,
    stems: Arc<Stems>,
    outputs: Outputs,
    /// The names of the programs that have finished a trial.
    programs: HashSet<String>,
    started: Instant,
    spent_seconds: f64,
    /// A batch lasts until it has held a trial from start to end. In seconds since 1970.
    batch_start: f64,
    is_batch_whole: bool,
}

/// `None` if the experiment has no outside program.
pub fn folders_of(experiment: &Plans) -> Option<Folders> {
    let programs: Vec<_> = experiment
        .plans
        .iter()
        .flat_map(|plan| plan.programs())
        .collect();
    let mut others = Vec::new();
    // Nobody edits the copy of a commit.
    for program in programs.iter().filter(|own| own.checkout.is_none()) {
        others.push(&*program.cwd);
        others.extend(program.named.source_folders());
    }
    (!programs.is_empty()).then(|| Folders::new(&experiment.folder, others))
}

/// The names of the files that are an experiment's inputs.
pub fn stems_of(experiment: &Plans) -> Arc<Stems> {
    let paths = input_files(experiment).flat_map(InputFiles::paths);
    Arc::new(Stems::of(paths.map(PathBuf::as_path)))
}

fn input_files(experiment: &Plans) -> impl Iterator<Item = &dyn InputFiles> {
    let plans = experiment.plans.iter();
    plans.filter_map(|plan| plan.input_files())
}

impl<'a> OutputWatch<'a> {
    pub fn start(experiment: &'a Plans) -> Option<Self> {
        let folders = folders_of(experiment)?;
        let stems = stems_of(experiment);
        Some(Self {
            experiment,
            surroundings: Surroundings::record(&folders),
            folders,
            outputs: Outputs::new(Arc::clone(&stems), []),
            stems,
            programs: HashSet::new(),
            started: Instant::now(),
            spent_seconds: 0.0,
            batch_start: 0.0,
            is_batch_whole: false,
        })
    }

    pub fn begin(&self, journal: &mut Journal) -> Result<()> {
        journal.surroundings(&self.surroundings)?;
        journal.outputs(&self.folders.own_streams())
    }

    /// What changes during a program's first trial, it is taken to write. That must be noted before
    /// the row is saved.
    pub fn before_saving(&mut self, rows: &[Finished], journal: &mut Journal) -> Result<()> {
        let mut first_starts = Vec::new();
        for (name, started) in rows.iter().filter_map(|own| own.program.as_ref()) {
            self.is_batch_whole |= *started >= self.batch_start;
            if self.programs.insert(name.clone()) {
                first_starts.push(started - LAG_SECONDS);
            }
        }
        let allowance = SPARE_SECONDS + SHARE_OF_TIME * self.started.elapsed().as_secs_f64();
        match first_starts.into_iter().reduce(f64::min) {
            None if self.spent_seconds > allowance => Ok(()),
            since => self.look(since, journal),
        }
    }

    /// Programs also write as they exit, which they began to do at the moment `released`.
    pub fn after_release(&mut self, released: f64, journal: &mut Journal) -> Result<()> {
        self.look(Some(released), journal)
    }

    /// This is all that a finished run needs, since it leaves nothing to resume.
    pub fn look_among_inputs(&self) {
        input_files(self.experiment).for_each(|files| files.note_outputs(&self.stems));
    }

    /// Only programs are taken to have written `since` a moment, in seconds since 1970.
    fn look(&mut self, since: Option<f64>, journal: &mut Journal) -> Result<()> {
        let started = Instant::now();
        self.look_among_inputs();
        let since = since.map(|seconds| (seconds * 1e9) as i64);
        let changes = self.surroundings.touched(&self.folders);
        let mut new = self.outputs.learn(&changes, |name, change| {
            (self.surroundings).looks_written(&self.folders, name, change, since)
        });
        if std::mem::take(&mut self.is_batch_whole) {
            self.batch_start = seconds_since_1970();
            new.extend(self.outputs.learn_from_batch(changes));
        }
        self.spent_seconds += started.elapsed().as_secs_f64();
        journal.outputs(&new)
    }
}
