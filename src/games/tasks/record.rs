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
        /// What its exit code says under the key `answers`, unless a checker rejected that.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub answer: Option<Arc<str>>,
        /// Under `anytime`, the values that it printed, as JSON pairs of seconds and value.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub trace: Option<Arc<str>>,
    }
}
