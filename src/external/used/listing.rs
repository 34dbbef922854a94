//! From all that a program was seen to do, to what its result depends on.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::role::Role;
use super::{Base, Dependency, Kind, UsedFiles, python};
use crate::external::access::{Access, Accesses, Stamp};
use crate::external::sources;
use crate::external::watched::changed_during_run;

const SEARCH_VARIABLES: [&str; 5] = [
    "CLASSPATH",
    "LD_LIBRARY_PATH",
    "LD_PRELOAD",
    "NODE_PATH",
    "PYTHONPATH",
];

/// Makes the lists of one program's trials.
#[derive(Debug)]
pub struct Lister {
    base: Base,
    /// What every trial depends on, whatever is seen.
    named_code: Vec<Dependency>,
    /// Those on the PATH.
    path_folders: HashSet<PathBuf>,
    /// The modules that the command itself may import.
    named_modules: BTreeSet<String>,
    memory: Mutex<Memory>,
}

/// What earlier trials showed.
#[derive(Debug, Default)]
struct Memory {
    /// Each path that was named, made tidy. `None` if it is the system's.
    places: HashMap<String, Option<PathBuf>>,
    commands: HashMap<String, Dependency>,
    first_hashes_of_code: HashMap<String, Option<String>>,
    written: HashSet<String>,
}

type Places = BTreeMap<PathBuf, Access>;

impl Lister {
    /// `named_code` is watched even if the program leaves it to another, such as a daemon, to read.
    pub fn new(base: Base, words: &[String], named_code: &[PathBuf]) -> Self {
        let now =
            |path: &PathBuf| Dependency::now(Kind::File, &base.shorten(&base.tidy(path)), &base);
        let named_code = named_code.iter().map(now).collect();
        let search_path = std::env::var_os("PATH").unwrap_or_default();
        let path_folders = std::env::split_paths(&search_path)
            .map(|folder| base.real.join(folder))
            .collect();
        let mut named_modules = python::imports_in(&words.join("\n"));
        for [_, module] in words.array_windows().filter(|[flag, _]| flag == "-m") {
            named_modules.extend(module.split('.').map(String::from));
        }
        Self {
            base,
            named_code,
            path_folders,
            named_modules,
            memory: Mutex::default(),
        }
    }

    /// Fails if someone else has changed the program's code since its first trial.
    pub fn list(&self, accesses: &Accesses, scratch: Option<&Path>) -> Result<UsedFiles, String> {
        let places = self.places(accesses, scratch);
        let is_python = accesses
            .keys()
            .any(|path| path.ends_with(".py") || path.ends_with(".pyc"));
        let mut files = UsedFiles::default();
        let mut written = HashSet::new();
        let mut folders = Vec::new();
        for (path, access) in &places {
            match Role::of(access, Stamp::of(path)) {
                Role::Input => {
                    files.used.insert(self.now(Kind::File, path));
                }
                Role::ChangedInput => {
                    files.used.insert(self.changed_meanwhile(path, access));
                }
                // What a program builds, the user may build too, so other rows must go on watching.
                Role::Rewritten if !sources::is_code(path) => {
                    written.insert(&**path);
                    files.rewritten.insert(self.base.shorten(path));
                }
                Role::Output | Role::Rewritten => {
                    written.insert(&**path);
                }
                Role::Folder => folders.push(&**path),
                Role::None => {}
            }
        }
        for folder in folders {
            let is_own = written.iter().any(|path| path.parent() == Some(folder));
            files
                .used
                .extend(self.of_folder(folder, &places, is_python, is_own));
        }
        files.used.extend(self.commands(accesses));
        files.used.extend(self.search_variables(&places, is_python));
        let seen = BTreeSet::from_iter(places.keys().map(|path| self.base.shorten(path)));
        let unseen = self
            .named_code
            .iter()
            .filter(|named| !seen.contains(&named.path));
        files.used.extend(unseen.cloned());
        self.check_code(&files, &written)?;
        Ok(files)
    }

    /// One that was missing is stored as that, and any other as no file can be.
    fn changed_meanwhile(&self, path: &Path, access: &Access) -> Dependency {
        let hash = access.before.map(|_| "changed during the trial".into());
        Dependency {
            kind: Kind::File,
            path: self.base.shorten(path),
            hash,
        }
    }

    /// `is_own` says whether the program wrote a file there.
    fn of_folder(
        &self,
        folder: &Path,
        places: &Places,
        is_python: bool,
        is_own: bool,
    ) -> Vec<Dependency> {
        let mut used = Vec::new();
        if folder.canonicalize().is_ok_and(|real| real != folder) {
            used.push(self.now(Kind::Link, folder));
        }
        if !places[folder].was_read {
            return used;
        }
        if is_python {
            used.extend(self.missing_modules(folder, places));
        }
        let is_imported = |path: &PathBuf| python::is_source(path) && path.starts_with(folder);
        let is_for_imports =
            is_python && (python::is_installed(folder) || places.keys().any(is_imported));
        if !is_own && !is_for_imports && !self.base.real.starts_with(folder) {
            used.push(self.now(Kind::Folder, folder));
        }
        used
    }

