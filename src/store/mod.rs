//! Rows to and from disk. `docs/results.md` describes the folder.
//!
//! While trials run, their rows go to a [`Journal`]. When all are done, an [`Update`] writes the
//! tables anew and the journals are removed.

mod checksum;
mod conform;
pub mod foreign;
mod history;
mod journal;
mod layout;
mod manifest;
mod older;
mod parquet;
mod partial;
mod results;
pub mod solutions;
mod table;
#[cfg(test)]
mod tests;
mod update;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub use history::Version;
pub use journal::{Journal, RowLine, Traces};
#[cfg(test)]
pub use layout::frame_of;
pub use manifest::{Manifest, Run, WorkTree};
pub use parquet::export;
pub use partial::{Journalled, Outline, Reuse};
pub use results::{GameResults, StoredResults};
pub use update::Update;

use self::journal::{FinishedJournal, Journals};
use self::manifest::FoundManifest;
use self::table::{Checksums, OpenTable, Unopened};
use crate::domain::{Domain, Games, Row, RowOf, Runnable, StoredTable};
use crate::experiment::VariantSpec;
use crate::{Error, Result};

/// Every intact row of one game that a folder holds.
#[derive(Default)]
pub struct FoundRows<R> {
    pub table: Vec<Row<R>>,
    pub aside: Vec<Row<R>>,
    /// Not yet in any table.
    pub journalled: Vec<Row<R>>,
}

impl<R> FoundRows<R> {
    pub fn rows(&self) -> impl Iterator<Item = &Row<R>> + Clone {
        self.table.iter().chain(&self.aside).chain(&self.journalled)
    }
}

/// A results folder as a run finds it. It need not exist.
pub struct Store {
    pub folder: PathBuf,
    /// Those that the tables refer to, and then those that only journals know of.
    pub runs: Vec<Run>,
    pub traces: Traces,
    /// What is wrong with its tables and manifest, and what a run does about it.
    damage: Vec<String>,
    /// The paths within the folder of the files that are damaged.
    damaged_files: BTreeSet<String>,
    merged_runs: usize,
    found: FoundManifest,
    /// By their paths within the folder.
    tables: BTreeMap<String, OpenTable>,
    journals: Journals,
}

impl Store {
    /// Fails unless this version may write to the folder.
    pub fn check(folder: &Path, games: Games) -> Result<FoundManifest> {
        if folder.exists() && !folder.is_dir() {
            return Err(Error::in_file(
                folder,
                "is a file, but results need a folder",
            ));
        }
        journal::check_versions(folder)?;
        let found = Manifest::find(folder, games)?;
        if found.manifest.is_some() || holds_results(folder, games) {
            return Ok(found);
        }
        if let Some(damage) = found.damage {
            return Err(Error::Input(damage));
        }
        let tables = games
            .iter()
            .flat_map(|game| [Some(game.info().key), game.info().inputs_table]);
        let mut paths = tables
            .flatten()
            .map(|name| folder.join(table::file_name(name)));
        match paths.find(|path| path.exists()) {
            Some(path) => Err(Error::in_file(
                &path,
                "has no manifest.json beside it; move it away, or choose another --results",
            )),
            None => Ok(found),
        }
    }

    pub fn read(folder: &Path, games: Games) -> Result<Self> {
        let found = Self::check(folder, games)?;
        let mut store = Self {
            folder: folder.to_owned(),
            runs: found
                .manifest
                .as_ref()
                .map_or_else(Vec::new, |manifest| manifest.runs.clone()),
            traces: Traces::default(),
            damage: Vec::new(),
            damaged_files: BTreeSet::new(),
            merged_runs: 0,
            found,
            tables: BTreeMap::new(),
            journals: Journals::read(folder, games)?,
        };
        for &game in games {
            store.open_table(game, table::file_name(game.info().key))?;
            store.open_table(game, table::aside_name(game.info().key))?;
        }
        store.add_lost_runs();
        if store.found.manifest.is_none() && !store.runs.is_empty() {
            let complaint = store.found.complaint(folder);
            store.damage.push(format!(
                "{complaint}; the rows are kept, and it is written again"
            ));
        }
        store.merged_runs = store.runs.len();
        store.journals.add_runs_to(&mut store.runs);
        store.traces = store.journals.traces(store.merged_runs as u64);
        if store.journals.has_older() {
            for (_, outline) in store.journals.outlined_runs() {
                older::shareable_spec(outline.experiment, &mut store.found.secrets);
            }
        }
        Ok(store)
    }

