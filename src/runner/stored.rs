//! All the rows of one game that a run knows of, and the one that stands for each trial.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::older::{self, Former};
use super::other_limits;
use super::reuse::{Grounds, Judge, ReusePolicy};
use crate::domain::{Outcome, Row, RowOf, Runnable, TrialId};
use crate::experiment::{Trials, VariantSpec};
use crate::external::{Isolation, Program};
use crate::store::FoundRows;

pub struct StoredRows<G: Runnable> {
    pub found: FoundRows<G::Record>,
    computed: Vec<RowOf<G>>,
    adopted: Vec<RowOf<G>>,
    /// The row that stands for each trial.
    current: FxHashMap<TrialId, Place>,
    /// An outside program's other rows for a trial. They are kept, and may come back.
    others: FxHashMap<TrialId, Vec<Place>>,
    has_older_programs: bool,
    policy: ReusePolicy,
}

/// Where a row is, by its index there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Table(u32),
    Aside(u32),
    Journal(u32),
    Computed(u32),
    Adopted(u32),
}

impl<G: Runnable> StoredRows<G> {
    pub fn new(found: FoundRows<G::Record>, policy: ReusePolicy) -> Self {
        let places = (0..found.table.len() as u32)
            .map(Place::Table)
            .chain((0..found.aside.len() as u32).map(Place::Aside))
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
        stored.current.reserve(stored.found.table.len());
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
        if row.files().is_some() && row.outcome != Outcome::Error && row.run != self.at(newer).run {
            let run = row.run;
            let mut others = self.others.remove(&trial).unwrap_or_default();
            others.retain(|&other| self.at(other).run != run);
            others.push(older);
            self.others.insert(trial, others);
        }
    }

