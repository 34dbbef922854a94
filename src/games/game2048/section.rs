//! The `game2048` section of an experiment.

use super::{Game2048, protocols};
use crate::domain::{Input, Key, Protocol};
use crate::experiment::{Configurable, Fault, MAX_SEED, Plan, ProgramKey, Section, SeedKeys};

const DEFAULT_RUNS: u64 = 100;

/// The input of one game.
#[derive(Clone, Copy)]
pub struct Seed(pub u64);

impl Input for Seed {
    fn name(&self) -> Key<'_> {
        Key::Seed(self.0)
    }

    fn contents(&self) -> Vec<u8> {
        self.0.to_le_bytes().into()
    }

    fn with_later_seed(&self, by: u64) -> Option<Self> {
        Some(Self((self.0 + by) & MAX_SEED))
    }
}

impl Configurable for Game2048 {
    const STARTER: &'static str = include_str!("starter.yaml");
    const PROTOCOLS: &'static [Protocol<Self>] = protocols::ALL;
    const PROGRAM_KEYS: &'static [ProgramKey] = protocols::KEYS;
    const PYTHON_ADAPTER: Option<&'static str> = Some(include_str!("protocols/adapter.py"));
    const HAS_MOVES: bool = true;

    fn read_section(mut section: Section<Self>) -> Result<Plan<Self>, Fault> {
        let seeds = SeedKeys::take(&mut section);
        section.read_solvers()?;
        let seeds = seeds.read(DEFAULT_RUNS)?;
        let variants = section.variants(seeds.runs)?;
        section.plan(seeds, variants, seeds.all().map(Seed))
    }
}
