//! What variants are measured by. Rankings, comparisons and their tables follow from these.

use std::borrow::Cow;

use super::{METRIC_PREFIX, Outcome, Record, Row};
use crate::stats::scoring::{Score, Scoring};

/// A column that variants can be compared by.
#[derive(Clone, Debug, PartialEq)]
pub struct Measure {
    pub column: Cow<'static, str>,
    /// What it is called in a sentence.
    pub name: Cow<'static, str>,
    /// Whether the measure is the square of the column's value.
    pub is_squared: bool,
    /// `None` for a metric, of which only its solver's author knows that.
    pub higher_is_better: Option<bool>,
    pub unit: Unit,
    pub failure: Failure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Plain,
    Seconds,
}

/// What a failed trial counts as.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Failure {
    /// The value that it had reached. For a trial that a limit cut off, that is only a lower bound.
    Reached,
    /// A penalty. One that is less than some trial's cost would reward giving up, so `safe` then
    /// takes its place.
    Penalty { stated: f64, safe: f64 },
    /// A value past the worst, or a full loss where scores are relative.
    Worst,
    /// Nothing: its value says only when it was stopped.
    LeftOut,
}

impl Measure {
    pub const EXPANDED: Self = Self::cost("expanded", "node count", Unit::Plain);
    pub const GENERATED: Self = Self::cost("generated", "generated", Unit::Plain);
    pub const SECONDS: Self = Self::cost("seconds", "time", Unit::Seconds);
    pub const CPU_SECONDS: Self = Self::cost("cpu_seconds", "CPU time", Unit::Seconds);

    /// Something of which less is better, and which a failed trial says nothing about.
    pub const fn cost(column: &'static str, name: &'static str, unit: Unit) -> Self {
        Self {
            column: Cow::Borrowed(column),
            name: Cow::Borrowed(name),
            is_squared: false,
            higher_is_better: Some(false),
            unit,
            failure: Failure::LeftOut,
        }
    }

    /// Something that grows as a game goes on, and of which more is better.
    pub const fn progress(column: &'static str) -> Self {
        let mut measure = Self::cost(column, column, Unit::Plain);
        measure.higher_is_better = Some(true);
        measure.failure = Failure::Reached;
        measure
    }

    pub fn metric(name: &str) -> Self {
        let column = [METRIC_PREFIX, name].concat();
        Self {
            name: column.clone().into(),
            column: column.into(),
            higher_is_better: None,
            ..Self::EXPANDED
        }
    }

    /// The factor that makes higher better.
    pub fn sign(&self) -> f64 {
        if self.higher_is_better == Some(false) {
            -1.0
        } else {
            1.0
        }
    }

    /// A trial's score, from its outcome and the value in the column.
    pub fn score(&self, outcome: Outcome, value: Option<f64>) -> Score {
        let value = value.map(|value| {
            if self.is_squared {
                value * value
            } else {
                value
            }
        });
        match self.failure {
            Failure::Penalty { .. } | Failure::Worst if !outcome.is_success() => Score::Failed,
            Failure::LeftOut if !outcome.is_success() => Score::Unknown,
            _ => value.map_or(Score::Unknown, Score::Is),
        }
    }

    /// The same for a row that is in no table yet. The column must be among its game's own.
    pub fn score_of<R: Record>(&self, row: &Row<R>) -> Score {
        self.score(row.outcome, row.game.number(&self.column))
    }

    /// Whether a trial with this outcome might have come to another value than it counts with.
    pub fn is_open(&self, outcome: Outcome) -> bool {
        match self.failure {
            Failure::Reached => outcome.is_cut_off(),
            Failure::LeftOut => outcome.is_unfinished(),
            Failure::Penalty { .. } | Failure::Worst => false,
        }
    }

    /// Whether one variant's values follow in part from the others' scores.
    pub fn depends_on_rivals(&self, has_instances: bool) -> bool {
        has_instances || matches!(self.failure, Failure::Penalty { .. } | Failure::Worst)
    }

    /// Instances differ in scale, so their scores are relative. `scores` are all that are scored.
    pub fn scoring(&self, has_instances: bool, mut scores: impl Iterator<Item = Score>) -> Scoring {
        match self.failure {
            _ if has_instances => Scoring::Relative,
            Failure::Penalty { stated, safe } => {
                let is_too_small = scores.any(|score| score.value() > Some(stated));
                Scoring::Penalty(if is_too_small { safe } else { stated })
            }
            _ => Scoring::PastTheWorst,
        }
    }
}

/// The measure that a game's variants are ranked by.
#[derive(Clone, Debug)]
pub struct Objective {
    pub measure: Measure,
    /// Whether the headline number is the sum over the inputs, and not their mean.
    pub is_total: bool,
    /// A score that would be the best there is, but may just as well mean a wrong answer.
    pub suspect_score: Option<f64>,
    /// The command of the program that gives the scores, if that is not the solver.
    pub checker: Option<String>,
}

impl Objective {
    pub fn mean_of(measure: Measure) -> Self {
        Self {
            measure,
            is_total: false,
            suspect_score: None,
            checker: None,
        }
    }
}
