//! An experiment file, read and checked, with its inputs loaded and its solvers ready.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::yaml::{self, Content, Fault, Node};
use super::{AnyPlan, Captions, ExperimentSpec, Flags, SectionReader, SectionSource, SectionSpec};
use crate::domain::Domain;
use crate::external::Builds;
use crate::files::{self, MIB};
use crate::privacy::all_without_home;
use crate::{Result, words};

pub const FILE_LIMIT: u64 = MIB;

/// `P` is a game's plan, or a trait object that stands for any game's.
pub struct ExperimentFile<P: ?Sized> {
    pub name: String,
    /// Where its paths start.
    pub folder: PathBuf,
    /// One for each game that it could have had a section for.
    pub plans: Vec<Box<P>>,
    pub captions: Captions,
    /// The file as it was read.
    root: Node,
}

impl<P: AnyPlan + ?Sized> ExperimentFile<P> {
    /// There is a reader for each game.
    pub fn parse(
        text: String,
        path: &Path,
        readers: &[&dyn SectionReader<P>],
        flags: Flags,
    ) -> Result<Self> {
        Self::read(&text, path, readers, flags).map_err(|fault| fault.locate(&text, path))
    }

    pub(super) fn read(
        text: &str,
        path: &Path,
        readers: &[&dyn SectionReader<P>],
        flags: Flags,
    ) -> Result<Self, Fault> {
        let root = &yaml::parse(text)?;
        let keys: Vec<&str> = readers
            .iter()
            .map(|reader| reader.game().info().key)
            .collect();
        if matches!(root.content, Content::Null) {
            return Err(root.fault(format!("the file is empty; {}", needs_a_section(&keys))));
        }
        let mut fields = root.fields("an experiment")?;
        let name = fields.take("name");
        let report = fields.take("report");
        let sections: Vec<Option<&Node>> = keys.iter().map(|key| fields.take(key)).collect();
        fields
            .entries
            .retain(|entry| !is_place_for_anchors(entry.name));
        fields.finish("an experiment")?;
        if sections.iter().all(Option::is_none) {
            return Err(root.fault(format!(
                "the experiment is empty; {}",
                needs_a_section(&keys)
            )));
        }

        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let name = name.map_or(Ok(&*stem), |name| name.text("name"))?.into();
        let folder = files::folder_of(path);
        let builds = &Arc::new(Builds::new(folder));
        let mut plans: Vec<Box<P>> = Vec::new();
        for (reader, &node) in readers.iter().zip(&sections) {
            let earlier_trials = plans.iter().map(|plan| plan.most_trials()).sum();
            plans.push(reader.read(SectionSource {
                node,
                folder,
                flags,
                builds,
                earlier_trials,
            })?);
        }
        let has_seeds = |(reader, node): (&&dyn SectionReader<P>, &Option<&Node>)| {
            node.is_some() && reader.game().info().input.seed.is_some()
        };
        if flags.runs.is_some() && !readers.iter().zip(&sections).any(has_seeds) {
            return Err(
                root.fault("no section of this experiment has `runs`, so --runs cannot apply")
            );
        }
        if flags.search.is_some() && plans.iter().filter(|plan| plan.is_tuning()).count() != 1 {
            return Err(root.fault(
                "a tuning needs just one solver with parameters such as `{ tune: [1, 100] }` or \
                 `{ choose: [a, b] }`",
            ));
        }
        let specs: Vec<_> = plans.iter().map(|plan| plan.specs()).collect();
        let with_variants = specs.iter().filter(|own| !own.is_empty()).count();
        if let Some(cause) = flags.inquiry.and_then(|own| own.refusal(with_variants)) {
            return Err(root.fault(cause));
        }
        // They are about the experiment's own variants.
        let captions = report
            .filter(|_| flags.inquiry.is_none())
            .map(|node| Captions::read(node, &specs))
            .transpose()?;
        Ok(Self {
            captions: captions.unwrap_or_default(),
            name,
            folder: folder.into(),
            plans,
            root: root.clone(),
        })
    }

    pub fn games(&self) -> Vec<&'static dyn Domain> {
        self.plans.iter().map(|plan| plan.game()).collect()
    }

    /// Whether it has rounds that depend on earlier ones.
    pub fn is_adaptive(&self) -> bool {
        self.plans.iter().any(|plan| plan.is_adaptive())
    }

    /// As the manifest records it, with a section for each game.
    pub fn spec(&self, sections: BTreeMap<String, Option<SectionSpec>>) -> ExperimentSpec {
        all_without_home(ExperimentSpec {
            name: self.name.clone(),
            report: self.captions.clone(),
            sections,
        })
    }

    /// As YAML, under another name, with a value for each of a section's tuned parameters.
    pub fn with_tuned_values(
        &self,
        name: &str,
        section: &str,
        values: &BTreeMap<&str, &str>,
    ) -> String {
        yaml::with_tuned_values(&self.root, name, section, values)
    }
}

fn is_place_for_anchors(key: &str) -> bool {
    key.starts_with(['.', '_']) || key.starts_with("x-")
}

fn needs_a_section(keys: &[&str]) -> String {
    let choices = words::joined(keys.iter().map(|key| format!("a `{key}`")), "or");
    format!("it needs {choices} section; `harness init` writes an example")
}
