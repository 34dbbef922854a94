//! Getting every intact row out of a folder that may be damaged.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::Path;

use super::layout::Checksums;
use super::spare::Twin;
use super::table::{self, Reading};
use super::{Run, journal};
use crate::domain::{Domain, Games, Row};
use crate::words::{counted, excerpt};
use crate::{Error, Result, files};

/// The damaged rows of a table that are named one by one.
const MOST_NAMED: usize = 10;

#[derive(Default)]
pub struct FoundTable {
    /// Only the intact ones.
    pub rows: Vec<Row>,
    /// If not, it is written again even where its rows stay the same.
    pub is_as_written: bool,
    pub(super) is_damaged: bool,
}

impl FoundTable {
    /// Adds a line to `damage` for each thing that is wrong.
    pub fn read(file: &Twin, game: &dyn Domain, damage: &mut Vec<String>) -> Result<Self> {
        if file.path.exists() {
            // What the system will not let be read is not known to be damaged.
            File::open(&file.path).map_err(|cause| Error::in_file(&file.path, cause))?;
        } else if !file.spare.exists() || !files::folder_of(&file.path).exists() {
            // To delete the folder `aside` is to be rid of its rows.
            return Ok(Self::default());
        }
        let known_damage = damage.len();
        let mut reading =
            match table::read_rows(file, &file.path, game.schema(), Checksums::Trusted) {
                Err(Error::Input(cause)) => {
                    let spare =
                        table::read_rows(file, &file.spare, game.schema(), Checksums::Compared);
                    let cure = if spare.is_ok() {
                        "its rows are taken from its spare copy"
                    } else {
                        "its trials are computed again"
                    };
                    damage.push(format!("{cause}; {cure}"));
                    spare.unwrap_or_default()
                }
                read => read?,
            };
        let faults = faults(&file.path, &reading, game);
        damage.extend(
            faults
                .iter()
                .map(|fault| format!("{fault}, and will be computed again")),
        );
        reading.rows.retain(|row| !row.is_changed);
        Ok(Self {
            rows: reading.rows,
            is_as_written: reading.is_as_written,
            is_damaged: damage.len() > known_damage,
        })
    }
}

/// Names the rows that have changed or cannot be made out.
pub fn faults(path: &Path, reading: &Reading, game: &dyn Domain) -> Vec<String> {
    let changed = reading.rows.iter().filter(|row| row.is_changed);
    let name = |row: &Row| {
        let input = game.input_name(row).to_string();
        format!(
            "{}, {}: the row has changed since it was stored",
            row.variant,
            excerpt(&input)
        )
    };
    let all = changed
        .clone()
        .map(name)
        .chain(reading.unfit.iter().cloned());
    let mut faults = Vec::from_iter(all.take(MOST_NAMED));
    let unnamed = changed.count() + reading.unfit.len() - faults.len();
    if unnamed > 0 {
        faults.push(format!("{} changed too", counted(unnamed, "more row")));
    }
    faults
        .iter()
        .map(|fault| format!("{}: {fault}", path.display()))
        .collect()
}

pub fn has_doubled_row(rows: &[Row], game: &dyn Domain) -> bool {
    let mut seen = BTreeSet::new();
    !rows
        .iter()
        .all(|row| seen.insert((&row.variant, game.input_name(row))))
}

/// Whether a folder without a manifest is ours all the same.
pub fn holds_results(folder: &Path, games: Games) -> bool {
    let has_rows = |game: &&dyn Domain| {
        let file = table::main(folder, game.schema());
        [&file.path, &file.spare].into_iter().any(|path| {
            path.exists()
                && table::read_rows(&file, path, game.schema(), Checksums::Trusted).is_ok()
        })
    };
    journal::has_entries(folder) || games.iter().any(has_rows)
}

/// Makes sure that every row's run is among `runs`.
pub fn add_lost_runs<'a>(runs: &mut Vec<Run>, rows: impl Iterator<Item = &'a Row>) {
    /// Format 1 has no checksums, so a number past this may be damage.
    const MOST_RUNS: u64 = 1_000_000;
    let last = rows.map(|row| row.run).filter(|&run| run < MOST_RUNS).max();
    for number in runs.len() as u64..last.map_or(0, |last| last + 1) {
        runs.push(Run::lost(format!("lost-{number}")));
    }
}
