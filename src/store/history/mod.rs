//! The versions of a folder's outside programs.
//!
//! Before a run replaces the tables, the rows of each version that is not yet in `history` go into
//! a new folder there, which is a results folder in itself. So the newest version is in the tables
//! alone until the next run, and results of earlier formats have a first version too.

mod change;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use polars::prelude::{BooleanChunked, NewChunkedArray};

use self::change::Change;
use super::manifest::{self, TableEntry};
use super::{GameResults, Manifest, Run, Store, StoredResults, parquet, table};
use crate::collection::file_name;
use crate::domain::{Games, StoredRow};
use crate::experiment::{Conclusion, SectionSpec, VariantSpec};
use crate::files::{self, Staged};
use crate::{Error, Result};

const FOLDER: &str = "history";

/// The folders of `history`.
#[derive(Debug, Default)]
pub struct Archive {
    /// Oldest first.
    folders: Vec<StoredResults>,
    /// Why others cannot be read.
    damage: Vec<String>,
}

#[derive(Clone)]
pub struct Version<'a> {
    /// From 1.
    pub number: usize,
    /// The results that hold its rows.
    pub results: GameResults<'a>,
    pub spec: &'a VariantSpec,
    pub rows: Arc<[StoredRow<'a>]>,
}

pub struct History<'a> {
    /// By the game's key and the label, the versions in their order.
    pub lines: BTreeMap<(&'static str, &'a str), Vec<Version<'a>>>,
    pub damage: &'a [String],
}

impl<'a> Version<'a> {
    /// The newest that made any of its rows.
    pub fn run(&self) -> Option<&'a Run> {
        let number = self.rows.iter().map(|row| row.run()).max()?;
        self.results.runs.get(number as usize)
    }

    /// The full hash, if the program was in a git repository.
    pub fn commit(&self) -> Option<&'a str> {
        let checked_out = || Some(&*self.run()?.work_tree.as_ref()?.commit);
        self.spec.commit.as_deref().or_else(checked_out)
    }

    pub fn has_uncommitted_changes(&self) -> bool {
        let work_tree = self.run().and_then(|run| run.work_tree.as_ref());
        self.spec.commit.is_none() && work_tree.is_some_and(|own| own.has_uncommitted_changes)
    }

    /// If not, its rows are those of the folder's own tables.
    pub fn is_archived(&self) -> bool {
        self.spec.history_number.is_some()
    }
}

/// Whether a section's programs have versions. Those of a search are only steps on its way.
fn keeps_versions(section: &SectionSpec) -> bool {
    matches!(section.conclusion, None | Some(Conclusion::Race(_)))
        && section.variants.iter().any(VariantSpec::is_external)
}

/// A folder's outside programs. Those that are not archived have the number 0.
fn versions_in(results: &StoredResults) -> Vec<Version<'_>> {
    let mut versions = Vec::new();
    for results in results.by_game().filter(|own| keeps_versions(own.spec)) {
        let mut by_label: BTreeMap<_, _> = results.table.by_variant().into_iter().collect();
        for spec in results.spec.variants.iter().filter(|own| own.is_external()) {
            versions.extend(by_label.remove(&spec.label).map(|rows| Version {
                number: spec.history_number.unwrap_or(0),
                results,
                spec,
                rows,
            }));
        }
    }
    versions
}

impl StoredResults {
    pub fn history(&self) -> History<'_> {
        let archive = self
            .archive
            .get_or_init(|| Archive::read(&self.folder, &self.games));
        let mut lines = BTreeMap::<_, Vec<Version>>::new();
        for results in archive.folders.iter().chain([self]) {
            for mut version in versions_in(results) {
                let key = (version.results.game.info().key, &*version.spec.label);
                let line = lines.entry(key).or_default();
                if !version.is_archived() {
                    version.number =
                        match line.last().map(|last| (last, Change::of(last, &version))) {
                            None => 1,
                            Some((last, Change::NewVersion)) => last.number + 1,
                            Some((last, Change::MoreRows)) => last.number,
                            Some((_, Change::Nothing)) => continue,
                        };
                }
                line.pop_if(|last| last.number == version.number);
                line.push(version);
            }
        }
        History {
            lines,
            damage: &archive.damage,
        }
    }
}

