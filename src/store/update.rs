//! Replacing a folder's tables so that no failure loses a row.
//!
//! Every new file is written in full before the first takes its place. They then take their places
//! in an order that keeps each row in at least one file, and each row's run in the manifest, at
//! every moment. So the manifest is written twice: first with the new runs, and last with the new
//! experiment and the tables' hashes.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

use polars::prelude::{DataFrame, PolarsResult};

use super::layout::{self, Layout};
use super::manifest::{self, FORMAT_VERSION, TableEntry};
use super::{Manifest, Run, Store, older, parquet, table};
use crate::domain::{Row, RowOf, Runnable};
use crate::experiment::ExperimentSpec;
use crate::files::{self, Staged};
use crate::{Error, Result};

pub(super) enum FileChange {
    Replace(Staged),
    /// A table without rows has no file.
    Remove(PathBuf),
}

pub struct Update {
    folder: PathBuf,
    runs: Vec<Run>,
    /// The manifest that the folder has.
    last: Option<Manifest>,
    /// The tables as they will be. Those that are not set again stay as they are.
    tables: BTreeMap<String, TableEntry>,
    damaged_files: BTreeSet<String>,
    pub(super) steps: Vec<FileChange>,
}

impl Update {
    /// The caller must hold the lock of a whole run.
    pub fn new(store: Store) -> Result<Self> {
        Staged::remove_leftovers(&store.folder);
        let last = store.found.manifest;
        let mut update = Self {
            folder: store.folder,
            runs: store.runs,
            tables: last
                .as_ref()
                .map(|last| last.tables.clone())
                .unwrap_or_default(),
            last,
            damaged_files: store.damaged_files,
            steps: Vec::new(),
        };
        if store.found.damage.is_some() {
            update.damaged_files.insert(manifest::FILE.into());
        }
        for name in update.damaged_files.clone() {
            update.keep_damaged(&name)?;
        }
        if let Some(last) = update.last.clone().filter(|last| last.runs != update.runs) {
            let step = update.manifest_step(&Manifest {
                runs: update.runs.clone(),
                ..last
            })?;
            update.steps.push(step);
        }
        Ok(update)
    }

    /// Makes `rows` a game's table, and `aside` what is set aside. Between them they must hold every
    /// trial that was found. `trials` is the digest of the plan, if the rows follow from that alone.
    pub fn set_rows<G: Runnable>(
        &mut self,
        rows: impl Iterator<Item = RowOf<G>> + Clone,
        trials: Option<String>,
        mut aside: Vec<&RowOf<G>>,
        aside_before: &[RowOf<G>],
    ) -> Result<()> {
        let key = G::GAME.info().key;
        aside.sort_by_key(|row| row.version());
        // A row that comes back must stay aside until the table that holds it is in place.
        let staying: HashSet<_> = aside.iter().map(|row| row.version()).collect();
        let mut aside_meanwhile = aside.clone();
        aside_meanwhile.extend(
            aside_before
                .iter()
                .filter(|row| !staying.contains(&row.version())),
        );
        aside_meanwhile.sort_by_key(|row| row.version());

        self.set_trials::<G>(
            &table::aside_name(key),
            aside_meanwhile.iter().copied().cloned(),
        )?;
        self.set_trials::<G>(&table::file_name(key), rows)?;
        if let Some(entry) = self.tables.get_mut(&table::file_name(key)) {
            entry.trials = trials;
        }
        if aside.len() != aside_meanwhile.len() {
            self.set_trials::<G>(&table::aside_name(key), aside.into_iter().cloned())?;
        }
        Ok(())
    }

    pub fn set_inputs(&mut self, table: &str, inputs: DataFrame) -> Result<()> {
        let frames = (inputs.height() > 0).then_some(Ok(inputs));
        self.set(&table::file_name(table), &mut frames.into_iter())
    }

    fn set_trials<G: Runnable>(
        &mut self,
        name: &str,
        rows: impl Iterator<Item = RowOf<G>> + Clone,
    ) -> Result<()> {
        let layout = Layout::of(rows.clone())
            .map_err(|cause| Error::writing(&self.folder.join(name), cause))?;
        let to_frame = |group: Vec<Row<G::Record>>| layout.frame(&group);
        self.set(name, &mut layout::groups(rows).map(to_frame))
    }

