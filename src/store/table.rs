//! Opening a table, with the one defence against damage.
//!
//! The manifest has a hash of each table's file. A file that fits it is just as it was written. Any
//! other may have been damaged, edited or only saved again by another tool, so each of its rows is
//! compared with its own checksum.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use polars::prelude::{DataFrame, PlSmallStr, PolarsResult, polars_ensure};

use super::conform::conform;
use super::layout::{self, CHECKSUM};
use super::manifest::FoundManifest;
use super::parquet::{self, ParquetFile};
use super::{checksum, older};
use crate::domain::{
    Cell, ColumnSpec, GameInfo, Kind, METRIC_PREFIX, Record, Row, Source, StoredRow, StoredTable,
};
use crate::words::{counted, excerpt};
use crate::{Error, Result, files};

pub const ASIDE: &str = "aside";
/// The damaged rows of a table that are named one by one.
const MOST_NAMED: usize = 10;

/// The path within a results folder of a table.
pub fn file_name(table: &str) -> String {
    format!("{table}.parquet")
}

/// The same for the rows of a game that the experiment no longer asks for.
pub fn aside_name(table: &str) -> String {
    format!("{ASIDE}/{}", file_name(table))
}

/// When rows are compared with their checksums.
#[derive(Clone, Copy, PartialEq)]
pub enum Checksums {
    Always,
    IfTheFileDiffers,
}

#[derive(Debug)]
pub struct OpenTable {
    pub path: PathBuf,
    /// With the rows that have changed.
    pub table: StoredTable,
    pub is_as_written: bool,
    /// The indices of the rows that no longer fit their checksums.
    pub changed: Vec<usize>,
    /// What is wrong with each row that could not be made out.
    pub unfit: Vec<String>,
}

/// Why a table was not opened.
pub enum Unopened {
    Missing,
    /// What the system will not let be read is not known to be damaged.
    Refused(Error),
    Unreadable(String),
}

impl Unopened {
    pub fn at(self, path: &Path) -> Error {
        match self {
            Self::Missing => Error::in_file(path, "is missing"),
            Self::Refused(error) => error,
            Self::Unreadable(cause) => Error::in_file(
                path,
                format!("cannot be read as a table of results: {cause}"),
            ),
        }
    }
}

impl OpenTable {
    /// Opens a table of trials. `name` is its path within the folder.
    pub fn open(
        folder: &Path,
        name: &str,
        game: &GameInfo,
        found: &FoundManifest,
        checksums: Checksums,
    ) -> Result<Self, Unopened> {
        let path = folder.join(name);
        let (file, is_as_written) = open_file(&path, found.hash_of(name))?;
        let mut opened = parquet::read_warily(|| {
            let file = ParquetFile::open(file)?;
            if is_as_written && checksums == Checksums::IfTheFileDiffers {
                return Ok(Self::whole(path, StoredTable::of_trials(game, file)));
            }
            let (frame, unfit) = read_whole(&file, &layout::declared(game))?;
            let table = StoredTable::of_trials(game, frame);
            Ok(Self {
                changed: changed_rows(&table, found)?,
                unfit,
                is_as_written,
                ..Self::whole(path, table)
            })
        })
        .map_err(|cause| Unopened::Unreadable(cause.to_string()))?;
        if found.is_older() {
            opened.table = StoredTable::of_trials(
                game,
                older::shareable_frame(opened.table.frame(), &found.secrets),
            );
        }
        Ok(opened)
    }

    pub fn whole(path: PathBuf, table: StoredTable) -> Self {
        Self {
            path,
            table,
            is_as_written: true,
            changed: Vec::new(),
            unfit: Vec::new(),
        }
    }

