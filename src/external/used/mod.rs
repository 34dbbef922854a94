//! What a trial's result depends on besides its identity: the files that the program was seen to
//! use. The row keeps the list, and is reused only while all of it is as it was.

mod base;
mod listing;
mod python;
mod role;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::base::Base;
pub use self::listing::Lister;
use super::access::Stamp;
use super::watched::{self, Watched};
use crate::files;

/// The `files` column, as JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct UsedFiles {
    /// Set where the list comes from the command, since the program could not be observed.
    pub is_guess: bool,
    pub used: BTreeSet<Dependency>,
    /// Files that the program read and then rewrote, such as a high score.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub rewritten: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Dependency {
    #[serde(default, skip_serializing_if = "Kind::is_file")]
    pub kind: Kind,
    pub path: String,
    /// `None` where nothing was there.
    pub hash: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    #[default]
    File,
    /// The names in a folder that the program listed.
    Folder,
    /// The folder that a path with a link in it leads to.
    Link,
    /// A Python module, under any of the file names that it may have.
    Module,
    /// The program that a name finds on the PATH.
    Command,
    /// An environment variable that lists where files are looked for.
    Variable,
}

impl Kind {
    fn is_file(&self) -> bool {
        *self == Self::File
    }
}

impl UsedFiles {
    pub fn guessed(files: impl IntoIterator<Item = Watched>) -> Self {
        let dependency = |Watched { path, hash }| Dependency {
            kind: Kind::File,
            path,
            hash: Some(hash),
        };
        Self {
            is_guess: true,
            used: files.into_iter().map(dependency).collect(),
            ..Self::default()
        }
    }

    pub fn union(mut self, other: Self) -> Self {
        self.is_guess |= other.is_guess;
        self.used.extend(other.used);
        self.rewritten.extend(other.rewritten);
        self
    }

    pub fn parse(json: &str) -> Option<Self> {
        serde_json::from_str(json).ok()
    }

    pub fn to_json(&self) -> Arc<str> {
        serde_json::to_string(self)
            .expect("these types always serialise")
            .into()
    }

    /// The paths of the files that were there.
    pub fn present(&self) -> impl Iterator<Item = &Dependency> {
        self.used
            .iter()
            .filter(|used| used.kind.is_file() && used.hash.is_some())
    }

    /// The names of what is no longer as it was.
    pub fn changed(&self, base: &Base) -> BTreeSet<String> {
        let has_changed =
            |used: &&Dependency| Dependency::now(used.kind, &used.path, base) != **used;
        self.used
            .iter()
            .filter(has_changed)
            .map(Dependency::name)
            .collect()
    }
}

impl Dependency {
    fn now(kind: Kind, path: &str, base: &Base) -> Self {
        let hash = match kind {
            Kind::File => file_hash(&base.resolve(path)),
            Kind::Folder => folder_hash(&base.resolve(path)),
            Kind::Link => base
                .resolve(path)
                .canonicalize()
                .ok()
                .map(|real| text_hash(&base.shorten(&real))),
            Kind::Module => {
                python::module_files(&base.resolve(path)).map(|names| text_hash(&names))
            }
            Kind::Command => base.find_command(path).map(|found| text_hash(&found)),
            Kind::Variable => base
                .search_path(path)
                .map(|folders| text_hash(&folders.join(":"))),
        };
        Self {
            kind,
            path: path.into(),
            hash,
        }
    }

    fn name(&self) -> String {
        let path = &self.path;
        match self.kind {
            Kind::File | Kind::Link => path.clone(),
            Kind::Folder => format!("{path}/"),
            Kind::Module => format!("{path}.py"),
            Kind::Command => format!("where the PATH finds {path}"),
            Kind::Variable => format!("${path}"),
        }
    }
}

fn file_hash(path: &Path) -> Option<String> {
    if !Stamp::of(path)?.is_file {
        return Some("no plain file".into());
    }
    Some(watched::hash(path).unwrap_or_else(|_| "unreadable".into()))
}

fn folder_hash(path: &Path) -> Option<String> {
    let entries = files::list(path).ok()?;
    let names = entries
        .iter()
        .filter_map(|entry| entry.file_name())
        .map(|name| name.to_string_lossy());
    let shown = names.filter(|name| !name.starts_with('.') && name != python::CACHE);
    Some(text_hash(&Vec::from_iter(shown).join("/")))
}

fn text_hash(text: &str) -> String {
    files::fingerprint(blake3::hash(text.as_bytes()))
}
