//! Files whose contents a trial depends on.

use std::collections::HashMap;
use std::fs::{File, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use crate::files;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Watched {
    /// From the experiment's folder, where the file is within it.
    pub path: String,
    pub hash: String,
}

impl Watched {
    pub fn this_executable() -> Result<Self, String> {
        static FOUND: LazyLock<Result<Watched, String>> = LazyLock::new(|| {
            let path = std::env::current_exe()
                .map_err(|cause| format!("cannot find this executable: {cause}"))?;
            Watched::read(&path, files::folder_of(&path))
        });
        FOUND.clone()
    }

    pub(super) fn read(path: &Path, folder: &Path) -> Result<Self, String> {
        let shown: PathBuf = path
            .strip_prefix(folder)
            .unwrap_or(path)
            .components()
            .collect();
        let hash =
            hash(path).map_err(|cause| format!("cannot read `{}`: {cause}", shown.display()))?;
        Ok(Self {
            path: shown.display().to_string(),
            hash,
        })
    }
}

/// Notices when a file is edited during a run, after which trials are no longer those that were
/// planned.
#[derive(Clone, Debug)]
pub struct Guard {
    path: PathBuf,
    pub watched: Watched,
}

impl Guard {
    pub fn new(path: &Path, folder: &Path) -> Result<Self, String> {
        Ok(Self {
            path: path.to_owned(),
            watched: Watched::read(path, folder)?,
        })
    }

    pub fn check(&self) -> Result<(), String> {
        match hash(&self.path) {
            Ok(hash) if hash == self.watched.hash => Ok(()),
            // The file is there, so it is the machine that has trouble.
            Err(cause) if self.path.exists() => {
                Err(format!("cannot read `{}`: {cause}", self.watched.path))
            }
            _ => Err(changed_during_run(&self.watched.path)),
        }
    }
}

pub fn changed_during_run(path: &str) -> String {
    format!("{path} was changed during the run; run the experiment again")
}

/// Changes whenever a file does, and is much quicker to get than its hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stamp {
    device: u64,
    inode: u64,
    pub size: u64,
    /// In nanoseconds since 1970. Unlike the time of the last write, it cannot be set back.
    pub changed: i64,
}

impl Stamp {
    /// Follows links. `None` unless a plain file is there.
    pub fn of_file(path: &Path) -> Option<Self> {
        let found = path.metadata().ok().filter(Metadata::is_file)?;
        Some(Self::of(&found))
    }

    pub fn of(found: &Metadata) -> Self {
        Self {
            device: found.dev(),
            inode: found.ino(),
            size: found.len(),
            changed: found.ctime().wrapping_mul(1_000_000_000) + found.ctime_nsec(),
        }
    }

    pub fn is_same_file(self, other: Self) -> bool {
        (self.device, self.inode) == (other.device, other.inode)
    }
}

/// A program may be allowed to run, but not to be read.
pub fn hash_or_unreadable(path: &Path) -> String {
    hash(path).unwrap_or_else(|_| "unreadable".into())
}

/// A file is read only once for as long as it stays the same.
pub fn hash(path: &Path) -> io::Result<String> {
    static KNOWN: LazyLock<Mutex<HashMap<Stamp, String>>> = LazyLock::new(Mutex::default);
    let known = || KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let stamp = Stamp::of_file(path);
    if let Some(hash) = stamp.and_then(|stamp| known().get(&stamp).cloned()) {
        return Ok(hash);
    }
    let hash = files::hash_of(File::open(path)?)?;
    known().extend(stamp.map(|stamp| (stamp, hash.clone())));
    Ok(hash)
}
