//! Where a folder's tables lie, and the two kinds of them: trials, and inputs.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::layout::{Checksums, Layout};
use super::parquet::{self, Table};
use super::spare::Twin;
use crate::domain::{Row, Schema, Values};
use crate::{Error, Result};

const ASIDE: &str = "aside";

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

/// What a table of trials holds.
#[derive(Default)]
pub struct Reading {
    /// With those that have changed.
    pub rows: Vec<Row>,
    /// What is wrong with each row that could not be made out.
    pub unfit: Vec<String>,
    pub is_as_written: bool,
}

/// Reads `path`, which is the file or its spare. Checksums are trusted only in a file that equals
/// its spare.
pub fn read_rows(
    file: &Twin,
    path: &Path,
    schema: &Schema,
    mut checksums: Checksums,
) -> Result<Reading> {
    let (table, is_as_written) = open(file, path)?;
    let layout = Layout::of(schema);
    if layout.is_format_1(&table) && file.spare.exists() {
        return Err(unreadable(path, "it has lost its checksums"));
    }
    let mut reading = Reading {
        is_as_written,
        ..Reading::default()
    };
    if is_as_written {
        reading.rows.reserve_exact(table.height());
    } else {
        checksums = Checksums::Compared;
    }
    let read = layout.decode(&table, checksums, &mut |number, row| match row {
        Ok(row) => reading.rows.push(row),
        Err(name) => reading.unfit.push(format!(
            "row {number} has no valid value in the column `{name}`"
        )),
    });
    read.map_err(|cause| unreadable(path, &cause))?;
    Ok(reading)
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

pub fn encode_inputs(
    schema: &Schema,
    inputs: impl Iterator<Item = Values>,
) -> std::io::Result<Vec<u8>> {
    parquet::encode(
        &schema.columns,
        inputs.map(|input| input.as_slice().to_vec()),
    )
}

/// With the table comes whether it is as it was written.
fn open(file: &Twin, path: &Path) -> Result<(Table, bool)> {
    let opened = File::open(path).map_err(|cause| Error::in_file(path, cause))?;
    let is_as_written = path == file.path && file.is_as_written(&opened);
    if !is_as_written && !parquet::is_safe_to_read(path)? {
        return Err(unreadable(path, "it is damaged"));
    }
    let table = Table::open(opened).map_err(|cause| unreadable(path, &cause))?;
    Ok((table, is_as_written))
}

fn unreadable(path: &Path, cause: &str) -> Error {
    Error::in_file(
        path,
        format!("cannot be read as a table of results: {cause}"),
    )
}
