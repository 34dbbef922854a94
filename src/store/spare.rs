//! The second copy that each table and the manifest have, for when the first cannot be read.

use std::fs;
use std::path::{Path, PathBuf};

pub fn folder(results: &Path) -> PathBuf {
    results.join("spare")
}

/// A file of a results folder.
#[derive(Clone)]
pub struct Twin {
    pub path: PathBuf,
    pub spare: PathBuf,
}

impl Twin {
    /// `name` is its path within the folder.
    pub fn new(results: &Path, name: &str) -> Self {
        Self {
            path: results.join(name),
            spare: folder(results).join(name.replace('/', "-") + ".copy"),
        }
    }

    /// Whether these are the very bytes that were written.
    pub fn is_as_written(&self, bytes: &[u8]) -> bool {
        fs::read(&self.spare).is_ok_and(|spare| spare == bytes)
    }

    /// Where a damaged file is kept when a mended one takes its place.
    pub fn damaged_path(&self) -> PathBuf {
        self.path.with_added_extension("damaged")
    }
}
