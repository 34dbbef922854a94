//! One game's section of an experiment file.
//!
//! A game takes its own keys, has the rest read by [`Section::read_solvers`], and asks for the
//! variants once it knows how many inputs there are.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use super::cases::Cases;
use super::item::Grid;
use super::race::{Goal, Race};
use super::replicates::Replicates;
use super::schedule::OneRound;
use super::settings::read_limits;
use super::tuning::Tuning;
use super::yaml::{Fault, Fields, Node};
use super::{Baseline, Configurable, Flags, Inquiry, Plan, Schedule, SectionSource, Variant};
use crate::domain::{Label, Measure, Registry};
use crate::external::{Builds, Program};
use crate::files;
use crate::privacy::without_home;
use crate::search::Clock;
use crate::words::grouped;

pub const MAX_TRIALS: u64 = 10_000_000;
pub const MAX_VARIANTS: u64 = 10_000;

pub struct Section<'a, G: Configurable> {
    pub node: &'a Node,
    /// Where the experiment's paths start.
    pub folder: &'a Path,
    /// The program that judges the answers of the section's own.
    pub checker: Option<Arc<Program>>,
    /// Set if the objective is a time. Every program then has a limit on this clock.
    pub clock: Option<Clock>,
    pub(super) solvers: &'a Registry<G>,
    fields: Fields<'a>,
    pub(super) grids: Vec<Grid<G>>,
    until: Option<&'a Node>,
    baseline: Option<&'a Node>,
    pub(super) flags: Flags<'a>,
    builds: &'a Arc<Builds>,
    /// Those of the sections before it, which count towards the same limit.
    earlier_trials: u64,
}

/// What it takes, besides an item, to make a variant.
pub(super) struct Site {
    pub folder: PathBuf,
    pub checker: Option<Arc<Program>>,
    pub clock: Option<Clock>,
    pub builds: Arc<Builds>,
}

impl<'a, G: Configurable> Section<'a, G> {
    pub(super) fn new(
        node: &'a Node,
        source: SectionSource<'a>,
        solvers: &'a Registry<G>,
    ) -> Result<Self, Fault> {
        let SectionSource {
            folder,
            flags,
            builds,
            earlier_trials,
            ..
        } = source;
        let fields = node.fields(&format!("`{}`", G::GAME.info().key))?;
        Ok(Self {
            node,
            folder,
            checker: None,
            clock: None,
            solvers,
            fields,
            grids: Vec::new(),
            until: None,
            baseline: None,
            flags,
            builds,
            earlier_trials,
        })
    }

