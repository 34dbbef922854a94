//! The usual forms of output: lines of `name=value`, and JSON objects.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::lines;

/// A JSON object that starts a line, or else a line.
pub struct Entry<'a> {
    pub text: &'a str,
    pub pairs: Vec<(String, &'a str)>,
}

impl<'a> Entry<'a> {
    pub fn first_of(text: &'a str) -> Self {
        Self::object(text).unwrap_or_else(|| Self::line(lines(text).next().unwrap_or(text)))
    }

    fn object(text: &'a str) -> Option<Self> {
        text.strip_prefix('{')?;
        let mut objects = Deserializer::from_str(text).into_iter::<BTreeMap<String, &RawValue>>();
        let object = objects.next()?.ok()?;
        let pair = |(name, value): (String, &'a RawValue)| (name, value.get().trim_matches('"'));
        Some(Self {
            text: &text[..objects.byte_offset()],
            pairs: object.into_iter().map(pair).collect(),
        })
    }

    fn line(text: &'a str) -> Self {
        let pairs = pairs(text);
        Self { text, pairs }
    }

    /// Whether it has a name in lower case as a whole word, with a value after it.
    pub fn names(&self, name: &str) -> bool {
        let text = self.text.to_lowercase();
        let mut places = text.match_indices(name).map(|(start, _)| start);
        places.any(|start| {
            let (before, after) = (&text[..start], &text[start + name.len()..]);
            let is_whole = !goes_on(before.chars().rev()) && !goes_on(after.chars());
            let is_a_value = before.trim_end().ends_with('=');
            let after = after.trim_start_matches(['"', '\'', ' ', '\t']);
            let has_number = || words(after).any(|word| word.parse().is_ok_and(f64::is_finite));
            is_whole && (after.starts_with(['=', ':']) || (!is_a_value && has_number()))
        })
    }
}

/// Whether the letters next to a word make it part of a longer name, such as `setup-cost`.
fn goes_on(mut letters: impl Iterator<Item = char>) -> bool {
    match letters.next() {
        Some('-' | '.' | '/') => letters.next().is_some_and(char::is_alphabetic),
        next => next.is_some_and(|letter| letter.is_alphanumeric() || letter == '_'),
    }
}

/// The names and values of a line that starts with `name=`. A value reaches to the next name.
fn pairs(line: &str) -> Vec<(String, &str)> {
    static NAME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?:^|[ \t])([^ \t=]+)[ \t]*=").expect("it is valid"));
    let mut names = NAME.captures_iter(line).peekable();
    let mut pairs = Vec::new();
    if names
        .peek()
        .is_none_or(|first| first.get_match().start() > 0)
    {
        return pairs;
    }
    let mut is_name_whole = true;
    while let Some(name) = names.next() {
        let end = (names.peek()).map_or(line.len(), |next| next.get_match().start());
        let value = line[name.get_match().end()..end].trim();
        if is_name_whole {
            pairs.push((name[1].into(), value.trim_end_matches([',', ';'])));
        }
        // In `t=5 best length=3`, the second name may be `best length`.
        is_name_whole = !value.contains([' ', '\t']) || !value.ends_with(char::is_alphabetic);
    }
    pairs
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_gap = |letter: char| letter.is_whitespace() || "=:,;>()[]{}\"'".contains(letter);
    let words = text.split(is_gap);
    words.map(|word| word.trim_end_matches(['.', '!']))
}
