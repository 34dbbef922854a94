//! A finished results folder, for reading.

use std::any::Any;
use std::collections::BTreeMap;
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde::de::DeserializeOwned;

use super::journal::{self, Journals};
use super::layout::Checksums;
use super::table;
use super::{Manifest, Run, Store, older, salvage};
use crate::domain::{Domain, Games, Row, Schema, Values};
use crate::experiment::SectionSpec;
use crate::{Error, Result};

const MENDS: &str = "running the experiment again mends that, and keeps every intact row";

/// The rows of one experiment.
#[derive(Debug)]
pub struct Results {
    pub(crate) folder: PathBuf,
    pub(crate) manifest: Manifest,
    /// Every game that the experiment could have had a section for.
    pub(crate) games: Games,
    /// By the key of each game that it has.
    tables: BTreeMap<&'static str, LoadedTable>,
    /// What was wrong with the manifest, if its spare copy had to be used.
    pub(crate) manifest_damage: Option<String>,
    /// What is wrong with each row that could not be made out.
    pub(crate) unfit_rows: Vec<String>,
    /// Whether these are the rows so far of an unfinished run.
    pub(crate) is_partial: bool,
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
        mut tables: BTreeMap<&'static str, Vec<Row>>,
    ) -> Self {
        for game in games {
            if let Some(rows) = tables.get_mut(game.info().key) {
                game.separate_twins(rows);
            }
        }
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
            manifest_damage: None,
            unfit_rows: Vec::new(),
            is_partial: false,
        }
    }

    /// Fails unless every row is there and as it was stored.
    pub(crate) fn read(folder: &Path, games: Games) -> Result<Self> {
        let mut faults = Vec::new();
        let results = Self::read_noting(folder, games, Checksums::Trusted, &mut faults)?;
        if results.manifest.format_version > 1 {
            faults.extend(
                results
                    .by_game()
                    .filter_map(|results| results.missing_rows()),
            );
        }
        match faults.first() {
            Some(fault) => Err(Error::Input(format!("{fault}; {MENDS}"))),
            None => Ok(results),
        }
    }

    /// Keeps the rows that have changed, for `verify` to name.
    pub(crate) fn read_as_found(folder: &Path, games: Games) -> Result<Self> {
        Self::read_noting(folder, games, Checksums::Compared, &mut Vec::new())
    }

    fn read_noting(
        folder: &Path,
        games: Games,
        checksums: Checksums,
        faults: &mut Vec<String>,
    ) -> Result<Self> {
        let found = Store::check(folder, games)?;
        let manifest_damage = (!found.is_sound).then(|| found.complaint(folder));
        let is_older = found.is_older();
        let Some(manifest) = found.manifest else {
            return Err(why_no_manifest(folder, games, found.damage));
        };
        let mut tables = BTreeMap::new();
        let mut unfit_rows = Vec::new();
        for &game in games
            .iter()
            .filter(|&&game| manifest.experiment.section(game).is_some())
        {
            let file = table::main(folder, game.schema());
            let reading = table::read_rows(&file, &file.path, game.schema(), checksums);
            let mut reading = reading.map_err(|error| Error::Input(format!("{error}; {MENDS}")))?;
            if is_older {
                older::make_shareable(&mut reading.rows, &found.secrets);
            }
            faults.extend(salvage::faults(&file.path, &reading, game));
            if !reading.is_as_written && salvage::has_doubled_row(&reading.rows, game) {
                faults.push(format!("{}: has a row twice", file.path.display()));
            }
            unfit_rows.extend(
                reading
                    .unfit
                    .iter()
                    .map(|fault| format!("{}: {fault}", file.path.display())),
            );
            tables.insert(game.info().key, reading.rows);
        }
        Ok(Self {
            manifest_damage,
            unfit_rows,
            ..Self::new(folder.to_owned(), manifest, games, tables)
        })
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

    /// Whether a run or shard has begun in the folder since its tables were written.
    pub(crate) fn has_unfinished_run(&self) -> Result<bool> {
        Ok(Journals::read(&self.folder)?.go_beyond(&self.manifest.runs))
    }
}

fn why_no_manifest(folder: &Path, games: Games, damage: Option<String>) -> Error {
    let cause = if let Some(damage) = damage {
        return Error::Input(format!("{damage}; {MENDS}"));
    } else if !folder.exists() {
        "there is no such folder".into()
    } else if !journal::list(folder).is_empty() {
        "its run has not finished; `harness run` completes it".into()
    } else if salvage::holds_results(folder, games) {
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

    fn missing_rows(&self) -> Option<String> {
        let trials = self
            .spec
            .variants
            .iter()
            .map(|spec| spec.trials.unwrap_or(self.input_count()));
        let (expected, found) = (trials.sum::<u64>(), self.rows.len() as u64);
        let path = table::main(self.folder, self.game.schema()).path;
        (found != expected).then(|| {
            format!(
                "{}: has {found} rows, but the experiment has {expected}",
                path.display()
            )
        })
    }

    /// Reads the game's table of inputs.
    pub fn inputs(&self, schema: &Schema) -> Result<Vec<Values>> {
        table::read_inputs(&table::main(self.folder, schema), schema)
    }
}
