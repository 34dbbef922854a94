//! The second copy that each table and the manifest have, for when the first cannot be read.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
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
    pub fn is_as_written(&self, bytes: impl Read) -> bool {
        holds(&self.spare, bytes)
    }

    /// Where a damaged file is kept when a mended one takes its place.
    pub fn damaged_path(&self) -> PathBuf {
        self.path.with_added_extension("damaged")
    }
}

/// Whether a file holds just these bytes. They are compared a piece at a time.
pub fn holds(path: &Path, mut bytes: impl Read) -> bool {
    const PIECE: usize = 1 << 16;
    let mut compare = || -> io::Result<bool> {
        let mut file = BufReader::with_capacity(PIECE, File::open(path)?);
        let mut given = vec![0; PIECE];
        while let stored @ [_, ..] = file.fill_buf()? {
            let given = &mut given[..stored.len()];
            bytes.read_exact(given)?;
            if given != stored {
                return Ok(false);
            }
            file.consume(given.len());
        }
        Ok(bytes.read(&mut given)? == 0)
    };
    compare().unwrap_or(false)
}
