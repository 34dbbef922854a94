//! The files round an experiment, and which of their changes are the user's edits.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::fs::{self, File, Metadata};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};

use super::Stage;
use crate::external::paths;
use crate::external::watched::{self, Stamp};
use crate::files::{self, MIB};
use crate::privacy::without_home;

/// These keep a snapshot quick. Other files are judged by their times.
const MOST_LISTED: usize = 10_000;
const LARGEST_HASHED: u64 = MIB;
const MOST_HASHED_BYTES: u64 = 32 * MIB;

/// The experiment's folder, and those outside it where its programs run or have their scripts.
pub struct Folders {
    /// Absolute, with links followed.
    own: PathBuf,
    others: BTreeSet<PathBuf>,
}

struct Found {
    /// From the experiment's folder.
    name: String,
    path: PathBuf,
    stamp: Stamp,
}

impl Folders {
    pub fn new<'a>(own: &Path, others: impl IntoIterator<Item = &'a Path>) -> Self {
        let real = |path: &Path| path.canonicalize().unwrap_or(path.into());
        let own = real(own);
        let distinct: BTreeSet<&Path> = others.into_iter().collect();
        let others = distinct.into_iter().map(real);
        Self {
            others: others.filter(|other| !other.starts_with(&own)).collect(),
            own,
        }
    }

    /// Tells this very folder from a copy of it.
    fn identity(&self) -> String {
        let inode = self.own.metadata().map_or(0, |found| found.ino());
        files::fingerprint(blake3::hash(format!("{inode} {:?}", self.own).as_bytes()))
    }

    /// Their files, the nearest first. A link to a folder counts as a file.
    fn walk(&self) -> impl Iterator<Item = Found> {
        let roots = [&self.own].into_iter().chain(&self.others);
        let mut seen: BTreeSet<PathBuf> = roots.clone().cloned().collect();
        let mut waiting: VecDeque<PathBuf> = roots.flat_map(|root| entries_of(root)).collect();
        std::iter::from_fn(move || {
            loop {
                let path = waiting.pop_front()?;
                let followed = path.metadata().ok().filter(Metadata::is_file);
                let Some(found) = followed.or_else(|| path.symlink_metadata().ok()) else {
                    continue;
                };
                if found.is_file() || found.is_symlink() {
                    let (name, stamp) = (self.name_of(&path), Stamp::of(&found));
                    return Some(Found { name, path, stamp });
                }
                if found.is_dir() && !paths::is_generated(&path) && seen.insert(path.clone()) {
                    waiting.extend(entries_of(&path));
                }
            }
        })
    }

    fn name_of(&self, path: &Path) -> String {
        let mut ancestors = self.own.ancestors().enumerate();
        let from = |(levels, ancestor): (usize, &Path)| {
            let rest = path.strip_prefix(ancestor.parent().and(Some(ancestor))?);
            Some("../".repeat(levels) + &rest.ok()?.to_string_lossy())
        };
        let whole = || without_home(&path.to_string_lossy()).into();
        ancestors.find_map(from).unwrap_or_else(whole)
    }
}

