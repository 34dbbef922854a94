//! How a trial ended.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How a trial ended. It prints as in the `outcome` column.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// A game was played to its end.
    Finished,
    /// A puzzle's solution was replayed and is right.
    Solved,
    /// The search proved that the puzzle has no solution.
    Unsolvable,
    /// An incomplete search ran dry.
    GaveUp,
    /// The `states` limit was reached.
    StateLimit,
    /// The solution has more moves than the rules allow.
    TooLong,
    /// A limit on time passed.
    TimeLimit,
    /// An outside program passed its `memory_mb`.
    MemoryLimit,
    /// The answer was wrong or illegal.
    Invalid,
    /// The solver panicked or crashed, or the machine was in trouble.
    #[default]
    Error,
}

impl Outcome {
    /// A proof that there is no solution is no failure. A mere claim has a `detail` that says so.
    pub(crate) fn is_failure(self, has_detail: bool) -> bool {
        match self {
            Self::Unsolvable => has_detail,
            outcome => !outcome.is_success(),
        }
    }

    pub(crate) const ALL: [Self; 10] = [
        Self::Finished,
        Self::Solved,
        Self::Unsolvable,
        Self::GaveUp,
        Self::StateLimit,
        Self::TooLong,
        Self::TimeLimit,
        Self::MemoryLimit,
        Self::Invalid,
        Self::Error,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Finished => "finished",
            Self::Solved => "solved",
            Self::Unsolvable => "unsolvable",
            Self::GaveUp => "gave_up",
            Self::StateLimit => "state_limit",
            Self::TooLong => "too_long",
            Self::TimeLimit => "time_limit",
            Self::MemoryLimit => "memory_limit",
            Self::Invalid => "invalid",
            Self::Error => "error",
        }
    }

    pub(crate) fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|outcome| outcome.name() == name)
    }

    pub(crate) fn is_success(self) -> bool {
        matches!(self, Self::Finished | Self::Solved)
    }

    /// Whether the trial failed or was cut off, and so says nothing of where it would have ended.
    pub(crate) fn is_unfinished(self) -> bool {
        self.is_fault() || self.is_cut_off()
    }

    /// Whether it reached a limit on time or memory.
    pub(crate) fn is_cut_off(self) -> bool {
        matches!(self, Self::TimeLimit | Self::MemoryLimit)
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
