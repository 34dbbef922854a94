//! Rows to and from disk. `docs/results.md` describes the folder.
//!
//! While trials run, their rows go to a [`Journal`]. When all are done, an [`Update`] writes the
//! tables anew and the journals are removed.

mod journal;
mod lock;
mod manifest;
mod parquet;
mod results;
mod table;
#[cfg(test)]
mod tests;
mod update;

use std::path::{Path, PathBuf};

pub use journal::{Journal, row_line};
pub use manifest::{Manifest, Run};
pub use results::{GameResults, Results};
pub use update::Update;

use crate::domain::{Games, Row, Schema};
use crate::{Error, Result};

/// Every row of one game that a folder holds.
#[derive(Default)]
pub struct FoundRows {
    pub table: Vec<Row>,
    pub aside: Vec<Row>,
    /// Not yet in any table.
    pub journalled: Vec<Row>,
}

/// A results folder as a run finds it. It need not exist.
pub struct Store {
    pub folder: PathBuf,
    /// The manifest's runs, and then those that only journals know of.
    pub runs: Vec<Run>,
    manifest: Option<Manifest>,
    journals: journal::Contents,
}

impl Store {
    /// Fails unless this version may write to the folder.
    pub fn check(folder: &Path, games: Games) -> Result<Option<Manifest>> {
        if folder.exists() && !folder.is_dir() {
            return Err(Error::in_file(
                folder,
                "is a file, but results need a folder",
            ));
        }
        journal::check_versions(folder)?;
        if let Some(manifest) = Manifest::read(folder, games)? {
            return Ok(Some(manifest));
        }
        let trials = games.iter().map(|game| game.schema());
        let inputs = games.iter().filter_map(|game| game.inputs_schema());
        for path in trials
            .chain(inputs)
            .map(|schema| table::path(folder, schema))
        {
            if path.exists() {
                let cause =
                    "has no manifest.json beside it; move it away, or choose another --results";
                return Err(Error::in_file(&path, cause));
            }
        }
        Ok(None)
    }

    pub fn read(folder: &Path, games: Games) -> Result<Self> {
        let manifest = Self::check(folder, games)?;
        let mut runs = manifest
            .as_ref()
            .map_or_else(Vec::new, |manifest| manifest.runs.clone());
        let journals = journal::Contents::read(folder, &mut runs)?;
        Ok(Self {
            folder: folder.to_owned(),
            runs,
            manifest,
            journals,
        })
    }

    pub fn rows(&self, schema: &Schema) -> Result<FoundRows> {
        let read = |path: PathBuf| {
            if !path.exists() {
                return Ok(Vec::new());
            }
            table::read_rows(&path, schema).map_err(|error| {
                Error::Input(format!(
                    "{error}; move the file away to compute its rows again"
                ))
            })
        };
        Ok(FoundRows {
            table: read(table::path(&self.folder, schema))?,
            aside: read(table::aside_path(&self.folder, schema))?,
            journalled: self.journals.rows(schema),
        })
    }

    /// Rows of runs before this one are not to be reused: it began to replace them all, and was
    /// interrupted.
    pub fn first_valid_run(&self) -> u64 {
        let merged = self
            .manifest
            .as_ref()
            .map_or(0, |manifest| manifest.runs.len());
        let replaces_all =
            |&number: &usize| self.runs[number].fresh && self.runs[number].shard.is_none();
        (merged..self.runs.len()).rfind(replaces_all).unwrap_or(0) as u64
    }
}
