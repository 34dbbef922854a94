//! What is doubtful about the rows of some variants, or sets them apart besides their solvers.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::Group;
use crate::external::UsedFiles;
use crate::store::Run;

#[derive(Clone, Debug, Default)]
pub struct Doubts {
    /// True if the rows come from different CPUs or instruction sets.
    pub mixes_processors: bool,
    pub mixes_builds: bool,
    pub thread_counts: BTreeSet<usize>,
    /// Whether an outside program was timed with a fork of the whole harness.
    pub has_inflated_times: bool,
    /// The variants whose program was not the same throughout.
    pub mixed_versions: Vec<MixedVersions>,
    /// Sentences about the rows, each of which starts in lower case.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct MixedVersions {
    pub label: String,
    pub file: String,
}

impl Doubts {
    pub fn about<'a>(groups: impl IntoIterator<Item = &'a Group<'a>>) -> Self {
        let mut doubts = Self::default();
        let mut runs: Vec<&Run> = Vec::new();
        let mut metric_names = BTreeSet::new();
        for group in groups {
            runs.extend(&group.used_runs);
            doubts.warnings.extend(group.game.warnings(group));
            doubts.warnings.extend(first_warning(group));
            metric_names.extend(group.metric_names());
            doubts.has_inflated_times |= group.overview.has_program_of_format_1;
            let mixed = |file| MixedVersions {
                label: group.label().into(),
                file,
            };
            doubts
                .mixed_versions
                .extend(file_with_two_versions(group).map(mixed));
        }
        doubts.warnings.extend(alike_but_for_case(metric_names));
        for [a, b] in runs.array_windows() {
            doubts.mixes_processors |=
                a.processor != b.processor || a.instruction_set != b.instruction_set;
            doubts.mixes_builds |= a.build != b.build;
        }
        // A run whose record was lost has none.
        doubts.thread_counts = runs
            .iter()
            .map(|run| run.threads)
            .filter(|&count| count > 0)
            .collect();
        doubts
    }
}

/// The `detail` of a trial that succeeded is a warning.
fn first_warning(group: &Group) -> Option<String> {
    let warning = group.overview.first_warning.as_ref()?;
    Some(format!("for {}, {warning}.", group.label()))
}

fn alike_but_for_case(metric_names: BTreeSet<&Arc<str>>) -> Option<String> {
    let mut seen = HashMap::new();
    metric_names.into_iter().find_map(|name| {
        let other = seen.insert(name.to_lowercase(), name)?;
        Some(format!(
            "the metrics `{other}` and `{name}` differ only in letter case, so SQL tools such as \
             DuckDB confuse their columns; rename one."
        ))
    })
}

fn file_with_two_versions(group: &Group) -> Option<String> {
    if !group.overview.has_files {
        return None;
    }
    let texts = HashSet::<_>::from_iter(group.rows.iter().filter_map(|row| row.files.as_deref()));
    let lists = Vec::from_iter(texts.into_iter().filter_map(UsedFiles::parse));
    let is_own = |path: &String| lists.iter().any(|list| list.rewritten.contains(path));
    let mut hashes = HashMap::new();
    let files = lists.iter().flat_map(UsedFiles::present);
    let differing =
        files.filter(|file| *hashes.entry(&file.path).or_insert(&file.hash) != &file.hash);
    differing
        .map(|file| &file.path)
        .filter(|path| !is_own(path))
        .min()
        .cloned()
}
