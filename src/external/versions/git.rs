//! Asking the `git` program about the user's repository. Nothing here writes to it.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::{Deserialize, Serialize};

use crate::files;
use crate::words::excerpt;

/// A git hook sets these, and they would point every command at the user's repository.
pub(super) const HOOK_VARIABLES: [&str; 6] = [
    "GIT_DIR",
    "GIT_COMMON_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
];

#[derive(Clone, Debug)]
pub struct Repository {
    /// The top of its work tree.
    pub root: PathBuf,
    /// The path from there to the folder that it was found from.
    pub prefix: PathBuf,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Commit {
    pub hash: String,
    pub subject: String,
    pub is_merge: bool,
}

/// A hash as messages and labels show it.
pub fn short(hash: &str) -> &str {
    &hash[..hash.floor_char_boundary(10)]
}

pub(super) fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.current_dir(folder).stdin(Stdio::null());
    // Or else `git status` would refresh the index.
    command.env("GIT_OPTIONAL_LOCKS", "0");
    for name in HOOK_VARIABLES {
        command.env_remove(name);
    }
    command
}

/// What a git command prints, less its last line end.
pub(super) fn output(command: &mut Command) -> Result<Vec<u8>, String> {
    let ran = command.output();
    let mut ran = ran.map_err(|cause| format!("cannot run git: {cause}"))?;
    if !ran.status.success() {
        return Err(format!("git says: {}", files::decode(&ran.stderr).trim()));
    }
    ran.stdout.pop_if(|last| *last == b'\n');
    Ok(ran.stdout)
}

impl Repository {
    pub fn find(folder: &Path) -> Result<Self, String> {
        let path = |option: &str| {
            let printed = output(git(folder).args(["rev-parse", option]));
            let printed =
                printed.map_err(|cause| format!("no git repository is found; {cause}"))?;
            Ok::<_, String>(PathBuf::from(OsStr::from_bytes(&printed)))
        };
        Ok(Self {
            root: path("--show-toplevel")?,
            prefix: path("--show-prefix")?,
        })
    }

    pub(super) fn ask(&self, arguments: &[&str]) -> Result<String, String> {
        let printed = output(git(&self.root).args(arguments))?;
        Ok(files::decode(&printed).into())
    }

    /// The absolute path of a part of its `.git`, such as `objects`.
    pub(super) fn git_path(&self, part: &str) -> Result<PathBuf, String> {
        let printed = output(git(&self.root).args(["rev-parse", "--git-path", part]))?;
        Ok(self.root.join(OsStr::from_bytes(&printed)))
    }

    /// The full hash of the commit that a branch, a tag or another revision names.
    pub fn resolve(&self, revision: &str) -> Result<String, String> {
        let parse = |name: &str| self.ask(&["rev-parse", "--verify", "--end-of-options", name]);
        let found = parse(revision).and_then(|object| parse(&format!("{object}^{{commit}}")));
        found.map_err(|_| self.why_unknown(revision))
    }

    fn why_unknown(&self, revision: &str) -> String {
        let shown = excerpt(revision);
        let on_remote = format!("refs/remotes/origin/{revision}");
        if self.ask(&["rev-parse", "--verify", &on_remote]).is_ok() {
            return format!("there is no commit `{shown}`; did you mean `origin/{shown}`?");
        }
        match self.is_shallow() {
            true => format!("there is no commit `{shown}`; {SHALLOW_ADVICE}"),
            false => format!("there is no commit `{shown}`; if it is on a remote, run `git fetch`"),
        }
    }

    fn is_shallow(&self) -> bool {
        let answer = self.ask(&["rev-parse", "--is-shallow-repository"]);
        answer.is_ok_and(|answer| answer == "true")
    }

    /// Whether a tracked file differs from the commit that is checked out.
    pub fn has_uncommitted_changes(&self) -> bool {
        let changes = self.ask(&["status", "--porcelain", "--untracked-files=no"]);
        changes.is_ok_and(|changes| !changes.is_empty())
    }

    /// The commits from one to another, with both. At a merge, it takes the first parent that
    /// descends from `good`.
    pub fn path_between(&self, good: &str, bad: &str) -> Result<Vec<Commit>, String> {
        let (first, last) = (self.resolve(good)?, self.resolve(bad)?);
        let mut later = self.log(&["--ancestry-path", &format!("{first}..{last}")])?;
        if later.is_empty() {
            let [good, bad] = [good, bad].map(excerpt);
            let cure = match self.is_shallow() {
                _ if first == last => "they are the same commit",
                true => SHALLOW_ADVICE,
                false => "give the older first, or the commit that `git merge-base` finds",
            };
            return Err(format!("`{good}` is not found before `{bad}`; {cure}"));
        }
        later.extend(self.log(&["--max-count=1", &first])?);
        let mut path = Vec::new();
        let mut next = later.remove(&last);
        while let Some((commit, parents)) = next {
            path.push(commit);
            next = parents.iter().find_map(|parent| later.remove(parent));
        }
        path.reverse();
        Ok(path)
    }

    /// Some commits by their hashes, each with its parents.
    fn log(&self, selection: &[&str]) -> Result<HashMap<String, (Commit, Vec<String>)>, String> {
        let format = ["log", "--no-show-signature", "--format=%H%x09%P%x09%s"];
        let listing = self.ask(&[&format, selection, &["--"]].concat())?;
        let read = |line: &str| {
            let (hash, rest) = line.split_once('\t')?;
            let (parents, subject) = rest.split_once('\t')?;
            let commit = Commit {
                hash: hash.into(),
                subject: subject.into(),
                is_merge: parents.contains(' '),
            };
            let parents = parents.split(' ').map(String::from).collect();
            Some((hash.into(), (commit, parents)))
        };
        Ok(listing.lines().filter_map(read).collect())
    }
}

const SHALLOW_ADVICE: &str = "this clone is shallow, so run `git fetch --unshallow origin \
    '+refs/heads/*:refs/remotes/origin/*'`, or give actions/checkout `fetch-depth: 0`";
