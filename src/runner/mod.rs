//! Trials become rows, a round at a time: what is stored is reused, and the rest is computed on
//! all cores.
//!
//! [`Rounds`] follows an experiment's schedules. It asks `stored` what is reused and `pending`
//! what is to run. `repeats` checks outside programs' rows, and at the end `tables` says what is
//! written.

mod crowding;
mod jobs;
mod machine;
mod older;
mod outline;
mod outputs;
mod pending;
mod pool;
mod repeats;
mod reuse;
mod rounds;
mod shard;
pub mod slurm;
mod stored;
mod suspension;
mod tables;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::time::Instant;

pub use machine::processor;
pub use pool::{Progress, Watcher};
pub use rounds::Rounds;
pub use shard::Shard;

use self::outputs::OutputWatch;
use self::repeats::RepeatCheck;
use crate::domain::Row;
use crate::experiment::Trials;
use crate::external::{self, Scratch};
use crate::store::{Journal, Run, Store};
use crate::{Cancel, Experiment, Result, Results, files};

/// How to run an experiment. Start from the default and set what you need.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RunOptions {
    /// The results folder; `results/<name>` if not set.
    pub results: Option<PathBuf>,
    /// The number of threads; one for each core if not set.
    pub jobs: Option<usize>,
    /// Compute every trial anew.
    pub fresh: bool,
    /// Compute again the trials that ran out of time or memory, or got a wrong answer.
    pub retry: bool,
    /// Keep outside programs' stored rows, if the files that their commands name are unchanged.
    pub reuse: bool,
    /// Stops the run. Finished trials stay stored.
    pub cancel: Cancel,
    /// Set in the jobs of one `harness submit`.
    pub(crate) submission: Option<u64>,
}

impl RunOptions {
    fn threads(&self) -> usize {
        thread_count(self.jobs)
    }

    fn folder(&self, experiment: &Experiment) -> PathBuf {
        let default = || files::folder_named("results", &experiment.name);
        self.results.clone().unwrap_or_else(default)
    }
}

/// The number asked for, or else one for each core.
pub fn thread_count(jobs: Option<usize>) -> usize {
    match jobs {
        Some(jobs @ 1..) => jobs,
        _ => std::thread::available_parallelism().map_or(1, usize::from),
    }
}

impl Experiment {
    /// Computes the trials that the results folder lacks, stores them, and returns all of the
    /// experiment's rows.
    ///
    /// ```
    /// use harness::{Experiment, RunOptions, Solvers};
    ///
    /// # let scratch = tempfile::tempdir().unwrap();
    /// let experiment = Experiment::load("experiments/quick.yaml", &Solvers::built_in())?;
    /// let mut options = RunOptions::default();
    /// options.results = Some(scratch.path().join("results"));
    /// let results = experiment.run(&options)?;
    /// assert!(results.game2048().iter().all(|row| row.game.score > 0));
    /// results.write_report(scratch.path().join("report"))?;
    /// # Ok::<(), harness::Error>(())
    /// ```
    pub fn run(&self, options: &RunOptions) -> Result<Results> {
        let mut runner = Runner::start(self, options, None)?;
        runner.compute(&mut |_| {})?;
        runner.write_tables()
    }
}

/// A run that holds its folder.
pub struct Runner<'a> {
    pub rounds: Rounds<'a>,
    options: &'a RunOptions,
    shard: Option<Shard>,
    journal: Journal,
    /// Set if the experiment has outside programs.
    outputs: Option<OutputWatch<'a>>,
    /// When its trials were told to stop, in seconds since 1970.
    halted: Option<f64>,
    /// Set once it has a trial to compute.
    run: Option<Run>,
}

impl<'a> Runner<'a> {
    pub fn start(
        experiment: &'a Experiment,
        options: &'a RunOptions,
        shard: Option<Shard>,
    ) -> Result<Self> {
        let folder = options.folder(experiment);
        // A folder that is not ours to write to must not even get a lock.
        Store::check(&folder, experiment.games)?;
        let journal = Journal::lock(&folder, shard.map(Shard::file_stem).as_deref())?;
        Scratch::remove_leftovers();
        let rounds = Rounds::read(experiment, options, shard)?;
        Ok(Self {
            rounds,
            options,
            shard,
            journal,
            outputs: OutputWatch::start(experiment),
            halted: None,
            run: None,
        })
    }

