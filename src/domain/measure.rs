//! What variants are measured by. Rankings, comparisons and their tables follow from these.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Features, METRIC_PREFIX, Outcome, Record, Row};
use crate::stats::Interval;
use crate::stats::scoring::{Score, Scoring};
use crate::words::{excerpt, suggest};

/// A column that variants can be compared by.
#[derive(Clone, Debug, PartialEq)]
pub struct Measure {
    pub column: Cow<'static, str>,
    /// What it is called in a sentence.
    pub name: Cow<'static, str>,
    pub reading: Reading,
    /// `None` for a metric, of which only its solver's author knows that.
    pub higher_is_better: Option<bool>,
    pub unit: Unit,
    pub failure: Failure,
}

/// How a trial's value follows from its row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    /// It is in the column.
    Value,
    Square,
    /// It is an anytime solver's mean gap to the best, over a span of seconds. That takes its rivals'
    /// rows too, and the column is none of the table's.
    MeanGap(Interval),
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
    /// A multiple of the time limit, as in the penalised average runtime.
    Par(Par),
    /// A value past the worst, or a full loss where scores are relative.
    Worst,
    /// Nothing: its value says only when it was stopped.
    LeftOut,
}

/// PAR-k: a trial that is not solved counts as k times the limit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Par {
    pub factor: f64,
    /// In seconds. Where variants have different limits, it is the longest.
    pub limit: f64,
}

impl Par {
    pub const USUAL_FACTOR: f64 = 2.0;

    pub fn penalty(self) -> f64 {
        self.factor * self.limit
    }
}

impl fmt::Display for Par {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "PAR-{}", self.factor)
    }
}

impl Measure {
    /// Names the objective of any game.
    pub const OBJECTIVE: &str = "score";
    pub const EXPANDED: Self = Self::cost("expanded", "node count", Unit::Plain);
    pub const GENERATED: Self = Self::cost("generated", "generated", Unit::Plain);
    pub const SECONDS: Self = Self::cost("seconds", "time", Unit::Seconds);
    pub const CPU_SECONDS: Self = Self::cost("cpu_seconds", "CPU time", Unit::Seconds);
    pub const PEAK_MEMORY: Self = Self::cost("peak_memory_mb", "peak memory", Unit::Plain);

