//! Rows to and from disk. `docs/results.md` describes the folder.
//!
//! While trials run, their rows go to a [`journal`]. When all are done, an [`Update`] writes the tables anew and the
//! journals are removed.

mod journal;
mod manifest;
mod parquet;
mod results;
mod update;

use std::path::{Path, PathBuf};

pub use journal::{Journal, Line};
pub use manifest::{Manifest, Run};
pub use results::{PuzzleRow, Results};
pub use update::Update;

use crate::domain::{Game, Game2048, Row, Slider, all_columns};
use crate::{Error, Result};

/// Every row of one game that a folder holds.
pub struct Stored<R> {
    pub table: Vec<Row<R>>,
    pub aside: Vec<Row<R>>,
    /// Not yet in any table.
    pub journalled: Vec<Row<R>>,
    /// Rows of earlier runs are not to be reused: this one began to replace them all, and was interrupted.
    pub first_valid_run: u64,
}

/// A results folder as a run finds it. It need not exist.
pub struct Store {
    folder: PathBuf,
    /// The manifest's runs, and then those that only journals know of.
    pub runs: Vec<Run>,
    manifest: Option<Manifest>,
    journals: journal::Contents,
}

impl Store {
    /// Fails unless this version may write to the folder.
    pub fn check(folder: &Path) -> Result<Option<Manifest>> {
        if folder.exists() && !folder.is_dir() {
            return Err(Error::in_file(
                folder,
                "is a file, but results need a folder",
            ));
        }
        journal::check_versions(folder)?;
        let manifest = Manifest::read(folder)?;
        let tables = [Game2048::NAME, Slider::NAME, results::PUZZLES];
        match tables
            .into_iter()
            .map(|name| table_path(folder, name))
            .find(|path| path.exists())
        {
            Some(path) if manifest.is_none() => Err(Error::in_file(
                &path,
                "has no manifest.json beside it; move it away, or choose another --results",
            )),
            _ => Ok(manifest),
        }
    }

    pub fn read(folder: &Path) -> Result<Self> {
        let manifest = Self::check(folder)?;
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

    pub fn rows<G: Game>(&self) -> Result<Stored<G::Record>> {
        let with_cure = |error: Error| {
            Error::Input(format!(
                "{error}; move the file away to compute its rows again"
            ))
        };
        let read = |path: PathBuf| {
            if path.exists() {
                parquet::read(&path, &all_columns()).map_err(with_cure)
            } else {
                Ok(Vec::new())
            }
        };
        let merged = self
            .manifest
            .as_ref()
            .map_or(0, |manifest| manifest.runs.len());
        let fresh = (merged..self.runs.len())
            .rfind(|&number| self.runs[number].fresh && self.runs[number].shard.is_none());
        Ok(Stored {
            first_valid_run: fresh.unwrap_or(0) as u64,
            table: read(table_path(&self.folder, G::NAME))?,
            aside: read(aside_path(&self.folder, G::NAME))?,
            journalled: self.journals.rows::<G>(),
        })
    }
}

fn table_path(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}.parquet"))
}

fn aside_path(folder: &Path, name: &str) -> PathBuf {
    table_path(&folder.join("aside"), name)
}