    /// Adds what this run has computed. Those rows stand, whatever their outcome.
    pub fn add(&mut self, mut rows: Vec<RowOf<G>>, run: u64) {
        rows.iter_mut().for_each(|row| row.run = run);
        let first = self.computed.len();
        // To append the first rows would hold them twice for a moment.
        match first {
            0 => self.computed = rows,
            _ => self.computed.append(&mut rows),
        }
        self.current.reserve(self.computed.len() - first);
        for index in first..self.computed.len() {
            self.insert(Place::Computed(index as u32));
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
    pub fn choose(&mut self, trials: &Trials<G>, program: &Program, tabled: Isolation) -> Grounds {
        let policy = self.policy.clone();
        let mut judge = Judge::new(&policy, trials.variant.is_reused, program);
        let needed = program.isolation();
        let is_isolated = |row: &RowOf<G>| match &row.circumstances {
            Some(played) => played.meet(needed),
            None => tabled >= needed,
        };
        for input in trials.inputs.iter() {
            let trial = trials.variant.trial(input);
            let mut versions = self.take_versions(trial);
            let chosen = versions.iter().position(|&place| {
                let row = self.at(place);
                let is_new = matches!(place, Place::Computed(_));
                is_isolated(row)
                    && (is_new || (G::is_judged_alike(input, row) && judge.accepts(row)))
            });
            // What the user knows is the last run's row, which need not be the newest.
            let was_last_used = |place: &&Place| !matches!(place, Place::Aside(_));
            match (
                chosen,
                versions.iter().find(was_last_used).or(versions.first()),
            ) {
                (Some(index), _) => drop(self.current.insert(trial, versions.remove(index))),
                (None, Some(&last))
                    if is_isolated(self.at(last)) && G::is_judged_alike(input, self.at(last)) =>
                {
                    judge.explain(self.at(last))
                }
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
    pub fn adopt(&mut self, Trials { variant, inputs }: &Trials<G>, stored: &[VariantSpec]) {
        if !self.has_older_programs {
            return;
        }
        for former in Former::all_of(variant, stored) {
            for input in inputs.iter() {
                let former_trial = former.trial(variant, input);
                for place in self.take_versions(former_trial) {
                    let adopted = former.adopt(self.at(place), variant, input);
                    match adopted {
                        Some(row) => self.insert_adopted(row),
                        None => self.insert(place),
                    }
                }
            }
        }
    }

    /// Copies the rows that a reused program made under other limits, where those made no
    /// difference. `stored` are the variants that the folder was last run with.
    pub fn carry_over(&mut self, Trials { variant, inputs }: &Trials<G>, stored: &[VariantSpec]) {
        if !self.policy.has_word(variant.is_reused) {
            return;
        }
        for then in other_limits::of(&variant.spec, stored) {
            let former = variant.identity_with(then, None);
            for input in inputs.iter() {
                let trial = variant.trial(input);
                let newest_run = self.versions(trial).map(|row| row.run).max();
                let is_of_use = |row: &&RowOf<G>| {
                    Some(row.run) > newest_run
                        && other_limits::holds(row, then, variant.spec.limits)
                };
                let of_former = self.versions(former.trial(&variant.contents(input)));
                let rows: Vec<_> = of_former.filter(is_of_use).cloned().collect();
                for row in rows {
                    self.insert_adopted(Row { trial, ..row });
                }
            }
        }
    }

    /// Copies the rows that a listed solver made before its weights or tables were renamed.
    /// `stored` are the variants that the folder was last run with.
    pub fn follow_renaming(
        &mut self,
        Trials { variant, inputs }: &Trials<G>,
        stored: &[VariantSpec],
    ) {
        let files: BTreeSet<_> = stored.iter().flat_map(|spec| &spec.watched).collect();
        let identity_with = |file| variant.identity_before_renaming(file);
        for former in files.into_iter().filter_map(identity_with) {
            for input in inputs.iter() {
                let trial = variant.trial(input);
                let former_row = self.reusable(former.trial(&variant.contents(input)));
                if let (Some(row), None) = (former_row, self.current.get(&trial)) {
                    self.insert_adopted(Row {
                        trial,
                        ..row.clone()
                    });
                }
            }
        }
    }

    /// The rows of a trial that earlier runs made.
    fn versions(&self, trial: TrialId) -> impl Iterator<Item = &RowOf<G>> {
        let others = self.others.get(&trial).into_iter().flatten();
        let all = others.chain(self.current.get(&trial));
        let earlier = all.filter(|place| !matches!(place, Place::Computed(_)));
        earlier.map(|&place| self.at(place))
    }

    fn insert_adopted(&mut self, row: RowOf<G>) {
        self.adopted.push(row);
        self.insert(Place::Adopted(self.adopted.len() as u32 - 1));
    }

    /// Marks the row that stands for a trial as a copy of another.
    pub fn mark_copy(&mut self, trial: TrialId) {
        let row = match self.current.get(&trial) {
            Some(&Place::Journal(index)) => &mut self.found.journalled[index as usize],
            Some(&Place::Computed(index)) => &mut self.computed[index as usize],
            _ => return,
        };
        row.edit_extras(|extras| extras.is_copy = Some(true));
    }

    /// Where the row of a trial is, if it need not be computed.
    pub fn standing(&self, trial: TrialId) -> Option<Place> {
        let place = *self.current.get(&trial)?;
        let row = self.at(place);
        (matches!(place, Place::Computed(_)) || self.policy.allows(row.outcome, row.run))
            .then_some(place)
    }

    pub fn reusable(&self, trial: TrialId) -> Option<&RowOf<G>> {
        Some(self.at(self.standing(trial)?))
    }

    /// Of all the rows that are worth keeping, in no order.
    pub fn places(&self) -> impl Iterator<Item = Place> {
        let others = self.others.values().flatten();
        self.current.values().chain(others).copied()
    }

    pub fn at(&self, place: Place) -> &RowOf<G> {
        match place {
            Place::Table(index) => &self.found.table[index as usize],
            Place::Aside(index) => &self.found.aside[index as usize],
            Place::Journal(index) => &self.found.journalled[index as usize],
            Place::Computed(index) => &self.computed[index as usize],
            Place::Adopted(index) => &self.adopted[index as usize],
        }
    }
}
