//! What is doubtful about the rows of some variants, or sets them apart besides their solvers.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::Group;
use crate::external::{FileList, Isolation};
use crate::store::Run;
use crate::words::{counted, grouped};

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
            doubts.warnings.extend(suspect_scores(group));
            doubts.warnings.extend(lack_of_repetition(group));
            doubts.warnings.extend(isolation(group));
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

fn suspect_scores(group: &Group) -> Option<String> {
    let count = Some(group.suspects()).filter(|&count| count > 0)?;
    Some(format!(
        "the checker gave {} a score of 0 in {}. If that means a wrong answer, as with contest \
         scorers, write `failed_score: 0`; if it is a real score, write `failed_score: none`.",
        group.label(),
        counted(count, "trial")
    ))
}

fn lack_of_repetition(group: &Group) -> Option<String> {
    let label = group.label();
    match group.overview.copies {
        0 => group.spec.is_unrepeatable.then(|| {
            format!(
                "{label} does not repeat: a trial that was played again, alone, gave another \
                 result. It may go by the clock, by random numbers that do not follow from its seed, \
                 or by a file that an earlier trial left. Its rows stand, but cannot be repeated."
            )
        }),
        copies => Some(format!(
            "{label} does not repeat, and seems to take its seed from the clock: {} of its {} are \
             copies of another. Means and tests leave those out. Seed it from {{seed}} to make \
             every run count.",
            grouped(copies),
            counted(group.rows.len(), group.game.info().trial)
        )),
    }
}

fn isolation(group: &Group) -> Option<String> {
    let label = group.label();
    match group.spec.isolation {
        Isolation::None => None,
        Isolation::OwnProcess => Some(format!(
            "{label} carries state from one trial to the next, so each was played in a new \
             process. `fresh_process: true` saves the time that it takes to find that out."
        )),
        Isolation::Alone => Some(format!(
            "the trials of {label} were played one at a time, since some that ran side by side \
             did not repeat alone. They may share a file, or go by the clock."
        )),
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
    let lists = Vec::from_iter(texts.into_iter().filter_map(FileList::parse));
    let is_own = |path: &String| lists.iter().any(|list| list.rewritten.contains(path));
    let mut hashes = HashMap::new();
    let files = lists.iter().flat_map(|list| &list.used);
    let files = files.filter(|file| file.hash.is_some());
    let differing =
        files.filter(|file| *hashes.entry(&file.path).or_insert(&file.hash) != &file.hash);
    differing
        .map(|file| &file.path)
        .filter(|path| !is_own(path))
        .min()
        .cloned()
}
