//! What only some rows have.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::record;
use crate::external::Isolation;

/// Starts the name of a metric's column.
pub const METRIC_PREFIX: &str = "metric_";

record! {
    Extras;
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    pub struct Extras {
        /// An outside program's executable and the files that its command names, as JSON.
        #[serde(skip)]
        pub files: Option<Arc<str>>,
        /// The time that an outside program took to get ready, which the row's `seconds` leaves out.
        pub startup_seconds: Option<f64>,
        /// What it wrote there, if that was to be kept.
        pub stderr: Option<Arc<str>>,
        /// Set if it repeats another run, whose seed the program took from the same clock reading.
        #[serde(skip)]
        pub is_copy: Option<bool>,
        /// The most memory that an outside program and its children held at once, in MiB.
        pub peak_memory_mb: Option<f64>,
        ..
        pub metrics: BTreeMap<Arc<str>, f64>,
    }
}

/// How an outside program's trial was played. Journals keep it, so that the row can be checked
/// before it enters a table.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Circumstances {
    /// In seconds since 1970.
    pub started: f64,
    /// The trials that its process had played before.
    pub earlier_trials: u32,
    /// Whether nothing else was played meanwhile, which a shard cannot know.
    pub was_alone: bool,
    /// What the program was known to need by then.
    pub isolation: Isolation,
}

impl Circumstances {
    /// Whether the trial was kept apart from others as much as is needed.
    pub fn meet(&self, needed: Isolation) -> bool {
        match needed {
            Isolation::None => true,
            Isolation::OwnProcess => self.earlier_trials == 0,
            Isolation::Alone => self.earlier_trials == 0 && self.was_alone,
        }
    }
}

impl Extras {
    pub const NONE: &Self = &Self {
        startup_seconds: None,
        stderr: None,
        metrics: BTreeMap::new(),
        files: None,
        is_copy: None,
        peak_memory_mb: None,
    };

    /// As a row holds them.
    pub fn shared(self) -> Option<Arc<Self>> {
        (self != *Self::NONE).then(|| Arc::new(self))
    }
}
