//! A program's executable, and the files that its command and its checker's name. Each row lists
//! them with their hashes.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::paths;
use super::watched::{self, Stamp};
use crate::privacy::without_home;

/// Stands for the hash of a file that was edited while the rows were made.
const UNSETTLED: &str = "changed during the run";

/// Follows the name of a program that was found there.
const ON_PATH: &str = " (on the PATH)";

/// The column `files`, as JSON.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct FileList {
    pub used: Vec<ListedFile>,
    /// Named files that the program itself writes, such as a table of high scores.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub rewritten: BTreeSet<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ListedFile {
    pub path: String,
    /// Null in a list of results format 2, for a file that was missing.
    pub hash: Option<String>,
}

impl ListedFile {
    /// The name of a program that was found on the PATH.
    pub fn name_on_path(&self) -> Option<&str> {
        self.path.strip_suffix(ON_PATH)
    }
}

impl FileList {
    pub fn parse(json: &str) -> Option<Self> {
        serde_json::from_str(json).ok()
    }

    fn hashes(&self) -> BTreeSet<(&String, &Option<String>)> {
        let files = self.used.iter();
        files.map(|file| (&file.path, &file.hash)).collect()
    }
}

/// What a command may name, by the path that a list shows. Most of it is no file.
#[derive(Clone, Debug, Default)]
pub struct NamedFiles {
    all: BTreeMap<String, Named>,
    /// Settled by the first trial that ends, with the list as JSON.
    list: OnceLock<(FileList, Arc<str>)>,
}

#[derive(Clone, Debug)]
struct Named {
    path: PathBuf,
    /// Whether it is the executable or a source file, which must not change during a run.
    is_code: bool,
    /// As the experiment was read. `None` if no file was there.
    stamp: Option<Stamp>,
    hash: Option<String>,
}

impl NamedFiles {
    /// The command runs in `cwd`, and paths are shown from `folder`.
    pub fn find(
        words: &[String],
        executable: &Path,
        search_path: Option<&OsStr>,
        cwd: &Path,
        folder: &Path,
    ) -> Self {
        let shown = |path: &Path| {
            let path: PathBuf = path.components().collect();
            let short = path.strip_prefix(folder).unwrap_or(&path);
            without_home(&short.to_string_lossy()).into_owned()
        };
        let mut all = BTreeMap::new();
        // Where the PATH finds a program differs from one machine to the next.
        let on_path = |name: &str| [name, ON_PATH].concat();
        for name in paths::possible_names(words) {
            // As in `timeout 5 solver`.
            let program = which::which_in(&name, search_path, cwd).ok();
            if let Some(program) = program.filter(|_| !name.contains('/')) {
                all.insert(on_path(&name), Named::new(&program, true));
            }
            let path = cwd.join(name);
            let is_device = path.starts_with("/dev") || path.starts_with("/proc");
            if !paths::is_log(&path) && !is_device {
                all.insert(shown(&path), Named::new(&path, paths::is_source(&path)));
            }
        }
        let name = match words[0].contains('/') {
            true => shown(executable),
            false => on_path(&words[0]),
        };
        all.insert(name, Named::new(executable, true));
        Self {
            all,
            list: OnceLock::new(),
        }
    }

    pub fn extend(&mut self, other: &Self) {
        self.all.extend(other.all.clone());
    }

    /// The hashes of those that are there, but for programs on the PATH.
    pub fn own_hashes(&self) -> impl Iterator<Item = &str> {
        let own = self.all.iter().filter(|(name, _)| !name.ends_with(ON_PATH));
        own.filter_map(|(_, file)| file.hash.as_deref())
    }

    /// Whether a program or a source file among them is in a folder, at any depth. An interpreter
    /// that is only linked to from there, as from a virtual environment, is not.
    pub fn has_code_in(&self, folder: &Path) -> bool {
        let folder = folder.canonicalize().unwrap_or_else(|_| folder.into());
        let code = self.all.values().filter(|file| file.is_code);
        let mut paths = code.filter_map(|file| file.path.canonicalize().ok());
        paths.any(|path| path.starts_with(&folder))
    }