    /// A file that would stay the same is left as it is.
    fn set(
        &mut self,
        name: &str,
        frames: &mut dyn Iterator<Item = PolarsResult<DataFrame>>,
    ) -> Result<()> {
        let path = self.folder.join(name);
        let mut frames = frames.peekable();
        if frames.peek().is_none() {
            self.tables.remove(name);
            self.steps.push(FileChange::Remove(path));
            return Ok(());
        }
        let mut hasher = blake3::Hasher::new();
        let staged = Staged::new(&path, |file| {
            parquet::write(
                &mut Hashing {
                    file,
                    hasher: &mut hasher,
                },
                frames,
            )
        })?;
        let hash = files::fingerprint(hasher.finalize());
        let before = self.tables.insert(
            name.into(),
            TableEntry {
                hash: hash.clone(),
                trials: None,
            },
        );
        if before.is_none_or(|before| before.hash != hash) || !table::has_hash(&path, &hash) {
            self.steps.push(FileChange::Replace(staged.durable()?));
        }
        Ok(())
    }

    fn keep_damaged(&mut self, name: &str) -> Result<()> {
        let path = self.folder.join(name);
        if path.exists() {
            let copy = |out: &mut dyn Write| io::copy(&mut File::open(&path)?, out).map(drop);
            self.steps.push(FileChange::Replace(Staged::new(
                &path.with_added_extension("damaged"),
                copy,
            )?));
        }
        Ok(())
    }

    fn manifest_step(&self, manifest: &Manifest) -> Result<FileChange> {
        let staged = Staged::new(&self.folder.join(manifest::FILE), |out| {
            out.write_all(&manifest.encode())
        })?;
        Ok(FileChange::Replace(staged.durable()?))
    }

    /// Adds the last steps, after which the folder holds this experiment.
    pub(super) fn finish(&mut self, experiment: ExperimentSpec) -> Result<()> {
        let manifest = Manifest {
            format_version: FORMAT_VERSION,
            experiment,
            runs: self.runs.clone(),
            tables: self.tables.clone(),
        };
        if self.last.as_ref() != Some(&manifest) {
            // With no manifest to add the runs to, this one comes first. Tables that do not fit its
            // hashes yet are checked row by row.
            let place = if self.last.is_some() {
                self.steps.len()
            } else {
                self.damaged_files.len().min(self.steps.len())
            };
            self.steps.insert(place, self.manifest_step(&manifest)?);
        }
        // Where something was damaged, an older format's spare copy may be all that is left of it.
        if self.damaged_files.is_empty() {
            self.steps.extend(
                older::spare_copies(&self.folder)
                    .into_iter()
                    .map(FileChange::Remove),
            );
        }
        Ok(())
    }

    /// Makes the changes, in the order in which they were asked for.
    pub fn commit(mut self, experiment: ExperimentSpec) -> Result<()> {
        self.finish(experiment)?;
        self.take_steps()
    }

    pub(super) fn take_steps(self) -> Result<()> {
        for step in self.steps {
            match step {
                FileChange::Replace(staged) => staged.commit()?,
                FileChange::Remove(path) if path.exists() => {
                    fs::remove_file(&path).map_err(|cause| Error::writing(&path, cause))?;
                }
                FileChange::Remove(_) => {}
            }
        }
        let aside = self.folder.join(table::ASIDE);
        // Each of these stays if it is not empty.
        let _ = fs::remove_dir(&aside);
        let _ = fs::remove_dir(older::spare_folder(&self.folder));
        // The new names must be on the disk before the journals go. Not every file system can
        // sync a folder.
        for folder in [aside, self.folder] {
            let _ = File::open(folder).and_then(|folder| folder.sync_all());
        }
        Ok(())
    }
}

/// Hashes what is written to a file.
struct Hashing<'a> {
    file: &'a mut dyn Write,
    hasher: &'a mut blake3::Hasher,
}

impl Write for Hashing<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.file.write(bytes)?;
        self.hasher.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
