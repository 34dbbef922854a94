//! The files that a solver is made of. Their contents are part of its trials' identity.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::files;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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

/// Notices when a watched file is edited during a run, after which trials are no longer those that
/// were planned.
#[derive(Clone, Debug)]
pub struct Guard {
    path: PathBuf,
    stamp: Option<(SystemTime, u64)>,
    pub watched: Watched,
}

impl Guard {
    pub fn new(path: &Path, folder: &Path) -> Result<Self, String> {
        Ok(Self {
            path: path.to_owned(),
            stamp: stamp(path),
            watched: Watched::read(path, folder)?,
        })
    }

    pub fn is_edited(&self) -> bool {
        stamp(&self.path) != self.stamp
            && hash(&self.path).ok().as_ref() != Some(&self.watched.hash)
    }
}

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    let file = path.metadata().ok()?;
    Some((file.modified().ok()?, file.len()))
}

fn hash(path: &Path) -> io::Result<String> {
    Ok(files::fingerprint(
        blake3::Hasher::new()
            .update_reader(File::open(path)?)?
            .finalize(),
    ))
}
