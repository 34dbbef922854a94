//! An experiment, as the library's users have it.

use std::path::Path;

use super::{Results, Solvers};
use crate::experiment::{FILE_LIMIT, Flags};
use crate::runner::{self, Plans};
use crate::{Error, Result, RunOptions, files};

/// An experiment, read and checked, with its inputs loaded and its solvers ready.
pub struct Experiment(pub(crate) Plans);

impl Experiment {
    /// Reads an experiment file whose solvers are among `solvers`.
    pub fn load(path: impl AsRef<Path>, solvers: &Solvers) -> Result<Self> {
        solvers.load(path.as_ref(), Flags::default()).map(Self)
    }

    /// Reads an experiment from its text, as if that were `experiment.yaml` in the current folder.
    ///
    /// ```
    /// use harness::{Experiment, Solvers};
    ///
    /// let text = "game2048: { runs: 20, solvers: [{ solver: dijkstra, dept: 2 }] }";
    /// let error = Experiment::from_yaml(text, &Solvers::built_in()).err().unwrap();
    /// assert!(error.to_string().ends_with("did you mean `depth`?"));
    /// ```
    pub fn from_yaml(text: &str, solvers: &Solvers) -> Result<Self> {
        let path = Path::new("experiment.yaml");
        let text = files::read_text_from(text.as_bytes(), FILE_LIMIT)
            .map_err(|cause| Error::in_file(path, cause))?;
        Plans::parse(text, path, &solvers.readers(), Flags::default()).map(Self)
    }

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
        runner::run(&self.0, options).map(Results::new)
    }
}
