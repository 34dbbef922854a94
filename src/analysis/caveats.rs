//! What is doubtful about the rows of some variants, or sets them apart besides their solvers.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt;
use std::sync::Arc;

use super::Group;
use crate::external::{FileList, Isolation};
use crate::store::Run;
use crate::words::{counted, grouped};

#[derive(Clone, Debug, Default)]
pub struct Caveats {
    /// True if the rows come from different CPUs or instruction sets.
    pub mixes_processors: bool,
    pub mixes_builds: bool,
    pub thread_counts: BTreeSet<usize>,
    /// Whether an outside program was timed with a fork of the whole harness.
    pub has_inflated_times: bool,
    /// Those about mixed versions come first.
    pub warnings: Vec<Warning>,
}

/// It prints as a sentence that starts in lower case.
#[derive(Clone, Debug)]
pub enum Warning {
    /// A program's file was not the same for all of a variant's rows.
    MixedVersions {
        label: Arc<str>,
        file: String,
    },
    SuspectScores {
        label: Arc<str>,
        trials: usize,
    },
    DoesNotRepeat {
        label: Arc<str>,
    },
    SeededByTheClock {
        label: Arc<str>,
        copies: usize,
        trials: usize,
        trial: &'static str,
    },
    CarriesState {
        label: Arc<str>,
    },
    BestOfMany {
        label: Arc<str>,
        versions: usize,
    },
    PlayedAlone {
        label: Arc<str>,
    },
    /// The `detail` of a trial that succeeded.
    OfTrial {
        label: Arc<str>,
        detail: Arc<str>,
    },
    MetricsAlikeButForCase([String; 2]),
    /// A game's own.
    OfGame(String),
}

impl fmt::Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MixedVersions { label, file } => write!(
                out,
                "{file} was changed during the run, so the rows of {label} mix two versions of it; \
                 run the experiment again."
            ),
            Self::SuspectScores { label, trials } => write!(
                out,
                "the checker gave {label} a score of 0 in {}. If that means a wrong answer, as with \
                 contest scorers, write `failed_score: 0`; if it is a real score, write \
                 `failed_score: none`.",
                counted(*trials, "trial")
            ),
            Self::DoesNotRepeat { label } => write!(
                out,
                "{label} does not repeat: a trial that was played again, alone, gave another \
                 result. It may go by the clock, by random numbers that do not follow from its seed, \
                 or by a file that an earlier trial left. Its rows stand, but cannot be repeated."
            ),
            Self::SeededByTheClock {
                label,
                copies,
                trials,
                trial,
            } => write!(
                out,
                "{label} does not repeat, and seems to take its seed from the clock: {} of its {} are \
                 copies of another. Means and tests leave those out. Seed it from {{seed}} to make \
                 every run count.",
                grouped(copies),
                counted(*trials, trial)
            ),
            Self::CarriesState { label } => write!(
                out,
                "{label} carries state from one trial to the next, so each was played in a new \
                 process. `fresh_process: true` saves the time that it takes to find that out."
            ),
            Self::BestOfMany { label, versions } => write!(
                out,
                "{label} is the best of {} versions on these very trials, so luck flatters its \
                 number. Confirm it with another `seed`.",
                grouped(versions)
            ),
            Self::PlayedAlone { label } => write!(
                out,
                "the trials of {label} were played one at a time, since some that ran side by side \
                 did not repeat alone. They may share a file, or go by the clock."
            ),
            Self::OfTrial { label, detail } => write!(out, "for {label}, {detail}."),
            Self::MetricsAlikeButForCase([one, other]) => write!(
                out,
                "the metrics `{one}` and `{other}` differ only in letter case, so SQL tools such as \
                 DuckDB confuse their columns; rename one."
            ),
            Self::OfGame(sentence) => out.write_str(sentence),
        }
    }
}

impl Caveats {
    pub fn about<'a>(groups: impl IntoIterator<Item = &'a Group<'a>>) -> Self {
        let mut caveats = Self::default();
        let mut runs: Vec<&Run> = Vec::new();
        let mut metric_names = BTreeSet::new();
        for group in groups {
            runs.extend(&group.used_runs);
            metric_names.extend(group.table.metric_names());
            caveats.warnings.extend(warnings_about(group));
            caveats.has_inflated_times |= group.overview.has_program_of_format_1;
        }
        caveats.warnings.extend(alike_but_for_case(metric_names));
        caveats
            .warnings
            .sort_by_key(|warning| !matches!(warning, Warning::MixedVersions { .. }));
        for [a, b] in runs.array_windows() {
            caveats.mixes_processors |=
                a.processor != b.processor || a.instruction_set != b.instruction_set;
            caveats.mixes_builds |= a.build != b.build;
        }
        // A run whose record was lost has a thread count of 0.
        caveats.thread_counts = runs
            .iter()
            .map(|run| run.threads)
            .filter(|&count| count > 0)
            .collect();
        caveats
    }
}

fn warnings_about(group: &Group) -> Vec<Warning> {
    let label = || Arc::clone(&group.spec.label);
    let mut warnings = Vec::new();
    warnings.extend(
        file_with_two_versions(group).map(|file| Warning::MixedVersions {
            label: label(),
            file,
        }),
    );
    if let versions @ 2.. = group.best_of {
        warnings.push(Warning::BestOfMany {
            label: label(),
            versions,
        });
    }
    if let trials @ 1.. = group.suspects() {
        warnings.push(Warning::SuspectScores {
            label: label(),
            trials,
        });
    }
    if let copies @ 1.. = group.overview.copies {
        let (trials, trial) = (group.rows.len(), group.game.info().trial);
        warnings.push(Warning::SeededByTheClock {
            label: label(),
            copies,
            trials,
            trial,
        });
    } else if group.spec.is_unrepeatable {
        warnings.push(Warning::DoesNotRepeat { label: label() });
    }
    match group.spec.isolation {
        Isolation::None => {}
        Isolation::OwnProcess => warnings.push(Warning::CarriesState { label: label() }),
        Isolation::Alone => warnings.push(Warning::PlayedAlone { label: label() }),
    }
    let of_game = group
        .game
        .warnings(group.label(), &group.rows, &group.objective);
    warnings.extend(of_game.into_iter().map(Warning::OfGame));
    let detail = group.overview.first_warning.clone();
    warnings.extend(detail.map(|detail| Warning::OfTrial {
        label: label(),
        detail,
    }));
    warnings
}

fn alike_but_for_case(metric_names: BTreeSet<&str>) -> Option<Warning> {
    let mut seen = HashMap::new();
    metric_names.into_iter().find_map(|name| {
        let other = seen.insert(name.to_lowercase(), name)?;
        Some(Warning::MetricsAlikeButForCase([other.into(), name.into()]))
    })
}

fn file_with_two_versions(group: &Group) -> Option<String> {
    if !group.overview.has_files {
        return None;
    }
    let texts: HashSet<&str> = group.rows.iter().filter_map(|row| row.files()).collect();
    let lists: Vec<FileList> = texts.into_iter().filter_map(FileList::parse).collect();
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
