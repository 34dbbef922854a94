//! Tables as parquet files. This is the only file that names polars.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::sync::{Arc, PoisonError};

use polars::prelude::{
    Column as Series, DataFrame, DataType, ParquetCompression, ParquetReader, ParquetWriter,
    PolarsResult, SerReader, StatisticsOptions,
};
use rustix::process::{Resource, Rlimit, setrlimit};

use crate::domain::{Column, ColumnType, FieldType, Value};
use crate::files::MIB;
use crate::helper::{self, define_helper};
use crate::{Error, Result};

/// Rows become columns a group at a time, so that no second copy of a large table is held.
const GROUP_VALUES: usize = 1 << 20;
const GROUP_TEXT: usize = 32 << 20;
const READER_ROLE: &str = "reader";

pub fn encode(
    columns: &[Column],
    mut rows: impl Iterator<Item = Vec<Value>>,
) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    write(&mut bytes, columns, &mut rows).map_err(io::Error::other)?;
    Ok(bytes)
}

fn write(
    bytes: &mut Vec<u8>,
    columns: &[Column],
    rows: &mut dyn Iterator<Item = Vec<Value>>,
) -> PolarsResult<()> {
    let mut writer = ParquetWriter::new(bytes)
        .with_compression(ParquetCompression::Snappy)
        .with_statistics(StatisticsOptions::empty())
        .batched(to_frame(columns, &[])?.schema())?;
    while let Some(group) = next_group(rows) {
        writer.write_batch(&to_frame(columns, &group)?)?;
    }
    // polars would add an Arrow schema that calls text `string_view`, which pyarrow cannot filter.
    let mut file = writer
        .get_writer()
        .lock()
        .unwrap_or_else(PoisonError::into_inner);
    file.end(Some(Vec::new())).map(drop)
}

fn next_group(rows: &mut dyn Iterator<Item = Vec<Value>>) -> Option<Vec<Vec<Value>>> {
    let mut group = Vec::new();
    let mut text_size = 0;
    let mut value_count = 0;
    while value_count < GROUP_VALUES
        && text_size < GROUP_TEXT
        && let Some(row) = rows.next()
    {
        text_size += row
            .iter()
            .filter_map(<Arc<str>>::from_value)
            .map(|text| text.len())
            .sum::<usize>();
        value_count += row.len();
        group.push(row);
    }
    (!group.is_empty()).then_some(group)
}

fn to_frame(columns: &[Column], rows: &[Vec<Value>]) -> PolarsResult<DataFrame> {
    debug_assert!(rows.iter().all(|row| row.len() == columns.len()));
    let series = columns.iter().enumerate().map(|(index, column)| {
        let name = column.name.as_str().into();
        let values = rows.iter().map(|row| &row[index]);
        let integer = |value: &Value| match *value {
            Value::Integer(integer) => Some(integer),
            _ => None,
        };
        let text = |value| <Arc<str>>::from_value(value).map(|text| &**text);
        match column.holds {
            ColumnType::Count | ColumnType::Integer => {
                Series::new(name, Vec::from_iter(values.map(integer)))
            }
            ColumnType::Float => Series::new(name, Vec::from_iter(values.map(f64::from_value))),
            ColumnType::Bool => Series::new(name, Vec::from_iter(values.map(bool::from_value))),
            ColumnType::Text => Series::new(name, Vec::from_iter(values.map(text))),
        }
    });
    DataFrame::new(rows.len(), series.collect())
}

/// On some damaged files polars panics, or asks for more memory than there is. So a file that may
/// be damaged is first read by a process that may die of it.
pub fn is_safe_to_read(path: &Path) -> Result<bool> {
    let status = || {
        helper::command(READER_ROLE)?
            .stdin(File::open(path)?)
            .status()
    };
    let cannot_check = |cause| Error::Failed(format!("cannot check {}: {cause}", path.display()));
    Ok(status().map_err(cannot_check)?.success())
}

define_helper!(READER_ROLE, read_stdin);

fn read_stdin() -> i32 {
    let mut bytes = Vec::new();
    let _ = io::stdin().read_to_end(&mut bytes);
    let limit = |resource, most| {
        setrlimit(
            resource,
            Rlimit {
                current: Some(most),
                maximum: Some(most),
            },
        )
    };
    let _ = limit(Resource::Core, 0);
    let _ = limit(Resource::Cpu, 10 + 2 * bytes.len() as u64 / MIB);
    if let Ok(Table(frame)) = Table::open(bytes) {
        for series in frame.columns().iter().flat_map(widened) {
            let _ = values_of(&series).map(Iterator::count);
        }
    }
    0
}

pub struct Table(DataFrame);

/// Receives a row's number, and its values or the name of a column whose value is wrong.
type Visit<'a> = &'a mut dyn FnMut(usize, Result<&[Value], &str>);

impl Table {
    pub fn open(bytes: Vec<u8>) -> Result<Self, String> {
        let frame = ParquetReader::new(Cursor::new(bytes)).finish();
        frame.map(Self).map_err(|cause| cause.to_string())
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.columns().iter().map(|series| series.name().as_str())
    }

    /// Columns may come in any order, among others, and with any type that holds their values.
    pub fn for_each_row(&self, columns: &[Column], visit: Visit) -> Result<(), String> {
        let mut all_series = Vec::new();
        for column in columns {
            let name = column.name.as_str();
            all_series.push(match self.0.column(name) {
                Ok(series) => widened(series).map_err(|cause| cause.to_string())?,
                // Past its end, a series reads as null.
                Err(_) if column.is_optional => Series::new_empty(name.into(), &DataType::Int64),
                Err(_) => return Err(format!("it has no column `{name}`")),
            });
        }
        let readers = all_series
            .iter()
            .map(values_of)
            .collect::<PolarsResult<Vec<_>>>();
        let mut readers = readers.map_err(|cause| cause.to_string())?;

        let mut values = Vec::with_capacity(columns.len());
        for number in 1..=self.0.height() {
            let mut unfit = None;
            values.clear();
            for (column, reader) in columns.iter().zip(&mut readers) {
                match column.accept(reader.next().flatten().unwrap_or(Value::Null)) {
                    Some(value) => values.push(value),
                    None => unfit = Some(column.name.as_str()),
                }
            }
            visit(number, unfit.map_or(Ok(&values), Err));
        }
        Ok(())
    }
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
    let mut texts = Texts::default();
    let mut shared = move |text: &str| Value::Text(texts.share(text));
    Ok(match series.dtype() {
        DataType::Boolean => Box::new(series.bool()?.iter().map(|value| value.map(Value::Bool))),
        DataType::Int64 => Box::new(series.i64()?.iter().map(|value| value.map(Value::Integer))),
        DataType::Float64 => Box::new(series.f64()?.iter().map(|value| value.map(Value::Float))),
        _ => Box::new(series.str()?.iter().map(move |text| text.map(&mut shared))),
    })
}

/// Most text repeats from row to row, and is then held once. So is any long text that repeats.
#[derive(Default)]
struct Texts {
    last: Arc<str>,
    long: HashSet<Arc<str>>,
}

impl Texts {
    fn share(&mut self, text: &str) -> Arc<str> {
        const LONG: usize = 1000;
        if *self.last != *text {
            self.last = self.long.get(text).map_or_else(|| text.into(), Arc::clone);
            if text.len() > LONG {
                self.long.insert(Arc::clone(&self.last));
            }
        }
        Arc::clone(&self.last)
    }
}
