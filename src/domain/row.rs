//! One trial's row: the columns that both games share.

use std::fmt;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::columns::{Cell, Column, Field, Kind, columns};
use crate::search::{Counters, Times};
use crate::{Params, Stop};

/// How a trial ended. It prints as in the `outcome` column.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// A 2048 game was played to its end.
    Finished,
    /// A puzzle's solution was replayed and is right.
    Solved,
    /// The search proved that the puzzle has no solution.
    Unsolvable,
    /// An incomplete search ran dry.
    GaveUp,
    /// The `states` limit was reached.
    StateLimit,
    /// The solution has over 1000 moves.
    TooLong,
    /// The `seconds` limit passed.
    TimeLimit,
    /// The answer was wrong or illegal.
    Invalid,
    /// The solver panicked, crashed or ran out of memory.
    #[default]
    Error,
}

impl Outcome {
    pub(crate) const ALL: [(Self, &str); 9] = [
        (Self::Finished, "finished"),
        (Self::Solved, "solved"),
        (Self::Unsolvable, "unsolvable"),
        (Self::GaveUp, "gave_up"),
        (Self::StateLimit, "state_limit"),
        (Self::TooLong, "too_long"),
        (Self::TimeLimit, "time_limit"),
        (Self::Invalid, "invalid"),
        (Self::Error, "error"),
    ];

    pub(crate) fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    pub(crate) fn is_success(self) -> bool {
        matches!(self, Self::Finished | Self::Solved)
    }

    /// Whether the solver is at fault, rather than beaten by the puzzle or a limit.
    pub(crate) fn is_fault(self) -> bool {
        matches!(self, Self::Invalid | Self::Error)
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

impl Field for Outcome {
    const KIND: Kind = Kind::Text;

    fn to_cell(&self) -> Cell<'_> {
        Cell::Text(self.name().into())
    }

    fn from_cell(cell: Cell) -> Option<Self> {
        Self::ALL
            .into_iter()
            .map(|(outcome, _)| outcome)
            .find(|outcome| outcome.to_cell() == cell)
    }
}

/// A hash of everything that decides a trial's result.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct TrialId(pub u64, pub u64);

impl Field for TrialId {
    const KIND: Kind = Kind::Text;

    fn to_cell(&self) -> Cell<'_> {
        Cell::Text(format!("{:016x}{:016x}", self.0, self.1).into())
    }

    fn from_cell(cell: Cell) -> Option<Self> {
        let Cell::Text(text) = cell else { return None };
        u128::from_str_radix(&text, 16)
            .ok()
            .map(|number| Self((number >> 64) as u64, number as u64))
    }
}

/// A game's own columns.
pub trait Record:
    Clone + Default + PartialEq + Send + Sync + Serialize + DeserializeOwned + 'static
{
    fn columns() -> Vec<Column<Row<Self>>>;
    /// Tells the rows of one variant apart, and sorts them.
    fn order(&self) -> impl Ord;
    /// The seed or the puzzle, in a message.
    fn subject(&self) -> String;
    /// Fills in the columns that repeat a variant's parameters.
    fn describe(&mut self, _params: &Params) {}
}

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
    /// The game's own columns.
    pub game: R,
}

pub fn all_columns<R: Record>() -> Vec<Column<Row<R>>> {
    let mut all = columns!(Row<R>: trial, run, variant, solver, params, outcome, detail, generated, expanded, seconds, cpu_seconds);
    all.extend(R::columns());
    all
}

/// What trying a variant on one input gave.
#[derive(Debug, Default)]
pub struct Attempt<R> {
    pub outcome: Outcome,
    pub detail: Option<String>,
    pub generated: Option<u64>,
    pub expanded: Option<u64>,
    pub times: Times,
    pub record: R,
}

impl<R: Default> Attempt<R> {
    /// `None` if the trial was cancelled, since it then says nothing about the solver.
    pub fn new(
        ending: Result<Outcome, Stop>,
        counters: Option<Counters>,
        times: Times,
        record: R,
    ) -> Option<Self> {
        let (outcome, detail) = match ending {
            Ok(outcome) => (outcome, None),
            Err(Stop::Cancelled) => return None,
            Err(Stop::TimeLimit) => (Outcome::TimeLimit, None),
            Err(Stop::StateLimit) => (Outcome::StateLimit, None),
            Err(Stop::Invalid(reason)) => (Outcome::Invalid, Some(reason)),
            Err(Stop::Error(reason)) => (Outcome::Error, Some(reason)),
        };
        let (generated, expanded) = counters
            .map(|counters| (counters.generated, counters.expanded))
            .unzip();
        Some(Self {
            outcome,
            detail,
            generated,
            expanded,
            times,
            record,
        })
    }

    /// Adds what was seen of an outside program: its times, and on a failure its stderr.
    pub(crate) fn observed(mut self, seen: crate::external::Observed) -> Self {
        if seen.edited.is_some() {
            self = Self {
                outcome: Outcome::Error,
                detail: seen.edited,
                ..Self::default()
            };
        }
        self.times = seen.times;
        if !self.outcome.is_success() {
            let stderr = (!seen.stderr.is_empty()).then(|| format!("stderr: {}", seen.stderr));
            let hint = seen.hint.filter(|_| self.outcome == Outcome::TimeLimit);
            let parts: Vec<String> = [self.detail.take(), hint, stderr]
                .into_iter()
                .flatten()
                .collect();
            self.detail = (!parts.is_empty()).then(|| parts.join("\n"));
        }
        self
    }
}
