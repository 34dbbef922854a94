//! Replacing a folder's tables so that no failure loses a row.
//!
//! Every new file is written in full before the first takes its place. They then take their places in an order that
//! keeps each row in at least one file, and each row's run in the manifest, at every moment.

use std::fs::{self, File};
use std::path::PathBuf;

use super::manifest::FORMAT_VERSION;
use super::results::PUZZLES;
use super::{Manifest, PuzzleRow, Store, aside_path, parquet, table_path};
use crate::domain::columns::Column;
use crate::domain::{Game, Row, all_columns};
use crate::experiment::Resolved;
use crate::files::Staged;
use crate::{Error, Result};

enum Step {
    Replace(Staged),
    Remove(PathBuf),
}

pub struct Update {
    folder: PathBuf,
    manifest: Manifest,
    steps: Vec<Step>,
}

impl Update {
    /// The caller must hold the lock of a whole run.
    pub fn new(store: Store, experiment: Resolved) -> Result<Self> {
        let Store {
            folder,
            runs,
            manifest: old,
            ..
        } = store;
        Staged::remove_leftovers(&folder);
        Staged::remove_leftovers(&folder.join("aside"));
        let manifest = Manifest {
            format_version: FORMAT_VERSION,
            experiment,
            runs,
        };
        let mut steps = Vec::new();
        if old.as_ref() != Some(&manifest) {
            let json = serde_json::to_string_pretty(&manifest)
                .expect("a manifest always serialises")
                + "\n";
            let staged = Staged::new(&Manifest::path(&folder), |file| {
                file.write_all(json.as_bytes())
            })?;
            steps.push(Step::Replace(staged.durable()?));
        }
        Ok(Self {
            folder,
            manifest,
            steps,
        })
    }

    pub fn set_table<G: Game>(&mut self, rows: &[Row<G::Record>]) -> Result<()> {
        self.set(table_path(&self.folder, G::NAME), &all_columns(), rows)
    }

    pub fn set_aside<G: Game>(&mut self, rows: &[Row<G::Record>]) -> Result<()> {
        self.set(aside_path(&self.folder, G::NAME), &all_columns(), rows)
    }

    pub fn set_puzzles(&mut self, rows: &[PuzzleRow]) -> Result<()> {
        let (path, columns) = (table_path(&self.folder, PUZZLES), PuzzleRow::columns());
        if parquet::read(&path, &columns).is_ok_and(|stored| stored == rows) {
            Ok(())
        } else {
            self.set(path, &columns, rows)
        }
    }

    /// A table without rows has no file.
    fn set<T>(&mut self, path: PathBuf, columns: &[Column<T>], rows: &[T]) -> Result<()> {
        self.steps.push(if rows.is_empty() {
            Step::Remove(path)
        } else {
            Step::Replace(parquet::stage(&path, columns, rows)?)
        });
        Ok(())
    }

    /// Makes the changes, in the order in which they were asked for.
    pub fn commit(self) -> Result<Manifest> {
        for step in self.steps {
            match step {
                Step::Replace(staged) => staged.commit()?,
                Step::Remove(path) if path.exists() => {
                    fs::remove_file(&path).map_err(|cause| Error::writing(&path, cause))?
                }
                Step::Remove(_) => {}
            }
        }
        let _ = fs::remove_dir(self.folder.join("aside"));
        // The new names must be on the disk before the journals go. Not every file system can sync a folder.
        for folder in [self.folder.join("aside"), self.folder] {
            let _ = File::open(folder).and_then(|folder| folder.sync_all());
        }
        Ok(self.manifest)
    }
}
