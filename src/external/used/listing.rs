//! From all that a program was seen to do, to what its result depends on.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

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
    always: Vec<Dependency>,
    /// The modules that the command itself may import.
    named_modules: BTreeSet<String>,
    memory: Mutex<Memory>,
}

/// What earlier trials showed.
#[derive(Debug, Default)]
struct Memory {
    /// Each path that was named, made tidy. `None` if it is the system's.
    places: HashMap<String, Option<PathBuf>>,
    first_hashes_of_code: HashMap<String, Option<String>>,
    written: HashSet<String>,
}

/// What a path was to a trial.
enum Role {
    /// A file that it used, or looked for in vain.
    Input,
    /// One that someone else changed meanwhile.
    ChangedInput,
    Output,
    /// An output that it read first.
    Rewritten,
    /// A folder whose names it read.
    Listed,
    None,
}

impl Role {
    fn of(access: &Access, now: Option<Stamp>) -> Self {
        let Some(before) = access.before else {
            return if now.is_some() || access.may_write {
                Self::Output
            } else {
                Self::Input
            };
        };
        let is_same = now == Some(before);
        if !before.is_file {
            return if before.is_folder && access.was_read && now.is_some() {
                Self::Listed
            } else {
                Self::None
            };
        }
        match (access.may_write, access.was_read || access.was_run) {
            (true, false) => Self::Output,
            // Databases and mapped tables are often opened for writing, and then only read.
            _ if is_same => Self::Input,
            (true, true) => Self::Rewritten,
            (false, true) => Self::ChangedInput,
            (false, false) => Self::None,
        }
    }
}

type Places = BTreeMap<PathBuf, Access>;

impl Lister {
    /// `named_code` is watched even if the program leaves it to another, such as a daemon, to read.
    pub fn new(base: Base, words: &[String], named_code: &[PathBuf]) -> Self {
        let mut always = Vec::new();
        for path in named_code {
            always.push(Dependency::now(
                Kind::File,
                &base.shorten(&base.tidy(path)),
                &base,
            ));
        }
        if let Some(name) = words.first().filter(|name| !name.contains('/')) {
            always.push(Dependency::now(Kind::Command, name, &base));
        }
        let mut named_modules = python::imports_in(&words.join("\n"));
        for [_, module] in words.array_windows().filter(|[flag, _]| flag == "-m") {
            named_modules.extend(module.split('.').map(String::from));
        }
        Self {
            base,
            always,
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
        let mut listed = Vec::new();
        for (path, access) in &places {
            match Role::of(access, Stamp::of(path)) {
                Role::Input => {
                    files.used.insert(self.now(Kind::File, path));
                }
                Role::ChangedInput => {
                    let hash = Some("changed during the trial".into());
                    files.used.insert(Dependency {
                        kind: Kind::File,
                        path: self.base.shorten(path),
                        hash,
                    });
                }
                Role::Output => {
                    written.insert(&**path);
                }
                Role::Rewritten => {
                    written.insert(&**path);
                    files.rewritten.insert(self.base.shorten(path));
                }
                Role::Listed => listed.push(&**path),
                Role::None => {}
            }
        }
        for folder in listed {
            let is_own = written.iter().any(|path| path.parent() == Some(folder));
            if is_python && self.is_for_imports(folder) {
                files.used.extend(self.missing_modules(folder, &places));
            } else if !is_own && !self.base.real.starts_with(folder) {
                files.used.insert(self.now(Kind::Folder, folder));
            }
        }
        files.used.extend(self.search_variables(&places));
        let seen = BTreeSet::from_iter(places.keys().map(|path| self.base.shorten(path)));
        let is_new = |named: &&Dependency| named.kind != Kind::File || !seen.contains(&named.path);
        files
            .used
            .extend(self.always.iter().filter(is_new).cloned());
        self.check_code(&files, &written)?;
        Ok(files)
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

    fn is_for_imports(&self, folder: &Path) -> bool {
        folder == self.base.real || python::is_installed(folder) || python::has_sources(folder)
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

    /// Those through which some file was found.
    fn search_variables(&self, places: &Places) -> Vec<Dependency> {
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
        let used = SEARCH_VARIABLES.into_iter().filter(was_used);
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
