//! Where a folder's tables lie, and the two kinds of them: trials, and inputs.

use std::path::{Path, PathBuf};

use super::parquet;
use crate::Result;
use crate::domain::{Row, Schema, Values};
use crate::files::Staged;

pub fn path(folder: &Path, schema: &Schema) -> PathBuf {
    folder.join(schema.file_name())
}

/// The folder for rows that the experiment no longer asks for.
pub fn aside_folder(folder: &Path) -> PathBuf {
    folder.join("aside")
}

pub fn aside_path(folder: &Path, schema: &Schema) -> PathBuf {
    path(&aside_folder(folder), schema)
}

pub fn read_rows(path: &Path, schema: &Schema) -> Result<Vec<Row>> {
    parquet::read(path, &Row::columns(schema), Row::from_values)
}

pub fn stage_rows(path: &Path, schema: &Schema, rows: &[Row]) -> Result<Staged> {
    parquet::stage(path, &Row::columns(schema), rows, Row::to_values)
}

pub fn read_inputs(path: &Path, schema: &Schema) -> Result<Vec<Values>> {
    parquet::read(path, &schema.columns, |values| {
        Ok(values.iter().cloned().collect())
    })
}

pub fn stage_inputs(path: &Path, schema: &Schema, inputs: &[Values]) -> Result<Staged> {
    parquet::stage(path, &schema.columns, inputs, |input| {
        input.as_slice().to_vec()
    })
}