    /// Something of which less is better, and which a failed trial says nothing about.
    pub const fn cost(column: &'static str, name: &'static str, unit: Unit) -> Self {
        Self {
            column: Cow::Borrowed(column),
            name: Cow::Borrowed(name),
            reading: Reading::Value,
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

    pub fn primal_integral(limit: f64) -> Self {
        let span = Interval {
            low: 0.0,
            high: limit,
        };
        Self::mean_gap("primal_integral", "primal integral", span)
    }

    pub fn gap_at(seconds: f64) -> Self {
        Self::mean_gap("gap", "gap", Interval::around(seconds, 0.0))
    }

    fn mean_gap(column: &'static str, name: &'static str, span: Interval) -> Self {
        Self {
            reading: Reading::MeanGap(span),
            failure: Failure::Penalty {
                stated: 1.0,
                safe: 1.0,
            },
            ..Self::cost(column, name, Unit::Plain)
        }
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

    /// Set if it is the time to solve.
    pub fn par(&self) -> Option<Par> {
        match self.failure {
            Failure::Par(par) => Some(par),
            _ => None,
        }
    }

    /// Whether a trial with this outcome says nothing of what its solver can do. Where time is the
    /// objective, to reach a limit is a result like any other.
    pub fn is_unfinished(&self, outcome: Outcome) -> bool {
        outcome.is_fault() || (outcome.is_cut_off() && self.par().is_none())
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
            if self.reading == Reading::Square {
                value * value
            } else {
                value
            }
        });
        match self.failure {
            _ if outcome.is_success() => value.map_or(Score::Unknown, Score::Is),
            Failure::Reached => value.map_or(Score::Unknown, Score::Is),
            Failure::LeftOut => Score::Unknown,
            Failure::Penalty { .. } | Failure::Par(_) | Failure::Worst => Score::Failed,
        }
    }

    /// The same for a row that is in no table yet.
    pub fn score_of<R: Record + Default>(&self, row: &Row<R>) -> Score {
        let column = &*self.column;
        let value = (row.game.number(column))
            .or_else(|| row.number(column))
            .or_else(|| row.extras().number(column))
            .or_else(|| row.metric(column.strip_prefix(METRIC_PREFIX)?));
        self.score(row.outcome, value)
    }

    /// The measure that a user has named, or `None` for the objective. `others` are those besides
    /// the ones that every game has. A metric or the objective may also go by its own name.
    pub fn find(name: &str, objective: &Self, others: Vec<Self>) -> Result<Option<Self>, String> {
        if name.eq_ignore_ascii_case(Self::OBJECTIVE) || name == objective.name {
            return Ok(None);
        }
        let mut all = vec![
            Self::EXPANDED,
            Self::GENERATED,
            Self::SECONDS,
            Self::CPU_SECONDS,
            Self::PEAK_MEMORY,
        ];
        all.extend(others);
        let spellings = [name.to_owned(), [METRIC_PREFIX, name].concat()];
        let find_by = |is_meant: fn(&str, &str) -> bool| {
            let named = |spelling: &String| all.iter().find(|own| is_meant(&own.column, spelling));
            spellings.iter().find_map(named)
        };
        let found = find_by(|a, b| a == b).or_else(|| find_by(str::eq_ignore_ascii_case));
        found.cloned().map(Some).ok_or_else(|| {
            let columns = all.iter().map(|measure| &*measure.column);
            let cure = suggest(name, [Self::OBJECTIVE].into_iter().chain(columns));
            format!("there is no measure `{}`; {cure}", excerpt(name))
        })
    }

    /// Whether a failed trial counts as a loss, whatever its value.
    pub fn penalises(&self) -> bool {
        !matches!(self.failure, Failure::Reached | Failure::LeftOut)
    }

    /// Whether a trial with this outcome might have come to another value than it counts with.
    pub fn is_open(&self, outcome: Outcome) -> bool {
        match self.failure {
            Failure::Reached => outcome.is_cut_off(),
            Failure::LeftOut => outcome.is_unfinished(),
            Failure::Penalty { .. } | Failure::Par(_) | Failure::Worst => false,
        }
    }

    /// Whether one variant's values follow in part from the others' scores.
    pub fn depends_on_rivals(&self, has_instances: bool) -> bool {
        has_instances || matches!(self.failure, Failure::Penalty { .. } | Failure::Worst)
    }

    /// Instances differ in scale, so their scores are relative, unless a failure has a fixed price.
    /// `scores` are all that are scored.
    pub fn scoring(&self, has_instances: bool, mut scores: impl Iterator<Item = Score>) -> Scoring {
        match self.failure {
            Failure::Par(par) => Scoring::Penalty(par.penalty()),
            Failure::Penalty { stated, safe } => {
                let is_too_small = scores.any(|score| score.value() > Some(stated));
                Scoring::Penalty(if is_too_small { safe } else { stated })
            }
            _ if has_instances => Scoring::Relative,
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
    /// The column of text that all trials of an instance must agree in, if there is one.
    pub answer_column: Option<&'static str>,
    /// Whether one wrong answer makes all of a variant's trials count as failed.
    pub disqualifies: bool,
    /// What is known of the instances.
    pub features: Arc<Features>,
    /// For anytime solvers, the seconds after which they are stopped.
    pub anytime_limit: Option<f64>,
    /// Names rules other than the game's usual ones, such as a smaller board. Only scores under the
    /// same rules can be compared.
    pub rules: Option<String>,
}

impl Objective {
    pub fn mean_of(measure: Measure) -> Self {
        Self {
            measure,
            is_total: false,
            suspect_score: None,
            checker: None,
            answer_column: None,
            disqualifies: false,
            features: Arc::default(),
            anytime_limit: None,
            rules: None,
        }
    }

    /// Whether a variant is disqualified by the outcomes of its trials.
    pub fn is_disqualified(&self, mut outcomes: impl Iterator<Item = Outcome>) -> bool {
        self.disqualifies && outcomes.any(|outcome| outcome == Outcome::Invalid)
    }
}
