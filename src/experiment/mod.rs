//! A YAML file becomes a plan for each game: checked variants, their inputs and a schedule.

mod item;
mod options;
mod plan;
mod program;
mod schedule;
mod section;
mod seeds;
mod settings;
mod spec;
mod sweep;
#[cfg(test)]
mod tests;
mod variant;
mod yaml;

use std::path::Path;

pub use options::ProgramKey;
pub use plan::Plan;
pub use program::FIXED_PARAMS;
pub use schedule::{Played, Schedule, Trials};
#[cfg(test)]
pub use section::MAX_TRIALS;
pub use section::Section;
pub use seeds::{SeedKeys, Seeds};
pub use settings::{MAX_SEED, choice, count, switch};
pub use spec::{ExperimentSpec, SectionSpec, VariantSpec};
pub use variant::Variant;
pub use yaml::{Content, Fault, Node};

use self::yaml::Document;
use crate::domain::{Domain, Games};
use crate::files::{self, MIB};
use crate::{Error, Result, Solvers, words};

const FILE_LIMIT: u64 = MIB;

/// An experiment, read and checked, with its inputs loaded and its solvers ready.
pub struct Experiment {
    pub(crate) name: String,
    /// The name as YAML reads it, which earlier releases named their folders after.
    pub(crate) former_name: String,
    /// Every game that it could have had a section for.
    pub(crate) games: Games,
    /// One for each section that it has.
    pub(crate) plans: Vec<Plan>,
}

impl Experiment {
    /// Reads an experiment file whose solvers are among `solvers`.
    pub fn load(path: impl AsRef<Path>, solvers: &Solvers) -> Result<Self> {
        let path = path.as_ref();
        Self::from_text(files::read_text(path, FILE_LIMIT)?, path, solvers)
    }

    /// Reads an experiment from its text, as if that were `experiment.yaml` in the current folder.
    ///
    /// ```
    /// use harness::{Experiment, Solvers};
    ///
    /// let text = "game2048: { runs: 20, solvers: [{ solver: dijkstra, dept: 2 }] }";
    /// let error = Experiment::from_yaml(text, &Solvers::built_in()).err().unwrap();
    /// assert!(error.to_string().ends_with("did you mean `depth`?"));
    /// ```
    pub fn from_yaml(text: &str, solvers: &Solvers) -> Result<Self> {
        let path = Path::new("experiment.yaml");
        let text = files::read_text_from(text.as_bytes(), FILE_LIMIT)
            .map_err(|cause| Error::in_file(path, cause))?;
        Self::from_text(text, path, solvers)
    }

    pub(crate) fn plan(&self, game: &dyn Domain) -> Option<&Plan> {
        self.plans
            .iter()
            .find(|plan| plan.game.info().key == game.info().key)
    }

    pub(crate) fn from_text(text: String, path: &Path, solvers: &Solvers) -> Result<Self> {
        let document = Document::parse(text, path)?;
        Self::read(document.root(), path, solvers).map_err(|fault| document.explain(fault))
    }

    fn read(root: &Node, path: &Path, solvers: &Solvers) -> Result<Self, Fault> {
        let games = solvers.games();
        if matches!(root.content, Content::Null) {
            return Err(root.fault(format!("the file is empty; {}", needs_a_section(games))));
        }
        let mut fields = root.fields("an experiment")?;
        let name = fields.take("name");
        let mut sections = Vec::new();
        for &game in games {
            sections.extend(fields.take(game.info().key).map(|node| (game, node)));
        }
        fields
            .entries
            .retain(|entry| !is_place_for_anchors(entry.name));
        fields.finish("an experiment")?;
        if sections.is_empty() {
            return Err(root.fault(format!(
                "the experiment is empty; {}",
                needs_a_section(games)
            )));
        }
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let former_name = name.map_or(Ok(&*stem), |name| name.scalar("name"))?.into();
        let name = name.map_or(Ok(&*stem), |name| name.text("name"))?.into();

        let mut plans: Vec<Plan> = Vec::new();
        for (game, node) in sections {
            let earlier_trials = plans.iter().map(Plan::most_trials).sum();
            let section =
                Section::new(game, node, files::folder_of(path), solvers, earlier_trials)?;
            plans.push(game.read_section(section)?);
        }
        Ok(Self {
            name,
            former_name,
            games,
            plans,
        })
    }
}

fn is_place_for_anchors(key: &str) -> bool {
    key.starts_with(['.', '_']) || key.starts_with("x-")
}

fn needs_a_section(games: Games) -> String {
    let keys = games.iter().map(|game| format!("a `{}`", game.info().key));
    let choices = words::joined(keys, "or");
    format!("it needs {choices} section; `harness init` writes an example")
}
