//! What only some rows have.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// Starts the name of a metric's column.
pub const METRIC_PREFIX: &str = "metric_";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Extras {
    /// The time that an outside program took to get ready, which the row's `seconds` leaves out.
    pub startup_seconds: Option<f64>,
    /// What it wrote there, if that was to be kept.
    pub stderr: Option<Arc<str>>,
    pub metrics: BTreeMap<Arc<str>, f64>,
}

impl Extras {
    pub const NONE: &Self = &Self {
        startup_seconds: None,
        stderr: None,
        metrics: BTreeMap::new(),
    };

    /// As a row holds them.
    pub fn shared(self) -> Option<Arc<Self>> {
        (self != *Self::NONE).then(|| Arc::new(self))
    }
}
