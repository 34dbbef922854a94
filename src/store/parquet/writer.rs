//! Rows become a parquet file.

use std::io;
use std::sync::Arc;

use parquet::basic::{Compression, LogicalType, Repetition, Type as PhysicalType};
use parquet::data_type::{BoolType, ByteArrayType, DataType, DoubleType, Int64Type};
use parquet::errors::Result;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::types::Type;

use crate::domain::{Column, ColumnType, FieldType, Value};

/// Rows become columns a group at a time, so that no second copy of a large table is held.
const GROUP_VALUES: usize = 1 << 20;
const GROUP_TEXT: usize = 32 << 20;
/// In bytes. A column with more distinct values than fit gains little from a dictionary.
const LARGEST_DICTIONARY: usize = 16 << 10;

pub fn encode(
    columns: &[Column],
    mut rows: impl Iterator<Item = Vec<Value>>,
) -> io::Result<Vec<u8>> {
    write(columns, &mut rows).map_err(io::Error::other)
}

fn write(columns: &[Column], rows: &mut dyn Iterator<Item = Vec<Value>>) -> Result<Vec<u8>> {
    let fields = columns.iter().map(field).collect::<Result<_>>()?;
    let schema = Type::group_type_builder("root").with_fields(fields);
    let properties = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_statistics_enabled(EnabledStatistics::None)
        .set_dictionary_page_size_limit(LARGEST_DICTIONARY)
        .build();
    let mut file =
        SerializedFileWriter::new(Vec::new(), schema.build()?.into(), properties.into())?;
    while let Some(group) = next_group(rows) {
        let mut out = file.next_row_group()?;
        for (index, column) in columns.iter().enumerate() {
            let values = Vec::from_iter(group.iter().map(|row| &row[index]));
            let out = out.next_column()?.expect("each column has its field");
            write_column(out, column.holds, &values)?;
        }
        out.close()?;
    }
    file.into_inner()
}

fn field(column: &Column) -> Result<Arc<Type>> {
    let (physical, logical) = match column.holds {
        ColumnType::Count | ColumnType::Integer => (PhysicalType::INT64, None),
        ColumnType::Float => (PhysicalType::DOUBLE, None),
        ColumnType::Bool => (PhysicalType::BOOLEAN, None),
        ColumnType::Text => (PhysicalType::BYTE_ARRAY, Some(LogicalType::String)),
    };
    let field = Type::primitive_type_builder(&column.name, physical)
        .with_logical_type(logical)
        .with_repetition(Repetition::OPTIONAL);
    field.build().map(Arc::new)
}

fn next_group(rows: &mut dyn Iterator<Item = Vec<Value>>) -> Option<Vec<Vec<Value>>> {
    let mut group = Vec::new();
    let mut text_size = 0;
    let mut value_count = 0;
    while value_count < GROUP_VALUES
        && text_size < GROUP_TEXT
        && let Some(row) = rows.next()
    {
        let texts = row.iter().filter_map(<Arc<str>>::from_value);
        text_size += texts.map(|text| text.len()).sum::<usize>();
        value_count += row.len();
        group.push(row);
    }
    (!group.is_empty()).then_some(group)
}

fn write_column(out: SerializedColumnWriter, holds: ColumnType, values: &[&Value]) -> Result<()> {
    let integer = |value: &Value| match *value {
        Value::Integer(integer) => Some(integer),
        _ => None,
    };
    let text = |value: &Value| <Arc<str>>::from_value(value).map(|text| (&**text).into());
    match holds {
        ColumnType::Count | ColumnType::Integer => write_as::<Int64Type>(out, values, integer),
        ColumnType::Float => write_as::<DoubleType>(out, values, f64::from_value),
        ColumnType::Bool => write_as::<BoolType>(out, values, bool::from_value),
        ColumnType::Text => write_as::<ByteArrayType>(out, values, text),
    }
}

/// Parquet stores the values that are not null, and for each row a level: 1 if it has a value.
fn write_as<T: DataType>(
    mut out: SerializedColumnWriter,
    values: &[&Value],
    convert: fn(&Value) -> Option<T::T>,
) -> Result<()> {
    let mut present = Vec::with_capacity(values.len());
    let mut levels = Vec::with_capacity(values.len());
    for value in values {
        let stored = convert(value);
        levels.push(i16::from(stored.is_some()));
        present.extend(stored);
    }
    out.typed::<T>()
        .write_batch(&present, Some(&levels), None)?;
    out.close()
}
