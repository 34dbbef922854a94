//! A finished results folder, for reading.

use std::any::Any;
use std::collections::BTreeMap;
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde::de::DeserializeOwned;

use super::{Manifest, Run, Store, journal, table};
use crate::domain::{Domain, Games, Row, Schema, Values};
use crate::experiment::SectionSpec;
use crate::{Error, Result};

/// The rows of one experiment.
#[derive(Debug)]
pub struct Results {
    pub(crate) folder: PathBuf,
    pub(crate) manifest: Manifest,
    /// Every game that the experiment could have had a section for.
    pub(crate) games: Games,
    /// By the key of each game that it has.
    tables: BTreeMap<&'static str, LoadedTable>,
}

#[derive(Debug)]
struct LoadedTable {
    rows: Vec<Row>,
    /// The rows as the library hands them out, once someone has asked.
    typed: OnceLock<AssertUnwindSafe<Box<dyn Any + Send + Sync>>>,
}

impl Results {
    pub(crate) fn new(
        folder: PathBuf,
        manifest: Manifest,
        games: Games,
        tables: BTreeMap<&'static str, Vec<Row>>,
    ) -> Self {
        let loaded = |(key, rows)| {
            (
                key,
                LoadedTable {
                    rows,
                    typed: OnceLock::new(),
                },
            )
        };
        Self {
            folder,
            manifest,
            games,
            tables: tables.into_iter().map(loaded).collect(),
        }
    }

    pub(crate) fn read(folder: &Path, games: Games) -> Result<Self> {
        let Some(manifest) = Store::check(folder, games)? else {
            return Err(Error::in_file(folder, why_no_manifest(folder)));
        };
        let mut tables = BTreeMap::new();
        for &game in games {
            if manifest.experiment.section(game).is_some() {
                let rows = table::read_rows(&table::path(folder, game.schema()), game.schema())?;
                tables.insert(game.info().key, rows);
            }
        }
        Ok(Self::new(folder.to_owned(), manifest, games, tables))
    }

    /// `None` if the experiment leaves the game out.
    pub(crate) fn of_game(&self, game: &'static dyn Domain) -> Option<GameResults<'_>> {
        Some(GameResults {
            game,
            spec: self.manifest.experiment.section(game)?,
            rows: &self.tables.get(game.info().key)?.rows,
            runs: &self.manifest.runs,
            folder: &self.folder,
        })
    }

    pub(crate) fn by_game(&self) -> impl Iterator<Item = GameResults<'_>> {
        self.games.iter().filter_map(|&game| self.of_game(game))
    }

    /// The rows of all games.
    pub(crate) fn rows(&self) -> impl Iterator<Item = &Row> {
        self.by_game().flat_map(|results| results.rows)
    }

    /// A game's rows with its own columns as a struct.
    pub(crate) fn typed_rows<R: Send + Sync + 'static>(
        &self,
        game: &dyn Domain,
        to_record: fn(&Values) -> R,
    ) -> &[Row<R>] {
        let Some(table) = self.tables.get(game.info().key) else {
            return &[];
        };
        let typed = table.typed.get_or_init(|| {
            let rows = table
                .rows
                .iter()
                .map(|row| row.with_game(to_record(&row.game)));
            AssertUnwindSafe(Box::new(Vec::from_iter(rows)))
        });
        typed
            .downcast_ref::<Vec<Row<R>>>()
            .expect("a game has one type of record")
    }

    /// The trials whose solver is at fault.
    pub(crate) fn faults(&self) -> usize {
        self.rows().filter(|row| row.outcome.is_fault()).count()
    }

    /// Whether a run or shard has rows in the folder that the tables lack.
    pub(crate) fn has_unmerged_rows(folder: &Path) -> bool {
        !journal::list(folder).is_empty()
    }
}

fn why_no_manifest(folder: &Path) -> &'static str {
    if !folder.exists() {
        "there is no such folder"
    } else if Results::has_unmerged_rows(folder) {
        "its run has not finished; `harness run` completes it"
    } else {
        "this is no results folder: it has no manifest.json"
    }
}

/// One game's part of some results.
#[derive(Clone, Copy)]
pub struct GameResults<'a> {
    pub game: &'static dyn Domain,
    pub spec: &'a SectionSpec,
    pub rows: &'a [Row],
    pub runs: &'a [Run],
    folder: &'a Path,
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

    /// Reads the game's table of inputs.
    pub fn inputs(&self, schema: &Schema) -> Result<Vec<Values>> {
        table::read_inputs(&table::path(self.folder, schema), schema)
    }
}
