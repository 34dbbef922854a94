//! A journal's file, which is also its run's lock. The system releases that when the process
//! ends, however it ends.

use std::fs::{self, File, TryLockError};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::files;

pub struct Locked {
    pub file: File,
    pub path: PathBuf,
}

impl Locked {
    /// Opens a file for appending, making it if need be. `None` if another process holds it.
    pub fn open(path: &Path) -> io::Result<Option<Self>> {
        let folder = files::folder_of(path);
        loop {
            fs::create_dir_all(folder)?;
            let file = match File::options()
                .read(true)
                .append(true)
                .create(true)
                .open(path)
            {
                // The run before has just removed the folder.
                Err(cause) if cause.kind() == io::ErrorKind::NotFound && !folder.exists() => {
                    continue;
                }
                opened => opened?,
            };
            // Some cluster file systems have no locks. Runs are then not kept apart, but can work.
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                return Ok(None);
            }
            // The run before may have removed the file between the opening and the locking.
            if file.metadata()?.nlink() > 0 {
                return Ok(Some(Self {
                    file,
                    path: path.to_owned(),
                }));
            }
        }
    }

    pub fn is_held(path: &Path) -> bool {
        File::open(path)
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }
}

impl Drop for Locked {
    /// Leaves no empty file or folder behind.
    fn drop(&mut self) {
        if self
            .file
            .metadata()
            .is_ok_and(|file| file.len() == 0 && file.nlink() > 0)
        {
            let _ = fs::remove_file(&self.path);
        }
        let _ = fs::remove_dir(files::folder_of(&self.path));
    }
}