    /// The name of a program or a source file outside a folder that has been written since a moment.
    pub fn code_written_since(&self, moment: Stamp, folder: &Path) -> Option<&str> {
        let is_written = |file: &Named| file.stamp.is_some_and(|own| own.changed >= moment.changed);
        let mut code = self.all.iter().filter(|(_, file)| file.is_code);
        let (name, _) =
            code.find(|(_, file)| is_written(file) && !file.path.starts_with(folder))?;
        Some(name)
    }

    pub fn has_file_in(&self, folder: &Path) -> bool {
        let mut files = self.all.values().filter(|file| file.stamp.is_some());
        files.any(|file| file.path.starts_with(folder))
    }

    /// The folders of the source files among them.
    pub fn source_folders(&self) -> impl Iterator<Item = &Path> {
        let files = self.all.values().filter(|file| file.stamp.is_some());
        let sources = files.filter(|file| paths::is_source(&file.path));
        sources.filter_map(|file| file.path.parent())
    }

    /// The list for the row of a trial that has just ended. Fails if the code has been edited.
    pub fn after_trial(&self) -> Result<Arc<str>, String> {
        let (list, json) = self.list.get_or_init(|| self.settle());
        let is_edited = |file: &ListedFile| self.all[&file.path].has_changed();
        if !list.used.iter().any(is_edited) {
            return Ok(Arc::clone(json));
        }
        let mut list = list.clone();
        for file in list.used.iter_mut().filter(|file| is_edited(file)) {
            if self.all[&file.path].is_code {
                return Err(watched::changed_during_run(&file.path));
            }
            file.hash = Some(UNSETTLED.into());
        }
        Ok(to_json(&list))
    }

    /// A file that changes during the first trial is one that the program writes.
    fn settle(&self) -> (FileList, Arc<str>) {
        let written = (self.all.iter())
            .filter(|(_, file)| !file.is_code && Stamp::of_file(&file.path) != file.stamp);
        let mut list = self.list();
        list.rewritten = written.map(|(name, _)| name.clone()).collect();
        list.used
            .retain(|file| !list.rewritten.contains(&file.path));
        let json = to_json(&list);
        (list, json)
    }

    fn list(&self) -> FileList {
        let present = self.all.iter().filter(|(_, file)| file.hash.is_some());
        let listed = |(name, file): (&String, &Named)| ListedFile {
            path: name.clone(),
            hash: file.hash.clone(),
        };
        FileList {
            used: present.map(listed).collect(),
            rewritten: BTreeSet::new(),
        }
    }

    /// The files that have changed, come or gone since a row was stored with some list.
    pub fn changed_since(&self, stored: &FileList) -> BTreeSet<String> {
        let now = self.list();
        let (now, before) = (now.hashes(), stored.hashes());
        let differing = now.symmetric_difference(&before).map(|&(path, _)| path);
        let edited = differing.filter(|&path| !stored.rewritten.contains(path));
        edited.cloned().collect()
    }
}

impl Named {
    fn new(path: &Path, is_code: bool) -> Self {
        let stamp = Stamp::of_file(path);
        Self {
            path: path.to_owned(),
            is_code,
            stamp,
            hash: stamp.map(|_| watched::hash_or_unreadable(path)),
        }
    }

    /// A file that has only been touched, or built again to the same bytes, has not.
    fn has_changed(&self) -> bool {
        let is_hash_new = |now: Stamp| {
            Some(now.size) != self.stamp.map(|stamp| stamp.size)
                || Some(watched::hash_or_unreadable(&self.path)) != self.hash
        };
        let now = Stamp::of_file(&self.path);
        now != self.stamp && now.is_none_or(is_hash_new)
    }
}

fn to_json(list: &FileList) -> Arc<str> {
    let json = serde_json::to_string(list);
    json.expect("these types always serialise").into()
}
