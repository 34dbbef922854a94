//! A parquet file becomes rows, whichever tool saved it.

use std::collections::HashMap;
use std::fs::File;
use std::sync::Arc;

use parquet::basic::ConvertedType;
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::{ByteArray, DataType};
use parquet::errors::{ParquetError, Result};
use parquet::file::reader::{FileReader, RowGroupReader, SerializedFileReader};
use parquet::schema::types::ColumnDescPtr;

use crate::domain::{Column, Text, Value};

/// The rows that are decoded at a time: few enough to stay in the processor's cache.
const BATCH: usize = 512;

pub struct Table(SerializedFileReader<File>);

/// Receives a row's number, and its values or the name of a column whose value is wrong.
type Visit<'a> = &'a mut dyn FnMut(usize, Result<&[Value], &str>);

impl Table {
    pub fn open(file: File) -> Result<Self, String> {
        let reader = SerializedFileReader::new(file);
        reader.map(Self).map_err(|cause| cause.to_string())
    }

    /// The number of rows that the file claims to have.
    pub fn height(&self) -> usize {
        let rows = self.0.metadata().file_metadata().num_rows();
        rows.try_into().unwrap_or(0)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        let outermost = |stored| ColumnDescPtr::as_ref(stored).path().parts()[0].as_str();
        self.stored_columns().iter().map(outermost)
    }

    fn stored_columns(&self) -> &[ColumnDescPtr] {
        self.0.metadata().file_metadata().schema_descr().columns()
    }

    /// Columns may come in any order, among others, and with any type that holds their values.
    pub fn for_each_row(&self, columns: &[Column], visit: Visit) -> Result<(), String> {
        let mut places = Vec::new();
        for Column {
            name, is_optional, ..
        } in columns
        {
            let place = self.names().position(|stored| stored == name);
            if place.is_none() && !is_optional {
                return Err(format!("it has no column `{name}`"));
            }
            places.push(place);
        }
        self.visit_rows(columns, &places, visit)
            .map_err(|cause| cause.to_string())
    }

    fn visit_rows(&self, columns: &[Column], places: &[Option<usize>], visit: Visit) -> Result<()> {
        let mut texts = Vec::from_iter(columns.iter().map(|_| Texts::default()));
        let mut batch = Batch::new(columns.len());
        let mut number = 0;
        for group in 0..self.0.num_row_groups() {
            let group = self.0.get_row_group(group)?;
            let open =
                |place: &Option<usize>| place.map(|at| Source::open(&*group, at)).transpose();
            let mut sources = places.iter().map(open).collect::<Result<Vec<_>>>()?;
            let height = usize::try_from(group.metadata().num_rows())?;
            for first in (0..height).step_by(BATCH) {
                let count = BATCH.min(height - first);
                for (index, source) in sources.iter_mut().enumerate() {
                    let mut slots = batch.column(index).take(count);
                    match source {
                        Some(source) => source.read(count, &mut slots, &mut texts[index])?,
                        None => slots.for_each(|slot| *slot = Value::Null),
                    }
                }
                for values in batch.rows().take(count) {
                    number += 1;
                    visit(number, accepted(columns, values));
                }
            }
        }
        Ok(())
    }
}

/// The values in their columns' own types, or the name of a column that has no place for its own.
fn accepted<'a>(columns: &'a [Column], values: &'a mut [Value]) -> Result<&'a [Value], &'a str> {
    for (column, value) in columns.iter().zip(&mut *values) {
        if !column.accept(value) {
            return Err(&column.name);
        }
    }
    Ok(values)
}

/// Some rows, filled by column and read by row.
struct Batch {
    values: Vec<Value>,
    width: usize,
}

impl Batch {
    fn new(width: usize) -> Self {
        let values = vec![Value::Null; BATCH * width];
        Self { values, width }
    }

    fn column(&mut self, index: usize) -> impl Iterator<Item = &mut Value> {
        self.rows().map(move |row| &mut row[index])
    }

    fn rows(&mut self) -> impl Iterator<Item = &mut [Value]> {
        self.values.chunks_exact_mut(self.width)
    }
}

/// One column of one row group.
struct Source {
    reader: ColumnReader,
    stored: ColumnDescPtr,
}

impl Source {
    fn open(group: &dyn RowGroupReader, place: usize) -> Result<Self> {
        Ok(Self {
            reader: group.get_column_reader(place)?,
            stored: group.metadata().column(place).column_descr_ptr(),
        })
    }

    /// Fills `count` slots.
    fn read<'a>(
        &mut self,
        count: usize,
        slots: impl Iterator<Item = &'a mut Value>,
        texts: &mut Texts,
    ) -> Result<()> {
        let Self { reader, stored } = self;
        let is_unsigned = stored.converted_type() == ConvertedType::UINT_32;
        let widen = |integer: i32| match is_unsigned {
            true => i64::from(integer.cast_unsigned()),
            false => i64::from(integer),
        };
        let fill = Fill { count, slots };
        let unusable = || ParquetError::General(format!("`{}` has the wrong type", stored.name()));
        match reader {
            _ if stored.path().parts().len() > 1 || stored.max_rep_level() > 0 => Err(unusable()),
            ColumnReader::BoolColumnReader(reader) => fill.with(reader, Value::Bool),
            ColumnReader::Int32ColumnReader(reader) => {
                fill.with(reader, |integer| Value::Integer(widen(integer)))
            }
            ColumnReader::Int64ColumnReader(reader) => fill.with(reader, Value::Integer),
            ColumnReader::FloatColumnReader(reader) => {
                fill.with(reader, |float| Value::Float(float.into()))
            }
            ColumnReader::DoubleColumnReader(reader) => fill.with(reader, Value::Float),
            ColumnReader::ByteArrayColumnReader(reader) => {
                fill.with(reader, |bytes| texts.share(&bytes))
            }
            _ => Err(unusable()),
        }
    }
}

struct Fill<Slots> {
    count: usize,
    slots: Slots,
}

impl<'a, Slots: Iterator<Item = &'a mut Value>> Fill<Slots> {
    fn with<T: DataType>(
        self,
        reader: &mut ColumnReaderImpl<T>,
        convert: impl FnMut(T::T) -> Value,
    ) -> Result<()> {
        let mut levels = Vec::with_capacity(self.count);
        let mut present = Vec::with_capacity(self.count);
        let (read, ..) = reader.read_records(self.count, Some(&mut levels), None, &mut present)?;
        if read != self.count {
            return Err(ParquetError::EOF("a column ends early".into()));
        }
        let mut present = present.into_iter().map(convert);
        for (row, slot) in self.slots.enumerate() {
            // A column that cannot be null has no levels.
            *slot = match levels.get(row) {
                Some(0) => Value::Null,
                _ => present.next().unwrap_or(Value::Null),
            };
        }
        Ok(())
    }
}

/// Most text repeats from row to row, and is then held once. So is any long text that repeats.
#[derive(Default)]
struct Texts {
    last: Text,
    long: HashMap<Arc<str>, Text>,
}

impl Texts {
    fn share(&mut self, bytes: &ByteArray) -> Value {
        const LONG: usize = 1000;
        if self.last.as_bytes() != bytes.data() {
            let text = String::from_utf8_lossy(bytes.data());
            self.last = Text::from(text);
            if self.last.len() > LONG {
                let known = self.long.entry(Arc::clone(&self.last));
                self.last = known.or_insert(self.last.clone()).clone();
            }
        }
        Value::Text(self.last.clone())
    }
}
