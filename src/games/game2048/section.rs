//! The `game2048` section of an experiment.

use serde::{Deserialize, Serialize};

use super::Game2048;
use super::record::SEED;
use crate::domain::{Input, Values};
use crate::experiment::{Fault, MAX_SEED, MAX_TRIALS, Plan, Section, count, trial_limit};

const DEFAULT_SEED: u64 = 1;
const DEFAULT_RUNS: u64 = 100;

/// The section's settings.
#[derive(Serialize, Deserialize)]
pub struct Seeds {
    /// The first.
    pub seed: u64,
    pub runs: u64,
}

/// The input of one game.
pub struct Seed(pub u64);

impl Input for Seed {
    fn contents(&self) -> Vec<u8> {
        self.0.to_le_bytes().into()
    }

    fn identify(&self, values: &mut Values) {
        values.set(SEED, self.0);
    }
}

pub fn read(mut section: Section) -> Result<Plan, Fault> {
    let seed_node = section.take("seed");
    let runs_node = section.take("runs");
    section.read_solvers()?;
    let seed = count(seed_node, "seed", 0..=MAX_SEED)?.unwrap_or(DEFAULT_SEED);
    let runs = count(runs_node, "runs", 1..=MAX_TRIALS)
        .map_err(|fault| fault.with_advice(&trial_limit()))?
        .unwrap_or(DEFAULT_RUNS);
    if runs - 1 > MAX_SEED - seed {
        let cause = format!("{runs} runs from this `seed` pass the limit on seeds, {MAX_SEED}");
        return Err(seed_node.unwrap_or(section.node).fault(cause));
    }
    let variants = section.variants(runs)?;
    let inputs = (seed..seed + runs).map(Seed);
    Ok(Plan::sweep(
        &Game2048,
        Seeds { seed, runs },
        variants,
        inputs,
    ))
}
