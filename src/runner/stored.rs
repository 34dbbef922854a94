//! What is reused: the newest row of each trial of one game.

use std::collections::HashMap;

use super::RunOptions;
use crate::domain::{Outcome, Row, TrialId};
use crate::store::FoundRows;

/// Which of the rows from earlier runs stand.
#[derive(Clone, Copy)]
pub struct ReusePolicy {
    first_valid_run: u64,
    retries: bool,
}

impl ReusePolicy {
    pub fn new(options: &RunOptions, first_valid_run: u64) -> Self {
        Self {
            first_valid_run: if options.fresh {
                u64::MAX
            } else {
                first_valid_run
            },
            retries: options.retry,
        }
    }

    fn allows(self, row: &Row) -> bool {
        let is_final = match row.outcome {
            Outcome::Error => false,
            Outcome::TimeLimit => !self.retries,
            _ => true,
        };
        is_final && row.run >= self.first_valid_run
    }
}

pub struct StoredRows {
    pub found: FoundRows,
    computed: Vec<Row>,
    newest: HashMap<TrialId, Place>,
    policy: ReusePolicy,
}

/// Where a row is, by its index there.
#[derive(Clone, Copy)]
enum Place {
    Table(usize),
    Aside(usize),
    Journal(usize),
    Computed(usize),
}

impl StoredRows {
    pub fn new(found: FoundRows, policy: ReusePolicy) -> Self {
        let places = (0..found.table.len())
            .map(Place::Table)
            .chain((0..found.aside.len()).map(Place::Aside))
            .chain((0..found.journalled.len()).map(Place::Journal));
        let mut stored = Self {
            found,
            computed: Vec::new(),
            newest: HashMap::new(),
            policy,
        };
        for place in places {
            let row = stored.at(place);
            if stored
                .newest(row.trial)
                .is_none_or(|known| known.run < row.run)
            {
                stored.newest.insert(row.trial, place);
            }
        }
        stored
    }

    /// Adds what this run has computed. Those rows stand, whatever their outcome.
    pub fn add(&mut self, rows: Vec<Row>, run: u64) {
        for row in rows {
            self.newest
                .insert(row.trial, Place::Computed(self.computed.len()));
            self.computed.push(Row { run, ..row });
        }
    }

    /// The row of a trial that need not be computed.
    pub fn reusable(&self, trial: TrialId) -> Option<&Row> {
        let place = *self.newest.get(&trial)?;
        let row = self.at(place);
        (matches!(place, Place::Computed(_)) || self.policy.allows(row)).then_some(row)
    }

    /// One row for each trial, in no order.
    pub fn all_newest(&self) -> impl Iterator<Item = &Row> {
        self.newest.values().map(|&place| self.at(place))
    }

    fn newest(&self, trial: TrialId) -> Option<&Row> {
        self.newest.get(&trial).map(|&place| self.at(place))
    }

    fn at(&self, place: Place) -> &Row {
        match place {
            Place::Table(index) => &self.found.table[index],
            Place::Aside(index) => &self.found.aside[index],
            Place::Journal(index) => &self.found.journalled[index],
            Place::Computed(index) => &self.computed[index],
        }
    }
}
