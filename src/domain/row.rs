//! One trial's row: the columns that every game has, and the game's own.

use std::fmt;
use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

use super::columns::FieldType;
use super::{Circumstances, Column, Extras, Field, Outcome, Schema, Value, Values};
use crate::external;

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

/// One stored trial. `R` holds the game's own columns.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Row<R = Values> {
    pub(crate) trial: TrialId,
    /// Which of the manifest's runs made it, counted from 0.
    pub(crate) run: u64,
    /// Equal for the trials of one run that were timed together. Results format 1 has none.
    #[serde(skip)]
    pub(crate) batch: Option<u64>,
    /// An outside program's executable and the files that its command names, as JSON.
    #[serde(skip)]
    pub(crate) files: Option<Arc<str>>,
    #[serde(skip)]
    pub(crate) extras: Option<Arc<Extras>>,
    /// Set for an outside program's row until it is in a table.
    #[serde(skip)]
    pub(crate) circumstances: Option<Box<Circumstances>>,
    /// Whether it no longer fits the checksum that it was stored with.
    #[serde(skip)]
    pub(crate) is_changed: bool,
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

impl<R> Row<R> {
    /// What the solver reported under a name, as in the column `metric_NAME`.
    pub fn metric(&self, name: &str) -> Option<f64> {
        self.extras().metrics.get(name).copied()
    }

    pub(crate) fn extras(&self) -> &Extras {
        self.extras.as_deref().unwrap_or(Extras::NONE)
    }
    /// The same row, with the game's columns in another form.
    pub(crate) fn with_game<T>(&self, game: T) -> Row<T> {
        Row {
            trial: self.trial,
            run: self.run,
            batch: self.batch,
            files: self.files.clone(),
            extras: self.extras.clone(),
            circumstances: self.circumstances.clone(),
            is_changed: self.is_changed,
            variant: self.variant.clone(),
            solver: self.solver.clone(),
            params: self.params.clone(),
            outcome: self.outcome,
            detail: self.detail.clone(),
            generated: self.generated,
            expanded: self.expanded,
            seconds: self.seconds,
            cpu_seconds: self.cpu_seconds,
            game,
        }
    }
}

const TRIAL: Field<Arc<str>> = Field::new(0, "trial");
const RUN: Field<u64> = Field::new(1, "run");
const VARIANT: Field<Arc<str>> = Field::new(2, "variant");
const SOLVER: Field<Arc<str>> = Field::new(3, "solver");
const PARAMS: Field<Arc<str>> = Field::new(4, "params");
const OUTCOME: Field<Arc<str>> = Field::new(5, "outcome");
const DETAIL: Field<Option<Arc<str>>> = Field::new(6, "detail");
const GENERATED: Field<Option<u64>> = Field::new(7, "generated");
const EXPANDED: Field<Option<u64>> = Field::new(8, "expanded");
const SECONDS: Field<f64> = Field::new(9, "seconds");
const CPU_SECONDS: Field<f64> = Field::new(10, "cpu_seconds");

static SHARED: LazyLock<Schema> = LazyLock::new(|| {
    Schema::new("shared")
        .with(TRIAL)
        .with(RUN)
        .with(VARIANT)
        .with(SOLVER)
        .with(PARAMS)
        .with(OUTCOME)
        .with(DETAIL)
        .with(GENERATED)
        .with(EXPANDED)
        .with(SECONDS)
        .with(CPU_SECONDS)
});

impl Row {
    /// The value in one of the game's own columns.
    pub(crate) fn get<T: FieldType>(&self, field: Field<T>) -> T::Borrowed<'_> {
        self.game.get(field)
    }

    /// A proof that there is no solution is no failure. A mere claim has a `detail` that says so.
    pub(crate) fn is_failure(&self) -> bool {
        let is_proof = self.outcome == Outcome::Unsolvable && self.detail.is_none();
        !self.outcome.is_success() && !is_proof
    }

    /// Changes a part of what only some rows have.
    pub(crate) fn edit_extras(&mut self, edit: impl FnOnce(&mut Extras)) {
        let mut extras = self.extras().clone();
        edit(&mut extras);
        self.extras = extras.shared();
    }

    /// Tells apart the rows of one trial that several runs have made.
    pub(crate) fn version(&self) -> (TrialId, u64) {
        (self.trial, self.run)
    }

    /// Such a row's files are only guessed, and its time includes a fork of the whole harness.
    pub(crate) fn is_program_of_format_1(&self) -> bool {
        self.batch.is_none() && &*self.solver == external::SOLVER
    }

    /// The columns that every game has, and then a game's own.
    pub(crate) fn columns(schema: &Schema) -> Vec<Column> {
        [&SHARED.columns[..], &schema.columns].concat()
    }

    /// A value for each of those columns.
    pub(crate) fn to_values(&self) -> Vec<Value> {
        let shared = [
            Value::Text(self.trial.to_string().into()),
            self.run.into_value(),
            self.variant.clone().into_value(),
            self.solver.clone().into_value(),
            self.params.clone().into_value(),
            Value::Text(self.outcome.name().into()),
            self.detail.clone().into_value(),
            self.generated.into_value(),
            self.expanded.into_value(),
            self.seconds.into_value(),
            self.cpu_seconds.into_value(),
        ];
        let own = self.game.as_slice().iter().cloned();
        shared.into_iter().chain(own).collect()
    }

    /// Undoes [`to_values`](Self::to_values), or names a column whose text means nothing.
    pub(crate) fn from_values(values: &[Value]) -> Result<Self, &'static str> {
        let trial = u128::from_str_radix(TRIAL.read(values), 16).map_err(|_| TRIAL.name)?;
        Ok(Self {
            trial: trial.into(),
            run: RUN.read(values),
            batch: None,
            files: None,
            extras: None,
            circumstances: None,
            is_changed: false,
            variant: VARIANT.read(values).clone(),
            solver: SOLVER.read(values).clone(),
            params: PARAMS.read(values).clone(),
            outcome: Outcome::from_name(OUTCOME.read(values)).ok_or(OUTCOME.name)?,
            detail: DETAIL.read(values).cloned(),
            generated: GENERATED.read(values),
            expanded: EXPANDED.read(values),
            seconds: SECONDS.read(values),
            cpu_seconds: CPU_SECONDS.read(values),
            game: values[SHARED.columns.len()..].iter().cloned().collect(),
        })
    }
}
