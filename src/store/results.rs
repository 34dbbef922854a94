//! A finished results folder, for reading.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use polars::prelude::DataFrame;
use serde::de::DeserializeOwned;

use super::history::Archive;
use super::journal::{self, Journals};
use super::table::{self, Checksums, OpenTable};
use super::{Manifest, Run, Store};
use crate::domain::{Domain, Games, Record, StoredRow, StoredTable};
use crate::experiment::SectionSpec;
use crate::{Error, Result};

const MENDS: &str = "running the experiment again mends that, and keeps every intact row";

#[derive(Debug)]
pub struct StoredResults {
    pub folder: PathBuf,
    pub manifest: Manifest,
    /// Every game that the experiment could have had a section for.
    pub games: Vec<&'static dyn Domain>,
    /// By the key of each game that it has.
    tables: BTreeMap<&'static str, OpenTable>,
    /// What is wrong with each row that could not be made out.
    pub unfit_rows: Vec<String>,
    /// Whether these are the rows so far of an unfinished run.
    pub is_partial: bool,
    /// The folders of its `history`, once they have been read.
    pub(super) archive: OnceLock<Archive>,
}

impl StoredResults {
    /// `frames` are by the keys of their games.
    pub fn new(
        folder: PathBuf,
        manifest: Manifest,
        games: Games,
        mut frames: BTreeMap<&str, DataFrame>,
    ) -> Self {
        let open = |game: &&dyn Domain| {
            let info = game.info();
            let table = StoredTable::of_trials(info, frames.remove(info.key)?);
            Some((
                info.key,
                OpenTable::whole(folder.join(table::file_name(info.key)), table),
            ))
        };
        let tables = games.iter().filter_map(open).collect();
        Self {
            folder,
            manifest,
            games: games.into(),
            tables,
            unfit_rows: Vec::new(),
            is_partial: false,
            archive: OnceLock::new(),
        }
    }

    /// Fails unless every row is there and as it was stored.
    pub fn read(folder: &Path, games: Games) -> Result<Self> {
        let results = Self::open(folder, games, Checksums::IfTheFileDiffers)?;
        let fault = results
            .by_game()
            .find_map(|section| section.first_fault(results.manifest.format_version));
        match fault {
            Some(fault) => Err(Error::Input(format!("{fault}; {MENDS}"))),
            None => Ok(results),
        }
    }

    /// Keeps the rows that have changed, for `verify` to name.
    pub fn read_as_found(folder: &Path, games: Games) -> Result<Self> {
        Self::open(folder, games, Checksums::Always)
    }

    fn open(folder: &Path, games: Games, checksums: Checksums) -> Result<Self> {
        let found = Store::check(folder, games)?;
        let Some(manifest) = found.manifest.clone() else {
            return Err(why_no_manifest(folder, games, found.damage));
        };
        let mut results = Self::new(folder.to_owned(), manifest, games, BTreeMap::new());
        for &game in games
            .iter()
            .filter(|&&game| results.manifest.experiment.section(game).is_some())
        {
            let name = table::file_name(game.info().key);
            let table = OpenTable::open(folder, &name, game.info(), &found, checksums).map_err(
                |cause| Error::Input(format!("{}; {MENDS}", cause.at(&folder.join(&name)))),
            )?;
            results.unfit_rows.extend(
                table
                    .unfit
                    .iter()
                    .map(|fault| format!("{}: {fault}", table.path.display())),
            );
            results.tables.insert(game.info().key, table);
        }
        Ok(results)
    }

    /// Loads every column, so that nothing that later happens to the files matters.
    pub fn into_memory(mut self) -> Self {
        for game in &self.games {
            if let Some(open) = self.tables.get_mut(game.info().key) {
                open.table = StoredTable::of_trials(game.info(), open.table.frame());
            }
        }
        self
    }

    /// `None` if the experiment leaves the game out.
    pub fn of_game(&self, game: &'static dyn Domain) -> Option<GameResults<'_>> {
        let open = self.tables.get(game.info().key)?;
        Some(GameResults {
            game,
            spec: self.manifest.experiment.section(game)?,
            table: &open.table,
            runs: &self.manifest.runs,
            open,
            folder: &self.folder,
        })
    }

    pub fn by_game(&self) -> impl Iterator<Item = GameResults<'_>> {
        self.games.iter().filter_map(|&game| self.of_game(game))
    }

    /// The rows of all games.
    pub fn rows(&self) -> impl Iterator<Item = StoredRow<'_>> {
        self.by_game().flat_map(|results| results.table.rows())
    }

    /// The trials whose solver is at fault.
    pub fn faults(&self) -> usize {
        self.rows().filter(|row| row.outcome().is_fault()).count()
    }

    /// Whether a run or shard has begun in the folder since its tables were written.
    pub fn has_unfinished_run(&self) -> Result<bool> {
        Ok(Journals::read(&self.folder, &self.games)?.go_beyond(&self.manifest.runs))
    }
}

fn why_no_manifest(folder: &Path, games: Games, damage: Option<String>) -> Error {
    let cause = if let Some(damage) = damage {
        return Error::Input(format!("{damage}; {MENDS}"));
    } else if !folder.exists() {
        "there is no such folder".into()
    } else if !journal::list(folder).is_empty() {
        "its run has not finished; `harness run` completes it".into()
    } else if super::holds_results(folder, games) {
        format!("it has rows but no manifest.json; {MENDS}")
    } else {
        "this is no results folder: it has no manifest.json".into()
    };
    Error::in_file(folder, cause)
}

/// One game's part of some results.
#[derive(Clone, Copy)]
pub struct GameResults<'a> {
    pub game: &'static dyn Domain,
    pub spec: &'a SectionSpec,
    pub table: &'a StoredTable,
    pub runs: &'a [Run],
    open: &'a OpenTable,
    pub folder: &'a Path,
}

impl GameResults<'_> {
    const CHECKED: &'static str = "the settings were checked when the manifest was read";

    /// The settings, as the game's own type.
    pub fn settings<T: DeserializeOwned>(&self) -> T {
        T::deserialize(&self.spec.settings).expect(Self::CHECKED)
    }

    pub fn input_count(&self) -> u64 {
        self.game
            .input_count(&self.spec.settings)
            .expect(Self::CHECKED)
    }

    /// Whether a row no longer fits the checksum that it was stored with.
    pub fn has_changed(&self, row: StoredRow) -> bool {
        self.open.changed.binary_search(&row.index).is_ok()
    }

    fn first_fault(&self, format_version: u32) -> Option<String> {
        let path = self.open.path.display();
        let trials = self
            .spec
            .variants
            .iter()
            .map(|spec| spec.row_count(self.input_count()));
        let (expected, found) = (trials.sum::<u64>(), self.table.len() as u64);
        let mut faults = self.open.faults();
        if self.open.has_doubled_row() {
            faults.push(format!("{path}: has a row twice"));
        }
        // Format 1 allowed rows to be taken out.
        if found != expected && format_version > 1 {
            faults.push(format!(
                "{path}: has {found} rows, but the experiment has {expected}"
            ));
        }
        faults.into_iter().next()
    }

    /// Reads the game's table of inputs, whose rows are `R`s.
    pub fn inputs<R: Record>(&self) -> Result<DataFrame> {
        let name = self
            .game
            .info()
            .inputs_table
            .expect("the game keeps its inputs");
        table::read_inputs(&self.folder.join(table::file_name(name)), R::COLUMNS)
    }
}
