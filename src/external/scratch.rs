//! A folder of its own for one run of a program, and trouble with the folder that holds those.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::files;

/// It is locked while in use, so that a later run can tell what a killed one has left.
pub struct Scratch {
    /// With links followed, as the system reports a program's current folder.
    pub path: PathBuf,
    /// The file in which the program leaves its answer.
    pub answer_file: &'static str,
    _folder: TempDir,
    _lock: File,
}

impl Scratch {
    pub fn new(answer_file: &'static str) -> io::Result<Self> {
        loop {
            let folder = tempfile::Builder::new().prefix(&prefix()).tempdir()?;
            // Until it is locked, another run may take it for a leftover.
            let lock = match File::open(folder.path()) {
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => continue,
                opened => opened?,
            };
            let _ = lock.lock();
            if let Ok(path) = folder.path().canonicalize() {
                return Ok(Self {
                    path,
                    answer_file,
                    _folder: folder,
                    _lock: lock,
                });
            }
        }
    }

    pub fn remove_leftovers() {
        let prefix = prefix();
        for path in files::list(&std::env::temp_dir()).unwrap_or_default() {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if name.starts_with(&prefix) {
                let _ = remove_if_abandoned(&path);
            }
        }
    }
}

/// It names the host, since a lock may not show on the others that share a folder.
fn prefix() -> String {
    format!("harness-scratch-{}-", files::safe_name(&files::host_name()))
}

fn remove_if_abandoned(path: &Path) -> io::Result<()> {
    let found = path.symlink_metadata()?;
    if !found.is_dir() || found.uid() != rustix::process::geteuid().as_raw() {
        return Ok(());
    }
    let folder = File::open(path)?;
    folder.try_lock()?;
    fs::remove_dir_all(path)
}

/// Fails if no program could write a temporary file now, which would excuse a wrong answer.
pub fn check_temporary_folder() -> Result<(), String> {
    static PROBE: [u8; 1 << 16] = [0; _];
    match tempfile::tempfile().and_then(|mut file| file.write_all(&PROBE)) {
        Err(cause) if is_exhaustion(&cause) => Err(format!(
            "cannot write to {}: {cause}",
            std::env::temp_dir().display()
        )),
        _ => Ok(()),
    }
}

fn is_exhaustion(cause: &io::Error) -> bool {
    use rustix::io::Errno;
    let exhaustions = [
        Errno::NOSPC,
        Errno::DQUOT,
        Errno::FBIG,
        Errno::MFILE,
        Errno::NFILE,
    ];
    Errno::from_io_error(cause).is_some_and(|number| exhaustions.contains(&number))
}
