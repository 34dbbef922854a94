//! Tables that another tool has measured: reading one in parquet, and storing its rows as results.

use std::fs::File;
use std::path::Path;

use csv::StringRecord;
use polars::prelude::{AnyValue, ArrowDataType, ArrowTimeUnit, Column, PlSmallStr};

use super::parquet::{self, ParquetFile};
use super::{Journal, Run, Store, Update};
use crate::domain::{Games, RowOf, Runnable, Source};
use crate::experiment::ExperimentSpec;
use crate::sheet::{Sheet, SheetRow};
use crate::{Error, Result};

/// The `solver` of an imported row.
pub const IMPORTED: &str = "imported";

/// Its rows are numbered as lines, from 1. A column of a type that cannot be read is left out.
pub fn read_parquet(path: &Path) -> Result<Sheet> {
    let file = File::open(path).map_err(|cause| Error::in_file(path, cause))?;
    let opened = parquet::read_warily(|| {
        let file = ParquetFile::open(file)?;
        file.check_sizes().map(|()| file)
    });
    let unreadable = |cause| Error::in_file(path, format!("cannot be read as parquet: {cause}"));
    let file = opened.map_err(unreadable)?;
    let schema = parquet::read_warily(|| file.arrow_schema()).ok();
    let read = |name: PlSmallStr| {
        let field = schema.as_ref().and_then(|schema| schema.get(&name));
        let frame = parquet::read_warily(|| file.select(&[name])).ok()?;
        let column = frame.into_columns().pop()?;
        match field.map(|field| &field.dtype) {
            Some(&ArrowDataType::Duration(unit)) => in_seconds(&column, unit),
            _ => Some(column),
        }
    };
    let columns: Vec<Column> = file.names().into_iter().filter_map(read).collect();
    let row = |index: usize| SheetRow {
        line: index + 1,
        cells: columns
            .iter()
            .map(|column| spelled(column.get(index).unwrap_or_default()))
            .collect::<StringRecord>(),
    };
    Ok(Sheet {
        file: path.display().to_string(),
        header_line: 1,
        headings: columns
            .iter()
            .map(|column| column.name().to_string())
            .collect(),
        rows: (0..columns.first().map_or(0, Column::len))
            .map(row)
            .collect(),
        delimiter: b',',
    })
}

fn in_seconds(ticks: &Column, unit: ArrowTimeUnit) -> Option<Column> {
    let per_second = match unit {
        ArrowTimeUnit::Second => 1.0,
        ArrowTimeUnit::Millisecond => 1e3,
        ArrowTimeUnit::Microsecond => 1e6,
        ArrowTimeUnit::Nanosecond => 1e9,
    };
    let seconds = ticks.i64().ok()?.iter();
    let seconds: Vec<_> = seconds.map(|own| Some(own? as f64 / per_second)).collect();
    Some(Column::new(ticks.name().clone(), seconds))
}

fn spelled(value: AnyValue) -> String {
    match value {
        AnyValue::Null => String::new(),
        // polars would round these.
        AnyValue::Float64(float) => float.to_string(),
        AnyValue::Float32(float) => float.to_string(),
        _ => value.str_value().into(),
    }
}

/// Makes some rows a folder's results. Those of an earlier import are set aside, and any other
/// results are refused.
pub fn store<G: Runnable>(
    folder: &Path,
    games: Games,
    experiment: ExperimentSpec,
    rows: &[RowOf<G>],
) -> Result<()> {
    let last = Store::check(folder, games)?.manifest;
    let sections = last
        .iter()
        .flat_map(|own| own.experiment.sections.values().flatten());
    let mut variants = sections.flat_map(|section| &section.variants);
    if variants.any(|spec| &*spec.solver != IMPORTED) || super::journal::has_entries(folder) {
        let cause = "holds the results of an experiment; choose another --results";
        return Err(Error::in_file(folder, cause));
    }
    let journal = Journal::lock(folder, None)?;
    let mut store = Store::read(folder, games)?;
    let (earlier, finished) = (store.take_rows::<G>()?, store.finished_journals());
    let run = store.runs.len() as u64;
    store.runs.push(Run {
        started: format!("{:.3}", jiff::Timestamp::now()),
        ..Run::lost(format!("{IMPORTED}-{run}"))
    });
    let rows = rows.iter().map(|row| RowOf::<G> { run, ..row.clone() });
    let mut update = Update::new(store)?;
    update.set_rows::<G>(rows, None, earlier.rows().collect(), &earlier.aside)?;
    update.commit(experiment)?;
    journal.remove(&finished)
}
