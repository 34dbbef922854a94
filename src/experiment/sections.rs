//! The top of an experiment file, and each game's section.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::Experiment;
use super::entry::Family;
use super::plan::{Game2048Spec, Plan, Resolved, SliderSpec, Variant};
use super::settings::{count, read_limits};
use super::yaml::{Fault, Fields, Node, Value};
use crate::domain::{Game, Game2048, Slider};
use crate::games::game2048::MAX_SEED;
use crate::games::slider::dataset::{self, NamedPuzzle};
use crate::games::slider::{recipe, scoring};
use crate::search::Limits;
use crate::words::grouped;
use crate::{Solvers, files};

const MAX_TRIALS: u64 = 10_000_000;
const MAX_VARIANTS: u64 = 10_000;
const DEFAULT_RUNS: u64 = 100;

pub fn read(root: &Node, path: &Path, solvers: &Solvers) -> Result<Experiment, Fault> {
    const NEEDS_A_GAME: &str =
        "it needs a `game2048` or a `slider` section; `harness init` writes an example";
    if matches!(root.value, Value::Null) {
        return Err(root.fault(format!("the file is empty; {NEEDS_A_GAME}")));
    }
    let mut fields = root.fields("an experiment")?;
    let [name, game2048, slider] =
        ["name", Game2048::NAME, Slider::NAME].map(|key| fields.take(key));
    // Such keys give anchors a place to be defined.
    fields
        .entries
        .retain(|field| !field.name.starts_with(['.', '_']) && !field.name.starts_with("x-"));
    fields.finish("an experiment")?;
    if game2048.or(slider).is_none() {
        return Err(root.fault(format!("the experiment is empty; {NEEDS_A_GAME}")));
    }
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let name = name
        .map_or(Ok(&*stem), |name| name.scalar("name"))?
        .to_owned();

    let mut experiment = Experiment {
        resolved: Resolved {
            name,
            game2048: None,
            slider: None,
        },
        game2048: Plan::default(),
        slider: Plan::default(),
    };
    let mut reader = Reader {
        solvers,
        folder: files::folder_of(path),
        trials: 0,
    };
    if let Some(section) = game2048 {
        (experiment.game2048, experiment.resolved.game2048) = reader.game2048(section)?;
    }
    if let Some(section) = slider {
        (experiment.slider, experiment.resolved.slider) = reader.slider(section)?;
    }
    Ok(experiment)
}

struct Reader<'a> {
    solvers: &'a Solvers,
    folder: &'a Path,
    /// In the sections read so far.
    trials: u64,
}

impl<'a> Reader<'a> {
    fn game2048(
        &mut self,
        section: &'a Node,
    ) -> Result<(Plan<Game2048>, Option<Game2048Spec>), Fault> {
        let mut fields = section.fields("`game2048`")?;
        let (seed_node, runs_node) = (fields.take("seed"), fields.take("runs"));
        let families = self.families(section, fields)?;
        let seed = count(seed_node, "seed", 0..=MAX_SEED)?.unwrap_or(1);
        let runs = count(runs_node, "runs", 1..=MAX_TRIALS).map_err(|fault| match fault {
            Fault::At { node, cause } => Fault::At {
                node,
                cause: format!("{cause}; {}", trial_limit()),
            },
            elsewhere => elsewhere,
        });
        let runs = runs?.unwrap_or(DEFAULT_RUNS);
        if runs - 1 > MAX_SEED - seed {
            let cause = format!("{runs} runs from this `seed` pass the limit on seeds, {MAX_SEED}");
            return Err(seed_node.unwrap_or(section).fault(cause));
        }
        let plan = Plan {
            variants: self.variants(&families, runs)?,
            inputs: (seed..seed + runs).collect(),
        };
        let variants = plan.specs();
        Ok((
            plan,
            Some(Game2048Spec {
                seed,
                runs,
                variants,
            }),
        ))
    }

