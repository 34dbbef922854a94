//! Puzzles from a folder, a zip or one file.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};
use zip::ZipArchive;

use super::Puzzle;
use crate::files::{self, MIB};
use crate::words::printable;
use crate::{Error, Result};

const FILE_LIMIT: u64 = MIB;
const TOTAL_LIMIT: u64 = 1024 * MIB;

/// A puzzle as a dataset holds it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedPuzzle {
    /// The file's name, without any folder.
    pub name: Arc<str>,
    pub hash: Arc<str>,
    pub puzzle: Puzzle,
}

impl NamedPuzzle {
    pub fn new(name: String, puzzle: Puzzle) -> Self {
        Self {
            name: name.into(),
            hash: puzzle.content_hash().into(),
            puzzle,
        }
    }

    /// A random word that follows from the puzzle alone.
    pub fn key(&self) -> u64 {
        u64::from_str_radix(&self.hash[..16], 16).unwrap_or_default()
    }
}

/// Reads one puzzle file.
pub fn read_puzzle(path: &Path) -> Result<Puzzle> {
    Puzzle::parse(
        &files::read_text(path, FILE_LIMIT)?,
        &path.display().to_string(),
    )
}

/// Reads a dataset, sorted by name. In a folder or zip, the puzzles are the `.txt` files at any
/// depth.
pub fn load(path: &Path) -> Result<Vec<NamedPuzzle>> {
    let mut found = if path.is_dir() {
        load_folder(path)?
    } else if path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
    {
        load_zip(path)?
    } else {
        vec![load_file(path)?]
    };
    found.sort_by(|a, b| a.named.name.cmp(&b.named.name));
    found.dedup_by(|a, b| a.named.name == b.named.name && a.named.hash == b.named.hash);
    if let Some([a, b]) = found
        .array_windows()
        .find(|[a, b]| a.named.name == b.named.name)
    {
        return Err(Error::Input(format!(
            "{}: {} is another puzzle with the same name; rename one",
            b.origin, a.origin
        )));
    }
    if found.is_empty() {
        return Err(Error::in_file(
            path,
            "holds no puzzles; their file names must end in .txt",
        ));
    }
    Ok(found.into_iter().map(|found| found.named).collect())
}

struct Found {
    /// Where the puzzle came from, for messages.
    origin: String,
    named: NamedPuzzle,
}

fn load_file(path: &Path) -> Result<Found> {
    let named = NamedPuzzle::new(file_name(path), read_puzzle(path)?);
    Ok(Found {
        origin: path.display().to_string(),
        named,
    })
}

fn load_folder(folder: &Path) -> Result<Vec<Found>> {
    let is_wanted = |entry: &DirEntry| entry.depth() == 0 || !is_litter(&file_name(entry.path()));
    let mut paths = Vec::new();
    for entry in WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_wanted)
    {
        let entry = entry.map_err(|cause| Error::in_file(folder, cause))?;
        if !entry.file_type().is_dir() && is_puzzle(entry.path()) {
            paths.push(entry.into_path());
        }
    }
    let sizes = paths
        .iter()
        .map(|path| path.metadata().map_or(0, |file| file.len()));
    check_total(folder, sizes)?;
    paths.iter().map(|path| load_file(path)).collect()
}

/// A puzzle's file within a zip.
struct Member {
    index: usize,
    name: String,
    /// As the zip states it.
    size: u64,
}

fn load_zip(path: &Path) -> Result<Vec<Found>> {
    let unreadable = |cause: zip::result::ZipError| Error::in_file(path, cause);
    let file = File::open(path).map_err(|cause| Error::in_file(path, cause))?;
    let mut archive = ZipArchive::new(BufReader::new(file)).map_err(unreadable)?;
    let mut members = Vec::new();
    for index in 0..archive.len() {
        let member = archive.by_index_raw(index).map_err(unreadable)?;
        let name = member.name().map_err(unreadable)?.replace('\\', "/");
        let is_folder = name.ends_with('/');
        if !is_folder && !name.split('/').any(is_litter) && is_puzzle(Path::new(&name)) {
            let size = member.size();
            members.push(Member { index, name, size });
        }
    }
    check_total(path, members.iter().map(|member| member.size))?;

    let mut found = Vec::new();
    for member in members {
        let origin = format!("{}/{}", path.display(), printable(&member.name));
        let text = unpack(&mut archive, &member)
            .map_err(|cause| Error::Input(format!("{origin}: {cause}")))?;
        let name = file_name(Path::new(&member.name));
        let named = NamedPuzzle::new(name, Puzzle::parse(&text, &origin)?);
        found.push(Found { origin, named });
    }
    Ok(found)
}

fn unpack(archive: &mut ZipArchive<BufReader<File>>, member: &Member) -> io::Result<String> {
    let mut contents = archive.by_index(member.index)?;
    // The total was checked against the sizes that the zip states, so no member may exceed its own.
    let text = files::read_text_from(contents.by_ref().take(member.size), FILE_LIMIT)?;
    if contents.read(&mut [0])? > 0 {
        let cause = format!(
            "unpacks past the limit that the zip states, {} bytes",
            member.size
        );
        return Err(io::Error::other(cause));
    }
    Ok(text)
}

fn check_total(path: &Path, sizes: impl Iterator<Item = u64>) -> Result<()> {
    match sizes.fold(0, u64::saturating_add) {
        ..=TOTAL_LIMIT => Ok(()),
        total => Err(Error::in_file(
            path,
            format!(
                "holds {} MiB of puzzles, past the limit of 1 GiB",
                total.div_ceil(MIB)
            ),
        )),
    }
}

fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// Whether a file or folder is one that an operating system or editor leaves behind.
fn is_litter(name: &str) -> bool {
    name == "__MACOSX" || (name.starts_with('.') && name != "." && name != "..")
}

/// Whether a file within a folder or zip is read as a puzzle.
pub fn is_puzzle(path: &Path) -> bool {
    let name = file_name(path).to_ascii_lowercase();
    !is_litter(&name)
        && name.ends_with(".txt")
        && !["readme.txt", "license.txt"].contains(&name.as_str())
}
