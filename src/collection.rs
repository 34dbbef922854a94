//! Input files as users hand them over: a folder, a zip, or just one.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use walkdir::{DirEntry, WalkDir};
use zip::ZipArchive;

use crate::words::printable;
use crate::{Error, Result};

/// One of the files.
pub struct Member {
    /// Its path within the folder or zip.
    pub name: PathBuf,
    /// Where it came from, for messages.
    pub origin: String,
    pub size: u64,
    source: Source,
}

enum Source {
    File(PathBuf),
    Zipped {
        archive: Arc<Mutex<ZipArchive<BufReader<File>>>>,
        index: usize,
    },
}

impl Member {
    fn of_file(path: &Path, name: &Path) -> Result<Self> {
        let found = path
            .metadata()
            .map_err(|cause| Error::in_file(path, cause))?;
        Ok(Self {
            name: name.to_owned(),
            origin: path.display().to_string(),
            size: found.len(),
            source: Source::File(path.to_owned()),
        })
    }

    /// `None` within a zip.
    pub fn path(&self) -> Option<&Path> {
        match &self.source {
            Source::File(path) => Some(path),
            Source::Zipped { .. } => None,
        }
    }

    /// Hands its contents to `read`.
    pub fn read<T>(&self, read: impl FnOnce(&mut dyn Read) -> io::Result<T>) -> io::Result<T> {
        match &self.source {
            Source::File(path) => read(&mut File::open(path)?),
            Source::Zipped { archive, index } => {
                let mut archive = archive.lock().unwrap_or_else(PoisonError::into_inner);
                read(&mut AsStated {
                    unpacked: archive.by_index(*index)?,
                    size: self.size,
                    read: 0,
                })
            }
        }
    }

    pub fn fault(&self, cause: impl std::fmt::Display) -> Error {
        Error::Input(format!("{}: {cause}", self.origin))
    }
}

/// The files at any depth of a folder or zip that are wanted and not hidden, or else the one file.
pub fn list(path: &Path, is_wanted: fn(&Path) -> bool) -> Result<Vec<Member>> {
    if path.is_dir() {
        list_folder(path, is_wanted)
    } else if is_zip(path) {
        list_zip(path, is_wanted)
    } else {
        Ok(vec![Member::of_file(path, file_name(path).as_ref())?])
    }
}

pub fn is_zip(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("zip") && !path.is_dir()
}

fn list_folder(folder: &Path, is_wanted: fn(&Path) -> bool) -> Result<Vec<Member>> {
    let is_shown = |entry: &DirEntry| entry.depth() == 0 || !is_litter(&file_name(entry.path()));
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    let mut members = Vec::new();
    for entry in walk.into_iter().filter_entry(is_shown) {
        match entry {
            Ok(entry) if entry.file_type().is_file() && is_wanted(entry.path()) => {
                let name = entry.path().strip_prefix(folder).unwrap_or(entry.path());
                members.push(Member::of_file(entry.path(), name)?);
            }
            Ok(_) => {}
            // What such a link leads to is listed already.
            Err(cause) if cause.loop_ancestor().is_some() => {}
            Err(cause) => {
                let path = cause.path().unwrap_or(folder).to_owned();
                if path.is_dir() || (is_wanted(&path) && !is_litter(&file_name(&path))) {
                    let cause = cause.into_io_error().unwrap_or(io::ErrorKind::Other.into());
                    return Err(Error::in_file(&path, cause));
                }
            }
        }
    }
    Ok(members)
}

fn list_zip(path: &Path, is_wanted: fn(&Path) -> bool) -> Result<Vec<Member>> {
    const LINK: &str = "is a link, and the zip holds only the name of its target; zip the target \
        itself, as `zip -r` does without `-y`";
    let unreadable = |cause: zip::result::ZipError| Error::in_file(path, cause);
    let file = File::open(path).map_err(|cause| Error::in_file(path, cause))?;
    let archive = ZipArchive::new(BufReader::new(file)).map_err(unreadable)?;
    let archive = Arc::new(Mutex::new(archive));
    let mut locked = archive.lock().unwrap_or_else(PoisonError::into_inner);
    let mut members = Vec::new();
    for index in 0..locked.len() {
        let entry = locked.by_index_raw(index).map_err(unreadable)?;
        let name = entry.name().map_err(unreadable)?.replace('\\', "/");
        if name.ends_with('/') || name.split('/').any(is_litter) || !is_wanted(name.as_ref()) {
            continue;
        }
        let archive = Arc::clone(&archive);
        let member = Member {
            origin: format!("{}/{}", path.display(), printable(&name)),
            name: name.into(),
            size: entry.size(),
            source: Source::Zipped { archive, index },
        };
        if entry.is_symlink() {
            return Err(member.fault(LINK));
        }
        members.push(member);
    }
    Ok(members)
}

/// Limits go by the sizes that a zip states, so no file may exceed its own.
struct AsStated<R> {
    unpacked: R,
    size: u64,
    read: u64,
}

impl<R: Read> Read for AsStated<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.unpacked.read(buffer)?;
        self.read += count as u64;
        if self.read > self.size {
            let size = self.size;
            let cause = format!("unpacks past the limit that the zip states, {size} bytes");
            return Err(io::Error::other(cause));
        }
        Ok(count)
    }
}

pub fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// Whether a file or folder is one that an operating system or editor leaves behind.
pub fn is_litter(name: &str) -> bool {
    name == "__MACOSX" || (name.starts_with('.') && name != "." && name != "..")
}
