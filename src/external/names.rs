//! What the names of a program's output files have in common.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// In a pattern, this stands for the name of any input, with or without its extension.
pub const ANY_NAME: &str = "{}";

/// `out/#.txt` for `out/0017.txt`.
pub fn shape(name: &str) -> String {
    let mut shape = String::new();
    for letter in name.chars() {
        if !letter.is_ascii_digit() {
            shape.push(letter);
        } else if !shape.ends_with('#') {
            shape.push('#');
        }
    }
    shape
}

/// The names of some files, whole and without their extensions, each with its file unless several
/// have it.
pub struct Stems(HashMap<String, Option<PathBuf>>);

impl Stems {
    pub fn of<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Self {
        let mut stems = HashMap::new();
        for path in paths {
            let forms = [path.file_name(), path.file_stem(), path.file_prefix()];
            for stem in forms.into_iter().flatten() {
                let entry = stems.entry(stem.to_string_lossy().into());
                let owner = entry.or_insert_with(|| Some(path.to_owned()));
                owner.take_if(|owner| owner != path);
            }
        }
        Self(stems)
    }

    /// `{}.sol` for `a1.txt.sol`, if `a1.txt` is among the names. The longest name counts.
    pub fn pattern_of(&self, name: &str) -> Option<String> {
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
        Some([&name[..longest.start], ANY_NAME, &name[longest.end..]].concat())
    }

    /// Whether a pattern means a file. No file is named after itself.
    pub fn matches(&self, pattern: &str, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let owner = || {
            let (before, after) = pattern.split_once(ANY_NAME)?;
            self.0.get(name.strip_prefix(before)?.strip_suffix(after)?)
        };
        owner().is_some_and(|owner| owner.as_deref() != Some(path))
    }
}
