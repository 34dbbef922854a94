//! Files that rows are appended to as they finish, one for a whole run and one for each shard.
//!
//! A line is a tag, a tab and JSON. Each process starts with a `format` and a `run` line; its rows follow, tagged with
//! their game, among `seconds` lines that say how far it got. A line that a kill or a full disk cut off is ignored.
//!
//! A journal is also its run's lock. The system releases that when the process ends, however it ends.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::manifest::{FORMAT_VERSION, Run, Versioned};
use crate::domain::{Game, Row};
use crate::files;
use crate::{Error, Result};

const WHOLE_RUN: &str = "run";
const EXTENSION: &str = "log";

/// One line of a journal.
pub struct Line(pub String);

impl Line {
    fn new(tag: &str, value: &impl Serialize) -> Self {
        Self(format!(
            "{tag}\t{}\n",
            serde_json::to_string(value).expect("these types always serialise")
        ))
    }

    pub fn row<G: Game>(row: &Row<G::Record>) -> Self {
        Self::new(G::NAME, row)
    }
}

/// The journal of this process, and the right to work in its folder.
pub struct Journal {
    own: Locked,
    /// A whole run holds every shard's journal too, since it will remove them.
    others: Vec<Locked>,
}

impl Journal {
    /// Shards have names and exclude only their namesakes and a whole run, which has none and excludes all.
    pub fn lock(results: &Path, shard: Option<&str>) -> Result<Self> {
        let path = |name: &str| folder(results).join(name).with_extension(EXTENSION);
        let own = Locked::open(path(shard.unwrap_or(WHOLE_RUN)), results)?;
        let mut journal = Self {
            own,
            others: Vec::new(),
        };
        if shard.is_none() {
            let others = list(results)
                .into_iter()
                .filter(|path| *path != journal.own.path);
            journal.others = others
                .map(|path| Locked::open(path, results))
                .collect::<Result<_>>()?;
        } else if File::open(path(WHOLE_RUN))
            .is_ok_and(|whole| matches!(whole.try_lock_shared(), Err(TryLockError::WouldBlock)))
        {
            return Err(busy(results, &path(WHOLE_RUN)));
        }
        Ok(journal)
    }

    /// Says whose rows follow.
    pub fn begin(&mut self, run: &Run) -> Result<()> {
        let (mut last, length) = (
            [b'\n'],
            self.own.file.metadata().map_or(0, |file| file.len()),
        );
        let _ = self.own.file.read_at(&mut last, length.saturating_sub(1));
        // A cut-off line is closed with a byte that no JSON ends in, so that it stays unreadable.
        let repair = if last == *b"\n" { "" } else { "!\n" };
        let format = Line::new(
            "format",
            &Versioned {
                format_version: FORMAT_VERSION,
            },
        );
        self.write(&[repair, &format.0, &Line::new("run", run).0].concat())
    }

    /// Adds the lines of some rows, and waits until they are on the disk.
    pub fn append(&mut self, rows: &str, seconds: f64) -> Result<()> {
        self.write(&[rows, &Line::new("seconds", &seconds).0].concat())
    }

    fn write(&mut self, lines: &str) -> Result<()> {
        let Locked { file, path } = &mut self.own;
        file.write_all(lines.as_bytes())
            .and_then(|()| file.sync_data())
            .map_err(|cause| Error::writing(path, cause))
    }

    /// Removes the journals, whose rows must all be in the tables.
    pub fn remove_all(self) -> Result<()> {
        // This run's own goes last, since it is what keeps other runs out.
        let mut all = self.others.iter().chain([&self.own]);
        all.try_for_each(|held| {
            fs::remove_file(&held.path).map_err(|cause| Error::writing(&held.path, cause))
        })
    }
}

struct Locked {
    file: File,
    path: PathBuf,
}

impl Locked {
    fn open(path: PathBuf, results: &Path) -> Result<Self> {
        let unwritable = |cause: io::Error| Error::writing(&path, cause);
        loop {
            fs::create_dir_all(folder(results)).map_err(unwritable)?;
            let file = match File::options()
                .read(true)
                .append(true)
                .create(true)
                .open(&path)
            {
                Err(cause)
                    if cause.kind() == io::ErrorKind::NotFound && !folder(results).exists() =>
                {
                    continue;
                }
                opened => opened.map_err(unwritable)?,
            };
            // Some cluster file systems have no locks. Runs are then not kept apart, but can still work.
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                return Err(busy(results, &path));
            }
            // The run before may have removed the file between the opening and the locking.
            if file.metadata().map_err(unwritable)?.nlink() > 0 {
                return Ok(Self { file, path });
            }
        }
    }
}

