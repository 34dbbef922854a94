//! Where a folder's tables lie, and the two kinds of them: trials, and inputs.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::checksum;
use super::parquet::{self, Table};
use super::spare::Twin;
use crate::domain::{Column, Field, FieldType, Row, Schema, Value, Values};
use crate::{Error, Result};

const ASIDE: &str = "aside";

// The columns after a game's own. Format 1 has none of them.
const BATCH: Field<Option<u64>> = Field::new(0, "batch");
const FILES: Field<Option<Arc<str>>> = Field::new(1, "files");
const CHECKSUM: Field<Option<Arc<str>>> = Field::new(2, "checksum");

pub fn main(folder: &Path, schema: &Schema) -> Twin {
    Twin::new(folder, &schema.file_name())
}

/// The table for rows that the experiment no longer asks for.
pub fn aside(folder: &Path, schema: &Schema) -> Twin {
    Twin::new(folder, &format!("{ASIDE}/{}", schema.file_name()))
}

pub fn aside_folder(folder: &Path) -> PathBuf {
    folder.join(ASIDE)
}

/// How a game's rows are stored.
pub struct Layout {
    /// The checksum is last.
    columns: Vec<Column>,
    /// The number of those that format 1 has.
    old_width: usize,
}

/// What a table of trials holds.
#[derive(Default)]
pub struct Reading {
    /// With those that have changed.
    pub rows: Vec<Row>,
    /// What is wrong with each row that could not be made out.
    pub unfit: Vec<String>,
    pub is_as_written: bool,
}

impl Layout {
    pub fn of(schema: &Schema) -> Self {
        let mut columns = Row::columns(schema);
        let old_width = columns.len();
        columns.extend(
            Schema::new("")
                .with(BATCH)
                .with(FILES)
                .with(CHECKSUM)
                .columns,
        );
        Self { columns, old_width }
    }

    pub fn checksum(&self, row: &Row) -> Arc<str> {
        checksum::of_row(&self.columns, &Self::checked_values(row))
    }

    fn checked_values(row: &Row) -> Vec<Value> {
        let mut values = row.to_values();
        values.extend([row.batch.into_value(), row.files.clone().into_value()]);
        values
    }

    pub fn encode(&self, rows: &[Row]) -> std::io::Result<Vec<u8>> {
        parquet::encode(
            &self.columns,
            rows.iter().map(|row| {
                let mut values = Self::checked_values(row);
                values.push(Value::Text(checksum::of_row(&self.columns, &values)));
                values
            }),
        )
    }

    /// Reads `path`, which is the file or its spare.
    pub fn read(&self, file: &Twin, path: &Path) -> Result<Reading> {
        let (table, is_as_written) = open(file, path)?;
        let is_format_1 = !self.columns[self.old_width..]
            .iter()
            .any(|column| table.has(column));
        if is_format_1 && file.spare.exists() {
            return Err(unreadable(path, "it has lost its checksums"));
        }
        let width = if is_format_1 {
            self.old_width
        } else {
            self.columns.len()
        };
        let mut reading = Reading {
            is_as_written,
            ..Reading::default()
        };
        let read = table.for_each_row(&self.columns[..width], &mut |number, values| match values
            .and_then(|values| self.decode(values))
        {
            Ok(row) => reading.rows.push(row),
            Err(name) => reading.unfit.push(format!(
                "row {number} has no valid value in the column `{name}`"
            )),
        });
        read.map_err(|cause| unreadable(path, &cause))?;
        Ok(reading)
    }

    fn decode(&self, values: &[Value]) -> Result<Row, &'static str> {
        let (old, added) = values.split_at(self.old_width);
        let mut row = Row::from_values(old)?;
        if let Some((_, checked)) = values.split_last().filter(|_| !added.is_empty()) {
            row.batch = BATCH.read(added);
            row.files = FILES.read(added).cloned();
            row.is_changed =
                CHECKSUM.read(added) != Some(&checksum::of_row(&self.columns, checked));
        }
        Ok(row)
    }
}

pub fn read_inputs(file: &Twin, schema: &Schema) -> Result<Vec<Values>> {
    let (table, _) = open(file, &file.path)?;
    let mut inputs = Vec::new();
    let read = table.for_each_row(&schema.columns, &mut |_, values| {
        inputs.extend(values.ok().map(|values| values.iter().cloned().collect()));
    });
    read.map_err(|cause| unreadable(&file.path, &cause))?;
    Ok(inputs)
}

pub fn encode_inputs(schema: &Schema, inputs: &[Values]) -> std::io::Result<Vec<u8>> {
    parquet::encode(
        &schema.columns,
        inputs.iter().map(|input| input.as_slice().to_vec()),
    )
}

/// With the table comes whether it is as it was written.
fn open(file: &Twin, path: &Path) -> Result<(Table, bool)> {
    let bytes = fs::read(path).map_err(|cause| Error::in_file(path, cause))?;
    let is_as_written = path == file.path && file.is_as_written(&bytes);
    if !is_as_written && !parquet::is_safe_to_read(path)? {
        return Err(unreadable(path, "it is damaged"));
    }
    let table = Table::open(bytes).map_err(|cause| unreadable(path, &cause))?;
    Ok((table, is_as_written))
}

fn unreadable(path: &Path, cause: &str) -> Error {
    Error::in_file(
        path,
        format!("cannot be read as a table of results: {cause}"),
    )
}