/// Less logs, and what editors and other tools keep for themselves.
fn entries_of(folder: &Path) -> Vec<PathBuf> {
    let mut entries = files::list(folder).unwrap_or_default();
    entries.retain(|path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_tools = name.starts_with('.') && !name.starts_with(".env") && name != ".venv";
        !is_tools && !name.ends_with('~') && !paths::is_log(path)
    });
    entries
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Snapshot {
    folder: String,
    files: BTreeMap<String, Listed>,
    /// When it was taken, in nanoseconds since 1970, if there are more files than it lists.
    cut_short_at: Option<i64>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Listed {
    size: u64,
    changed: i64,
    hash: Option<String>,
}

impl Snapshot {
    pub fn take(folders: &Folders) -> Self {
        let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos() as i64;
        let mut files = BTreeMap::new();
        let mut hashed_bytes = 0;
        for Found { name, path, stamp } in folders.walk().take(MOST_LISTED) {
            let Stamp { size, changed, .. } = stamp;
            let is_hashed = size <= LARGEST_HASHED && hashed_bytes < MOST_HASHED_BYTES;
            hashed_bytes += if is_hashed { size } else { 0 };
            let hash = is_hashed.then(|| contents_of(&path));
            files.insert(
                name,
                Listed {
                    size,
                    changed,
                    hash,
                },
            );
        }
        Self {
            folder: folders.identity(),
            cut_short_at: (files.len() == MOST_LISTED).then_some(now),
            files,
        }
    }

    /// The files that have changed, and that the run itself is taken to have written.
    pub fn written(&self, folders: &Folders, stage: Stage) -> BTreeSet<String> {
        let is_written = |found: &Found| match self.files.get(&found.name) {
            Some(listed) => stage == Stage::Early && found.stamp.changed != listed.changed,
            None => self.is_new(found),
        };
        let own_streams = own_streams();
        let mut unseen: BTreeSet<&String> = self.files.keys().collect();
        let mut written = BTreeSet::new();
        for found in folders.walk().take(2 * MOST_LISTED) {
            unseen.remove(&found.name);
            if is_written(&found) || is_among(&own_streams, &found) {
                written.insert(found.name);
            }
        }
        if stage == Stage::Early {
            written.extend(unseen.into_iter().cloned());
        }
        written
    }

    /// In a copy of the folder, as on another machine, only the files that both have are compared.
    pub fn edited(&self, folders: &Folders, outputs: &Outputs) -> BTreeSet<String> {
        let is_copy = self.folder != folders.identity();
        let is_edited = |found: &Found| match self.files.get(&found.name) {
            None => !is_copy && self.is_new(found),
            Some(listed) if listed.size != found.stamp.size => true,
            Some(listed) if !is_copy && listed.changed == found.stamp.changed => false,
            Some(Listed { hash: None, .. }) => !is_copy,
            Some(Listed { hash, .. }) => *hash != Some(contents_of(&found.path)),
        };
        let own_streams = own_streams();
        let mut unseen: BTreeSet<&String> = self.files.keys().collect();
        let mut edited = BTreeSet::new();
        for found in folders.walk() {
            unseen.remove(&found.name);
            if is_edited(&found) && !is_among(&own_streams, &found) {
                edited.insert(found.name);
            }
        }
        if !is_copy {
            edited.extend(unseen.into_iter().cloned());
        }
        edited.retain(|name| !outputs.include(name));
        edited
    }

    /// Of a file that it does not list.
    fn is_new(&self, found: &Found) -> bool {
        (self.cut_short_at).is_none_or(|taken| found.stamp.changed >= taken)
    }
}

/// A file's hash, or where a link to a folder leads.
fn contents_of(path: &Path) -> String {
    let target = || fs::read_link(path).unwrap_or_default();
    let of_target = |_| files::fingerprint(blake3::hash(target().as_os_str().as_encoded_bytes()));
    watched::hash(path).unwrap_or_else(of_target)
}

/// The files that the harness's stdout and stderr go to, such as `nohup.out`.
fn own_streams() -> Vec<Stamp> {
    let (stdout, stderr) = (io::stdout(), io::stderr());
    let stamps = [stdout.as_fd(), stderr.as_fd()].map(|stream| {
        let found = File::from(stream.try_clone_to_owned().ok()?).metadata();
        Some(Stamp::of(&found.ok()?))
    });
    stamps.into_iter().flatten().collect()
}

fn is_among(stamps: &[Stamp], found: &Found) -> bool {
    stamps.iter().any(|stamp| stamp.is_same_file(found.stamp))
}

/// The files that runs were seen to write. They stand for others like them, since a killed run has
/// not seen its last.
#[derive(Default)]
pub struct Outputs {
    shapes: BTreeSet<String>,
    /// How many there are of each kind.
    kinds: HashMap<String, usize>,
}

impl Outputs {
    pub fn new<'a>(names: impl IntoIterator<Item = &'a String>) -> Self {
        let mut outputs = Self::default();
        for name in names.into_iter().collect::<BTreeSet<_>>() {
            outputs.shapes.insert(shape(name));
            if let Some(kind) = kind(name) {
                *outputs.kinds.entry(kind).or_default() += 1;
            }
        }
        outputs
    }

    fn include(&self, name: &str) -> bool {
        const FEWEST_OF_A_KIND: usize = 3;
        let of_its_kind = kind(name).and_then(|kind| self.kinds.get(&kind).copied());
        !paths::is_source(Path::new(name))
            && (self.shapes.contains(&shape(name)) || of_its_kind >= Some(FEWEST_OF_A_KIND))
    }
}

/// `out/#.txt` for `out/0017.txt`.
fn shape(name: &str) -> String {
    let mut shape = String::new();
    for letter in name.chars() {
        if !letter.is_ascii_digit() {
            shape.push(letter);
        } else if !shape.ends_with('#') {
            shape.push('#');
        }
    }
    shape
}

/// `out/*.tour` for `out/berlin.tour`. Files right beside the experiment are of too many sorts.
fn kind(name: &str) -> Option<String> {
    let (folder, file) = name.rsplit_once('/')?;
    let extension = file.rsplit_once('.').unwrap_or_default().1;
    Some(format!("{}/*.{extension}", shape(folder)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn outputs_stand_for_their_like_and_for_nothing_else() {
        let seen = "log.txt run1.txt gen.py bot/log.txt out/a.tour out/b.tour out/c.tour";
        let seen: Vec<String> = seen.split(' ').map(String::from).collect();
        let outputs = Outputs::new(&seen);
        for name in ["log.txt", "run27.txt", "out/d.tour"] {
            assert!(outputs.include(name), "{name}");
        }
        for name in ["weights.txt", "gen.py", "bot/weights.txt", "out/notes.txt"] {
            assert!(!outputs.include(name), "{name}");
        }
    }
}
