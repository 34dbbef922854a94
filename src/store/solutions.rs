//! The folder `answers`, which keeps the best output for each instance from all runs.
//!
//! Each instance has a folder, named by its hash. A file there is a line of JSON about its trial, and
//! then the output. Its name is `CONTEST_MERIT`. A file is written whole before the worse ones of
//! its contest are removed, so shards need no lock, and a kill loses nothing.

use std::cell::LazyCell;
use std::fs;
use std::path::{Path, PathBuf};

use super::checksum;
use crate::collection::file_name;
use crate::domain::{Origin, Solution};
use crate::files::{self, Staged};
use crate::{Error, Result};

const FOLDER: &str = "answers";

/// Keeps a program's output if it is its best so far. `shareable` gives the form that is written.
pub fn keep(
    results: &Path,
    mut about: Origin,
    printed: &[u8],
    shareable: impl FnOnce() -> Vec<u8>,
) -> Result<()> {
    let folder = folder_of(results, &about.instance_hash);
    // A wrong answer must not push out a right one, so each program and each answer has a contest
    // of its own.
    let program = about.variant.split('(').next();
    let contest = serde_json::to_vec(&(&about.judge, &about.instance, program, &about.answer));
    let contest = checksum::of_bytes(&contest.expect("text always serialises")) + "_";
    let with_merit = |path: PathBuf| {
        let merit: f64 = file_name(&path).strip_prefix(&contest)?.parse().ok()?;
        Some((merit, path))
    };
    let found = files::list(&folder).unwrap_or_default();
    let rivals: Vec<_> = found.into_iter().filter_map(with_merit).collect();
    if rivals.iter().any(|&(merit, _)| merit >= about.merit()) {
        return Ok(());
    }

    let output = shareable();
    about.is_edited = output != printed;
    let path = folder.join(format!("{contest}{:e}", about.merit()));
    let staged = Staged::new(&path, |file| {
        serde_json::to_writer(&mut *file, &about)?;
        file.write_all(b"\n")?;
        file.write_all(&output)
    })?;
    match rivals.is_empty() {
        true => staged.commit()?,
        false => staged.durable()?.commit()?,
    }
    for (_, worse) in rivals {
        let _ = fs::remove_file(worse);
    }
    Ok(())
}

/// Removes what is kept of an output that has now been judged wrong, as after an edit of a module
/// that the checker imports.
pub fn withdraw(results: &Path, about: &Origin, shareable: impl FnOnce() -> Vec<u8>) {
    let output = LazyCell::new(shareable);
    for path in paths(results, &about.instance_hash) {
        let is_same = |kept: Solution| {
            let is_same_trial = (&kept.about.judge, &kept.about.variant, kept.about.seed)
                == (&about.judge, &about.variant, about.seed);
            is_same_trial && kept.about.instance == about.instance && kept.output == *output
        };
        // Another shard may have removed it just now.
        if read_one(&path).is_ok_and(is_same) {
            let _ = fs::remove_file(path);
        }
    }
}

/// All that are kept for an instance.
pub fn read(results: &Path, instance_hash: &str) -> Result<Vec<Solution>> {
    let paths = paths(results, instance_hash);
    paths.iter().map(|path| read_one(path)).collect()
}

fn paths(results: &Path, instance_hash: &str) -> Vec<PathBuf> {
    let mut paths = files::list(&folder_of(results, instance_hash)).unwrap_or_default();
    paths.retain(|path| !file_name(path).starts_with('.'));
    paths
}

fn read_one(path: &Path) -> Result<Solution> {
    let bytes = fs::read(path).map_err(|cause| Error::in_file(path, cause))?;
    let mut parts = bytes.splitn(2, |&byte| byte == b'\n');
    let about = parts
        .next()
        .and_then(|json| serde_json::from_slice(json).ok());
    match (about, parts.next()) {
        (Some(about), Some(output)) => Ok(Solution {
            about,
            output: output.into(),
            is_rejected: false,
        }),
        _ => Err(Error::in_file(
            path,
            "is damaged; delete it, and run with --fresh",
        )),
    }
}

fn folder_of(results: &Path, instance_hash: &str) -> PathBuf {
    results.join(FOLDER).join(files::safe_name(instance_hash))
}
