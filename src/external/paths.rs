//! The files that a command or `inputs` names, and what kind of file a path is.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::files;

const SOURCE_EXTENSIONS: &str =
    "awk bash c cc cjs cpp exs go h hs java jl js lua mjs php pl pm py r rb rs sh tcl ts";

/// Whatever in a command may be a file's name: its words, their pieces as in `--net=FILE` or
/// `sh -c 'a; b'`, and the module of `python -m`.
pub fn possible_names(words: &[String]) -> Vec<String> {
    let is_gap = |letter: char| letter.is_whitespace() || "=;&|()<>'\"".contains(letter);
    let mut names = words.to_vec();
    for word in words {
        names.extend(word.split(is_gap).map(str::to_owned));
        names.extend(shlex::split(word).unwrap_or_default());
    }
    for [flag, module] in words.array_windows() {
        if flag == "-m" {
            let path = module.replace('.', "/");
            names.extend([".py", "/__init__.py", "/__main__.py"].map(|end| path.clone() + end));
        }
    }
    names
}

/// The files of `inputs`, less the hidden ones, and the results and reports among them.
pub fn of_inputs(inputs: &[String], folder: &Path) -> Result<BTreeSet<PathBuf>, String> {
    let mut found = BTreeSet::new();
    for path in inputs.iter().map(|input| folder.join(input)) {
        if path.is_dir() {
            found.extend(files_below(&path)?);
        } else {
            found.insert(path);
        }
    }
    Ok(found)
}

fn files_below(folder: &Path) -> Result<Vec<PathBuf>, String> {
    let is_wanted = |entry: &DirEntry| {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        let is_output = || entry.file_type().is_dir() && is_generated(entry.path());
        !is_hidden && !is_output()
    };
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true);
    let mut found = Vec::new();
    for entry in walk.into_iter().filter_entry(is_wanted) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => found.push(entry.into_path()),
            Ok(_) => {}
            // A link that leads in a circle or to nothing holds no file.
            Err(cause) if cause.loop_ancestor().is_some() => {}
            Err(cause) if cause.path().is_some_and(|path| !path.exists()) => {}
            Err(cause) => return Err(format!("cannot read `{}`: {cause}", folder.display())),
        }
    }
    Ok(found)
}

/// Whether a folder holds results, a report or Python's cache, all of which runs change.
pub fn is_generated(folder: &Path) -> bool {
    let holds = |inner: &str, extension: &str| {
        let entries = files::list(&folder.join(inner)).unwrap_or_default();
        entries.iter().any(|path| has_extension(path, extension))
    };
    folder.ends_with("__pycache__")
        || folder.join(".report-files").exists()
        || (folder.join("manifest.json").exists() && holds("", "parquet"))
        || holds("journal", "log")
}

/// No program writes such a file, so a change to it is always an edit.
pub fn is_source(path: &Path) -> bool {
    let mut known = SOURCE_EXTENSIONS.split(' ');
    known.any(|extension| has_extension(path, extension))
}

/// No program reads such a file, so a change to it is never an edit.
pub fn is_log(path: &Path) -> bool {
    has_extension(path, "log")
}

fn has_extension(path: &Path, extension: &str) -> bool {
    (path.extension()).is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_among_inputs_are_followed_unless_they_lead_back_or_nowhere() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        for name in ["data/a", "data/.hidden", "elsewhere/b"] {
            files::write(&path(name), "").unwrap();
        }
        for (link, target) in [("back", "."), ("broken", "absent"), ("out", "../elsewhere")] {
            std::os::unix::fs::symlink(target, path(&format!("data/{link}"))).unwrap();
        }
        let found = of_inputs(&["data".into()], folder.path()).unwrap();
        assert_eq!(
            found.into_iter().collect::<Vec<_>>(),
            [path("data/a"), path("data/out/b")]
        );
    }
}
