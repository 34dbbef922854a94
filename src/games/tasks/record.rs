//! The tasks table's own columns.

use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

use super::Tasks;
use crate::domain::{Field, Schema, Values};
use crate::{Results, Row};

pub const INSTANCE: Field<Option<Arc<str>>> = Field::new(0, "instance");
pub const INSTANCE_HASH: Field<Option<Arc<str>>> = Field::new(1, "instance_hash");
pub const SEED: Field<u64> = Field::new(2, "seed");
pub const SCORE: Field<Option<f64>> = Field::new(3, "score");

pub static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    Schema::new("tasks")
        .with(INSTANCE)
        .with(INSTANCE_HASH)
        .with(SEED)
        .with(SCORE)
});

/// The columns that only the tasks table has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TaskRecord {
    /// The instance's name, if the experiment has instances.
    pub instance: Option<Arc<str>>,
    /// What `{seed}` stood for.
    pub seed: u64,
    /// The objective, unless the trial failed.
    pub score: Option<f64>,
}

impl Results {
    /// The tasks table.
    pub fn tasks(&self) -> &[Row<TaskRecord>] {
        self.typed_rows(&Tasks, to_record)
    }
}

fn to_record(values: &Values) -> TaskRecord {
    TaskRecord {
        instance: values.get(INSTANCE).cloned(),
        seed: values.get(SEED),
        score: values.get(SCORE),
    }
}
