//! Which stored rows may be used again.
//!
//! Nothing can tell all that an outside program depends on. So its rows stand only on the user's
//! word, or to finish the run that made them.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::{Plans, RunOptions, older, outputs};
use crate::domain::{Outcome, Row};
use crate::external::{FileList, Outputs, Program, is_source};
use crate::store::Store;

const NANOSECONDS_A_SECOND: i64 = 1_000_000_000;

#[derive(Clone)]
pub struct ReusePolicy {
    first_valid_run: u64,
    retries: bool,
    pub keeps_errors: bool,
    /// The unmerged runs that have just retried, as the shards of `submit --retry` do.
    retrying_runs: BTreeSet<u64>,
    reuses_programs: bool,
    /// What has been edited since each unfinished run began, by the run's number.
    edits: BTreeMap<u64, BTreeSet<String>>,
    /// For each function in memory, the last run that played it without `reuse`.
    last_renewals: BTreeMap<String, u64>,
}

impl ReusePolicy {
    pub fn new(options: &RunOptions, store: &Store, experiment: &Plans) -> Self {
        // An interrupted `--fresh` goes on in the next run.
        let fresh = store
            .unmerged_runs()
            .filter(|(_, run)| run.fresh && run.shard.is_none());
        let last_fresh = fresh.map(|(number, _)| number).max().unwrap_or(0);
        let retrying = store.unmerged_runs().filter(|(_, run)| run.retry);
        let folders = outputs::folders_of(experiment);
        let outputs =
            LazyCell::new(|| Outputs::new(outputs::stems_of(experiment), &store.traces.outputs));
        // Programs outlive a killed run by a moment.
        let at_work_until = store.traces.last_written + NANOSECONDS_A_SECOND;
        let mut edits = BTreeMap::new();
        for (number, run) in store.unmerged_runs() {
            let Some((before, folders)) =
                store.traces.surroundings.get(&number).zip(folders.as_ref())
            else {
                continue;
            };
            let mut edited = before.edits(folders, &outputs, at_work_until);
            if run.submission.is_some() && run.submission == options.submission {
                // The jobs of one submission are one run, during which the user goes on working.
                edited.retain(|name| is_source(name.as_ref()));
            }
            edits.insert(number, edited);
        }
        let mut last_renewals = BTreeMap::new();
        for (number, run) in (0..).zip(&store.runs) {
            last_renewals.extend(
                run.renewed_functions
                    .iter()
                    .map(|name| (name.clone(), number)),
            );
        }
        Self {
            last_renewals,
            first_valid_run: if options.fresh { u64::MAX } else { last_fresh },
            retries: options.retry,
            keeps_errors: false,
            retrying_runs: retrying.map(|(number, _)| number).collect(),
            reuses_programs: options.reuse,
            edits,
        }
    }

    /// Whether the user has said that a program's rows may be used again. `is_reused` is its key
    /// `reuse`.
    pub fn has_word(&self, is_reused: bool) -> bool {
        is_reused || self.reuses_programs
    }

    /// Whether a row's outcome and age let it stand.
    pub fn allows(&self, outcome: Outcome, run: u64) -> bool {
        let is_final = match outcome {
            Outcome::Error => self.keeps_errors,
            outcome if outcome.is_unfinished() => {
                !self.retries || self.retrying_runs.contains(&run)
            }
            _ => true,
        };
        is_final && run >= self.first_valid_run
    }
}

/// On what grounds outside programs' rows are used again or not, for a run to tell its user.
#[derive(Clone, Default)]
pub struct Grounds {
    /// The listed files that keep rows from standing.
    pub changed: BTreeSet<String>,
    /// The other edits that keep an unfinished run's rows from standing.
    pub edits: BTreeSet<String>,
    /// The listed files of the rows that stand.
    pub unchanged: BTreeSet<String>,
    /// The files that those rows' programs name and rewrite.
    pub rewritten: BTreeSet<String>,
    /// The trials that are played again only for want of the user's word, and what they took.
    pub repeated_trials: usize,
    pub repeated_seconds: f64,
}

impl Grounds {
    pub fn add(&mut self, other: Self) {
        self.changed.extend(other.changed);
        self.edits.extend(other.edits);
        self.unchanged.extend(other.unchanged);
        self.rewritten.extend(other.rewritten);
        self.repeated_trials += other.repeated_trials;
        self.repeated_seconds += other.repeated_seconds;
    }
}

/// Judges the stored rows of one outside program.
pub struct Judge<'a> {
    policy: &'a ReusePolicy,
    program: &'a Program,
    has_word: bool,
    /// The files that have changed, for each list that has been met.
    changed: HashMap<Arc<str>, BTreeSet<String>>,
    standing_lists: BTreeSet<Arc<str>>,
    grounds: Grounds,
}

impl<'a> Judge<'a> {
    /// `is_reused` is the variant's key `reuse`.
    pub fn new(policy: &'a ReusePolicy, is_reused: bool, program: &'a Program) -> Self {
        Self {
            policy,
            program,
            has_word: policy.has_word(is_reused),
            changed: HashMap::new(),
            standing_lists: BTreeSet::new(),
            grounds: Grounds::default(),
        }
    }

    /// Whether a row of an earlier run stands for its trial.
    pub fn accepts<R>(&mut self, row: &Row<R>) -> bool {
        let edits = self.policy.edits.get(&row.run);
        // Nothing shows whether a function in memory has changed since an interruption.
        let is_resumed = edits.is_some_and(BTreeSet::is_empty) && !self.program.is_in_memory();
        let function = self.program.function_in_memory.as_ref();
        let renewal = function.and_then(|name| self.policy.last_renewals.get(name));
        let is_current = renewal.is_none_or(|&run| row.run >= run);
        let stands =
            (self.has_word || is_resumed) && is_current && self.changed_files(row).is_empty();
        if stands && self.policy.allows(row.outcome, row.run) {
            self.standing_lists.extend(row.files().cloned());
        }
        stands
    }

    /// Notes why a trial's row does not stand.
    pub fn explain<R>(&mut self, row: &Row<R>) {
        if !self.policy.allows(row.outcome, row.run) {
            return;
        }
        let changed = self.changed_files(row);
        if changed.is_empty() {
            self.grounds.repeated_trials += 1;
            self.grounds.repeated_seconds += row.total_seconds();
        }
        match self.policy.edits.get(&row.run) {
            _ if self.has_word => self.grounds.changed.extend(changed),
            Some(edits) if !edits.is_subset(&self.grounds.edits) || !changed.is_empty() => {
                self.grounds
                    .edits
                    .extend(edits.iter().cloned().chain(changed));
            }
            _ => {}
        }
    }

    fn changed_files<R>(&mut self, row: &Row<R>) -> BTreeSet<String> {
        let Some(json) = row.files() else {
            return BTreeSet::new();
        };
        let compare = || match FileList::parse(json) {
            Some(list) if !older::is_list(json) => self.program.named.changed_since(&list),
            _ => older::changed_files(json, &self.program.folder),
        };
        let known = self.changed.entry(Arc::clone(json));
        known.or_insert_with(compare).clone()
    }

    pub fn grounds(mut self) -> Grounds {
        let lists = self.standing_lists.iter().filter(|_| self.has_word);
        for list in lists.filter_map(|json| FileList::parse(json)) {
            let present = list.used.into_iter().filter(|file| file.hash.is_some());
            self.grounds.unchanged.extend(present.map(|file| file.path));
            self.grounds.rewritten.extend(list.rewritten);
        }
        self.grounds
    }
}
