//! What the manifest records of a `tasks` section.

use std::collections::BTreeMap;
use std::ops::Not;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::domain::{Features, Par};
use crate::experiment::Seeds;

#[derive(Serialize, Deserialize)]
pub struct TaskSettings {
    pub instances: Option<InstanceSource>,
    pub seeds: Seeds,
    pub objective: String,
    pub maximize: bool,
    pub check: Option<String>,
    /// The patterns, by the name of their number.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub read: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failed_score: Option<FailedScore>,
    /// Set if the objective is the measured time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub par: Option<Par>,
    /// What each exit code that means success says. Without any, only 0 means success.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub answers: BTreeMap<u8, Arc<str>>,
    /// Whether compressed instances are handed over unpacked.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub unpack: bool,
    #[serde(default, skip_serializing_if = "Features::is_empty")]
    pub features: Arc<Features>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub group_by: Vec<String>,
    /// Set under `anytime`: the seconds that a trial may take, or the most where variants differ.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub anytime_limit: Option<f64>,
    /// Set by `capping: false`.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub forbids_capping: bool,
    /// The fingerprint of the judge, by which the solutions that it scored are known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub judge: Option<Arc<str>>,
}

/// The score that means a wrong answer.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FailedScore {
    /// The user has said that every score is a real one.
    None,
    #[serde(untagged)]
    Is(f64),
}

#[derive(Serialize, Deserialize)]
pub struct InstanceSource {
    pub path: String,
    pub count: u64,
}

impl TaskSettings {
    /// Those of one seed and no other keys.
    pub fn new(objective: &str, maximize: bool) -> Self {
        Self {
            instances: None,
            seeds: Seeds { seed: 1, runs: 1 },
            objective: objective.into(),
            maximize,
            check: None,
            read: BTreeMap::new(),
            failed_score: None,
            par: None,
            answers: BTreeMap::new(),
            unpack: false,
            features: Arc::default(),
            group_by: Vec::new(),
            anytime_limit: None,
            forbids_capping: false,
            judge: None,
        }
    }

    /// As in competitions, where a guess would else be the quickest answer.
    pub fn disqualifies(&self) -> bool {
        self.par.is_some() || !self.answers.is_empty()
    }

    pub fn input_count(&self) -> u64 {
        let instances = self.instances.as_ref().map_or(1, |source| source.count);
        instances.saturating_mul(self.seeds.runs)
    }
}