    pub fn intact_rows(&self) -> impl Iterator<Item = StoredRow<'_>> {
        self.table
            .rows()
            .filter(|row| self.changed.binary_search(&row.index).is_err())
    }

    pub fn intact_records<R: Record + Default>(&self) -> Vec<Row<R>> {
        Row::all_of(self.intact_rows())
    }

    /// Names the rows that have changed or cannot be made out.
    pub fn faults(&self) -> Vec<String> {
        let name = |&index: &usize| {
            let row = self.table.row(index);
            let input = excerpt(&row.input_name().to_string());
            format!(
                "{}, {input}: the row has changed since it was stored",
                row.variant()
            )
        };
        let all = self
            .changed
            .iter()
            .map(name)
            .chain(self.unfit.iter().cloned());
        let mut faults: Vec<String> = all.take(MOST_NAMED).collect();
        let unnamed = self.changed.len() + self.unfit.len() - faults.len();
        if unnamed > 0 {
            faults.push(format!("{} changed too", counted(unnamed, "more row")));
        }
        faults
            .iter()
            .map(|fault| format!("{}: {fault}", self.path.display()))
            .collect()
    }

    pub fn has_doubled_row(&self) -> bool {
        let mut seen = std::collections::BTreeSet::new();
        !self.is_as_written
            && !self
                .table
                .rows()
                .all(|row| seen.insert((row.variant(), row.key())))
    }
}

/// Reads a game's table of inputs. Its rows have no checksums, but each is known by its own hash.
pub fn read_inputs(path: &Path, columns: &[ColumnSpec]) -> Result<DataFrame> {
    let (file, _) = open_file(path, None).map_err(|cause| cause.at(path))?;
    let read = parquet::read_warily(|| read_whole(&ParquetFile::open(file)?, columns));
    let (frame, _) = read.map_err(|cause| Unopened::Unreadable(cause.to_string()).at(path))?;
    Ok(frame)
}

/// Whether a file is there and has some hash.
pub fn has_hash(path: &Path, hash: &str) -> bool {
    matches!(open_file(path, Some(hash)), Ok((_, true)))
}

/// With the file comes whether it has the hash.
fn open_file(path: &Path, hash: Option<&str>) -> Result<(File, bool), Unopened> {
    let open = || -> std::io::Result<_> {
        let file = File::open(path)?;
        let has_hash = hash.is_some() && hash == Some(&files::hash_of(&file)?);
        Ok((file, has_hash))
    };
    open().map_err(|cause| match cause.kind() {
        std::io::ErrorKind::NotFound => Unopened::Missing,
        _ => Unopened::Refused(Error::in_file(path, cause)),
    })
}

/// The declared columns, the metrics and the parameters, less the rows that cannot be made out.
/// With them comes what is wrong with each of those rows.
fn read_whole(
    file: &ParquetFile,
    columns: &[ColumnSpec],
) -> PolarsResult<(DataFrame, Vec<String>)> {
    const METRIC: ColumnSpec = ColumnSpec {
        name: METRIC_PREFIX,
        kind: Kind::Float,
        is_nullable: true,
    };
    file.check_sizes()?;
    let mut declared: Vec<(PlSmallStr, ColumnSpec)> = columns
        .iter()
        .map(|spec| (spec.name.into(), *spec))
        .collect();
    let mut names = file.names();
    declared.extend(
        names
            .iter()
            .filter(|name| name.starts_with(METRIC_PREFIX))
            .map(|name| (name.clone(), METRIC)),
    );
    names.retain(|name| name.starts_with("param_") || declared.iter().any(|(own, _)| own == name));
    conform(file.select(&names)?, &declared)
}

fn changed_rows(table: &StoredTable, found: &FoundManifest) -> PolarsResult<Vec<usize>> {
    if table.column(CHECKSUM.name).is_none() {
        polars_ensure!(found.may_be_format_1(), ComputeError: "it has lost its checksums");
        return Ok(Vec::new());
    }
    let stored = table.cells_once(CHECKSUM.name, CHECKSUM.kind);
    let changed = table
        .rows()
        .filter(|&row| Arc::<str>::view(&stored, row.index) != Some(&checksum::of_stored_row(row)));
    Ok(changed.map(|row| row.index).collect())
}