    /// Computes the missing trials into the journal: every round's, or a shard's share of the next
    /// round. Returns how many of them failed through the solver's fault.
    pub fn compute(&mut self, watcher: Watcher) -> Result<usize> {
        let started = Instant::now();
        let processes = Processes;
        let faults = self.compute_rounds(started, watcher);
        let released = self.halted.unwrap_or_else(jobs::seconds_since_1970);
        drop(processes);
        if let Some(outputs) = &mut self.outputs {
            match self.run.is_some() && (faults.is_err() || self.shard.is_some()) {
                // A journal that cannot be written has failed the run already.
                true => drop(outputs.after_release(released, &mut self.journal)),
                false => outputs.look_among_inputs(),
            }
        }
        let seconds = started.elapsed().as_secs_f64();
        let run = self.run.take().map(|run| Run { seconds, ..run });
        self.rounds.store.runs.extend(run);
        faults
    }

    fn compute_rounds(&mut self, started: Instant, watcher: Watcher) -> Result<usize> {
        let RunOptions { cancel, .. } = self.options;
        let mut repeats = RepeatCheck::new(cancel, self.options.threads(), self.shard.is_some());
        let mut faults = 0;
        loop {
            if !self.rounds.missing().is_empty() {
                faults += self.compute_round(started, watcher)?;
            }
            if self.outputs.is_some() && repeats.check(&mut self.rounds, watcher)? {
                self.rounds.restart();
            }
            if self.rounds.missing().is_empty() {
                return Ok(faults);
            }
        }
    }

    fn compute_round(&mut self, started: Instant, watcher: Watcher) -> Result<usize> {
        if self.run.is_none() {
            self.begin()?;
        }
        let mut save = |finished: &[pool::Finished]| {
            if let Some(outputs) = &mut self.outputs {
                outputs.before_saving(finished, &mut self.journal)?;
            }
            if finished.is_empty() {
                return Ok(());
            }
            let rows = (finished.iter()).map(|own| (own.variant.game.schema(), &own.row));
            self.journal.append(rows, started.elapsed().as_secs_f64())
        };
        let round = self.rounds.status();
        let mut watch_round = |progress: &Progress| {
            if self.options.cancel.is_cancelled() {
                self.halted.get_or_insert_with(jobs::seconds_since_1970);
            }
            watcher(&Progress {
                round: round.clone(),
                ..progress.clone()
            });
        };
        let (missing, is_shard) = (self.rounds.missing(), self.shard.is_some());
        let computed = work(missing, self.options, is_shard, &mut save, &mut watch_round)?;
        let rows = computed.values().flatten();
        let faults = rows.filter(|row| row.outcome.is_fault()).count();
        self.rounds.complete(computed);
        Ok(faults)
    }

    fn begin(&mut self) -> Result<()> {
        let run = self.run.insert(machine::describe(self.options, self.shard));
        self.journal.begin(run)?;
        self.journal.outline(&outline::of(&self.rounds))?;
        match &self.outputs {
            Some(outputs) => outputs.begin(&mut self.journal),
            None => Ok(()),
        }
    }

    /// Writes the tables, once every round has its rows.
    pub fn write_tables(self) -> Result<Results> {
        let merged = self.rounds.store.finished_journals();
        let results = tables::write(self.rounds)?;
        self.journal.remove(&merged)?;
        Ok(results)
    }
}

/// Runs some trials, storing nothing. The rows come back sorted.
pub fn compute(trials: Trials, options: &RunOptions, watcher: Watcher) -> Result<Vec<Row>> {
    let game = trials.variant.game;
    let _processes = Processes;
    let computed = work(&[trials], options, false, &mut |_| Ok(()), watcher)?;
    let mut rows = Vec::from_iter(computed.into_values().flatten());
    rows.sort_by(|a, b| game.input_name(a).cmp(&game.input_name(b)));
    Ok(rows)
}

/// Lets programs last from round to round, and ends them however the work does.
struct Processes;

impl Drop for Processes {
    fn drop(&mut self) {
        external::release();
    }
}

fn work(
    all: &[Trials],
    options: &RunOptions,
    is_shard: bool,
    save: pool::Save,
    watcher: Watcher,
) -> Result<pool::RowsByGame> {
    let threads = options.threads();
    pool::work(
        jobs::in_order(all, threads),
        threads,
        is_shard,
        &options.cancel,
        save,
        watcher,
    )
}
