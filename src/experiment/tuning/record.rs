//! How a tuning ended, as the manifest records it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::experiment::spec::is_default;

/// How a tuning ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TuningRecord {
    /// What the labels of the points that were searched start with.
    pub name: String,
    /// The labels of its choice and of the starting values, as they were confirmed.
    pub tuned: Arc<str>,
    pub start: Option<Arc<str>>,
    /// Spent searching.
    pub trials: usize,
    pub failures: usize,
    /// Those that were stopped for being slower than the leader's. They are no failures.
    #[serde(default, skip_serializing_if = "is_default")]
    pub capped: usize,
    /// Whether it was confirmed on puzzles or instances that the search never met.
    pub is_held_out: bool,
    pub parameters: Vec<TunedParameter>,
    pub rounds: Vec<TuningRound>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TunedParameter {
    pub name: String,
    pub best: String,
    /// What it has among the starting values, if the tuning has any.
    pub start: Option<String>,
    pub range: String,
    /// Its share of how much all of them matter.
    pub importance: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TuningRound {
    /// By its end.
    pub trials: usize,
    /// Over its trials that have one.
    pub mean_score: Option<f64>,
}
