//! A finished results folder, for reading.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Manifest, Store, journal, parquet, table_path};
use crate::domain::columns::{Column, columns};
use crate::domain::{Game, Game2048, Game2048Record, Row, Slider, SliderRecord, all_columns};
use crate::games::slider::dataset::NamedPuzzle;
use crate::{Error, Result};

pub const PUZZLES: &str = "puzzles";

/// A row of `puzzles.parquet`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PuzzleRow {
    pub filename: Arc<str>,
    /// The hash that the slider table refers to.
    pub puzzle: Arc<str>,
    /// The puzzle in the challenge's format.
    pub text: Arc<str>,
}

impl PuzzleRow {
    pub fn columns() -> Vec<Column<Self>> {
        columns!(Self: filename, puzzle, text)
    }

    pub fn of(named: &NamedPuzzle) -> Self {
        Self {
            filename: Arc::clone(&named.name),
            puzzle: Arc::clone(&named.hash),
            text: named.puzzle.to_string().into(),
        }
    }
}

/// The rows of one experiment.
#[derive(Debug)]
pub struct Results {
    pub(crate) folder: PathBuf,
    pub(crate) manifest: Manifest,
    pub(crate) game2048: Vec<Row<Game2048Record>>,
    pub(crate) slider: Vec<Row<SliderRecord>>,
}

impl Results {
    /// Reads a results folder.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref();
        let manifest = Store::check(folder)?.ok_or_else(|| {
            let cause = match folder {
                _ if !folder.exists() => "there is no such folder",
                _ if Self::has_unmerged_rows(folder) => {
                    "its run has not finished; `harness run` completes it"
                }
                _ => "this is no results folder: it has no manifest.json",
            };
            Error::in_file(folder, cause)
        })?;
        fn table<G: Game>(folder: &Path, is_there: bool) -> Result<Vec<Row<G::Record>>> {
            if is_there {
                parquet::read(&table_path(folder, G::NAME), &all_columns())
            } else {
                Ok(Vec::new())
            }
        }
        Ok(Self {
            game2048: table::<Game2048>(folder, manifest.experiment.game2048.is_some())?,
            slider: table::<Slider>(folder, manifest.experiment.slider.is_some())?,
            folder: folder.to_owned(),
            manifest,
        })
    }

    /// The 2048 table.
    pub fn game2048(&self) -> &[Row<Game2048Record>] {
        &self.game2048
    }

    /// The Tile-Slider table.
    pub fn slider(&self) -> &[Row<SliderRecord>] {
        &self.slider
    }

    /// The trials of both games whose solver is at fault.
    pub(crate) fn faults(&self) -> usize {
        let outcomes = self
            .game2048
            .iter()
            .map(|row| row.outcome)
            .chain(self.slider.iter().map(|row| row.outcome));
        outcomes.filter(|outcome| outcome.is_fault()).count()
    }

    pub(crate) fn puzzles(&self) -> Result<Vec<PuzzleRow>> {
        parquet::read(&table_path(&self.folder, PUZZLES), &PuzzleRow::columns())
    }

    /// Whether a run or shard has rows in the folder that the tables lack.
    pub(crate) fn has_unmerged_rows(folder: &Path) -> bool {
        !journal::list(folder).is_empty()
    }
}
