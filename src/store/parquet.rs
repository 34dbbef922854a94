//! Tables as parquet files. This is the only file that names polars.

use std::fs::File;
use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use polars::prelude::{
    Column as Series, DataFrame, DataType, ParquetCompression, ParquetReader, ParquetWriter,
    PolarsResult, SerReader, StatisticsOptions,
};

use crate::domain::columns::{Cell, Column, Kind};
use crate::files::Staged;
use crate::{Error, Result};

/// Rows are turned into columns this many at a time, so that no second copy of a large table is held.
const GROUP: usize = 1 << 16;

pub fn stage<T>(path: &Path, columns: &[Column<T>], rows: &[T]) -> Result<Staged> {
    let group = |rows: &[T]| {
        let series = columns.iter().map(|column| {
            series(
                column.name,
                column.kind,
                rows.iter().map(column.get).collect(),
            )
        });
        DataFrame::new(rows.len(), series.collect())
    };
    Staged::new(path, |file| {
        write(file, group(&[]), &mut rows.chunks(GROUP).map(group)).map_err(io::Error::other)
    })?
    .durable()
}

fn write(
    file: &mut dyn Write,
    empty: PolarsResult<DataFrame>,
    groups: &mut dyn Iterator<Item = PolarsResult<DataFrame>>,
) -> PolarsResult<()> {
    let writer = ParquetWriter::new(file).with_compression(ParquetCompression::Snappy);
    let mut writer = writer
        .with_statistics(StatisticsOptions::empty())
        .batched(empty?.schema())?;
    for group in groups {
        writer.write_batch(&group?)?;
    }
    writer.finish().map(drop)
}

fn series(name: &str, kind: Kind, cells: Vec<Cell>) -> Series {
    macro_rules! of {
        ($pattern:pat => $value:expr) => {
            Series::new(
                name.into(),
                Vec::from_iter(cells.iter().map(|cell| {
                    if let $pattern = cell {
                        Some($value)
                    } else {
                        None
                    }
                })),
            )
        };
    }
    match kind {
        Kind::Integer => of!(Cell::Integer(value) => *value),
        Kind::Float => of!(Cell::Float(value) => *value),
        Kind::Bool => of!(Cell::Bool(value) => *value),
        Kind::Text => of!(Cell::Text(value) => &**value),
    }
}

/// Reads a table. Columns may come in any order, among others, and with any type that holds their values.
pub fn read<T: Default>(path: &Path, columns: &[Column<T>]) -> Result<Vec<T>> {
    let frame = open(
        path,
        columns.iter().map(|column| column.name.into()).collect(),
    )?;
    let mut rows: Vec<T> = std::iter::repeat_with(T::default)
        .take(frame.height())
        .collect();
    for column in columns {
        let (mut index, mut unfit) = (0, None);
        let mut fill = |cell: Cell| {
            if (column.set)(&mut rows[index], cell).is_none() {
                unfit.get_or_insert(index + 1);
            }
            index += 1;
        };
        for_each_cell(&frame, column.name, &mut fill)
            .map_err(|cause| Error::in_file(path, cause))?;
        if let Some(row) = unfit {
            return Err(Error::in_file(
                path,
                format!(
                    "row {row} has no valid value in the column `{}`",
                    column.name
                ),
            ));
        }
    }
    Ok(rows)
}

fn open(path: &Path, columns: Vec<String>) -> Result<DataFrame> {
    let mut reader =
        ParquetReader::new(File::open(path).map_err(|cause| Error::in_file(path, cause))?);
    let read = || {
        let schema = reader.schema().map_err(|cause| cause.to_string())?;
        match columns.iter().find(|&name| !schema.contains(name)) {
            Some(name) => Err(format!("it has no column `{name}`")),
            None => reader
                .with_columns(Some(columns))
                .finish()
                .map_err(|cause| cause.to_string()),
        }
    };
    // polars panics on some kinds of damage.
    let frame =
        catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| Err("it is damaged".into()));
    frame.map_err(|cause| {
        Error::in_file(
            path,
            format!("cannot be read as a table of results: {cause}"),
        )
    })
}

fn for_each_cell(frame: &DataFrame, name: &str, visit: &mut dyn FnMut(Cell)) -> PolarsResult<()> {
    let series = frame.column(name)?;
    let mut visit = |cell: Option<Cell>| visit(cell.unwrap_or(Cell::Null));
    match series.dtype() {
        DataType::Boolean => series
            .bool()?
            .iter()
            .for_each(|value| visit(value.map(Cell::Bool))),
        kind if kind.is_integer() => series
            .cast(&DataType::Int64)?
            .i64()?
            .iter()
            .for_each(|value| visit(value.map(Cell::Integer))),
        kind if kind.is_float() => series
            .cast(&DataType::Float64)?
            .f64()?
            .iter()
            .for_each(|value| visit(value.map(Cell::Float))),
        _ => series
            .cast(&DataType::String)?
            .str()?
            .iter()
            .for_each(|value| visit(value.map(|text| Cell::Text(text.into())))),
    }
    Ok(())
}
