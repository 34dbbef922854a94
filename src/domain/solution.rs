//! What a program printed for an instance. The best for each instance is kept.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

#[derive(Debug)]
pub struct Solution {
    pub about: Origin,
    pub output: Vec<u8>,
    /// Whether it was judged wrong. Its score then means nothing.
    pub is_rejected: bool,
}

/// The trial that a solution comes from.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Origin {
    pub instance: Arc<str>,
    pub instance_hash: Arc<str>,
    pub seed: u64,
    pub variant: Arc<str>,
    pub score: f64,
    pub maximize: bool,
    pub answer: Option<Arc<str>>,
    /// A hash of the objective and the checker. Only scores from the same can be compared.
    pub judge: Arc<str>,
    /// Whether paths or the values of `env` were taken out of the output.
    pub is_edited: bool,
}

impl Origin {
    /// Higher is better.
    pub fn merit(&self) -> f64 {
        if self.maximize {
            self.score
        } else {
            -self.score
        }
    }
}
