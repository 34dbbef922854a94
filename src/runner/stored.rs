//! What is reused: for each trial of one game, the newest row whose files are as they were.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::RunOptions;
use super::staleness::{FileChecks, Verdicts};
use crate::domain::{Input, Outcome, Row, TrialId};
use crate::experiment::{Trials, Variant};
use crate::external::UsedFiles;
use crate::store::{FoundRows, Store};

/// Which of the rows from earlier runs stand.
#[derive(Clone)]
pub struct ReusePolicy {
    first_valid_run: u64,
    retries: bool,
    pub keeps_errors: bool,
    /// The unmerged runs that have just retried, as the shards of `submit --retry` do.
    retrying_runs: BTreeSet<u64>,
}

impl ReusePolicy {
    pub fn new(options: &RunOptions, store: &Store) -> Self {
        // An interrupted `--fresh` goes on in the next run.
        let fresh = store
            .unmerged_runs()
            .filter(|(_, run)| run.fresh && run.shard.is_none());
        let last_fresh = fresh.map(|(number, _)| number).max().unwrap_or(0);
        let retrying = store.unmerged_runs().filter(|(_, run)| run.retry);
        Self {
            first_valid_run: if options.fresh { u64::MAX } else { last_fresh },
            retries: options.retry,
            keeps_errors: false,
            retrying_runs: retrying.map(|(number, _)| number).collect(),
        }
    }

    fn allows(&self, row: &Row) -> bool {
        let is_final = match row.outcome {
            Outcome::Error => self.keeps_errors,
            Outcome::TimeLimit | Outcome::Invalid => {
                !self.retries || self.retrying_runs.contains(&row.run)
            }
            _ => true,
        };
        is_final && row.run >= self.first_valid_run
    }
}

pub struct StoredRows {
    pub found: FoundRows,
    /// The files that made some trial's row stale, and the lists of the rows that are reused.
    pub checks: FileChecks,
    computed: Vec<Row>,
    converted: Vec<Row>,
    /// The row that stands for each trial.
    current: FxHashMap<TrialId, Place>,
    /// A trial's rows from other versions of its program, which may come back.
    others: FxHashMap<TrialId, Vec<Place>>,
    has_programs_of_format_1: bool,
    policy: ReusePolicy,
}

/// Where a row is, by its index there.
#[derive(Clone, Copy)]
enum Place {
    Table(u32),
    Aside(u32),
    Journal(u32),
    Computed(u32),
    Converted(u32),
}

impl StoredRows {
    pub fn new(found: FoundRows, policy: ReusePolicy) -> Self {
        let places = (0..found.table.rows.len() as u32)
            .map(Place::Table)
            .chain((0..found.aside.rows.len() as u32).map(Place::Aside))
            .chain((0..found.journalled.len() as u32).map(Place::Journal));
        let has_programs_of_format_1 = found.rows().any(Row::is_program_of_format_1);
        let mut stored = Self {
            found,
            checks: FileChecks::default(),
            computed: Vec::new(),
            converted: Vec::new(),
            current: FxHashMap::default(),
            others: FxHashMap::default(),
            has_programs_of_format_1,
            policy,
        };
        stored.current.reserve(stored.found.table.rows.len());
        for place in places {
            stored.insert(place);
        }
        stored
    }

    /// Of two rows with the same files, only the newer is kept.
    fn insert(&mut self, place: Place) {
        let trial = self.at(place).trial;
        let Some(known) = self.current.insert(trial, place) else {
            return;
        };
        let mut all = self.others.remove(&trial).unwrap_or_default();
        all.extend([known, place]);
        all.sort_by_key(|&place| Reverse(self.at(place).run));
        let mut seen = BTreeSet::new();
        all.retain(|&place| seen.insert(self.at(place).files.clone()));
        self.current.insert(trial, all.remove(0));
        if !all.is_empty() {
            self.others.insert(trial, all);
        }
    }

    /// Adds what this run has computed. Those rows stand, whatever their outcome.
    pub fn add(&mut self, rows: Vec<Row>, run: u64) {
        for row in rows {
            self.current
                .insert(row.trial, Place::Computed(self.computed.len() as u32));
            self.computed.push(Row { run, ..row });
        }
    }

