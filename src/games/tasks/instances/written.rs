//! Files that a solver has written among the instances. A hidden list in their folder keeps them
//! from becoming instances, for any experiment and any results folder.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::collection::{Member, file_name};
use crate::external::{ANY_NAME, Stems, shape};
use crate::files::{self, MIB};
use crate::words::counted;

const LIST: &str = ".harness-outputs";

/// Adds files that have appeared during a run to their folders' lists. One that is numbered like an
/// instance, as `0101.txt` beside `0100.txt`, is the user's.
pub fn record<'a>(new: impl Iterator<Item = &'a Path>, instances: &[PathBuf], stems: &Stems) {
    let shape_of = |path: &PathBuf| shape(&file_name(path));
    let shapes = LazyCell::new(|| instances.iter().map(shape_of).collect::<BTreeSet<_>>());
    let mut lines = BTreeMap::<&Path, BTreeSet<String>>::new();
    for path in new {
        let name = file_name(path);
        let unrelated = || (!shapes.contains(&shape(&name))).then(|| name.clone());
        let line = stems.pattern_of(&name).or_else(unrelated);
        lines
            .entry(files::folder_of(path))
            .or_default()
            .extend(line);
    }
    for (folder, lines) in lines {
        let listed = read_list(folder);
        let added: String = lines
            .difference(&listed)
            .map(|line| format!("{line}\n"))
            .collect();
        if !added.is_empty() {
            // If this fails, the next run finds two kinds of file, and says so.
            let list = File::options()
                .append(true)
                .create(true)
                .open(folder.join(LIST));
            let _ = list.and_then(|mut list| list.write_all(added.as_bytes()));
        }
    }
}

/// Takes the listed files out of some members. Returns a note on that, if there were any.
pub fn leave_out(members: &mut Vec<Member>) -> Option<String> {
    let folders = members
        .iter()
        .filter_map(Member::path)
        .map(files::folder_of);
    let folders: BTreeSet<&Path> = folders.collect();
    let lists = folders
        .iter()
        .map(|&folder| (folder.to_owned(), read_list(folder)));
    let lists: BTreeMap<_, _> = lists.filter(|(_, list)| !list.is_empty()).collect();
    let example = lists.keys().next()?.join(LIST);

    let stems = Stems::of(members.iter().filter_map(Member::path));
    let patterns = lists.values().flatten();
    let patterns: BTreeSet<&String> = patterns.filter(|line| line.contains(ANY_NAME)).collect();
    let is_listed = |path: &Path| {
        lists.get(files::folder_of(path)).is_some_and(|list| {
            let means_it =
                |pattern: &&String| list.contains(*pattern) && stems.matches(pattern, path);
            list.contains(&file_name(path)) || patterns.iter().any(means_it)
        })
    };
    let before = members.len();
    members.retain(|member| !member.path().is_some_and(is_listed));
    (members.len() < before).then(|| {
        format!(
            "leaving out {} that a solver wrote among the instances, as {} lists them",
            counted(before - members.len(), "file"),
            example.display()
        )
    })
}

fn read_list(folder: &Path) -> BTreeSet<String> {
    let text = files::read_text(&folder.join(LIST), 64 * MIB).unwrap_or_default();
    text.lines().map(String::from).collect()
}
