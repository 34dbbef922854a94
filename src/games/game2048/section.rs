//! The `game2048` section of an experiment.

use super::record::SEED;
use crate::domain::{Input, Values};
use crate::experiment::{Fault, MAX_SEED, Plan, Section, SeedKeys};
use std::sync::Arc;

const DEFAULT_RUNS: u64 = 100;

/// The input of one game.
pub struct Seed(pub u64);

impl Input for Seed {
    fn contents(&self) -> Vec<u8> {
        self.0.to_le_bytes().into()
    }

    fn with_later_seed(&self, by: u64) -> Option<Arc<dyn Input>> {
        Some(Arc::new(Self((self.0 + by) & MAX_SEED)))
    }

    fn identify(&self, values: &mut Values) {
        values.set(SEED, self.0);
    }
}

pub fn read(mut section: Section) -> Result<Plan, Fault> {
    let seeds = SeedKeys::take(&mut section);
    section.read_solvers()?;
    let seeds = seeds.read(DEFAULT_RUNS)?;
    let variants = section.variants(seeds.runs)?;
    section.plan(seeds, variants, seeds.all().map(Seed))
}
