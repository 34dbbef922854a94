//! The keys `seed` and `runs`.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::section::{MAX_TRIALS, trial_limit};
use super::settings::{MAX_SEED, count};
use super::{Configurable, Fault, Node, Section};

const DEFAULT_SEED: u64 = 1;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Seeds {
    /// The first.
    pub seed: u64,
    pub runs: u64,
}

impl Seeds {
    pub fn all(self) -> Range<u64> {
        self.seed..self.seed + self.runs
    }
}

pub struct SeedKeys<'a> {
    seed: Option<&'a Node>,
    runs: Option<&'a Node>,
    section: &'a Node,
    /// What `--runs` says.
    given_runs: Option<u64>,
}

impl<'a> SeedKeys<'a> {
    pub fn take<G: Configurable>(section: &mut Section<'a, G>) -> Self {
        Self {
            seed: section.take("seed"),
            runs: section.take("runs"),
            section: section.node,
            given_runs: section.flags.runs,
        }
    }

    pub fn read(&self, default_runs: u64) -> Result<Seeds, Fault> {
        let seed = count(self.seed, "seed", 0..=MAX_SEED)?.unwrap_or(DEFAULT_SEED);
        let written = count(self.runs, "runs", 1..=MAX_TRIALS)
            .map_err(|fault| fault.with_advice(&trial_limit()))?;
        let runs = self.given_runs.or(written).unwrap_or(default_runs);
        if runs - 1 > MAX_SEED - seed {
            let cause = format!("{runs} runs from this `seed` pass the limit on seeds, {MAX_SEED}");
            return Err(self.seed.unwrap_or(self.section).fault(cause));
        }
        Ok(Seeds { seed, runs })
    }
}
