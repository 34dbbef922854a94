//! Files whose contents are part of a trial's identity.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use super::access::Stamp;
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

/// A file is read only once for as long as it stays the same.
pub fn hash(path: &Path) -> io::Result<String> {
    static KNOWN: LazyLock<Mutex<HashMap<Stamp, String>>> = LazyLock::new(Mutex::default);
    let stamp = Stamp::of(path);
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(hash) = stamp.and_then(|stamp| known.get(&stamp)) {
        return Ok(hash.clone());
    }
    let hash = blake3::Hasher::new()
        .update_reader(File::open(path)?)?
        .finalize();
    let hash = files::fingerprint(hash);
    known.extend(stamp.map(|stamp| (stamp, hash.clone())));
    Ok(hash)
}
