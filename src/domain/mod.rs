//! What the harness needs of a game, and the row that every trial becomes.

mod cell;
mod engine;
mod extras;
mod features;
mod game;
mod label;
mod measure;
mod outcome;
mod param_columns;
mod params;
mod record;
mod registry;
mod row;
mod solution;
mod table;
mod trace;

pub use cell::{Cell, Cells, ColumnSpec, Kind};
pub use engine::{
    Attempt, AttemptOf, Done, Engine, Input, MakeEngine, Options, Protocol, one_by_one,
};
pub use extras::{Circumstances, Extras, METRIC_PREFIX};
pub use features::{Feature, Features};
pub use game::{Domain, GameInfo, Games, InputColumns, Key, RowOf, Runnable, Settings};
pub use label::Label;
pub use measure::{Failure, Measure, Objective, Par, Reading, Unit};
pub use outcome::Outcome;
pub use param_columns::param_columns;
pub(crate) use record::record;
pub use record::{Part, Record};
pub use registry::{Catalogue, Ready, Registry, SolverEntry};
pub use row::{Row, TrialId};
pub use solution::{Origin, Solution};
pub use table::{Scorer, Source, StoredRow, StoredTable};
pub use trace::{TRACE_COLUMN, Trace};