impl Archive {
    fn read(results: &Path, games: Games) -> Self {
        let mut archive = Self::default();
        // One without a manifest is what a killed run has left.
        let folders = numbered_folders(results).into_values();
        for folder in folders.filter(|own| own.join(manifest::FILE).exists()) {
            match StoredResults::read(&folder, games) {
                // A long history would else hold too many files open.
                Ok(results) => archive.folders.push(results.into_memory()),
                Err(_) => archive.damage.push(format!(
                    "{} is damaged, so its versions are left out",
                    folder.display()
                )),
            }
        }
        archive
    }
}

fn numbered_folders(results: &Path) -> BTreeMap<u64, PathBuf> {
    let paths = files::list(&results.join(FOLDER)).unwrap_or_default();
    let numbered = |path: PathBuf| Some((file_name(&path).parse().ok()?, path));
    paths.into_iter().filter_map(numbered).collect()
}

impl Store {
    /// Puts the versions that only the tables hold into `history`. Damaged tables make no version,
    /// since the run that mends them does.
    pub fn archive_versions(&self, games: Games) -> Result<()> {
        let manifest = self.found.manifest.iter();
        let mut sections = manifest.flat_map(|own| own.experiment.sections.values().flatten());
        if !sections.any(keeps_versions) {
            return Ok(());
        }
        let Ok(results) = StoredResults::read(&self.folder, games) else {
            return Ok(());
        };
        let versions = results.history().lines.into_values().flatten();
        let new: Vec<Version> = versions.filter(|own| !own.is_archived()).collect();
        if new.is_empty() {
            return Ok(());
        }
        let last = numbered_folders(&self.folder).into_keys().next_back();
        let name = format!("{:04}", last.unwrap_or(0) + 1);
        write(&self.folder.join(FOLDER).join(name), &results, &new)
    }
}

/// Makes a results folder of some versions. Its manifest comes last.
fn write(folder: &Path, results: &StoredResults, versions: &[Version]) -> Result<()> {
    let mut manifest = Manifest {
        tables: BTreeMap::new(),
        ..results.manifest.clone()
    };
    manifest.experiment.sections.clear();
    let game_of = |version: &Version| version.results.game.info().key;
    for of_game in versions.chunk_by(|a, b| game_of(a) == game_of(b)) {
        let (key, source) = (game_of(&of_game[0]), of_game[0].results);
        let numbered = |version: &Version| VariantSpec {
            history_number: Some(version.number),
            ..version.spec.clone()
        };
        let section = SectionSpec {
            variants: of_game.iter().map(numbered).collect(),
            baseline: None,
            ..source.spec.clone()
        };
        manifest
            .experiment
            .sections
            .insert(key.into(), Some(section));

        let labels: BTreeSet<&str> = of_game.iter().map(|own| &*own.spec.label).collect();
        let is_kept = source
            .table
            .rows()
            .map(|row| labels.contains(row.variant()));
        let is_kept = BooleanChunked::from_iter_values("kept".into(), is_kept);
        let frame = source.table.frame().filter(&is_kept);
        let path = folder.join(table::file_name(key));
        let staged = Staged::new(&path, |file| parquet::write(file, std::iter::once(frame)))?;
        staged.durable()?.commit()?;
        let hash = fs::File::open(&path).and_then(files::hash_of);
        let hash = hash.map_err(|cause| Error::writing(&path, cause))?;
        manifest
            .tables
            .insert(table::file_name(key), TableEntry { hash, trials: None });
    }
    let staged = Staged::new(&folder.join(manifest::FILE), |file| {
        file.write_all(&manifest.encode())
    })?;
    staged.durable()?.commit()
}
