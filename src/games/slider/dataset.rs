//! Puzzles from a folder, a zip or one file.

use std::path::Path;
use std::sync::Arc;

use super::Puzzle;
use crate::collection::{self, Member, file_name, is_litter};
use crate::files::{self, MIB};
use crate::{Error, Result};

const FILE_LIMIT: u64 = MIB;
const TOTAL_LIMIT: u64 = 1024 * MIB;

/// A puzzle as a dataset holds it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedPuzzle {
    /// The file's name. Among files without `.txt`, which are often just numbers, it starts with
    /// their folder within the dataset.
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
/// depth, or the other files if there are none.
pub fn load(path: &Path) -> Result<Vec<NamedPuzzle>> {
    let mut members = collection::list(path, is_text_puzzle)?;
    let are_text_files = !members.is_empty();
    if !are_text_files {
        members = collection::list(path, may_be_puzzle)?;
    }
    check_total(path, &members)?;
    let mut found = Vec::new();
    for member in members {
        let name = match are_text_files {
            true => file_name(&member.name),
            false => member.name.to_string_lossy().into(),
        };
        found.push(load_member(name, member)?);
    }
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
        return Err(Error::in_file(path, "holds no puzzles"));
    }
    Ok(found.into_iter().map(|found| found.named).collect())
}

struct Found {
    /// Where the puzzle came from, for messages.
    origin: String,
    named: NamedPuzzle,
}

fn check_total(path: &Path, members: &[Member]) -> Result<()> {
    let sizes = members.iter().map(|member| member.size);
    let total = sizes.fold(0, u64::saturating_add);
    if total <= TOTAL_LIMIT {
        return Ok(());
    }
    let size = total.div_ceil(MIB);
    let cause = format!("holds {size} MiB of puzzles, past the limit of 1 GiB");
    Err(Error::in_file(path, cause))
}

fn load_member(name: String, member: Member) -> Result<Found> {
    let text = member.read(|contents| files::read_text_from(contents, FILE_LIMIT));
    let puzzle = Puzzle::parse(&text.map_err(|cause| member.fault(cause))?, &member.origin)?;
    Ok(Found {
        origin: member.origin,
        named: NamedPuzzle::new(name, puzzle),
    })
}

/// Whether a file within a folder or zip is read as a puzzle, if it has no `.txt` puzzle.
pub fn may_be_puzzle(path: &Path) -> bool {
    const OTHER_NAMES: [&str; 3] = ["readme", "license", "requirements"];
    const OTHER_KINDS: [&str; 5] = ["csv", "md", "svg", "html", "yaml"];
    let name = file_name(path).to_ascii_lowercase();
    let (stem, kind) = name.rsplit_once('.').unwrap_or((&name, ""));
    !is_litter(&name) && !OTHER_NAMES.contains(&stem) && !OTHER_KINDS.contains(&kind)
}

fn is_text_puzzle(path: &Path) -> bool {
    may_be_puzzle(path) && file_name(path).to_ascii_lowercase().ends_with(".txt")
}