    fn slider(&mut self, section: &'a Node) -> Result<(Plan<Slider>, Option<SliderSpec>), Fault> {
        let mut fields = section.fields("`slider`")?;
        let (source, penalty) = (fields.take("dataset"), fields.take("penalty"));
        let families = self.families(section, fields)?;
        let penalty = count(penalty, "penalty", 0..=scoring::MAX_PENALTY)?
            .unwrap_or(scoring::DEFAULT_PENALTY);
        let source = source.ok_or_else(|| {
            section.fault(
                "`slider` needs `dataset`: a path, or `{ generate: { count: 2000, seed: 56 } }`",
            )
        })?;
        let (dataset, variants, puzzles): (String, _, Vec<NamedPuzzle>) = if let Value::Map(_) =
            source.value
        {
            let (count, seed) = read_recipe(source)?;
            let variants = self.variants(&families, count)?;
            (
                format!("the recipe with seed {seed}"),
                variants,
                recipe::generate(count as usize, seed).collect(),
            )
        } else {
            let written = source.scalar("dataset")?;
            let path = self.folder.join(written);
            if !path.exists() {
                return Err(source.fault(format!(
                    "the `dataset` {written} does not exist; its path starts from this file's folder"
                )));
            }
            let puzzles = dataset::load(
                path.strip_prefix("./")
                    .ok()
                    .filter(|rest| rest.exists())
                    .unwrap_or(&path),
            )?;
            (
                written.to_owned(),
                self.variants(&families, puzzles.len() as u64)?,
                puzzles,
            )
        };
        let plan = Plan {
            variants,
            inputs: puzzles.into_iter().map(Arc::new).collect(),
        };
        let spec = SliderSpec {
            dataset,
            puzzles: plan.inputs.len() as u64,
            penalty,
            variants: plan.specs(),
        };
        Ok((plan, Some(spec)))
    }

    /// Reads the keys that both sections have, once the others are taken.
    fn families<G: Game>(
        &self,
        section: &Node,
        mut fields: Fields<'a>,
    ) -> Result<Vec<Family<'a, G>>, Fault> {
        let (limits, items) = (fields.take("limits"), fields.take("solvers"));
        fields.finish(&format!("`{}`", G::NAME))?;
        let limits = limits.map_or(Ok(Limits::default()), read_limits::<G>)?;
        let items = items
            .ok_or_else(|| section.fault(format!("`{}` needs `solvers`", G::NAME)))?
            .items("solvers")?;
        let mut families = Vec::new();
        for item in items {
            families.extend(Family::read_all(item, limits, self.solvers)?);
        }
        Ok(families)
    }

    /// Spells out the variants, once their number is known to be within the limits.
    fn variants<G: Game>(
        &mut self,
        families: &[Family<G>],
        inputs: u64,
    ) -> Result<Vec<Variant<G>>, Fault> {
        let mut total = 0u64;
        for family in families {
            total = total.saturating_add(family.len());
            self.trials = self
                .trials
                .saturating_add(family.len().saturating_mul(inputs));
            if self.trials > MAX_TRIALS {
                return Err(family.node.fault(format!(
                    "this item brings the trials to {}; {}",
                    grouped(self.trials),
                    trial_limit()
                )));
            }
            if total > MAX_VARIANTS {
                return Err(family.node.fault(format!(
                    "this item passes the limit of {} variants a game",
                    grouped(MAX_VARIANTS)
                )));
            }
        }
        let (mut variants, mut labels) = (Vec::new(), HashSet::new());
        for (family, index) in families
            .iter()
            .flat_map(|family| (0..family.len()).map(move |index| (family, index)))
        {
            let variant = family.variant(index, self.folder)?;
            if !labels.insert(Arc::clone(&variant.spec.label)) {
                let cause = format!(
                    "two variants have the label `{}`; drop one, or give it a `name`",
                    variant.spec.label
                );
                return Err(family.node.fault(cause));
            }
            variants.push(variant);
        }
        Ok(variants)
    }
}

fn trial_limit() -> String {
    format!(
        "the limit is {} trials (10 million) an experiment",
        grouped(MAX_TRIALS)
    )
}

/// The count and seed of `{ generate: { count, seed } }`.
fn read_recipe(source: &Node) -> Result<(u64, u64), Fault> {
    let mut fields = source.fields("`dataset`")?;
    let generate = fields.take("generate");
    fields.finish("`dataset`")?;
    let mut fields = generate
        .ok_or_else(|| source.fault("`dataset` needs `generate`, or a path"))?
        .fields("`generate`")?;
    let (wanted, seed) = (fields.take("count"), fields.take("seed"));
    fields.finish("`generate`")?;
    Ok((
        count(wanted, "count", 1..=recipe::MAX_COUNT as u64)?
            .unwrap_or(recipe::DEFAULT_COUNT as u64),
        count(seed, "seed", 0..=MAX_SEED)?.unwrap_or(recipe::DEFAULT_SEED),
    ))
}
