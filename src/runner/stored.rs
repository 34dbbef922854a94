//! All the rows of one game that a run knows of, and the one that stands for each trial.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::older::{self, Former};
use super::reuse::{Grounds, Judge, ReusePolicy};
use crate::domain::{Input, Outcome, Row, TrialId};
use crate::experiment::{Trials, Variant, VariantSpec};
use crate::external::{Isolation, Program};
use crate::store::FoundRows;

pub struct StoredRows {
    pub found: FoundRows,
    computed: Vec<Row>,
    adopted: Vec<Row>,
    /// The row that stands for each trial.
    current: FxHashMap<TrialId, Place>,
    /// An outside program's other rows for a trial. They are kept, and may come back.
    others: FxHashMap<TrialId, Vec<Place>>,
    has_older_programs: bool,
    policy: ReusePolicy,
}

/// Where a row is, by its index there.
#[derive(Clone, Copy)]
enum Place {
    Table(u32),
    Aside(u32),
    Journal(u32),
    Computed(u32),
    Adopted(u32),
}

impl StoredRows {
    pub fn new(found: FoundRows, policy: ReusePolicy) -> Self {
        let places = (0..found.table.rows.len() as u32)
            .map(Place::Table)
            .chain((0..found.aside.rows.len() as u32).map(Place::Aside))
            .chain((0..found.journalled.len() as u32).map(Place::Journal));
        let has_older_programs = found.rows().any(older::is_programs_row);
        let mut stored = Self {
            found,
            computed: Vec::new(),
            adopted: Vec::new(),
            current: FxHashMap::default(),
            others: FxHashMap::default(),
            has_older_programs,
            policy,
        };
        stored.current.reserve(stored.found.table.rows.len());
        for place in places {
            stored.insert(place);
        }
        stored
    }

    /// Makes the newest row stand. Of the others, an outside program keeps one from each run.
    fn insert(&mut self, place: Place) {
        let trial = self.at(place).trial;
        let Some(known) = self.current.insert(trial, place) else {
            return;
        };
        // Of two rows from one run, the later was played again to replace the earlier.
        let [newer, older] = match self.at(place).run >= self.at(known).run {
            true => [place, known],
            false => [known, place],
        };
        self.current.insert(trial, newer);
        let row = self.at(older);
        if row.files.is_some() && row.outcome != Outcome::Error && row.run != self.at(newer).run {
            let run = row.run;
            let mut others = self.others.remove(&trial).unwrap_or_default();
            others.retain(|&other| self.at(other).run != run);
            others.push(older);
            self.others.insert(trial, others);
        }
    }

    /// Adds what this run has computed. Those rows stand, whatever their outcome.
    pub fn add(&mut self, rows: Vec<Row>, run: u64) {
        for row in rows {
            self.computed.push(Row { run, ..row });
            self.insert(Place::Computed(self.computed.len() as u32 - 1));
        }
    }

    /// Takes out all the rows of a trial, newest first.
    fn take_versions(&mut self, trial: TrialId) -> Vec<Place> {
        let mut all = self.others.remove(&trial).unwrap_or_default();
        all.extend(self.current.remove(&trial));
        all.sort_by_key(|&place| Reverse(self.at(place).run));
        all
    }

    /// For each trial of an outside program, makes the newest row stand that may. Rows from tables
    /// count as played with the isolation `tabled`.
    pub fn choose(&mut self, trials: &Trials, program: &Program, tabled: Isolation) -> Grounds {
        let policy = self.policy.clone();
        let mut judge = Judge::new(&policy, &trials.variant, program);
        let needed = program.isolation();
        let is_isolated = |row: &Row| match &row.circumstances {
            Some(played) => played.meet(needed),
            None => tabled >= needed,
        };
        for input in trials.inputs.iter() {
            let trial = trials.variant.trial(&**input);
            let mut versions = self.take_versions(trial);
            let chosen = versions.iter().position(|&place| {
                let row = self.at(place);
                is_isolated(row) && (matches!(place, Place::Computed(_)) || judge.accepts(row))
            });
            // What the user knows is the last run's row, which need not be the newest.
            let was_last_used = |place: &&Place| !matches!(place, Place::Aside(_));
            match (
                chosen,
                versions.iter().find(was_last_used).or(versions.first()),
            ) {
                (Some(index), _) => drop(self.current.insert(trial, versions.remove(index))),
                (None, Some(&last)) if is_isolated(self.at(last)) => judge.explain(self.at(last)),
                _ => {}
            }
            // A row that other trials may have disturbed is not worth keeping, unless it was stored.
            versions.retain(|&place| {
                let row = self.at(place);
                row.outcome != Outcome::Error && (row.circumstances.is_none() || is_isolated(row))
            });
            if !versions.is_empty() {
                self.others.insert(trial, versions);
            }
        }
        judge.grounds()
    }

    /// Gives a program's rows of formats 1 and 2 today's identity. `stored` are the variants in
    /// the folder's manifest.
    pub fn adopt(&mut self, Trials { variant, inputs }: &Trials, stored: &[VariantSpec]) {
        if !self.has_older_programs {
            return;
        }
        for former in Former::all_of(variant, stored) {
            for input in inputs.iter() {
                let former_trial = former.trial(variant, &**input);
                for place in self.take_versions(former_trial) {
                    let adopted = former.adopt(self.at(place), variant, &**input);
                    let place = adopted.map_or(place, |row| {
                        self.adopted.push(row);
                        Place::Adopted(self.adopted.len() as u32 - 1)
                    });
                    self.insert(place);
                }
            }
        }
    }

    /// Marks the row that stands for a trial as a copy of another.
    pub fn mark_copy(&mut self, trial: TrialId) {
        let row = match self.current.get(&trial) {
            Some(&Place::Journal(index)) => &mut self.found.journalled[index as usize],
            Some(&Place::Computed(index)) => &mut self.computed[index as usize],
            _ => return,
        };
        row.edit_extras(|extras| extras.is_copy = true);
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
            Place::Adopted(index) => &self.adopted[index as usize],
        }
    }
}
