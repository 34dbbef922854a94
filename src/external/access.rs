//! What a program was seen to do with a path.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use serde::{Deserialize, Serialize};

/// By the whole path, as the program spelled it.
pub type Accesses = BTreeMap<String, Access>;

/// With none of the three set, the program only asked whether it is there, or how old it is.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Access {
    /// At the first access that found it. `None` if none did, or the program made it.
    pub before: Option<Stamp>,
    pub was_read: bool,
    pub was_run: bool,
    pub may_write: bool,
}

/// Changes whenever a file does, and is much quicker to get than its hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stamp {
    pub is_file: bool,
    pub is_folder: bool,
    device: u64,
    inode: u64,
    size: u64,
    /// In nanoseconds.
    written: i64,
    /// Unlike the time of the last write, it cannot be set back. `chmod` moves it too.
    changed: i64,
}

impl Stamp {
    /// Follows links. `None` if nothing is there.
    pub fn of(path: &Path) -> Option<Self> {
        let found = path.metadata().ok()?;
        Some(Self {
            is_file: found.is_file(),
            is_folder: found.is_dir(),
            device: found.dev(),
            inode: found.ino(),
            size: found.len(),
            written: nanoseconds(found.mtime(), found.mtime_nsec()),
            changed: nanoseconds(found.ctime(), found.ctime_nsec()),
        })
    }

    pub fn has_same_contents(self, other: Self) -> bool {
        Self {
            changed: other.changed,
            ..self
        } == other
    }
}

fn nanoseconds(seconds: i64, rest: i64) -> i64 {
    seconds.wrapping_mul(1_000_000_000).wrapping_add(rest)
}
