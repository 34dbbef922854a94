//! Trials become rows, a round at a time: what is stored is reused, and the rest is computed on
//! all cores.
//!
//! [`Rounds`] follows an experiment's schedules. It asks `stored` what is reused and `pending`
//! what is to run, and `repeats` checks outside programs' rows.

mod crowding;
mod jobs;
mod machine;
mod older;
mod other_limits;
mod outputs;
mod pending;
mod pool;
mod queue;
mod repeats;
mod reuse;
mod rounds;
mod shard;
pub mod slurm;
mod stored;
mod suspension;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

pub use machine::{instruction_set, processor};
pub use pool::{Progress, Watcher};
pub use rounds::{Plans, Playable, Rounds, Running, Standings};
pub use shard::Shard;

use self::jobs::{JobSource, Work};
use self::outputs::OutputWatch;
use self::repeats::RepeatCheck;
use crate::domain::{Origin, RowOf, Runnable};
use crate::experiment::Trials;
use crate::external::{self, Scratch};
use crate::store::{Journal, Run, Store, StoredResults, solutions};
use crate::{Cancel, Result, files};

const STANDINGS_EVERY: Duration = Duration::from_secs(1);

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

    fn folder(&self, experiment: &Plans) -> PathBuf {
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

/// Computes and stores all that an experiment's folder lacks.
pub fn run(experiment: &Plans, options: &RunOptions) -> Result<StoredResults> {
    let mut runner = Runner::start(experiment, options, None)?;
    runner.compute(&mut |_| {})?;
    runner.write_tables()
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
    /// When its watcher is next told the standings, if at all.
    next_standings: Option<Instant>,
}

impl<'a> Runner<'a> {
    pub fn start(
        experiment: &'a Plans,
        options: &'a RunOptions,
        shard: Option<Shard>,
    ) -> Result<Self> {
        let folder = options.folder(experiment);
        // A folder that is not ours to write to must not even get a lock.
        Store::check(&folder, &experiment.games())?;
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
            next_standings: None,
        })
    }

    /// Has the standings told too, once the run has lasted a while.
    pub fn tell_standings(&mut self) {
        self.next_standings = Some(Instant::now() + STANDINGS_EVERY);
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
            if self.rounds.has_missing() {
                faults += self.compute_round(started, watcher)?;
            }
            if self.outputs.is_some() && repeats.check(&mut self.rounds, watcher)? {
                self.rounds.restart();
            }
            if !self.rounds.has_missing() {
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
            for own in finished {
                keep_solution(own, self.rounds.folder())?;
            }
            let rows = finished.iter().map(|own| &own.line);
            self.journal.append(rows, started.elapsed().as_secs_f64())
        };
        let round = self.rounds.status();
        let mut watch_round = |progress: &Progress| {
            if self.options.cancel.is_cancelled() {
                self.halted.get_or_insert_with(jobs::seconds_since_1970);
            }
            let now = Instant::now();
            let due = self.next_standings.as_mut().filter(|due| **due <= now);
            let standings = due.map(|due| {
                let standings = self.rounds.standings();
                // However many rows there are, this takes at most a fiftieth of a thread.
                *due = now + STANDINGS_EVERY.max(50 * now.elapsed());
                standings
            });
            watcher(&Progress {
                standings,
                round: round.clone(),
                ..progress.clone()
            });
        };
        let is_shard = self.shard.is_some();
        let faults = work(
            &self.rounds.missing(),
            self.options,
            is_shard,
            &mut save,
            &mut watch_round,
        )?;
        self.rounds.complete();
        Ok(faults)
    }

    fn begin(&mut self) -> Result<()> {
        let run = self.run.insert(machine::describe(self.options, self.shard));
        if self.outputs.is_some() {
            run.work_tree = machine::work_tree(&self.rounds.experiment.folder);
        }
        let plans = self
            .rounds
            .experiment
            .plans
            .iter()
            .filter(|_| !self.options.reuse);
        run.renewed_functions = plans
            .flat_map(|plan| plan.functions_without_reuse())
            .collect();
        self.journal.begin(run)?;
        self.journal.outline(&self.rounds.outline())?;
        match &self.outputs {
            Some(outputs) => outputs.begin(&mut self.journal),
            None => Ok(()),
        }
    }

    /// Writes the tables, once every round has its rows.
    pub fn write_tables(self) -> Result<StoredResults> {
        let merged = self.rounds.store.finished_journals();
        let results = self.rounds.write()?;
        self.journal.remove(&merged)?;
        Ok(results)
    }
}

/// Keeps a trial's output if it is the best so far. Call it before the row is saved, so that a kill
/// leaves no row whose output is lost.
fn keep_solution(finished: &pool::Finished, results: &Path) -> Result<()> {
    let Some((solution, program)) = &finished.solution else {
        return Ok(());
    };
    let shareable = || program.shareable_output(&solution.output);
    let about = Origin {
        variant: finished.label.into(),
        ..solution.about.clone()
    };
    if solution.is_rejected {
        solutions::withdraw(results, &about, shareable);
        return Ok(());
    }
    solutions::keep(results, about, &solution.output, shareable)
}

/// Runs some trials, storing nothing. The rows come back in no order.
pub fn compute<G: Runnable>(
    trials: &Trials<G>,
    options: &RunOptions,
    watcher: Watcher,
) -> Result<Vec<RowOf<G>>> {
    let _processes = Processes;
    let rows = Mutex::default();
    work(
        &[Work::boxed(trials, &rows)],
        options,
        false,
        &mut |_| Ok(()),
        watcher,
    )?;
    Ok(rows.into_inner().unwrap_or_else(PoisonError::into_inner))
}

/// Lets programs last from round to round, and ends them however the work does.
struct Processes;

impl Drop for Processes {
    fn drop(&mut self) {
        external::release();
    }
}

/// Returns how many trials failed through their solver's fault.
fn work(
    all: &[Box<dyn JobSource + '_>],
    options: &RunOptions,
    is_shard: bool,
    save: pool::Save,
    watcher: Watcher,
) -> Result<usize> {
    let threads = options.threads();
    pool::work(
        queue::in_order(all, threads),
        threads,
        is_shard,
        &options.cancel,
        save,
        watcher,
    )
}
