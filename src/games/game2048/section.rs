//! The `game2048` section of an experiment.

use serde::{Deserialize, Serialize};

use super::rules::BoardSize;
use super::rules::game::Setup;
use super::solvers::optimal::Solution;
use super::{Game2048, engine, protocols};
use crate::domain::{Input, Key, Protocol};
use crate::experiment::{
    Configurable, Fault, MAX_SEED, Node, Plan, ProgramKey, Section, SeedKeys, Seeds,
};

const DEFAULT_RUNS: u64 = 100;

#[derive(Serialize, Deserialize)]
pub struct Game2048Settings {
    #[serde(flatten)]
    pub seeds: Seeds,
    /// That of a small board.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<String>,
    /// The mean score of perfect play on it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub optimum: Option<f64>,
}

impl Input for Setup {
    fn name(&self) -> Key<'_> {
        Key::Seed(self.seed)
    }

    fn contents(&self) -> Vec<u8> {
        let size = self.size.if_small().map(|size| [size.rows, size.cols]);
        self.seed
            .to_le_bytes()
            .into_iter()
            .chain(size.into_iter().flatten())
            .collect()
    }

    fn with_later_seed(&self, by: u64) -> Option<Self> {
        let seed = (self.seed + by) & MAX_SEED;
        Some(Self { seed, ..*self })
    }
}

fn read_size(node: &Node) -> Result<BoardSize, Fault> {
    node.scalar("size")?
        .parse()
        .map_err(|cause: String| node.fault(cause))
}

impl Configurable for Game2048 {
    const STARTER: &'static str = include_str!("starter.yaml");
    const PROTOCOLS: &'static [Protocol<Self>] = protocols::ALL;
    const PROGRAM_KEYS: &'static [ProgramKey] = protocols::KEYS;
    const PYTHON_ADAPTER: Option<&'static str> = Some(include_str!("protocols/adapter.py"));
    const HAS_MOVES: bool = true;

    fn read_section(mut section: Section<Self>) -> Result<Plan<Self>, Fault> {
        let seeds = SeedKeys::take(&mut section);
        let size_node = section.take("size");
        section.read_solvers()?;
        let seeds = seeds.read(DEFAULT_RUNS)?;
        let size = size_node.map(read_size).transpose()?.unwrap_or_default();
        let variants = section.variants(seeds.runs)?;
        for variant in &variants {
            engine::check_size(&variant.spec, size).map_err(|cause| match size_node {
                Some(node) => node.fault(cause),
                None => section.node.fault(cause + "; give the section a `size`"),
            })?;
        }
        // The board is solved now, so that no game is billed for that.
        let settings = Game2048Settings {
            seeds,
            size: size.if_small().map(|size| size.to_string()),
            optimum: size.if_small().map(|size| Solution::of(size).optimum),
        };
        section.plan(
            settings,
            variants,
            seeds.all().map(|seed| Setup { seed, size }),
        )
    }
}
