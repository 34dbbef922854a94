//! Files that a solver has written among the instances. A hidden list in their folder keeps them
//! from becoming instances, for any experiment and any results folder.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::collection::{Member, file_name};
use crate::external::{Stamp, shape};
use crate::files::{self, MIB};
use crate::words::counted;

const LIST: &str = ".harness-outputs";
/// In a line of the list, this stands for the name of any instance, with or without its extension.
const ANY_INSTANCE: &str = "{}";

/// Adds files that have appeared during a run to their folders' lists. One that is not named after
/// an instance may be the user's, unless it dates from `since` or later.
pub fn record<'a>(new: impl Iterator<Item = &'a Path>, instances: &[PathBuf], since: Option<i64>) {
    let mut stems = None;
    let mut lines = BTreeMap::<&Path, BTreeSet<String>>::new();
    for path in new {
        let stems = stems.get_or_insert_with(|| Stems::of(instances.iter().map(|path| &**path)));
        let name = file_name(path);
        let is_written = |(since, stamp): (i64, Stamp)| stamp.changed >= since;
        let unrelated = || {
            let is_output = since.zip(Stamp::of_file(path)).is_some_and(is_written);
            is_output.then(|| line_for(&name, instances))
        };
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

/// `out_#.txt` for `out_17.txt`, unless an instance is named so too.
fn line_for(name: &str, instances: &[PathBuf]) -> String {
    let own = shape(name);
    match instances.iter().any(|path| shape(&file_name(path)) == own) {
        true => name.into(),
        false => own,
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
    let is_listed = |path: &Path| {
        let mut lines = lists.get(files::folder_of(path)).into_iter().flatten();
        lines.any(|line| stems.matches(line, path))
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

/// The names of some files, whole and without their extensions, each with the files that have it.
struct Stems(HashMap<String, BTreeSet<PathBuf>>);

impl Stems {
    fn of<'a>(paths: impl Iterator<Item = &'a Path>) -> Self {
        let mut stems = HashMap::<String, BTreeSet<PathBuf>>::new();
        for path in paths {
            let forms = [path.file_name(), path.file_stem(), path.file_prefix()];
            for stem in forms.into_iter().flatten() {
                let owners = stems.entry(stem.to_string_lossy().into()).or_default();
                owners.insert(path.to_owned());
            }
        }
        Self(stems)
    }

    /// `{}.sol` for `a1.txt.sol`, if `a1.txt` is among the names. The longest name counts.
    fn pattern_of(&self, name: &str) -> Option<String> {
        let class = |letter: char| (letter.is_alphabetic(), letter.is_numeric());
        let is_break = |&at: &usize| {
            let before = name[..at].chars().next_back().map(class);
            before != name[at..].chars().next().map(class) || before == Some((false, false))
        };
        let places = (0..=name.len()).filter(|&at| name.is_char_boundary(at));
        let breaks: Vec<usize> = places.filter(is_break).collect();
        let spans = (breaks.iter()).flat_map(|&start| breaks.iter().map(move |&end| start..end));
        let named =
            spans.filter(|span| !span.is_empty() && self.0.contains_key(&name[span.clone()]));
        let longest = named.max_by_key(ExactSizeIterator::len)?;
        Some([&name[..longest.start], ANY_INSTANCE, &name[longest.end..]].concat())
    }

    /// Whether a line of a list means a file. No file is named after itself.
    fn matches(&self, line: &str, path: &Path) -> bool {
        let name = file_name(path);
        let owners = || {
            let (before, after) = line.split_once(ANY_INSTANCE)?;
            self.0.get(name.strip_prefix(before)?.strip_suffix(after)?)
        };
        line == name
            || line == shape(&name)
            || owners().is_some_and(|owners| owners.iter().any(|owner| owner != path))
    }
}
