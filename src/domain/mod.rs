//! What the harness needs of a game, and the row that every trial becomes.

mod columns;
mod engine;
mod extras;
mod game;
mod label;
mod measure;
mod outcome;
mod param_columns;
mod params;
mod row;
mod solvers;

pub use columns::{Column, ColumnType, Field, FieldType, Schema, Text, Value, Values};
pub use engine::{Attempt, Done, Engine, Input, MakeEngine, Options, Protocol, one_by_one};
pub use extras::{Circumstances, Extras, METRIC_PREFIX};
pub use game::{Domain, GameInfo, Games, Key, Settings};
pub use label::Label;
pub use measure::{Failure, Measure, Objective, Unit};
pub use outcome::Outcome;
pub use param_columns::ParamColumns;
pub use row::{Row, TrialId};
pub use solvers::{Ready, SolverEntry, Solvers};
