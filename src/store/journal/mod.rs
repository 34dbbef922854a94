//! Files that rows are appended to as they finish, one for a whole run and one for each shard.

mod lines;
mod lock;
mod reading;

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::lines::RowLine;
use self::lines::{
    END, Elapsed, FILES, FORMAT, Header, OUTLINE, OUTPUTS, REPAIR, RUN, SECONDS, SURROUNDINGS,
    Writer, line,
};
use self::lock::Locked;
pub use self::reading::{FinishedJournal, Journals, Traces};
use super::Outline;
use super::checksum::seal;
use super::manifest::{FORMAT_VERSION, Run, Versioned};
use crate::external::Surroundings;
use crate::{Error, Result, files};

const WHOLE_RUN: &str = "run";
const EXTENSION: &str = "log";

/// The journal of this process, and the right to work in its folder.
pub struct Journal {
    own: Locked,
    /// A whole run holds every shard's journal too, since it will remove them.
    others: Vec<Locked>,
    /// Set once it has begun.
    run: Option<Run>,
    written_lists: HashSet<Arc<str>>,
    written_bytes: u64,
}

impl Journal {
    /// A shard has a name, and keeps out only its namesake and a whole run. A whole run keeps out
    /// all.
    pub fn lock(results: &Path, shard: Option<&str>) -> Result<Self> {
        let named = |name: &str| folder(results).join(name).with_extension(EXTENSION);
        let hold = |path: &Path| {
            let locked = Locked::open(path).map_err(|cause| Error::writing(path, cause))?;
            locked.ok_or_else(|| busy(results, path))
        };
        let own = hold(&named(shard.unwrap_or(WHOLE_RUN)))?;
        let mut others = Vec::new();
        if shard.is_none() {
            for path in list(results).iter().filter(|&path| *path != own.path) {
                others.push(hold(path)?);
            }
        } else if Locked::is_held(&named(WHOLE_RUN)) {
            return Err(busy(results, &named(WHOLE_RUN)));
        }
        Ok(Self {
            own,
            others,
            run: None,
            written_lists: HashSet::new(),
            written_bytes: 0,
        })
    }

    /// Says whose rows follow.
    pub fn begin(&mut self, run: &Run) -> Result<()> {
        if self.is_removed() {
            let path = &self.own.path;
            let locked = Locked::open(path).map_err(|cause| Error::writing(path, cause))?;
            self.own = locked.ok_or_else(|| Error::writing(path, "another run has taken it"))?;
        }
        self.run = Some(run.clone());
        self.written_lists.clear();
        let repair = if self.is_cut_off() { REPAIR } else { "" };
        let header = Header {
            format_version: FORMAT_VERSION,
            writer: Some(Writer::this()),
        };
        self.write(&[repair, &line(FORMAT, &header), &line(RUN, &seal(run))].concat())
    }

    /// Says what the run that has begun is for, so that its rows can be reported before it ends.
    pub fn outline(&mut self, outline: &Outline) -> Result<()> {
        self.write(&line(OUTLINE, &seal(outline)))
    }

    /// Says what the run's outside programs could see as it began.
    pub fn surroundings(&mut self, surroundings: &Surroundings) -> Result<()> {
        self.write(&line(SURROUNDINGS, &seal(surroundings)))
    }

    /// Names files that the run has written.
    pub fn outputs(&mut self, names: &[String]) -> Result<()> {
        match names {
            [] => Ok(()),
            _ => self.write(&line(OUTPUTS, &names)),
        }
    }

    /// Adds some rows, and waits until they are on the disk.
    pub fn append<'a>(
        &mut self,
        rows: impl IntoIterator<Item = &'a RowLine>,
        seconds: f64,
    ) -> Result<()> {
        if let Some(run) = self.run.clone().filter(|_| self.is_removed()) {
            self.begin(&run)?;
        }
        let mut text = String::new();
        for row in rows {
            if let Some(list) = row
                .files
                .as_ref()
                .filter(|&list| self.written_lists.insert(list.clone()))
            {
                text += &format!("{FILES}\t{list}\n");
            }
            text += &row.text;
        }
        text += &line(SECONDS, &seal(&Elapsed { seconds }));
        self.write(&text)
    }

    /// Removes some journals, whose rows must all be in the tables, unless they have grown since.
    pub fn remove(self, finished: &[FinishedJournal]) -> Result<()> {
        // This run's own goes last, since it is what keeps other runs out.
        for Locked { path, .. } in self.others.iter().chain([&self.own]) {
            let Some(journal) = finished.iter().find(|journal| journal.path == *path) else {
                continue;
            };
            let added = if *path == self.own.path {
                self.written_bytes
            } else {
                0
            };
            // Opening it makes a network file system ask for its true length.
            let length = File::open(path)
                .and_then(|file| file.metadata())
                .map(|file| file.len());
            if length.is_ok_and(|length| length == journal.length + added) {
                fs::remove_file(path).map_err(|cause| Error::writing(path, cause))?;
            }
        }
        Ok(())
    }

    /// As it may be by a merge on a node where its lock does not show.
    fn is_removed(&self) -> bool {
        !self.own.file.metadata().is_ok_and(|file| file.nlink() > 0)
    }

    fn is_cut_off(&self) -> bool {
        let length = self.own.file.metadata().map_or(0, |file| file.len());
        let mut last = [b'\n'];
        let _ = self.own.file.read_at(&mut last, length.saturating_sub(1));
        last != *b"\n"
    }

    fn write(&mut self, lines: &str) -> Result<()> {
        self.written_bytes += lines.len() as u64;
        let Locked { file, path } = &mut self.own;
        let written = file
            .write_all(lines.as_bytes())
            .and_then(|()| file.sync_data());
        written.map_err(|cause| Error::writing(path, cause))
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        if self.run.is_some() && !self.is_removed() {
            let repair = if self.is_cut_off() { REPAIR } else { "" };
            let _ = self.write(&[repair, &line(END, &())].concat());
        }
    }
}

fn busy(results: &Path, journal: &Path) -> Error {
    let holder = match &*journal.file_stem().unwrap_or_default().to_string_lossy() {
        WHOLE_RUN => "another run".into(),
        shard => format!("another run ({})", shard.replace('-', " ")),
    };
    let cure = "wait for it, or choose another --results";
    let folder = results.display();
    Error::Failed(format!(
        "{folder}: {holder} is already running in this folder; {cure}"
    ))
}

fn folder(results: &Path) -> PathBuf {
    results.join("journal")
}

pub fn list(results: &Path) -> Vec<PathBuf> {
    let mut paths = files::list(&folder(results)).unwrap_or_default();
    paths.retain(|path| {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        (name == WHOLE_RUN || name.starts_with("shard-"))
            && path.extension() == Some(EXTENSION.as_ref())
    });
    paths
}

/// Whether some process has written to a journal there.
pub fn has_entries(results: &Path) -> bool {
    list(results).iter().any(|path| header_of(path).is_some())
}

/// Fails if a newer version started one of the journals.
pub fn check_versions(results: &Path) -> Result<()> {
    for path in list(results) {
        Versioned::refuse_newer(&header_of(&path).unwrap_or_default(), &path)?;
    }
    Ok(())
}

fn header_of(path: &Path) -> Option<String> {
    let start = BufReader::new(File::open(path).ok()?.take(1000));
    let first_line = start.lines().next()?.ok()?;
    Some(first_line.strip_prefix(FORMAT)?.into())
}
