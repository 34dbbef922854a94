//! Trials become rows: what is stored is reused, and the rest is computed on all cores.

mod jobs;
mod machine;
mod pool;
mod shard;
mod sheet;
pub mod slurm;

use std::path::PathBuf;
use std::time::Instant;

pub use jobs::compute;
pub use machine::processor;
pub use pool::{Progress, Watcher};
pub use shard::Shard;
pub use sheet::Census;

use self::sheet::Sheet;
use crate::domain::{Game2048, Slider};
use crate::store::{Journal, PuzzleRow, Store, Update};
use crate::{Cancel, Experiment, Result, Results};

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
    /// Compute again the trials that ran out of time.
    pub retry: bool,
    /// Stops the run. Finished trials stay stored.
    pub cancel: Cancel,
}

impl RunOptions {
    pub(crate) fn threads(&self) -> usize {
        self.jobs
            .filter(|&jobs| jobs > 0)
            .unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from))
    }
}

impl Experiment {
    /// Computes the trials that the results folder lacks, stores them, and returns all of the experiment's rows.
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
        let mut session = Session::start(self, options, None)?;
        session.compute(&mut |_| {})?;
        session.merge()
    }
}

/// An experiment beside what its results folder holds.
pub struct Survey<'a> {
    pub folder: PathBuf,
    pub game2048: Sheet<'a, Game2048>,
    pub slider: Sheet<'a, Slider>,
    store: Store,
}

impl<'a> Survey<'a> {
    /// Reads the folder and changes nothing.
    pub fn new(
        experiment: &'a Experiment,
        options: &RunOptions,
        shard: Option<Shard>,
    ) -> Result<Self> {
        let folder = results_folder(experiment, options);
        let store = Store::read(&folder)?;
        let mut dealer = shard::Dealer::default();
        Ok(Self {
            game2048: Sheet::new(
                &experiment.game2048,
                store.rows::<Game2048>()?,
                options,
                shard,
                &mut dealer,
            ),
            slider: Sheet::new(
                &experiment.slider,
                store.rows::<Slider>()?,
                options,
                shard,
                &mut dealer,
            ),
            folder,
            store,
        })
    }

    /// The trials of both games together.
    pub fn census(&self) -> Census {
        self.game2048
            .census
            .iter()
            .chain(&self.slider.census)
            .copied()
            .sum()
    }
}

fn results_folder(experiment: &Experiment, options: &RunOptions) -> PathBuf {
    options
        .results
        .clone()
        .unwrap_or_else(|| experiment.resolved.folder_in("results"))
}

/// A run that holds its folder.
pub struct Session<'a> {
    pub survey: Survey<'a>,
    experiment: &'a Experiment,
    options: &'a RunOptions,
    shard: Option<Shard>,
    journal: Journal,
}

impl<'a> Session<'a> {
    pub fn start(
        experiment: &'a Experiment,
        options: &'a RunOptions,
        shard: Option<Shard>,
    ) -> Result<Self> {
        let folder = results_folder(experiment, options);
        // A folder that is not ours to write to must not even get a lock.
        Store::check(&folder)?;
        let journal = Journal::lock(&folder, shard.map(Shard::file_stem).as_deref())?;
        Ok(Self {
            survey: Survey::new(experiment, options, shard)?,
            experiment,
            options,
            shard,
            journal,
        })
    }

    /// Computes the missing trials into the journal. Returns how many of them failed through the solver's fault.
    pub fn compute(&mut self, watcher: Watcher) -> Result<usize> {
        if self.survey.census().left == 0 {
            return Ok(0);
        }
        let (threads, started) = (self.options.threads(), Instant::now());
        let mut run = machine::describe(self.options, self.shard);
        self.journal.begin(&run)?;
        let Survey {
            game2048,
            slider,
            store,
            ..
        } = &mut self.survey;
        let mut all = game2048.jobs(threads);
        all.extend(slider.jobs(threads));
        let mut save = |lines: &str| self.journal.append(lines, started.elapsed().as_secs_f64());
        pool::work(all, threads, &self.options.cancel, &mut save, watcher)?;
        run.seconds = started.elapsed().as_secs_f64();
        let number = store.runs.len() as u64;
        store.runs.push(run);
        Ok(game2048.take_in(number) + slider.take_in(number))
    }

    /// Writes the tables, once every trial has a row.
    pub fn merge(self) -> Result<Results> {
        let Survey {
            folder,
            game2048,
            slider,
            store,
        } = self.survey;
        let mut update = Update::new(store, self.experiment.resolved.clone())?;
        update.set_puzzles(&Vec::from_iter(
            self.experiment
                .slider
                .inputs
                .iter()
                .map(|named| PuzzleRow::of(named)),
        ))?;
        let (game2048, slider) = (game2048.file(&mut update)?, slider.file(&mut update)?);
        let manifest = update.commit()?;
        self.journal.remove_all()?;
        Ok(Results {
            folder,
            manifest,
            game2048,
            slider,
        })
    }
}
