//! Whether two variants' scores come from the same checker.

use std::collections::BTreeSet;

use super::{Group, Sides};
use crate::external::FileList;

/// True if the checkers' commands differ, or the contents of a file that both name.
pub fn differ(groups: Sides<&Group>) -> bool {
    let commands = groups.map(|group| group.objective.checker.as_deref());
    let Some(commands) = commands.both() else {
        return commands.a != commands.b;
    };
    let has_changed = |(a, b): (BTreeSet<_>, BTreeSet<_>)| !a.is_empty() && !b.is_empty() && a != b;
    !commands
        .a
        .split_whitespace()
        .eq(commands.b.split_whitespace())
        || has_changed((hashes(groups.a, commands.a), hashes(groups.b, commands.b)))
}

/// The hashes of the files that a checker's command names. A program on the PATH counts only if
/// there is no other, since it is else an interpreter, which differs from machine to machine.
fn hashes(group: &Group, command: &str) -> BTreeSet<String> {
    let list = group
        .rows
        .iter()
        .find_map(|row| FileList::parse(row.files()?));
    let is_in_name = |letter: char| !letter.is_whitespace() && !"/'\"=;&|()<>".contains(letter);
    let last_name = |path: &str| {
        path.rsplit(|letter| !is_in_name(letter))
            .next()
            .map(String::from)
    };
    let words: BTreeSet<&str> = command.split(|letter| !is_in_name(letter)).collect();
    let (mut files, mut programs) = (BTreeSet::new(), BTreeSet::new());
    for file in list.into_iter().flat_map(|list| list.used) {
        let (set, name) = match file.name_on_path() {
            Some(name) => (&mut programs, Some(name.into())),
            None => (&mut files, last_name(&file.path)),
        };
        if name.is_some_and(|name| words.contains(&*name)) {
            set.extend(file.hash);
        }
    }
    if files.is_empty() { programs } else { files }
}
