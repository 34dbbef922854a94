//! A folder in which a report replaces its own files and no others.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use super::page::File;
use crate::files::{self, MIB, Staged};
use crate::{Error, Result};

pub struct Folder {
    path: PathBuf,
    ledger: PathBuf,
    /// The files that the ledger lists.
    own: BTreeSet<String>,
}

impl Folder {
    pub fn open(path: &Path, ledger: &str) -> Result<Self> {
        if path.exists() && !path.is_dir() {
            return Err(Error::in_file(
                path,
                "is a file, but a report needs a folder",
            ));
        }
        let ledger = path.join(ledger);
        let mut own = BTreeSet::new();
        if ledger.exists() {
            let listed = files::read_text(&ledger, 64 * MIB)?;
            own.extend(
                listed
                    .lines()
                    .filter(|name| stays_inside(name))
                    .map(String::from),
            );
        }
        Ok(Self {
            path: path.to_owned(),
            ledger,
            own,
        })
    }

    /// Fails if one of these names belongs to a file that no report wrote.
    pub fn check<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Result<()> {
        for name in names {
            let path = self.path.join(name);
            if !self.own.contains(name) && path.exists() {
                let cause =
                    "was not written by this kind of report; move it, or choose another --report";
                return Err(Error::in_file(&path, cause));
            }
        }
        Ok(())
    }

    /// Writes these files, and removes those of the last report that are not among them.
    pub fn replace_with(self, files: &[File]) -> Result<()> {
        let names: BTreeSet<_> = files.iter().map(|file| file.name.clone()).collect();
        self.check(names.iter().map(String::as_str))?;
        Staged::remove_leftovers(&self.path);
        // A file is listed before it is written, so a killed report leaves none that looks foreign.
        self.write_ledger(&self.own | &names)?;
        for File { name, contents } in files {
            Staged::new(&self.path.join(name), |file| file.write_all(contents))?.commit()?;
        }
        for name in self.own.difference(&names) {
            remove(&self.path.join(name))?;
        }
        self.write_ledger(names)
    }

    fn write_ledger(&self, names: BTreeSet<String>) -> Result<()> {
        let lines = names.into_iter().map(|name| name + "\n");
        files::write(&self.ledger, lines.collect::<String>())
    }
}

fn stays_inside(name: &str) -> bool {
    let is_plain = |part| matches!(part, Component::Normal(_));
    !name.is_empty() && Path::new(name).components().all(is_plain)
}

/// Removes a file, and its folder if that is then empty.
fn remove(path: &Path) -> Result<()> {
    if path.exists() {
        fs::remove_file(path).map_err(|cause| Error::writing(path, cause))?;
        let _ = fs::remove_dir(files::folder_of(path));
    }
    Ok(())
}
