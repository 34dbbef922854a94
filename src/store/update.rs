//! Replacing a folder's tables so that no failure loses a row.
//!
//! Every new file is written in full before the first takes its place. They then take their places
//! in an order that keeps each row in at least one file, and each row's run in the manifest, at
//! every moment.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::PathBuf;

use super::manifest::FORMAT_VERSION;
use super::{FoundRows, Manifest, Store, table};
use crate::domain::{Row, Schema, TrialId, Values};
use crate::experiment::ExperimentSpec;
use crate::files::Staged;
use crate::{Error, Result};

pub(super) enum Step {
    Replace(Staged),
    /// A table without rows has no file.
    Remove(PathBuf),
}

pub struct Update {
    folder: PathBuf,
    manifest: Manifest,
    pub(super) steps: Vec<Step>,
}

impl Update {
    /// The caller must hold the lock of a whole run.
    pub fn new(store: Store, experiment: ExperimentSpec) -> Result<Self> {
        let folder = store.folder;
        Staged::remove_leftovers(&folder);
        Staged::remove_leftovers(&table::aside_folder(&folder));
        let manifest = Manifest {
            format_version: FORMAT_VERSION,
            experiment,
            runs: store.runs,
        };
        let mut steps = Vec::new();
        if store.manifest.as_ref() != Some(&manifest) {
            let staged = Staged::new(&Manifest::path(&folder), |file| {
                serde_json::to_writer_pretty(&mut *file, &manifest)?;
                writeln!(file)
            })?;
            steps.push(Step::Replace(staged.durable()?));
        }
        Ok(Self {
            folder,
            manifest,
            steps,
        })
    }

    /// Makes `rows` a game's table, and `aside` what is set aside. Between them they must hold
    /// every trial that was found.
    pub fn set_rows(
        &mut self,
        schema: &Schema,
        found: &FoundRows,
        rows: &[Row],
        mut aside: Vec<Row>,
    ) -> Result<()> {
        let aside_path = table::aside_path(&self.folder, schema);
        aside.sort_by_key(|row| row.trial);

        // A row that comes back must stay aside until the table that holds it is in place.
        let staying: HashSet<TrialId> = aside.iter().map(|row| row.trial).collect();
        let returning = found
            .aside
            .iter()
            .filter(|row| !staying.contains(&row.trial));
        let mut aside_meanwhile = Vec::from_iter(aside.iter().chain(returning).cloned());
        aside_meanwhile.sort_by_key(|row| row.trial);

        if aside_meanwhile != found.aside {
            self.replace(aside_path.clone(), schema, &aside_meanwhile)?;
        }
        if rows != found.table {
            self.replace(table::path(&self.folder, schema), schema, rows)?;
        }
        if aside.len() != aside_meanwhile.len() {
            self.replace(aside_path, schema, &aside)?;
        }
        Ok(())
    }

    pub fn set_inputs(&mut self, schema: &Schema, inputs: &[Values]) -> Result<()> {
        let path = table::path(&self.folder, schema);
        if inputs.is_empty() {
            self.steps.push(Step::Remove(path));
        } else if !table::read_inputs(&path, schema).is_ok_and(|stored| stored == inputs) {
            self.steps
                .push(Step::Replace(table::stage_inputs(&path, schema, inputs)?));
        }
        Ok(())
    }

    fn replace(&mut self, path: PathBuf, schema: &Schema, rows: &[Row]) -> Result<()> {
        self.steps.push(match rows {
            [] => Step::Remove(path),
            _ => Step::Replace(table::stage_rows(&path, schema, rows)?),
        });
        Ok(())
    }

    /// Makes the changes, in the order in which they were asked for.
    pub fn commit(self) -> Result<Manifest> {
        for step in self.steps {
            match step {
                Step::Replace(staged) => staged.commit()?,
                Step::Remove(path) if path.exists() => {
                    fs::remove_file(&path).map_err(|cause| Error::writing(&path, cause))?;
                }
                Step::Remove(_) => {}
            }
        }
        let aside = table::aside_folder(&self.folder);
        let _ = fs::remove_dir(&aside);
        // The new names must be on the disk before the journals go. Not every file system can
        // sync a folder.
        for folder in [aside, self.folder] {
            let _ = File::open(folder).and_then(|folder| folder.sync_all());
        }
        Ok(self.manifest)
    }
}
