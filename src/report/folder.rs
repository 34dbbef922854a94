//! A folder in which a report replaces its own files and no others.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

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
        let listed = if ledger.exists() {
            files::read_text(&ledger, 64 * MIB)?
        } else {
            String::new()
        };
        let stays_inside = |name: &&str| {
            !name.is_empty()
                && Path::new(name)
                    .components()
                    .all(|part| matches!(part, Component::Normal(_)))
        };
        Ok(Self {
            path: path.to_owned(),
            own: listed
                .lines()
                .filter(stays_inside)
                .map(str::to_owned)
                .collect(),
            ledger,
        })
    }

    /// Fails if one of these names belongs to a file that no report wrote.
    pub fn check<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Result<()> {
        match names
            .into_iter()
            .find(|&name| !self.own.contains(name) && self.path.join(name).exists())
        {
            Some(name) => Err(Error::in_file(
                &self.path.join(name),
                "was not written by this kind of report; move it, or choose another --report",
            )),
            None => Ok(()),
        }
    }

    /// Writes these files, and removes those of the last report that are not among them.
    pub fn replace_with(self, contents: &[(String, Vec<u8>)]) -> Result<()> {
        let names = BTreeSet::from_iter(contents.iter().map(|(name, _)| name.clone()));
        self.check(names.iter().map(String::as_str))?;
        Staged::remove_leftovers(&self.path);
        // A file is listed before it is written, so that a killed report leaves none that looks foreign.
        self.list(&self.own | &names)?;
        for (name, bytes) in contents {
            Staged::new(&self.path.join(name), |file| file.write_all(bytes))?.commit()?;
        }
        for path in self
            .own
            .difference(&names)
            .map(|name| self.path.join(name))
            .filter(|path| path.exists())
        {
            fs::remove_file(&path).map_err(|cause| Error::writing(&path, cause))?;
            // This fails, as it should, for a folder that still holds files.
            let _ = fs::remove_dir(files::folder_of(&path));
        }
        self.list(names)
    }

    fn list(&self, names: BTreeSet<String>) -> Result<()> {
        files::write(
            &self.ledger,
            String::from_iter(names.into_iter().map(|name| name + "\n")),
        )
    }
}
