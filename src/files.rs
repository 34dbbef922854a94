//! Reading text as people save it, and writing files that are never seen half done.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;
use walkdir::WalkDir;

use crate::words::excerpt;
use crate::{Error, Result};

pub const MIB: u64 = 1 << 20;
const STAGED_PREFIX: &str = ".staged-";

/// Where the harness keeps what it can make again. `None` if the user has no home folder.
pub fn cache_folder() -> Option<PathBuf> {
    let named = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
    let named = named.filter(|path| path.is_absolute());
    let of_all = named.or_else(|| Some(std::env::home_dir()?.join(".cache")));
    Some(of_all?.join("harness"))
}

/// Reads a text file of at most `limit` bytes.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    File::open(path)
        .and_then(|file| read_text_from(file, limit))
        .map_err(|cause| Error::in_file(path, cause))
}

/// Reads at most `limit` bytes as text with `\n` line ends.
pub fn read_text_from(source: impl Read, limit: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    source.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        return Err(io::Error::other(format!(
            "larger than the limit of {} MiB",
            limit / MIB
        )));
    }
    Ok(decode(&bytes).replace("\r\n", "\n").replace('\r', "\n"))
}

/// Text from bytes in UTF-8, or in UTF-16 with a byte order mark. Any other byte becomes U+FFFD,
/// which does no harm in a comment. [`check_decoded`] finds it in a value.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Fails if a value came from bytes that were not UTF-8.
pub fn check_decoded(value: &str) -> Result<(), String> {
    if value.contains(char::REPLACEMENT_CHARACTER) {
        let value = excerpt(value);
        return Err(format!("`{value}` is not UTF-8; save the file as UTF-8"));
    }
    Ok(())
}

/// A hash of some contents, as results store it.
pub fn fingerprint(hash: blake3::Hash) -> String {
    hash.to_hex()[..32].into()
}

/// The fingerprint of all that is left to read, of which little is held at a time.
pub fn hash_of(contents: impl Read) -> io::Result<String> {
    let hash = blake3::Hasher::new().update_reader(contents)?.finalize();
    Ok(fingerprint(hash))
}

pub fn host_name() -> String {
    rustix::system::uname().nodename().to_string_lossy().into()
}

/// The folder that holds `path`.
pub fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// Ends a message about a path that is not found in a folder.
pub fn starts_from(folder: &Path) -> String {
    match folder == Path::new(".") || folder.as_os_str().is_empty() {
        true => "its path starts from the current folder".into(),
        false => format!("its path starts from the folder {}", folder.display()),
    }
}

/// A user's text as the name of a file that stays within its folder, on any file system.
pub fn safe_name(text: &str) -> String {
    const LONGEST: usize = 200;
    let keep = |letter: char| {
        if letter.is_control() || r#"/\<>:"|?*"#.contains(letter) {
            '_'
        } else {
            letter
        }
    };
    let name: String = text[..text.floor_char_boundary(LONGEST)]
        .chars()
        .map(keep)
        .collect();
    if name.is_empty() || name.starts_with('.') {
        format!("_{name}")
    } else {
        name
    }
}

/// A safe name that differs from all those taken, also where letter case does not count.
pub fn unique_name(text: &str, number: usize, taken: &mut HashSet<String>) -> String {
    let mut name = safe_name(text);
    while !taken.insert(name.to_lowercase()) {
        name += &format!("-{number}");
    }
    name
}

/// An experiment's own folder within `parent`.
pub fn folder_named(parent: &str, experiment: &str) -> PathBuf {
    Path::new(parent).join(safe_name(experiment))
}

/// The entries of a folder, sorted.
pub fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// A file written in full beside its destination. Dropping it leaves the destination as it was.
pub struct Staged {
    file: NamedTempFile,
    destination: PathBuf,
}

impl Staged {
    pub fn new(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Self> {
        let stage = || -> io::Result<NamedTempFile> {
            fs::create_dir_all(folder_of(path))?;
            let file = tempfile::Builder::new()
                .prefix(STAGED_PREFIX)
                .permissions(Permissions::from_mode(0o666))
                .tempfile_in(folder_of(path))?;
            let _ = file.as_file().try_lock();
            let mut writer = BufWriter::new(file.as_file());
            fill(&mut writer)?;
            writer.flush()?;
            drop(writer);
            Ok(file)
        };
        let file = stage().map_err(|cause| Error::writing(path, cause))?;
        Ok(Self {
            file,
            destination: path.to_owned(),
        })
    }

    /// Waits until the contents would survive a power cut.
    pub fn durable(self) -> Result<Self> {
        self.file
            .as_file()
            .sync_all()
            .map_err(|cause| Error::writing(&self.destination, cause))?;
        Ok(self)
    }

    /// Replaces the destination in one step.
    pub fn commit(self) -> Result<()> {
        self.file
            .persist(&self.destination)
            .map(drop)
            .map_err(|cause| Error::writing(&self.destination, cause.error))
    }

    /// Removes the staged files that a killed process has left in a folder, down to two folders below.
    pub fn remove_leftovers(folder: &Path) {
        for entry in WalkDir::new(folder).max_depth(3).into_iter().flatten() {
            let name = entry.file_name().to_string_lossy();
            if name.starts_with(STAGED_PREFIX) && is_unlocked(entry.path()) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}

/// A staged file that is still being written is locked. On NFS, only a descriptor that is open for
/// writing can take the lock to find that out.
fn is_unlocked(path: &Path) -> bool {
    let file = File::options().write(true).open(path);
    file.is_ok_and(|file| file.try_lock().is_ok())
}

/// Replaces a file in one step, making its folder if need be. A link, pipe or device is written
/// through instead.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    if fs::symlink_metadata(path).is_ok_and(|found| !found.is_file()) {
        return fs::write(path, contents).map_err(|cause| Error::writing(path, cause));
    }
    Staged::new(path, |file| file.write_all(contents.as_ref()))?.commit()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_everyday_encoding_reads_the_same() {
        let text = "name: é\r\nnext\r";
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let saved = [
            text.as_bytes().to_vec(),
            [b"\xef\xbb\xbf", text.as_bytes()].concat(),
            [b"\xff\xfe", &little[..]].concat(),
            [b"\xfe\xff", &big[..]].concat(),
        ];
        for bytes in saved {
            assert_eq!(
                read_text_from(&bytes[..], MIB).unwrap(),
                "name: é\nnext\n",
                "{bytes:?}"
            );
        }
    }

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("table");
        write(&path, "old").unwrap();
        let staged = Staged::new(&path, |file| {
            file.write_all(b"half")
                .and(Err(io::Error::other("disk full")))
        });
        assert!(staged.is_err_and(|error| error.to_string().ends_with("table: disk full")));
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(list(folder.path()).unwrap(), [path]);
    }
}
