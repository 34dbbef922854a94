//! What a run's outside programs could see besides their own files: the experiment's folder and the
//! environment. An unfinished run goes on only while those have had no edit.

mod environment;
mod folder;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use self::environment::Environment;
use self::folder::Snapshot;
pub use self::folder::{Folders, Outputs};

#[derive(Clone, Serialize, Deserialize)]
pub struct Surroundings {
    environment: Environment,
    snapshot: Snapshot,
}

/// How far a run has got, which decides what a changed file is taken for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// Its programs have played only their first few trials, so they wrote what has changed.
    Early,
    /// They wrote the files that are new, but the user may have edited the others.
    Late,
}

impl Surroundings {
    pub fn record(folders: &Folders) -> Self {
        Self {
            environment: Environment::now(),
            snapshot: Snapshot::take(folders),
        }
    }

    /// The files that the run has written so far.
    pub fn outputs(&self, folders: &Folders, stage: Stage) -> BTreeSet<String> {
        self.snapshot.written(folders, stage)
    }

    /// The names of the files and variables that have been edited since.
    pub fn edits(&self, folders: &Folders, outputs: &Outputs) -> BTreeSet<String> {
        let mut edits = self.snapshot.edited(folders, outputs);
        edits.extend(self.environment.edited());
        edits
    }
}