    fn open_table(&mut self, game: &dyn Domain, name: String) -> Result<()> {
        let opened = OpenTable::open(
            &self.folder,
            &name,
            game.info(),
            &self.found,
            Checksums::IfTheFileDiffers,
        );
        let faults = match opened {
            Ok(table) => {
                let faults = table
                    .faults()
                    .into_iter()
                    .map(|fault| format!("{fault}, and will be computed again"))
                    .collect();
                self.tables.insert(name.clone(), table);
                faults
            }
            // To delete what is aside is to be rid of its rows.
            Err(Unopened::Missing)
                if self.found.hash_of(&name).is_none() || name.starts_with(table::ASIDE) =>
            {
                Vec::new()
            }
            Err(Unopened::Refused(error)) => return Err(error),
            Err(cause) => vec![format!(
                "{}; its trials are computed again",
                cause.at(&self.folder.join(&name))
            )],
        };
        if !faults.is_empty() {
            self.damaged_files.insert(name);
        }
        self.damage.extend(faults);
        Ok(())
    }

    /// Makes sure that every row's run is among the folder's.
    fn add_lost_runs(&mut self) {
        /// Format 1 has no checksums, so a number past this may be damage.
        const MOST_RUNS: u64 = 1_000_000;
        let doubtful = self.tables.values().filter(|table| !table.is_as_written);
        let numbers = doubtful.flat_map(|own| own.intact_rows().map(|row| row.run()));
        let count = numbers
            .filter(|&run| run < MOST_RUNS)
            .max()
            .map_or(0, |last| last + 1);
        for number in self.runs.len() as u64..count {
            self.runs.push(Run::lost(format!("lost-{number}")));
        }
    }

    /// Decodes all of a game's intact rows. It is asked once for each game.
    pub fn take_rows<G: Runnable>(&mut self) -> Result<FoundRows<G::Record>> {
        let key = G::GAME.info().key;
        let mut take = |name| {
            self.tables
                .remove(&name)
                .map(|own| own.intact_records())
                .unwrap_or_default()
        };
        let (table, aside) = (take(table::file_name(key)), take(table::aside_name(key)));
        let mut journalled: Vec<RowOf<G>> = self.journals.rows::<G>()?;
        if self.journals.has_older() {
            journalled
                .iter_mut()
                .for_each(|row| older::make_shareable(row, &self.found.secrets));
        }
        Ok(FoundRows {
            table,
            aside,
            journalled,
        })
    }

    /// What is wrong with its files, and what a run does about it. A journal's rows count once they
    /// have been taken.
    pub fn damage(&self) -> Vec<String> {
        [self.damage.clone(), self.journals.damage()].concat()
    }

    /// Whether every table is just as the last run wrote it, and no other run has left anything.
    pub fn is_as_written(&self) -> bool {
        let Some(manifest) = &self.found.manifest else {
            return false;
        };
        let is_there = |(name, listed): (&String, &manifest::TableEntry)| {
            self.tables.contains_key(name) || table::has_hash(&self.folder.join(name), &listed.hash)
        };
        self.journals.is_empty()
            && self.damage.is_empty()
            && self.tables.values().all(|table| table.is_as_written)
            && manifest.tables.iter().all(is_there)
    }

    /// A game's table, and the digest of the trials that it was written for, if it has one.
    pub fn table_of(&self, game: &dyn Domain) -> Option<(&StoredTable, Option<&str>)> {
        let name = table::file_name(game.info().key);
        let listed = self.found.manifest.as_ref()?.tables.get(&name);
        Some((
            &self.tables.get(&name)?.table,
            listed.and_then(|entry| entry.trials.as_deref()),
        ))
    }

    /// The runs that only journals know of, with their numbers.
    pub fn unmerged_runs(&self) -> impl Iterator<Item = (u64, &Run)> {
        (0..).zip(&self.runs).skip(self.merged_runs)
    }

    /// The journals that no other process was still writing to as they were read.
    pub fn finished_journals(&self) -> Vec<FinishedJournal> {
        self.journals.finished()
    }

    /// A game's variants as they were when the tables were last written, and then those of
    /// unfinished runs.
    pub fn last_variants(&self, game: &dyn Domain) -> Vec<VariantSpec> {
        let outlined = self.journals.outlined_runs();
        let unfinished = outlined.iter().map(|(_, outline)| &outline.experiment);
        let written = self.found.manifest.iter().map(|own| &own.experiment);
        let sections = written
            .chain(unfinished)
            .filter_map(|own| own.section(game));
        sections.flat_map(|own| own.variants.clone()).collect()
    }
}

/// Whether a folder without a manifest is ours all the same.
fn holds_results(folder: &Path, games: Games) -> bool {
    let has_rows = |game: &&dyn Domain| {
        let name = table::file_name(game.info().key);
        OpenTable::open(
            folder,
            &name,
            game.info(),
            &FoundManifest::default(),
            Checksums::IfTheFileDiffers,
        )
        .is_ok()
    };
    journal::has_entries(folder) || games.iter().any(has_rows)
}
