//! The `slider` section of an experiment.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::recipe::{self, Recipe};
use super::scoring::{DEFAULT_PENALTY, MAX_PENALTY};
use super::{Puzzle, Slider, dataset, protocols, solvers};
use crate::domain::Protocol;
use crate::experiment::{
    Configurable, Content, Fault, MAX_SEED, Node, Plan, ProgramKey, Section, count,
};

#[derive(Serialize, Deserialize)]
pub struct SliderSettings {
    /// Where the puzzles came from.
    pub dataset: String,
    pub puzzles: u64,
    pub penalty: u64,
}

impl Configurable for Slider {
    const STARTER: &'static str = include_str!("starter.yaml");
    const PROTOCOLS: &'static [Protocol<Self>] = protocols::ALL;
    const PROGRAM_KEYS: &'static [ProgramKey] = &[ProgramKey::ACTIONS];
    const PYTHON_ADAPTER: Option<&'static str> = Some(include_str!("adapter.py"));
    const MAX_STATES: Option<u64> = Some(solvers::MAX_STATES);

    fn read_section(mut section: Section<Self>) -> Result<Plan<Self>, Fault> {
        const NO_DATASET: &str =
            "`slider` needs `dataset`: a path, or `{ generate: { count: 2000, seed: 56 } }`";
        let source = section.take("dataset");
        let penalty = section.take("penalty");
        section.read_solvers()?;
        let penalty = count(penalty, "penalty", 0..=MAX_PENALTY)?.unwrap_or(DEFAULT_PENALTY);
        let source = source.ok_or_else(|| section.node.fault(NO_DATASET))?;

        if let Content::Map(_) = source.content {
            let Generated {
                recipe,
                count,
                seed,
            } = read_generated(source)?;
            // An experiment that is too large is refused before any puzzle is made.
            let variants = section.variants(count)?;
            let parts = [vec![format!("seed {seed}")], recipe.changes()].concat();
            let dataset = format!("the recipe with {}", parts.join(", "));
            let settings = SliderSettings {
                dataset,
                puzzles: count,
                penalty,
            };
            let puzzles = recipe.generate(count as usize, seed);
            return section.plan(settings, variants, puzzles.map(Arc::new));
        }
        let puzzles = dataset::load(&section.path(source, "dataset")?)?;
        let settings = SliderSettings {
            dataset: source.text("dataset")?.into(),
            puzzles: puzzles.len() as u64,
            penalty,
        };
        let variants = section.variants(settings.puzzles)?;
        section.plan(settings, variants, puzzles.into_iter().map(Arc::new))
    }
}

struct Generated {
    recipe: Recipe,
    count: u64,
    seed: u64,
}

/// Reads `{ generate: { count, seed, … } }`.
fn read_generated(source: &Node) -> Result<Generated, Fault> {
    let mut fields = source.fields("`dataset`")?;
    let generate = fields.take("generate");
    fields.finish("`dataset`")?;
    let generate = generate.ok_or_else(|| source.fault("`dataset` needs `generate`, or a path"))?;

    let mut fields = generate.fields("`generate`")?;
    let count_node = fields.take("count");
    let seed_node = fields.take("seed");
    let most_tiles = Puzzle::MAX_TILES;
    let recipe = Recipe {
        sizes: whole_numbers(fields.take("size"), "size", Puzzle::MAX_SIDE)?,
        densities: densities(fields.take("density"))?,
        tiles: whole_numbers(fields.take("tiles"), "tiles", most_tiles)?,
        colours: whole_numbers(fields.take("colours"), "colours", most_tiles)?,
    };
    fields.finish("`generate`")?;
    recipe.check().map_err(|cause| generate.fault(cause))?;
    let wanted = count(count_node, "count", 1..=recipe::MAX_COUNT as u64)?;
    Ok(Generated {
        recipe,
        count: wanted.unwrap_or(recipe::DEFAULT_COUNT as u64),
        seed: count(seed_node, "seed", 0..=MAX_SEED)?.unwrap_or(recipe::DEFAULT_SEED),
    })
}

/// One value or a list of them, each from 1 to `most`.
fn whole_numbers(node: Option<&Node>, key: &str, most: usize) -> Result<Vec<usize>, Fault> {
    let mut numbers = Vec::new();
    for item in node.map_or(Ok(&[][..]), |node| node.items(key))? {
        numbers.extend(count(Some(item), key, 1..=most as u64)?.map(|number| number as usize));
    }
    Ok(numbers)
}

fn densities(node: Option<&Node>) -> Result<Vec<f64>, Fault> {
    let mut shares = Vec::new();
    for item in node.map_or(Ok(&[][..]), |node| node.items("density"))? {
        shares.push(recipe::density(item.scalar("density")?).map_err(|cause| item.fault(cause))?);
    }
    Ok(shares)
}
