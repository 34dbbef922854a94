//! How a bisection ended, as the manifest records it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::external::Commit;
use crate::stats::bisect::Ends;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BisectRecord {
    /// The name of what it went by.
    pub measure: String,
    /// The commits that may have made it worse, in their order. None, if the ends do not differ.
    pub candidates: Vec<Candidate>,
    pub ends: Ends,
    /// What is lost from just before the candidates to their last, as a share. It is rough, since
    /// the same trials chose them.
    pub loss: Option<f64>,
    /// Whether more trials could not shorten that list.
    pub is_settled: bool,
    /// The labels of the variants that were played, from the good end to the bad one, each after
    /// its commit's place between them.
    pub played: Vec<(usize, Arc<str>)>,
    /// By their hashes, why commits could not be played.
    pub skipped: BTreeMap<String, String>,
    /// Why the ends could not be compared at all.
    pub obstacle: Option<String>,
}

impl BisectRecord {
    /// The one commit that is shown to have made it worse.
    pub fn culprit(&self) -> Option<&Candidate> {
        match &self.candidates[..] {
            [only] if self.is_settled => Some(only),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    #[serde(flatten)]
    pub commit: Commit,
    /// From 0 for the good end.
    pub place: usize,
    pub probability: f64,
}