    /// For each trial of an outside program, makes the row stand whose files are as they were.
    pub fn check_files(&mut self, trials: &Trials) {
        let Some(program) = &trials.variant.program else {
            return;
        };
        if self.has_programs_of_format_1 {
            self.convert(&trials.variant, &trials.inputs);
        }
        let ids = Vec::from_iter(
            trials
                .inputs
                .iter()
                .map(|input| trials.variant.trial(&**input)),
        );
        let places = ids.iter().flat_map(|&trial| self.versions(trial));
        let lists = Vec::from_iter(places.filter_map(|place| self.at(place).files.clone()));
        let verdicts = Verdicts::new(program, lists);

        for trial in ids {
            let versions = self.versions(trial);
            let list_at = |&place: &Place| self.at(place).files.as_ref();
            let allows_guess = !versions
                .iter()
                .any(|place| verdicts.is_observed(list_at(place)));
            let is_valid = |place: &Place| verdicts.allow(list_at(place), allows_guess);
            let (valid, mut stale): (Vec<_>, Vec<_>) = versions.into_iter().partition(is_valid);
            let Some(&newest) = valid.first().or(stale.first()) else {
                continue;
            };
            let list = self.at(newest).files.clone();
            self.checks.note(&verdicts, list.as_ref());
            match valid.first() {
                Some(&place) => self.current.insert(trial, place),
                None => self.current.remove(&trial),
            };
            stale.retain(|&place| self.at(place).outcome != Outcome::Error);
            self.others.insert(trial, stale);
        }
    }

    /// A trial's rows from earlier runs, newest first. None once this run has computed it.
    fn versions(&self, trial: TrialId) -> Vec<Place> {
        let current = self.current.get(&trial);
        if let Some(Place::Computed(_)) = current {
            return Vec::new();
        }
        let others = self.others.get(&trial).into_iter().flatten();
        let mut all = Vec::from_iter(current.into_iter().chain(others).copied());
        all.sort_by_key(|&place| Reverse(self.at(place).run));
        all
    }

    /// Gives a program's rows of format 1 today's identity, and their guessed files as their list.
    fn convert(&mut self, variant: &Variant, inputs: &[Arc<dyn Input>]) {
        let guess = variant
            .program
            .as_ref()
            .and_then(|program| program.guess().ok());
        let (Some(guess), Some(former)) = (guess, variant.identity_in_format_1()) else {
            return;
        };
        let files = UsedFiles::guessed(guess.iter().cloned()).to_json();
        for input in inputs {
            let former_trial = former.trial(&input.contents());
            let Some(&place) = self.current.get(&former_trial) else {
                continue;
            };
            let row = self.at(place);
            let was_cut_off_by_default =
                row.outcome == Outcome::TimeLimit && variant.spec.limits.seconds.is_none();
            if !row.is_program_of_format_1() || row.files.is_some() || was_cut_off_by_default {
                continue;
            }
            let row = Row {
                trial: variant.trial(&**input),
                files: Some(files.clone()),
                ..row.clone()
            };
            self.current.remove(&former_trial);
            self.converted.push(row);
            self.insert(Place::Converted(self.converted.len() as u32 - 1));
        }
    }

    /// The row of a trial that need not be computed.
    pub fn reusable(&self, trial: TrialId) -> Option<&Row> {
        let place = *self.current.get(&trial)?;
        let row = self.at(place);
        (matches!(place, Place::Computed(_)) || self.policy.allows(row)).then_some(row)
    }

    /// Whether the table is just what these trials would make it: each has its row there, under
    /// its own names, and there is no other row.
    pub fn is_table_of(&self, all: &[Trials]) -> bool {
        let has_own_row = |variant: &Variant, input: &dyn Input| {
            let trial = variant.trial(input);
            matches!(self.current.get(&trial), Some(Place::Table(_)))
                && (self.reusable(trial)).is_some_and(|row| variant.has_labelled(row, input))
        };
        let table = &self.found.table;
        let count: usize = all.iter().map(|trials| trials.inputs.len()).sum();
        table.is_as_written
            && table.rows.len() == count
            && all.iter().all(|Trials { variant, inputs }| {
                inputs.iter().all(|input| has_own_row(variant, &**input))
            })
    }

    /// All that are worth keeping and are not in the table, in no order.
    pub fn outside_table(&self) -> impl Iterator<Item = &Row> {
        let outside = self
            .places()
            .filter(|place| !matches!(place, Place::Table(_)));
        outside.map(|place| self.at(place))
    }

    /// All that are worth keeping, in no order.
    pub fn all(&self) -> impl Iterator<Item = &Row> {
        self.places().map(|place| self.at(place))
    }

    fn places(&self) -> impl Iterator<Item = Place> {
        let others = self.others.values().flatten();
        self.current.values().chain(others).copied()
    }

    fn at(&self, place: Place) -> &Row {
        match place {
            Place::Table(index) => &self.found.table.rows[index as usize],
            Place::Aside(index) => &self.found.aside.rows[index as usize],
            Place::Journal(index) => &self.found.journalled[index as usize],
            Place::Computed(index) => &self.computed[index as usize],
            Place::Converted(index) => &self.converted[index as usize],
        }
    }
}
