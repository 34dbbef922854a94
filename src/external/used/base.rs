//! The experiment's folder, from which the paths in a list of files start.

use std::io;
use std::path::{Component, Path, PathBuf};

/// The system's own folders, and the user's folders within those.
const SYSTEM: [&str; 13] = [
    "/bin",
    "/etc",
    "/lib",
    "/lib32",
    "/lib64",
    "/run",
    "/sbin",
    "/snap",
    "/usr",
    "/var/cache",
    "/var/lib",
    "/var/run",
    "/System",
];
const WITHIN_SYSTEM: [&str; 3] = ["/usr/local", "/usr/src", "/run/media"];
/// Folders that hold a user's interpreters, and the folders within those that hold packages.
const INTERPRETERS: [&str; 6] = [".asdf", ".nvm", ".pyenv", ".rbenv", ".rustup", ".sdkman"];
const WITHIN_INTERPRETERS: [&str; 3] = ["site-packages", "node_modules", "gems"];

#[derive(Clone, Debug)]
pub struct Base {
    /// With links followed, as the system reports a program's current folder.
    pub real: PathBuf,
    /// As the user's shell spells it.
    spelled: PathBuf,
}

impl Base {
    pub fn new(folder: &Path) -> io::Result<Self> {
        Ok(Self {
            real: folder.canonicalize()?,
            spelled: std::path::absolute(folder)?,
        })
    }

    pub fn resolve(&self, path: &str) -> PathBuf {
        self.real.join(path)
    }

    /// Without `.` or `..`. Links stay in it, so that pointing one elsewhere is noticed.
    pub fn tidy(&self, path: &Path) -> PathBuf {
        let mut tidy = PathBuf::new();
        for part in path.components() {
            if part == Component::ParentDir {
                tidy = tidy.canonicalize().unwrap_or(tidy);
                tidy.pop();
            } else {
                tidy.push(part);
            }
        }
        match tidy.strip_prefix(&self.spelled) {
            Ok(rest) => self.real.join(rest).components().collect(),
            Err(_) => tidy,
        }
    }

    /// A tidy path as lists hold it. It is relative unless only the root is in common, so that a
    /// project can be moved or copied with its results.
    pub fn shorten(&self, path: &Path) -> String {
        for (levels, ancestor) in self.real.ancestors().enumerate() {
            if let (Ok(rest), Some(_)) = (path.strip_prefix(ancestor), ancestor.parent()) {
                let short = PathBuf::from("../".repeat(levels)).join(rest);
                return if path == self.real {
                    ".".into()
                } else {
                    short.display().to_string()
                };
            }
        }
        path.display().to_string()
    }

    /// Whether a tidy path belongs to the machine rather than to a solver.
    pub fn is_systems(&self, path: &Path) -> bool {
        let is_users = |path: &Path| self.is_within(path) || !is_in_system_folder(path);
        // A link in a system's folder may lead to the user's own build.
        !is_users(path) && !path.canonicalize().is_ok_and(|real| is_users(&real))
    }

    fn is_within(&self, path: &Path) -> bool {
        self.real.parent().is_some() && path.starts_with(&self.real)
    }

    /// Where the PATH finds a name. `None` if that is the system's program, or none.
    pub fn find_command(&self, name: &str) -> Option<String> {
        let found = which::which_in(name, std::env::var_os("PATH"), &self.real).ok()?;
        let found = self.tidy(&found);
        (!self.is_systems(&found)).then(|| self.shorten(&found))
    }

    /// The folders that a variable such as `PYTHONPATH` lists.
    pub fn search_path(&self, variable: &str) -> Option<Vec<String>> {
        let value = std::env::var_os(variable)?;
        let shorten = |folder: PathBuf| self.shorten(&self.tidy(&self.real.join(folder)));
        Some(std::env::split_paths(&value).map(shorten).collect())
    }
}

fn is_in_system_folder(path: &Path) -> bool {
    let is_under = |folders: &[&str]| folders.iter().any(|folder| path.starts_with(folder));
    let passes = |names: &[&str]| {
        path.iter()
            .any(|part| names.iter().any(|name| part == *name))
    };
    // Java leaves a file there for each of its processes, and looks at those of the others.
    let is_javas = path
        .iter()
        .any(|part| part.as_encoded_bytes().starts_with(b"hsperfdata_"));
    (is_under(&SYSTEM) && !is_under(&WITHIN_SYSTEM))
        || (passes(&INTERPRETERS) && !passes(&WITHIN_INTERPRETERS))
        || is_javas
}