    /// The programs that were run by their names alone.
    fn commands(&self, accesses: &Accesses) -> Vec<Dependency> {
        let run = accesses
            .iter()
            .filter(|(_, access)| access.was_run && access.before.is_some());
        let mut commands = Vec::new();
        for (folder, name) in run.filter_map(|(path, _)| path.rsplit_once('/')) {
            if self.path_folders.contains(Path::new(folder)) {
                let find = || Dependency::now(Kind::Command, name, &self.base);
                commands.push(
                    self.memory()
                        .commands
                        .entry(name.into())
                        .or_insert_with(find)
                        .clone(),
                );
            }
        }
        commands
    }

    /// By tidy path, less the system's files and those in the scratch folder.
    fn places(&self, accesses: &Accesses, scratch: Option<&Path>) -> Places {
        let mut places = Places::new();
        for (name, &access) in accesses {
            let Some(path) = self.place(name, scratch) else {
                continue;
            };
            if path.iter().any(|part| part == python::CACHE) {
                let source = python::source_of(&path).filter(|_| access.was_read);
                add_implied(&mut places, source);
                continue;
            }
            if access.was_run {
                let interpreter = sources::interpreter(&path).map(|name| self.base.real.join(name));
                let interpreter = interpreter.and_then(|path| self.place(path.to_str()?, None));
                add_implied(&mut places, interpreter);
            }
            let known = places.entry(path).or_insert(access);
            known.was_read |= access.was_read;
            known.may_write |= access.may_write;
            if known.before != access.before && Stamp::of(Path::new(name)) == known.before {
                // Under this spelling it was seen earlier.
                known.before = access.before;
            }
        }
        places
    }

    fn place(&self, name: &str, scratch: Option<&Path>) -> Option<PathBuf> {
        let users = |path: PathBuf| (!self.base.is_systems(&path)).then_some(path);
        if let Some(inner) = scratch.and_then(|scratch| Path::new(name).strip_prefix(scratch).ok())
        {
            // Only the links in it lead to anything that lasts.
            let mut parts = inner.components();
            let target = scratch?.join(parts.next()?).read_link().ok()?;
            return users(self.base.tidy(&target.join(parts)));
        }
        let find = || users(self.base.tidy(Path::new(name)));
        self.memory()
            .places
            .entry(name.into())
            .or_insert_with(find)
            .clone()
    }

    fn missing_modules(&self, folder: &Path, places: &Places) -> Vec<Dependency> {
        if python::is_installed(folder) && !folder.ends_with("site-packages") {
            return Vec::new();
        }
        let mut names = self.named_modules.clone();
        for source in places
            .keys()
            .filter(|path| python::is_source(path) && !python::is_installed(path))
        {
            names.extend(python::imports_of(source));
        }
        let modules = names
            .iter()
            .map(|name| self.now(Kind::Module, &folder.join(name)));
        modules.filter(|module| module.hash.is_none()).collect()
    }

    /// Those through which some file was found, and for Python the one that may yet supply a
    /// module.
    fn search_variables(&self, places: &Places, is_python: bool) -> Vec<Dependency> {
        let has_found_file = |folder: &String| {
            let folder = self.base.tidy(&self.base.resolve(folder));
            let is_file = |access: &Access| access.before.is_some_and(|stamp| stamp.is_file);
            places
                .iter()
                .any(|(path, access)| path.starts_with(&folder) && is_file(access))
        };
        let was_used = |name: &&str| {
            self.base
                .search_path(name)
                .is_some_and(|folders| folders.iter().any(has_found_file))
        };
        let used = SEARCH_VARIABLES
            .into_iter()
            .filter(|name| was_used(name) || (is_python && *name == "PYTHONPATH"));
        used.map(|name| Dependency::now(Kind::Variable, name, &self.base))
            .collect()
    }

    fn check_code(&self, files: &UsedFiles, written: &HashSet<&Path>) -> Result<(), String> {
        let mut memory = self.memory();
        memory
            .written
            .extend(written.iter().map(|path| self.base.shorten(path)));
        for Dependency { path, hash, .. } in files.present() {
            if memory.written.contains(path) || !sources::is_code(&self.base.resolve(path)) {
                continue;
            }
            if memory
                .first_hashes_of_code
                .entry(path.clone())
                .or_insert_with(|| hash.clone())
                != hash
            {
                return Err(changed_during_run(path));
            }
        }
        Ok(())
    }

    fn now(&self, kind: Kind, path: &Path) -> Dependency {
        Dependency::now(kind, &self.base.shorten(path), &self.base)
    }

    fn memory(&self) -> MutexGuard<'_, Memory> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Adds a file that counts as read, though the program never named it.
fn add_implied(places: &mut Places, path: Option<PathBuf>) {
    if let Some(path) = path {
        let access = Access {
            before: Stamp::of(&path),
            was_read: true,
            ..Access::default()
        };
        places.entry(path).or_insert(access);
    }
}
