//! Tables as parquet files. This is the only file that names polars.

use std::fs::File;
use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use polars::prelude::{
    Column as Series, DataFrame, DataType, ParquetCompression, ParquetReader, ParquetWriter,
    PolarsResult, SerReader, StatisticsOptions,
};

use crate::domain::{Column, ColumnType, FieldType, Value};
use crate::files::Staged;
use crate::{Error, Result};

/// Rows become columns this many at a time, so that no second copy of a large table is held.
const ROW_GROUP: usize = 1 << 16;

/// Writes a table beside `path`. `to_values` gives a row's value for each column.
pub fn stage<T>(
    path: &Path,
    columns: &[Column],
    rows: &[T],
    to_values: fn(&T) -> Vec<Value>,
) -> Result<Staged> {
    let mut groups = rows
        .chunks(ROW_GROUP)
        .map(|group| group.iter().map(to_values).collect());
    let fill = |file: &mut dyn Write| write(file, columns, &mut groups).map_err(io::Error::other);
    Staged::new(path, fill)?.durable()
}

fn write(
    file: &mut dyn Write,
    columns: &[Column],
    groups: &mut dyn Iterator<Item = Vec<Vec<Value>>>,
) -> PolarsResult<()> {
    let mut writer = ParquetWriter::new(file)
        .with_compression(ParquetCompression::Snappy)
        .with_statistics(StatisticsOptions::empty())
        .batched(to_frame(columns, &[])?.schema())?;
    for group in groups {
        writer.write_batch(&to_frame(columns, &group)?)?;
    }
    writer.finish().map(drop)
}

fn to_frame(columns: &[Column], rows: &[Vec<Value>]) -> PolarsResult<DataFrame> {
    debug_assert!(rows.iter().all(|row| row.len() == columns.len()));
    let series = columns.iter().enumerate().map(|(index, column)| {
        let name = column.name.as_str().into();
        let values = rows.iter().map(|row| &row[index]);
        let count = |value| u64::from_value(value).map(u64::cast_signed);
        let text = |value| <Arc<str>>::from_value(value).map(|text| &**text);
        match column.holds {
            ColumnType::Count => Series::new(name, Vec::from_iter(values.map(count))),
            ColumnType::Float => Series::new(name, Vec::from_iter(values.map(f64::from_value))),
            ColumnType::Bool => Series::new(name, Vec::from_iter(values.map(bool::from_value))),
            ColumnType::Text => Series::new(name, Vec::from_iter(values.map(text))),
        }
    });
    DataFrame::new(rows.len(), series.collect())
}

/// Reads a table. Columns may come in any order, among others, and with any type that holds their
/// values. `from_values` makes a row, or names a column whose value is wrong.
pub fn read<T>(
    path: &Path,
    columns: &[Column],
    from_values: fn(&[Value]) -> Result<T, &'static str>,
) -> Result<Vec<T>> {
    let frame = open(path, columns)?;
    let unreadable = |cause| Error::in_file(path, cause);
    let mut all_series = Vec::new();
    for column in columns {
        all_series.push(
            frame
                .column(&column.name)
                .and_then(widened)
                .map_err(unreadable)?,
        );
    }
    let readers = all_series
        .iter()
        .map(values_of)
        .collect::<PolarsResult<Vec<_>>>();
    let mut readers = readers.map_err(unreadable)?;

    let mut rows = Vec::with_capacity(frame.height());
    let mut values = Vec::with_capacity(columns.len());
    for number in 1..=frame.height() {
        let unfit = |name: &str| {
            Error::in_file(
                path,
                format!("row {number} has no valid value in the column `{name}`"),
            )
        };
        values.clear();
        for (column, reader) in columns.iter().zip(&mut readers) {
            let value = reader.next().flatten().unwrap_or(Value::Null);
            values.push(column.accept(value).ok_or_else(|| unfit(&column.name))?);
        }
        rows.push(from_values(&values).map_err(unfit)?);
    }
    Ok(rows)
}

fn open(path: &Path, columns: &[Column]) -> Result<DataFrame> {
    let file = File::open(path).map_err(|cause| Error::in_file(path, cause))?;
    let mut reader = ParquetReader::new(file);
    let names = Vec::from_iter(columns.iter().map(|column| column.name.clone()));
    let read = || {
        let schema = reader.schema().map_err(|cause| cause.to_string())?;
        if let Some(name) = names.iter().find(|&name| !schema.contains(name)) {
            return Err(format!("it has no column `{name}`"));
        }
        reader
            .with_columns(Some(names))
            .finish()
            .map_err(|cause| cause.to_string())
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

/// A column in one of the four types that a [`Value`] has.
fn widened(series: &Series) -> PolarsResult<Series> {
    series.cast(match series.dtype() {
        DataType::Boolean => &DataType::Boolean,
        stored if stored.is_integer() => &DataType::Int64,
        stored if stored.is_float() => &DataType::Float64,
        _ => &DataType::String,
    })
}

fn values_of(series: &Series) -> PolarsResult<Box<dyn Iterator<Item = Option<Value>> + '_>> {
    // Most text repeats from row to row, and is then held once.
    let mut last = Arc::<str>::default();
    let mut shared = move |text: &str| {
        if *last != *text {
            last = text.into();
        }
        Value::Text(Arc::clone(&last))
    };
    Ok(match series.dtype() {
        DataType::Boolean => Box::new(series.bool()?.iter().map(|value| value.map(Value::Bool))),
        DataType::Int64 => Box::new(series.i64()?.iter().map(|value| value.map(Value::Integer))),
        DataType::Float64 => Box::new(series.f64()?.iter().map(|value| value.map(Value::Float))),
        _ => Box::new(series.str()?.iter().map(move |text| text.map(&mut shared))),
    })
}
