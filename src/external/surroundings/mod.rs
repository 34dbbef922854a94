//! What a run's outside programs could see besides their own files: the experiment's folder and the
//! environment. An unfinished run goes on only while those have had no edit.

mod environment;
mod folder;
mod outputs;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use self::environment::Environment;
pub use self::folder::Folders;
use self::folder::Snapshot;
use self::outputs::Changes;
pub use self::outputs::Outputs;

#[derive(Clone, Serialize, Deserialize)]
pub struct Surroundings {
    environment: Environment,
    snapshot: Snapshot,
}

impl Surroundings {
    pub fn record(folders: &Folders) -> Self {
        Self {
            environment: Environment::now(),
            snapshot: Snapshot::take(folders),
        }
    }

    /// The files that have been written or removed since.
    pub fn touched(&self, folders: &Folders) -> Changes {
        self.snapshot.touched(folders)
    }

    /// The names of the files and variables that the user has edited since. Runs were at work
    /// `until` a moment in nanoseconds since 1970.
    pub fn edits(&self, folders: &Folders, outputs: &Outputs, until: i64) -> BTreeSet<String> {
        let mut files = self.snapshot.edited(folders);
        files.retain(|name, changed| !outputs.explain(name, *changed, until));
        files.into_keys().chain(self.environment.edited()).collect()
    }
}
