//! The tasks table's own columns.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::domain::record;

record! {
    Own, TaskRow;
    /// The columns that only the tasks table has.
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    #[non_exhaustive]
    pub struct TaskRecord {
        /// The instance's name, if the experiment has instances.
        pub instance: Option<Arc<str>>,
        /// A hash of the instance's contents.
        #[serde(default)]
        pub instance_hash: Option<Arc<str>>,
        /// What `{seed}` stood for.
        pub seed: u64,
        /// The objective, unless the trial failed.
        pub score: Option<f64>,
    }
}
