//! The columns of a table of trials.
//!
//! They come in this order: those that every game has, the game's own, those that later formats add,
//! the metrics and the parameters.

use std::collections::BTreeSet;
use std::io;
use std::sync::Arc;

use super::checksum;
use super::parquet::{self, Table};
use crate::Params;
use crate::domain::{
    Column, ColumnType, Extras, Field, FieldType, METRIC_PREFIX, ParamColumns, Row, Schema, Value,
};

const BATCH: Field<Option<u64>> = Field::new(0, "batch");
const FILES: Field<Option<Arc<str>>> = Field::new(1, "files");
const STARTUP_SECONDS: Field<Option<f64>> = Field::new(2, "startup_seconds");
const STDERR: Field<Option<Arc<str>>> = Field::new(3, "stderr");
const IS_COPY: Field<Option<bool>> = Field::new(4, "is_copy");
const CHECKSUM: Field<Option<Arc<str>>> = Field::new(5, "checksum");

pub struct Layout {
    /// Up to the checksum.
    columns: Vec<Column>,
    /// The number of those before the ones that formats 2 and 3 add.
    base_width: usize,
}

/// Whether rows are compared with their checksums as they are read.
#[derive(Clone, Copy, PartialEq)]
pub enum Checksums {
    Compared,
    /// Only a file that is just as it was written is spared the comparison.
    Trusted,
}

/// Receives a row's number, and the row or the name of a column whose value is wrong.
type Visit<'a> = &'a mut dyn FnMut(usize, Result<Row, &str>);

impl Layout {
    pub fn of(schema: &Schema) -> Self {
        let added = Schema::new("added")
            .with(BATCH)
            .with(FILES)
            .with_optional(STARTUP_SECONDS)
            .with_optional(STDERR)
            .with_optional(IS_COPY)
            .with(CHECKSUM);
        let base = Row::columns(schema);
        Self {
            base_width: base.len(),
            columns: [base, added.columns].concat(),
        }
    }

    pub fn checksum(&self, row: &Row) -> Arc<str> {
        checksum::of_row(&self.columns, &before_checksum(row), row.extras())
    }

    pub fn encode(&self, rows: &[Row]) -> io::Result<Vec<u8>> {
        let metrics = BTreeSet::from_iter(rows.iter().flat_map(|row| row.extras().metrics.keys()));
        let variants = || rows.chunk_by(|a, b| a.params == b.params);
        let params = ParamColumns::of(&Vec::from_iter(variants().map(params_of)));
        let mut columns = self.columns.clone();
        columns.extend(metrics.iter().map(|name| metric_column(name)));
        columns.extend(params.columns());

        let encode_row = |row: &Row, param_values: &[Value]| {
            let mut values = before_checksum(row);
            let checksum = checksum::of_row(&self.columns, &values, row.extras());
            values.push(checksum.into_value());
            values.extend(metrics.iter().map(|name| row.metric(name).into_value()));
            values.extend_from_slice(param_values);
            values
        };
        let encoded = variants().flat_map(|rows| {
            let param_values = params.values(&params_of(rows));
            rows.iter().map(move |row| encode_row(row, &param_values))
        });
        parquet::encode(&columns, encoded)
    }

    pub fn is_format_1(&self, table: &Table) -> bool {
        let added = &self.columns[self.base_width..];
        !table
            .names()
            .any(|name| added.iter().any(|column| column.name == name))
    }

    /// The parameters' columns only repeat `params`, and are not read.
    pub fn decode(&self, table: &Table, checksums: Checksums, visit: Visit) -> Result<(), String> {
        if self.is_format_1(table) {
            return table.for_each_row(&self.columns[..self.base_width], &mut |number, values| {
                match values {
                    Ok(values) => visit(number, Row::from_values(values)),
                    Err(column) => visit(number, Err(column)),
                }
            });
        }
        let names = table
            .names()
            .filter_map(|name| name.strip_prefix(METRIC_PREFIX));
        let metrics: Vec<Arc<str>> = names.map(Arc::from).collect();
        let mut columns = self.columns.clone();
        if checksums == Checksums::Trusted {
            columns.retain(|column| column.name != CHECKSUM.name);
        }
        columns.extend(metrics.iter().map(|name| metric_column(name)));
        table.for_each_row(&columns, &mut |number, values| {
            let row = values.and_then(|values| self.decode_row(values, &metrics, checksums));
            visit(number, row);
        })
    }

    fn decode_row(
        &self,
        values: &[Value],
        metrics: &[Arc<str>],
        checksums: Checksums,
    ) -> Result<Row, &'static str> {
        let (fixed, metric_values) = values.split_at(values.len() - metrics.len());
        let (base, added) = fixed.split_at(self.base_width);
        let metric = |(name, value)| Some((Arc::clone(name), f64::from_value(value)?));
        let extras = Extras {
            startup_seconds: STARTUP_SECONDS.read(added),
            stderr: STDERR.read(added).cloned(),
            is_copy: IS_COPY.read(added) == Some(true),
            metrics: metrics
                .iter()
                .zip(metric_values)
                .filter_map(metric)
                .collect(),
        };
        let checksum = || checksum::of_row(&self.columns, &fixed[..fixed.len() - 1], &extras);
        let is_changed =
            checksums == Checksums::Compared && CHECKSUM.read(added) != Some(&checksum());
        Ok(Row {
            batch: BATCH.read(added),
            files: FILES.read(added).cloned(),
            extras: extras.shared(),
            is_changed,
            ..Row::from_values(base)?
        })
    }
}

fn before_checksum(row: &Row) -> Vec<Value> {
    let mut values = row.to_values();
    values.extend([
        row.batch.into_value(),
        row.files.clone().into_value(),
        row.extras().startup_seconds.into_value(),
        row.extras().stderr.clone().into_value(),
        row.extras().is_copy.then_some(true).into_value(),
    ]);
    values
}

fn metric_column(name: &str) -> Column {
    Column::optional([METRIC_PREFIX, name].concat(), ColumnType::Float)
}

/// Parses the parameters of one variant's rows.
fn params_of(rows: &[Row]) -> Params {
    serde_json::from_str(&rows[0].params).unwrap_or_default()
}
