//! Input files as users hand them over: a folder, a zip, or just one.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use walkdir::{DirEntry, WalkDir};
use zip::ZipArchive;

use crate::files::MIB;
use crate::words::printable;
use crate::{Error, Result};

const TOTAL_LIMIT: u64 = 1024 * MIB;

/// One of the files.
pub struct Member<'a> {
    /// Its path within the folder or zip.
    pub name: &'a Path,
    /// Where it came from, for messages.
    pub origin: &'a str,
    /// `None` within a zip.
    pub path: Option<&'a Path>,
    pub contents: &'a mut dyn Read,
}

impl Member<'_> {
    pub fn fault(&self, cause: impl std::fmt::Display) -> Error {
        Error::Input(format!("{}: {cause}", self.origin))
    }
}

type Visit<'a> = &'a mut dyn FnMut(Member) -> Result<()>;

pub struct Collection {
    /// What the files are, in the plural.
    pub holds: &'static str,
    /// Asked of each name at any depth of a folder or zip, but for hidden files.
    pub is_wanted: fn(&Path) -> bool,
}

impl Collection {
    pub fn read(&self, path: &Path, visit: Visit) -> Result<()> {
        let is_zip = path
            .extension()
            .is_some_and(|end| end.eq_ignore_ascii_case("zip"));
        if path.is_dir() {
            self.read_folder(path, visit)
        } else if is_zip {
            self.read_zip(path, visit)
        } else {
            read_file(path, Path::new(&file_name(path)), visit)
        }
    }

    fn read_folder(&self, folder: &Path, visit: Visit) -> Result<()> {
        let is_shown =
            |entry: &DirEntry| entry.depth() == 0 || !is_litter(&file_name(entry.path()));
        let mut paths = Vec::new();
        for entry in WalkDir::new(folder)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_shown)
        {
            let path = entry
                .map_err(|cause| Error::in_file(folder, cause))?
                .into_path();
            // A link that leads nowhere is worth a message.
            if (path.is_file() || !path.exists()) && (self.is_wanted)(&path) {
                paths.push(path);
            }
        }
        let sizes = paths
            .iter()
            .map(|path| path.metadata().map_or(0, |file| file.len()));
        self.check_total(folder, sizes)?;
        for path in &paths {
            read_file(path, path.strip_prefix(folder).unwrap_or(path), visit)?;
        }
        Ok(())
    }

    fn read_zip(&self, path: &Path, visit: Visit) -> Result<()> {
        let unreadable = |cause: zip::result::ZipError| Error::in_file(path, cause);
        let file = File::open(path).map_err(|cause| Error::in_file(path, cause))?;
        let mut archive = ZipArchive::new(BufReader::new(file)).map_err(unreadable)?;
        let mut entries = Vec::new();
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index).map_err(unreadable)?;
            let name = entry.name().map_err(unreadable)?.replace('\\', "/");
            let is_shown = !name.ends_with('/') && !name.split('/').any(is_litter);
            if is_shown && (self.is_wanted)(Path::new(&name)) {
                let size = entry.size();
                entries.push(ZipEntry { index, name, size });
            }
        }
        self.check_total(path, entries.iter().map(|entry| entry.size))?;
        for entry in entries {
            let origin = format!("{}/{}", path.display(), printable(&entry.name));
            let fault = |cause: io::Error| Error::Input(format!("{origin}: {cause}"));
            let unpacked = archive
                .by_index(entry.index)
                .map_err(|cause| fault(cause.into()))?;
            visit(Member {
                name: Path::new(&entry.name),
                origin: &origin,
                path: None,
                contents: &mut AsStated {
                    unpacked,
                    size: entry.size,
                    read: 0,
                },
            })?;
        }
        Ok(())
    }

    fn check_total(&self, path: &Path, sizes: impl Iterator<Item = u64>) -> Result<()> {
        let total = sizes.fold(0, u64::saturating_add);
        if total <= TOTAL_LIMIT {
            return Ok(());
        }
        let (size, holds) = (total.div_ceil(MIB), self.holds);
        let cause = format!("holds {size} MiB of {holds}, past the limit of 1 GiB");
        Err(Error::in_file(path, cause))
    }
}

fn read_file(path: &Path, name: &Path, visit: Visit) -> Result<()> {
    visit(Member {
        name,
        origin: &path.display().to_string(),
        path: Some(path),
        contents: &mut File::open(path).map_err(|cause| Error::in_file(path, cause))?,
    })
}

struct ZipEntry {
    index: usize,
    name: String,
    /// As the zip states it.
    size: u64,
}

/// The total was checked against the sizes that a zip states, so no file may exceed its own.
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
