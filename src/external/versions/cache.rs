//! The cache of built commits, which all of a user's experiments share.
//!
//! An entry is a folder `KEY`, and a file `KEY.size` that is written once the build has succeeded.
//! Whoever uses an entry shares a lock on `KEY.use`, and whoever builds it also holds `KEY.build`.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::WalkDir;

use crate::external::is_source;
use crate::external::named::NamedFiles;
use crate::external::watched::Stamp;
use crate::files::{self, MIB};
use crate::words::excerpt;

const LIMIT_VARIABLE: &str = "HARNESS_CACHE_MB";
const DEFAULT_LIMIT_MB: u64 = 5 * 1024;

/// A commit's files, built. They stay in the cache for as long as this lives.
#[derive(Debug)]
pub struct Checkout {
    pub hash: String,
    /// Its copy of the experiment's folder.
    pub folder: PathBuf,
    pub root: PathBuf,
    /// The top of the user's work tree.
    pub work_tree: PathBuf,
    pub is_built: bool,
    /// When its build started, by the file system's clock, if this process ran that.
    pub(super) built_since: Option<Stamp>,
    pub(super) _lock: File,
}

impl Checkout {
    /// Fails if a program would be the same at every commit, for lying outside the commit's folder.
    pub(in crate::external) fn check_program<'a>(
        &self,
        words: &[String],
        named: &NamedFiles,
        variables: impl IntoIterator<Item = (&'a String, &'a String)>,
    ) -> Result<(), String> {
        const CURE: &str = "give its path from the experiment's folder";
        if named.has_code_in(&self.work_tree) && !named.has_code_in(&self.root) {
            return Err(format!(
                "the program would be the work tree's at every commit; {CURE}"
            ));
        }
        let installed = self
            .built_since
            .and_then(|start| named.code_written_since(start, &self.root));
        if let Some(installed) = installed {
            // Only a build shows this, so the next run must build again.
            remove(&self.root);
            return Err(format!(
                "the build writes {} outside the commit's folder, so every commit would run the \
                 one that was built last; build it in place, and {CURE}",
                excerpt(installed)
            ));
        }
        let scripts = words[1..].iter().filter(|word| is_source(Path::new(word)));
        let outside = scripts
            .chain(&words[..1])
            .find(|word| word.starts_with('/'));
        if let Some(outside) = outside.filter(|_| self.is_built && !named.has_file_in(&self.root)) {
            return Err(format!(
                "every commit would run the same `{}`; {CURE}",
                excerpt(outside)
            ));
        }
        let is_committed = |path: PathBuf| {
            let within = path.strip_prefix(&self.work_tree);
            within.is_ok_and(|within| self.root.join(within).exists())
        };
        let mut variables = variables.into_iter();
        match variables.find(|(_, value)| std::env::split_paths(value).any(is_committed)) {
            Some((name, _)) => Err(format!(
                "`{}` would lead to the work tree at every commit; {CURE}",
                excerpt(name)
            )),
            None => Ok(()),
        }
    }
}

pub(super) struct Cache {
    folder: PathBuf,
    limit_bytes: u64,
}

impl Cache {
    pub fn open() -> Result<Self, String> {
        let folder = files::cache_folder()
            .ok_or("there is no home folder for builds; set XDG_CACHE_HOME")?;
        let limit_mb = match std::env::var(LIMIT_VARIABLE) {
            Ok(text) => text.parse::<u64>().map_err(|_| {
                format!(
                    "{LIMIT_VARIABLE} must be a whole number, not `{}`",
                    excerpt(&text)
                )
            })?,
            Err(_) => DEFAULT_LIMIT_MB,
        };
        Ok(Self {
            folder: folder.join("builds"),
            limit_bytes: limit_mb.saturating_mul(MIB),
        })
    }

    /// An entry's folder and its lock. `fill` is called unless the entry is complete.
    pub fn entry(
        &self,
        key: &str,
        fill: impl FnOnce(&Path) -> Result<(), String>,
    ) -> Result<(PathBuf, File), String> {
        let unusable = |cause| format!("cannot write to {}: {cause}", self.folder.display());
        let folder = self.folder.join(key);
        let in_use = lock_file(&folder, "use").map_err(unusable)?;
        in_use.lock_shared().map_err(unusable)?;
        in_use.set_modified(SystemTime::now()).map_err(unusable)?;
        let building = lock_file(&folder, "build").map_err(unusable)?;
        building.lock().map_err(unusable)?;
        if !folder.with_extension("size").exists() || !folder.exists() {
            remove(&folder);
            fill(&folder).inspect_err(|_| remove(&folder))?;
            let size = size_of(&folder).to_string();
            fs::write(folder.with_extension("size"), size).map_err(unusable)?;
        }
        self.trim();
        Ok((folder, in_use))
    }

    /// Keeps the entries that were used last, as far as they fit the limit, and those in use.
    fn trim(&self) {
        let mut folders = files::list(&self.folder).unwrap_or_default();
        folders.retain(|path| path.is_dir());
        let last_use = |folder: &PathBuf| fs::metadata(folder.with_extension("use"))?.modified();
        folders.sort_by_cached_key(|folder| last_use(folder).ok());
        let mut total = 0u64;
        for folder in folders.iter().rev() {
            let size = fs::read_to_string(folder.with_extension("size"));
            let size = size.ok().and_then(|text| text.parse::<u64>().ok());
            total += size.unwrap_or(0);
            // One without a size is what a killed build has left.
            if (size.is_none() || total > self.limit_bytes)
                && let Ok(lock) = lock_file(folder, "use")
                && lock.try_lock().is_ok()
            {
                remove(folder);
            }
        }
    }
}

/// These empty files are never removed, since another process may be waiting on one.
fn lock_file(entry: &Path, extension: &str) -> io::Result<File> {
    fs::create_dir_all(files::folder_of(entry))?;
    let mut options = File::options();
    options.read(true).append(true).create(true);
    options.open(entry.with_extension(extension))
}

fn remove(entry: &Path) {
    let _ = fs::remove_file(entry.with_extension("size"));
    let _ = fs::remove_dir_all(entry);
}

fn size_of(folder: &Path) -> u64 {
    let entries = WalkDir::new(folder).into_iter().flatten();
    let sizes = entries.filter_map(|entry| Some(entry.metadata().ok()?.len()));
    sizes.sum()
}
