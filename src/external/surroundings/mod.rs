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
pub use self::outputs::Outputs;
use self::outputs::{Change, Changes};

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

    /// Whether a change during the run looks like a program's. It does in any case if it is from
    /// the moment `since` or later.
    pub fn looks_written(
        &self,
        folders: &Folders,
        name: &str,
        change: Change,
        since: Option<i64>,
    ) -> bool {
        let is_late = |since: i64| match change {
            Change::Came(moment) | Change::Changed(moment) => moment >= since,
            Change::Gone => false,
        };
        since.is_some_and(is_late) || self.snapshot.looks_written(folders, name, change)
    }

    /// The names of the files and variables that the user has edited since. Runs were at work
    /// `until` a moment in nanoseconds since 1970.
    pub fn edits(&self, folders: &Folders, outputs: &Outputs, until: i64) -> BTreeSet<String> {
        let mut files = self.snapshot.edited(folders);
        files.retain(|name, changed| !outputs.explain(name, *changed, until));
        files.into_keys().chain(self.environment.edited()).collect()
    }
}