impl Drop for Locked {
    /// Leaves no empty journal or folder behind.
    fn drop(&mut self) {
        if self
            .file
            .metadata()
            .is_ok_and(|file| file.len() == 0 && file.nlink() > 0)
        {
            let _ = fs::remove_file(&self.path);
        }
        let _ = fs::remove_dir(files::folder_of(&self.path));
    }
}

fn busy(results: &Path, journal: &Path) -> Error {
    let holder = journal
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .replace('-', " ");
    let holder = if holder == WHOLE_RUN {
        "another run".into()
    } else {
        format!("another run ({holder})")
    };
    Error::Failed(format!(
        "{}: {holder} is already running in this folder; wait for it, or choose another --results",
        results.display()
    ))
}

fn folder(results: &Path) -> PathBuf {
    results.join("journal")
}

pub fn list(results: &Path) -> Vec<PathBuf> {
    let is_journal = |path: &PathBuf| {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        (name == WHOLE_RUN || name.starts_with("shard-"))
            && path.extension().is_some_and(|found| found == EXTENSION)
    };
    files::list(&folder(results))
        .unwrap_or_default()
        .into_iter()
        .filter(is_journal)
        .collect()
}

/// Fails if a newer version started one of the journals.
pub fn check_versions(results: &Path) -> Result<()> {
    for path in list(results) {
        let first = File::open(&path)
            .ok()
            .and_then(|file| BufReader::new(file.take(1000)).lines().next()?.ok());
        let version = first.and_then(|line| {
            serde_json::from_str::<Versioned>(line.strip_prefix("format\t")?).ok()
        });
        version.map_or(Ok(()), |version| version.check(&path))?;
    }
    Ok(())
}

/// The lines of all journals, each stretch with the number of the run that wrote it.
pub struct Contents(Vec<(u64, String)>);

impl Contents {
    /// Adds the runs that `runs` does not have yet, in the order in which they started.
    pub fn read(results: &Path, runs: &mut Vec<Run>) -> Result<Self> {
        let mut stretches: Vec<(Run, String)> = Vec::new();
        for path in list(results) {
            let bytes = match fs::read(&path) {
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => continue,
                read => read.map_err(|cause| Error::in_file(&path, cause))?,
            };
            let first = stretches.len();
            for line in String::from_utf8_lossy(&bytes)
                .split_inclusive('\n')
                .filter(|line| line.ends_with('\n'))
            {
                match (line.split_once('\t'), stretches[first..].last_mut()) {
                    (Some(("run", json)), _) => {
                        stretches.extend(serde_json::from_str(json).map(|run| (run, String::new())))
                    }
                    (Some(("seconds", json)), Some((run, _))) => {
                        run.seconds = json.trim().parse().unwrap_or(run.seconds)
                    }
                    (Some(("format", _)), _) | (_, None) => {}
                    (_, Some((_, lines))) => lines.push_str(line),
                }
            }
        }
        stretches.retain(|(run, lines)| run.fresh || !lines.is_empty());
        stretches.sort_by(|(a, _), (b, _)| a.started.cmp(&b.started));
        let numbered = stretches.into_iter().map(|(run, lines)| {
            let number = runs
                .iter()
                .position(|known| known.id == run.id)
                .unwrap_or(runs.len());
            runs.extend((number == runs.len()).then_some(run));
            (number as u64, lines)
        });
        Ok(Self(numbered.collect()))
    }

    pub fn rows<G: Game>(&self) -> Vec<Row<G::Record>> {
        let parse = |run: u64, line: &str| {
            let row: Row<G::Record> =
                serde_json::from_str(line.strip_prefix(G::NAME)?.strip_prefix('\t')?).ok()?;
            Some(Row { run, ..row })
        };
        self.0
            .iter()
            .flat_map(|(run, lines)| lines.lines().filter_map(move |line| parse(*run, line)))
            .collect()
    }
}
