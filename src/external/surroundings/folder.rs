//! The files round an experiment, and which of them have changed.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};

use super::outputs::{Change, Changes};
use crate::external::names::shape;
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

    /// Their files, the nearest first. Links are followed, unless they lead back or nowhere.
    fn walk(&self) -> impl Iterator<Item = Found> {
        let roots = [&self.own].into_iter().chain(&self.others);
        let mut seen: BTreeSet<PathBuf> = roots.clone().cloned().collect();
        let mut waiting: VecDeque<PathBuf> = roots.flat_map(|root| entries_of(root)).collect();
        std::iter::from_fn(move || {
            loop {
                let path = waiting.pop_front()?;
                let Ok(found) = path.metadata() else { continue };
                if found.is_file() {
                    let (name, stamp) = (self.name_of(&path), Stamp::of(&found));
                    return Some(Found { name, path, stamp });
                }
                let is_unseen = |real: PathBuf| !self.own.starts_with(&real) && seen.insert(real);
                if found.is_dir()
                    && !paths::is_generated(&path)
                    && path.canonicalize().is_ok_and(is_unseen)
                {
                    waiting.extend(entries_of(&path));
                }
            }
        })
    }

    /// The files that the harness's stdout and stderr go to, such as `nohup.out`.
    pub fn own_streams(&self) -> Vec<String> {
        let streams = stream_stamps();
        if streams.is_empty() {
            return Vec::new();
        }
        let nearest = self.walk().take(MOST_LISTED);
        let own = nearest.filter(|found| is_among(&streams, found));
        own.map(|found| found.name).collect()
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
    /// Of the files' names.
    #[serde(skip)]
    shapes: OnceLock<BTreeSet<String>>,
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
            let hash = is_hashed.then(|| watched::hash_or_unreadable(&path));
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
            shapes: OnceLock::new(),
            files,
        }
    }

    /// The files that have been written, also with the same bytes, or removed. In a huge folder it
    /// looks only at the nearest.
    pub fn touched(&self, folders: &Folders) -> Changes {
        let is_touched = |found: &Found| match self.files.get(&found.name) {
            Some(listed) => found.stamp.changed != listed.changed,
            None => self.is_new(found),
        };
        self.changes_among(folders.walk().take(2 * MOST_LISTED), is_touched)
    }

    /// In a copy of the folder, as on another machine, only the files that both have are compared.
    pub fn edited(&self, folders: &Folders) -> Changes {
        let is_copy = self.folder != folders.identity();
        let is_edited = |found: &Found| match self.files.get(&found.name) {
            None => !is_copy && self.is_new(found),
            Some(listed) if listed.size != found.stamp.size => true,
            Some(listed) if !is_copy && listed.changed == found.stamp.changed => false,
            Some(Listed { hash: None, .. }) => !is_copy,
            Some(Listed { hash, .. }) => *hash != Some(watched::hash_or_unreadable(&found.path)),
        };
        let streams = stream_stamps();
        let is_edit = |found: &Found| is_edited(found) && !is_among(&streams, found);
        let mut edited = self.changes_among(folders.walk(), is_edit);
        edited.retain(|_, changed| !is_copy || *changed != Change::Gone);
        edited
    }

    fn changes_among(
        &self,
        all: impl Iterator<Item = Found>,
        is_changed: impl Fn(&Found) -> bool,
    ) -> Changes {
        let mut unseen: BTreeSet<&String> = self.files.keys().collect();
        let mut changes = Changes::new();
        for found in all {
            let change = match unseen.remove(&found.name) {
                true => Change::Changed(found.stamp.changed),
                false => Change::Came(found.stamp.changed),
            };
            if is_changed(&found) {
                changes.insert(found.name, change);
            }
        }
        changes.extend(unseen.into_iter().map(|name| (name.clone(), Change::Gone)));
        changes
    }

    /// Whether a change is of the sort that programs make, and users seldom do: a log that has only
    /// grown, or a new file, unless it is numbered like an old one, as the next checkpoint is.
    pub fn looks_written(&self, folders: &Folders, name: &str, change: Change) -> bool {
        let has_only_grown = |listed: &Listed| {
            let file = File::open(folders.own.join(name)).ok()?;
            let is_longer = file.metadata().ok()?.len() > listed.size;
            Some(is_longer && files::hash_of(file.take(listed.size)).ok() == listed.hash)
        };
        let shapes = || self.files.keys().map(|name| shape(name)).collect();
        match change {
            Change::Came(_) => !self.shapes.get_or_init(shapes).contains(&shape(name)),
            Change::Changed(_) => {
                let hashed = self.files.get(name).filter(|listed| listed.hash.is_some());
                hashed.and_then(has_only_grown) == Some(true)
            }
            Change::Gone => false,
        }
    }

    /// Of a file that it does not list.
    fn is_new(&self, found: &Found) -> bool {
        (self.cut_short_at).is_none_or(|taken| found.stamp.changed >= taken)
    }
}

/// Of the harness's stdout and stderr, where they are plain files.
fn stream_stamps() -> Vec<Stamp> {
    let (stdout, stderr) = (io::stdout(), io::stderr());
    let stamps = [stdout.as_fd(), stderr.as_fd()].map(|stream| {
        let found = File::from(stream.try_clone_to_owned().ok()?).metadata();
        Some(Stamp::of(&found.ok().filter(Metadata::is_file)?))
    });
    stamps.into_iter().flatten().collect()
}

fn is_among(stamps: &[Stamp], found: &Found) -> bool {
    stamps.iter().any(|stamp| stamp.is_same_file(found.stamp))
}
