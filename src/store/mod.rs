//! Rows to and from disk. `docs/results.md` describes the folder.
//!
//! While trials run, their rows go to a [`Journal`]. When all are done, an [`Update`] writes the
//! tables anew and the journals are removed.

mod checksum;
mod journal;
mod layout;
mod manifest;
mod older;
mod parquet;
mod partial;
mod results;
mod salvage;
mod spare;
mod table;
#[cfg(test)]
mod tests;
mod update;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use self::parquet::{GUARD_SUBCOMMAND, serve_as_guard};
pub use journal::{Journal, Traces};
pub use manifest::{Manifest, Run};
pub use partial::{Outline, Reuse};
pub use results::{GameResults, Results};
pub use update::Update;

use self::journal::{FinishedJournal, Journals};
use self::manifest::FoundManifest;
use self::salvage::FoundTable;

use crate::domain::{Domain, Games, Row};
use crate::experiment::VariantSpec;
use crate::privacy::Secrets;
use crate::{Error, Result};

/// Every intact row of one game that a folder holds.
#[derive(Default)]
pub struct FoundRows {
    pub table: FoundTable,
    pub aside: FoundTable,
    /// Not yet in any table.
    pub journalled: Vec<Row>,
}

impl FoundRows {
    fn make_shareable(&mut self, secrets: &Secrets) {
        for table in [&mut self.table, &mut self.aside] {
            table.is_as_written &= !older::make_shareable(&mut table.rows, secrets);
        }
        older::make_shareable(&mut self.journalled, secrets);
    }

    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.table
            .rows
            .iter()
            .chain(&self.aside.rows)
            .chain(&self.journalled)
    }
}

/// A results folder as a run finds it. It need not exist.
pub struct Store {
    pub folder: PathBuf,
    /// Those that the tables refer to, and then those that only journals know of.
    pub runs: Vec<Run>,
    /// What is wrong with its files, and what a run does about it.
    pub damage: Vec<String>,
    pub traces: Traces,
    merged_runs: usize,
    found: FoundManifest,
    /// By the key of each game.
    rows: BTreeMap<&'static str, FoundRows>,
    finished_journals: Vec<FinishedJournal>,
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
        if found.manifest.is_some() || salvage::holds_results(folder, games) {
            return Ok(found);
        }
        if let Some(damage) = found.damage {
            return Err(Error::Input(damage));
        }
        let trials = games.iter().map(|game| game.schema());
        let inputs = games.iter().filter_map(|game| game.inputs_schema());
        for file in trials
            .chain(inputs)
            .map(|schema| table::main(folder, schema))
        {
            if file.path.exists() {
                let cause =
                    "has no manifest.json beside it; move it away, or choose another --results";
                return Err(Error::in_file(&file.path, cause));
            }
        }
        Ok(found)
    }

    pub fn read(folder: &Path, games: Games) -> Result<Self> {
        let mut found = Self::check(folder, games)?;
        let mut damage = Vec::new();
        let mut rows = BTreeMap::new();
        for &game in games {
            let table = FoundTable::read(&table::main(folder, game.schema()), game, &mut damage)?;
            let aside = FoundTable::read(&table::aside(folder, game.schema()), game, &mut damage)?;
            rows.insert(
                game.info().key,
                FoundRows {
                    table,
                    aside,
                    journalled: Vec::new(),
                },
            );
        }
        let mut runs = found
            .manifest
            .as_ref()
            .map_or_else(Vec::new, |manifest| manifest.runs.clone());
        salvage::add_lost_runs(&mut runs, rows.values().flat_map(FoundRows::rows));
        if !found.is_sound && !runs.is_empty() {
            damage.push(format!(
                "{}; the rows are kept, and it is written again",
                found.complaint(folder)
            ));
        }
        let merged_runs = runs.len();

        let mut journals = Journals::read(folder)?;
        journals.add_runs_to(&mut runs);
        for (game, journalled) in journals.rows(games, &mut damage) {
            rows.entry(game).or_default().journalled = journalled;
        }
        if found.is_older() || journals.has_older() {
            for (_, outline) in journals.outlined_runs() {
                older::shareable_spec(outline.experiment, &mut found.secrets);
            }
            for rows in rows.values_mut() {
                rows.make_shareable(&found.secrets);
            }
        }
        Ok(Self {
            traces: journals.traces(merged_runs as u64),
            folder: folder.to_owned(),
            runs,
            damage,
            merged_runs,
            found,
            rows,
            finished_journals: journals.finished(),
        })
    }

    pub fn take_rows(&mut self, game: &dyn Domain) -> FoundRows {
        self.rows.remove(game.info().key).unwrap_or_default()
    }

    /// The runs that only journals know of, with their numbers.
    pub fn unmerged_runs(&self) -> impl Iterator<Item = (u64, &Run)> {
        (0..).zip(&self.runs).skip(self.merged_runs)
    }

    /// The journals that no other process is still writing to.
    pub fn finished_journals(&self) -> Vec<FinishedJournal> {
        self.finished_journals.clone()
    }

    /// A game's variants, as they were when the tables were last written.
    pub fn last_variants(&self, game: &dyn Domain) -> &[VariantSpec] {
        let manifest = self.found.manifest.as_ref();
        let section = manifest.and_then(|manifest| manifest.experiment.section(game));
        section.map_or(&[], |section| &section.variants)
    }
}