    /// The value of one of the game's own keys.
    pub fn take(&mut self, key: &'static str) -> Option<&'a Node> {
        self.fields.take(key)
    }

    /// Reads the keys that every game has, and refuses any key that the game has not taken. It then
    /// builds the work tree, since that may make the checker or the inputs too.
    pub fn read_solvers(&mut self) -> Result<(), Fault> {
        let what = format!("`{}`", G::GAME.info().key);
        let (limits, items) = (self.take("limits"), self.take("solvers"));
        (self.until, self.baseline) = (self.take("until"), self.take("baseline"));
        self.fields.finish(&what)?;
        let limits = read_limits::<G>(limits)?;
        let items = items.ok_or_else(|| self.node.fault(format!("{what} needs `solvers`")))?;
        for item in items.items("solvers")? {
            self.grids.extend(Grid::read_all(item, limits, self)?);
        }
        if self.flags.inquiry.is_some() {
            self.baseline = None;
            self.keep_subjects();
        }
        if self.flags.is_built || matches!(self.flags.inquiry, Some(Inquiry::Bisect(_))) {
            return Ok(());
        }
        let mut programs = self.grids.iter().filter_map(Grid::program);
        programs.try_for_each(|keys| keys.source.build_work_tree(self.builds))
    }

    /// Spells out the variants, once their number is known to be within the limits.
    pub fn variants(&self, input_count: u64) -> Result<Vec<Arc<Variant<G>>>, Fault> {
        self.check_size(input_count)?;
        self.check_labels()?;
        self.check_replicates()?;
        let site = self.site();
        let variants = match self.flags.inquiry {
            Some(inquiry) => self.inquiry_variants(inquiry)?,
            None => {
                let mut variants = Vec::new();
                for (grid, label) in self.labels() {
                    variants.extend(grid.replicated(&label, &site)?);
                }
                variants
            }
        };
        Ok(variants.into_iter().map(Arc::new).collect())
    }

    /// Each variant's, after its grid.
    pub(super) fn labels(&self) -> impl Iterator<Item = (&Grid<G>, Label)> {
        let grids = self.grids.iter();
        grids.flat_map(|grid| (0..grid.len()).map(move |index| (grid, grid.label(index))))
    }

    fn check_labels(&self) -> Result<(), Fault> {
        let mut labels = HashSet::new();
        for (grid, label) in self.labels() {
            if let (Some((name, tuned)), None) = (grid.tuned().next(), self.flags.search) {
                return Err(tuned.node.fault(format!(
                    "`{name}` is marked for tuning, so this experiment needs `harness tune FILE \
                     --budget N`"
                )));
            }
            let label = without_home(&label.to_string()).into_owned();
            if let Some(label) = labels.replace(label) {
                let cure = "drop one, or give it a `name`";
                let cause = format!("two variants have the label `{label}`; {cure}");
                return Err(grid.item.fault(cause));
            }
        }
        Ok(())
    }

    fn check_replicates(&self) -> Result<(), Fault> {
        let is_search = self.flags.inquiry.is_some() || self.flags.search.is_some();
        match self.grids.iter().find_map(Grid::replicates) {
            Some(replicates) if is_search => Err(replicates.node.fault(
                "`tune`, `gate` and `bisect` take no `replicates`; put one value under `args`, or \
                 sweep the settings or commits with `harness run`",
            )),
            _ => Ok(()),
        }
    }

    /// The file or folder that a key names, which must exist.
    pub fn path(&self, node: &Node, key: &str) -> Result<PathBuf, Fault> {
        let written = node.text(key)?;
        let path = self.folder.join(written);
        if !path.exists() {
            let cure = files::starts_from(self.folder);
            return Err(node.fault(format!("the `{key}` {written} does not exist; {cure}")));
        }
        // Messages read better without a leading `./`.
        let shortened = path.strip_prefix("./").ok().filter(|rest| rest.exists());
        Ok(shortened.unwrap_or(&path).to_owned())
    }

    /// `settings` must be a struct with named fields.
    pub fn plan(
        &self,
        settings: impl Serialize,
        variants: Vec<Arc<Variant<G>>>,
        inputs: impl IntoIterator<Item = G::Input>,
    ) -> Result<Plan<G>, Fault> {
        let Ok(serde_json::Value::Object(settings)) = serde_json::to_value(settings) else {
            unreachable!("a struct serialises as an object")
        };
        let inputs: Arc<[_]> = inputs.into_iter().collect();
        let specs: Vec<_> = Variant::pools(&variants)
            .map(|pool| &pool[0].spec)
            .collect();
        let objective = G::GAME.objective(&settings);
        let schedule = match self.flags.inquiry {
            // An inquiry leaves out a section without programs.
            _ if variants.is_empty() => Box::new(OneRound),
            Some(inquiry) => {
                self.inquiry_schedule(inquiry, &variants, &inputs, &objective.measure)?
            }
            None => self.schedule(&inputs, &objective.measure)?,
        };
        Ok(Plan {
            baseline: self
                .baseline
                .map(|node| Baseline::read(node, &specs))
                .transpose()?,
            schedule,
            objective,
            is_tuning: self.tuned_grid().is_some(),
            settings,
            notes: Vec::new(),
            input_files: None,
            variants,
            inputs,
        })
    }

    fn schedule(
        &self,
        inputs: &[G::Input],
        objective: &Measure,
    ) -> Result<Box<dyn Schedule<G>>, Fault> {
        Ok(
            match (self.tuned_grid().zip(self.flags.search), self.until) {
                (None, None) => Box::new(OneRound),
                (None, Some(until)) => Box::new(Race {
                    goal: Goal::read(until)?,
                    cases: Cases::new(inputs),
                }),
                (Some(_), Some(until)) => {
                    return Err(until.fault(
                        "a tuning stops at its budget, so it takes no `until`; \
                    race its result afterwards",
                    ));
                }
                (Some((grid, search)), None) => {
                    check_alone(grid, &self.grids)?;
                    Box::new(Tuning::new(
                        grid,
                        self.site(),
                        Cases::new(inputs),
                        search,
                        objective,
                    )?)
                }
            },
        )
    }

    fn tuned_grid(&self) -> Option<&Grid<G>> {
        self.grids.iter().find(|grid| grid.tuned().next().is_some())
    }

    pub(super) fn site(&self) -> Site {
        Site {
            builds: Arc::clone(self.builds),
            folder: self.folder.into(),
            checker: self.checker.clone(),
            clock: self.clock,
        }
    }

    fn check_size(&self, input_count: u64) -> Result<(), Fault> {
        let mut variants = 0u64;
        for grid in &self.grids {
            let replicates = grid.replicates().map_or(1, Replicates::len);
            variants = variants.saturating_add(grid.len().saturating_mul(replicates));
            let trials = variants
                .saturating_mul(input_count)
                .saturating_add(self.earlier_trials);
            if trials > MAX_TRIALS {
                let (trials, limit) = (grouped(trials), trial_limit());
                let cause = format!("this item brings the trials to {trials}; {limit}");
                return Err(grid.item.fault(cause));
            }
            if variants > MAX_VARIANTS {
                let limit = grouped(MAX_VARIANTS);
                let cause = format!("this item passes the limit of {limit} variants a game");
                return Err(grid.item.fault(cause));
            }
        }
        Ok(())
    }
}

/// Fails unless a tuned item is the only one, and has its name to itself.
fn check_alone<G: Configurable>(tuned: &Grid<G>, all: &[Grid<G>]) -> Result<(), Fault> {
    for other in all.iter().filter(|&other| !std::ptr::eq(other, tuned)) {
        if other.tuned().next().is_some() {
            return Err(other.item.fault("only one solver can be tuned at a time"));
        }
        if Tuning::<G>::takes_name(&tuned.name, &other.name) {
            let cause = format!(
                "the tuning needs the name `{}`; give this item another `name`",
                other.name
            );
            return Err(other.item.fault(cause));
        }
    }
    Ok(())
}

/// Ends a message about too many trials.
pub fn trial_limit() -> String {
    format!(
        "the limit is {} trials (10 million) an experiment",
        grouped(MAX_TRIALS)
    )
}
