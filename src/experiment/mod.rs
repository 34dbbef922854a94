//! A YAML file becomes a plan for each game: checked variants, their inputs and a schedule.

mod baseline;
mod captions;
mod cases;
pub mod draft;
pub mod evaluation;
mod item;
mod options;
mod plan;
mod program;
mod race;
mod schedule;
mod section;
mod seeds;
mod settings;
mod spec;
mod sweep;
#[cfg(test)]
mod tests;
mod tuned;
mod tuning;
mod variant;
mod yaml;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use baseline::{Baseline, Counterparts};
pub use captions::Captions;
pub use options::ProgramKey;
pub use plan::{InputFiles, Plan};
pub use race::{Goal, RaceRecord};
pub use schedule::{Conclusion, Played, Schedule, Trials};
#[cfg(test)]
pub use section::MAX_TRIALS;
pub use section::Section;
pub use seeds::{SeedKeys, Seeds};
pub use settings::{MAX_SEED, choice, count, switch};
pub use spec::{ExperimentSpec, SectionSpec, VariantSpec};
pub use tuning::{Search, TunedParameter, TuningRecord};
pub use variant::{Identity, Variant};
pub use yaml::{Content, Fault, Node};

use self::yaml::Document;
use crate::domain::{Domain, Games};
use crate::files::{self, MIB};
use crate::privacy::all_without_home;
use crate::{Error, Result, Solvers, words};

const FILE_LIMIT: u64 = MIB;

/// An experiment, read and checked, with its inputs loaded and its solvers ready.
pub struct Experiment {
    pub(crate) name: String,
    /// Where its paths start.
    pub(crate) folder: PathBuf,
    /// Every game that it could have had a section for.
    pub(crate) games: Games,
    /// One for each section that it has.
    pub(crate) plans: Vec<Plan>,
    pub(crate) captions: Captions,
    /// The file as it was read.
    root: Node,
}

impl Experiment {
    /// Reads an experiment file whose solvers are among `solvers`.
    pub fn load(path: impl AsRef<Path>, solvers: &Solvers) -> Result<Self> {
        Self::load_for(path.as_ref(), solvers, None)
    }

    /// With a search, it may have parameters to tune.
    pub(crate) fn load_for(path: &Path, solvers: &Solvers, search: Option<Search>) -> Result<Self> {
        Self::from_text(files::read_text(path, FILE_LIMIT)?, path, solvers, search)
    }

    /// As YAML, under another name, with a value for each of a section's tuned parameters.
    pub(crate) fn with_tuned_values(
        &self,
        name: &str,
        section: &str,
        values: &BTreeMap<&str, &str>,
    ) -> String {
        yaml::with_tuned_values(&self.root, name, section, values)
    }

    /// As the manifest records it, with a section for each game.
    pub(crate) fn spec(&self, sections: BTreeMap<String, Option<SectionSpec>>) -> ExperimentSpec {
        all_without_home(ExperimentSpec {
            name: self.name.clone(),
            report: self.captions.clone(),
            sections,
        })
    }

    pub(crate) fn variants(&self) -> impl Iterator<Item = &Variant> {
        let all = self.plans.iter().flat_map(|plan| &plan.variants);
        all.map(|variant| &**variant)
    }

    /// Whether it has rounds that depend on earlier ones.
    pub(crate) fn is_adaptive(&self) -> bool {
        self.plans.iter().any(|plan| plan.schedule.is_adaptive())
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
        Self::from_text(text, path, solvers, None)
    }

    pub(crate) fn plan(&self, game: &dyn Domain) -> Option<&Plan> {
        self.plans
            .iter()
            .find(|plan| plan.game.info().key == game.info().key)
    }

    pub(crate) fn from_text(
        text: String,
        path: &Path,
        solvers: &Solvers,
        search: Option<Search>,
    ) -> Result<Self> {
        let document = Document::parse(text, path)?;
        Self::read(document.root(), path, solvers, search).map_err(|fault| document.explain(fault))
    }

    fn read(
        root: &Node,
        path: &Path,
        solvers: &Solvers,
        search: Option<Search>,
    ) -> Result<Self, Fault> {
        let games = solvers.games();
        if matches!(root.content, Content::Null) {
            return Err(root.fault(format!("the file is empty; {}", needs_a_section(games))));
        }
        let mut fields = root.fields("an experiment")?;
        let name = fields.take("name");
        let report = fields.take("report");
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
        let name = name.map_or(Ok(&*stem), |name| name.text("name"))?.into();

        let mut plans: Vec<Plan> = Vec::new();
        for (game, node) in sections {
            let earlier_trials = plans.iter().map(Plan::most_trials).sum();
            let mut section =
                Section::new(game, node, files::folder_of(path), solvers, earlier_trials)?;
            section.search = search;
            plans.push(game.read_section(section)?);
        }
        if search.is_some() && plans.iter().filter(|plan| plan.is_tuning).count() != 1 {
            return Err(root.fault(
                "a tuning needs just one solver with parameters such as `{ tune: [1, 100] }` or \
                 `{ choose: [a, b] }`",
            ));
        }
        let captions = report
            .map(|node| Captions::read(node, &plans))
            .transpose()?;
        Ok(Self {
            captions: captions.unwrap_or_default(),
            name,
            folder: files::folder_of(path).into(),
            games,
            plans,
            root: root.clone(),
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
