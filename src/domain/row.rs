//! One trial's row: the columns that every game has, and the game's own.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Circumstances, Extras, Outcome, Record, StoredRow, record};
use crate::external;
use crate::search::{Clock, Limits, Times};

/// A hash of everything that decides a trial's result: its high half, and its low one.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct TrialId(u64, u64);

impl From<u128> for TrialId {
    fn from(number: u128) -> Self {
        Self((number >> 64) as u64, number as u64)
    }
}

impl fmt::Display for TrialId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(high, low) = self;
        write!(out, "{high:016x}{low:016x}")
    }
}

record! {
    Common;
    /// One stored trial. `R` holds the game's own columns.
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    #[non_exhaustive]
    pub struct Row<R> {
        pub(crate) trial: TrialId,
        /// Which of the manifest's runs made it, counted from 0.
        pub(crate) run: u64,
        /// The variant's label.
        pub variant: Arc<str>,
        /// The solver's name.
        pub solver: Arc<str>,
        /// The parameters as a JSON object, defaults filled in.
        pub params: Arc<str>,
        /// How the trial ended.
        pub outcome: Outcome,
        /// Why it failed.
        pub detail: Option<Arc<str>>,
        /// Moves applied to nodes, if the solver counts them.
        pub generated: Option<u64>,
        /// Nodes looked at, if the solver counts them.
        pub expanded: Option<u64>,
        /// Wall time of the search.
        pub seconds: f64,
        /// CPU time of the search.
        pub cpu_seconds: f64,
        /// Equal for the trials of one run that were timed together. Results format 1 has none.
        #[serde(skip)]
        pub(crate) batch: Option<u64>,
        ..
        /// The game's own columns.
        pub game: R,
        #[serde(skip)]
        pub(crate) extras: Option<Arc<Extras>>,
        /// Set for an outside program's row until it is in a table.
        #[serde(skip)]
        pub(crate) circumstances: Option<Box<Circumstances>>,
    }
}

impl<R> Row<R> {
    /// What the solver reported under a name, as in the column `metric_NAME`.
    pub fn metric(&self, name: &str) -> Option<f64> {
        self.extras().metrics.get(name).copied()
    }

    /// Stored rows, with their game's columns as a struct.
    pub(crate) fn all_of<'a>(rows: impl Iterator<Item = StoredRow<'a>>) -> Vec<Self>
    where
        R: Record + Default,
    {
        let mut all: Vec<Self> = Vec::new();
        for row in rows {
            all.push(Self::of(row, all.last()));
        }
        all
    }

    /// Equal text shares its memory with the row `before`.
    fn of(row: StoredRow, before: Option<&Self>) -> Self
    where
        R: Record + Default,
    {
        let extras_before = before.map(Self::extras);
        let metric = |(name, value): (&str, f64)| {
            let known = extras_before.and_then(|extras| extras.metrics.get_key_value(name));
            (
                known.map_or_else(|| name.into(), |(name, _)| Arc::clone(name)),
                value,
            )
        };
        let extras = Extras {
            metrics: row.metrics().map(metric).collect(),
            ..Extras::read(row, extras_before)
        };
        Self {
            game: R::read(row, before.map(|before| &before.game)),
            extras: extras.shared(),
            ..Self::read(row, before)
        }
    }

    pub(crate) fn extras(&self) -> &Extras {
        self.extras.as_deref().unwrap_or(Extras::NONE)
    }

    /// Changes a part of what only some rows have.
    pub(crate) fn edit_extras(&mut self, edit: impl FnOnce(&mut Extras)) {
        let mut extras = self.extras().clone();
        edit(&mut extras);
        self.extras = extras.shared();
    }

    /// An outside program's list of files.
    pub(crate) fn files(&self) -> Option<&Arc<str>> {
        self.extras().files.as_ref()
    }

    /// Tells apart the rows of one trial that several runs have made.
    pub(crate) fn version(&self) -> (TrialId, u64) {
        (self.trial, self.run)
    }

    /// Such a row's files are only guessed, and its time includes a fork of the whole harness.
    pub(crate) fn is_program_of_format_1(&self) -> bool {
        self.batch.is_none() && &*self.solver == external::SOLVER
    }

    /// Whether it reached a limit. An anytime solver does, and is finished all the same.
    pub(crate) fn was_stopped_by(&self, limits: Limits) -> bool {
        self.outcome.is_cut_off() || self.has_reached(limits)
    }

    /// Whether its times are at or past a limit on either clock.
    pub(crate) fn has_reached(&self, limits: Limits) -> bool {
        let times = Times {
            wall: self.seconds,
            cpu: self.cpu_seconds,
        };
        limits.is_reached(Clock::Wall, times) || limits.is_reached(Clock::Cpu, times)
    }

    /// The wall time of the trial, with its program's start.
    pub(crate) fn total_seconds(&self) -> f64 {
        self.seconds + self.extras().startup_seconds.unwrap_or(0.0)
    }
}
