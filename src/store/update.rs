//! Replacing a folder's tables so that no failure loses a row.
//!
//! Every new file is written in full before the first takes its place. They then take their places
//! in an order that keeps each row in at least one file, and each row's run in the manifest, at
//! every moment. A spare copy goes just before its file, so that it is never the older.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::path::PathBuf;

use super::layout::Layout;
use super::manifest::FORMAT_VERSION;
use super::salvage::FoundTable;
use super::spare::{self, Twin};
use super::table;
use super::{FoundRows, Manifest, Store};
use crate::domain::{Row, Schema, Values};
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
        Staged::remove_leftovers(&store.folder);
        let manifest = Manifest {
            format_version: FORMAT_VERSION,
            experiment,
            runs: store.runs,
        };
        let file = Manifest::file(&store.folder);
        let mut update = Self {
            folder: store.folder,
            manifest,
            steps: Vec::new(),
        };
        if store.found.damage.is_some() {
            update.keep_damaged(&file)?;
        }
        update.replace_if_different(&file, Ok(update.manifest.encode()))?;
        Ok(update)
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
        let layout = Layout::of(schema);
        let aside_file = table::aside(&self.folder, schema);
        aside.sort_by_key(Row::version);

        // A row that comes back must stay aside until the table that holds it is in place.
        let staying: HashSet<_> = aside.iter().map(Row::version).collect();
        let returning = found
            .aside
            .rows
            .iter()
            .filter(|row| !staying.contains(&row.version()));
        let mut aside_meanwhile = Vec::from_iter(aside.iter().chain(returning).cloned());
        aside_meanwhile.sort_by_key(Row::version);

        self.change_table(&aside_file, &layout, &found.aside, &aside_meanwhile)?;
        self.change_table(
            &table::main(&self.folder, schema),
            &layout,
            &found.table,
            rows,
        )?;
        if aside.len() != aside_meanwhile.len() {
            self.replace_table(&aside_file, &layout, &aside)?;
        }
        Ok(())
    }

    pub fn set_inputs(
        &mut self,
        schema: &Schema,
        inputs: impl Iterator<Item = Values>,
    ) -> Result<()> {
        let file = table::main(&self.folder, schema);
        let mut inputs = inputs.peekable();
        if inputs.peek().is_none() {
            self.remove(&file);
            return Ok(());
        }
        self.replace_if_different(&file, table::encode_inputs(schema, inputs))
    }

    fn change_table(
        &mut self,
        file: &Twin,
        layout: &Layout,
        found: &FoundTable,
        rows: &[Row],
    ) -> Result<()> {
        if found.is_damaged {
            self.keep_damaged(file)?;
        } else if found.is_as_written && (std::ptr::eq(&*found.rows, rows) || found.rows == rows) {
            return Ok(());
        }
        self.replace_table(file, layout, rows)
    }

    fn replace_table(&mut self, file: &Twin, layout: &Layout, rows: &[Row]) -> Result<()> {
        if rows.is_empty() {
            self.remove(file);
            return Ok(());
        }
        let bytes = layout
            .encode(rows)
            .map_err(|cause| Error::writing(&file.path, cause))?;
        self.replace(file, &bytes)
    }

    fn replace_if_different(&mut self, file: &Twin, bytes: io::Result<Vec<u8>>) -> Result<()> {
        let bytes = bytes.map_err(|cause| Error::writing(&file.path, cause))?;
        if file.is_as_written(&bytes[..]) && spare::holds(&file.path, &bytes[..]) {
            return Ok(());
        }
        self.replace(file, &bytes)
    }

    fn replace(&mut self, file: &Twin, bytes: &[u8]) -> Result<()> {
        for path in [&file.spare, &file.path] {
            let staged = Staged::new(path, |out| out.write_all(bytes))?;
            self.steps.push(Step::Replace(staged.durable()?));
        }
        Ok(())
    }

    fn remove(&mut self, file: &Twin) {
        self.steps
            .extend([&file.path, &file.spare].map(|path| Step::Remove(path.clone())));
    }

    fn keep_damaged(&mut self, file: &Twin) -> Result<()> {
        if !file.path.exists() {
            return Ok(());
        }
        let copy = |out: &mut dyn io::Write| io::copy(&mut File::open(&file.path)?, out).map(drop);
        self.steps
            .push(Step::Replace(Staged::new(&file.damaged_path(), copy)?));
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
        for folder in [spare::folder(&self.folder), aside, self.folder] {
            let _ = File::open(folder).and_then(|folder| folder.sync_all());
        }
        Ok(self.manifest)
    }
}
