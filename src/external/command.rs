//! A command line with placeholders, split into words without a shell.

use std::collections::BTreeMap;

use crate::words::{excerpt, suggest};

const SEED: &str = "seed";

/// A command in which only the seed is left to fill in. Its first word names the program.
#[derive(Clone, Debug)]
pub struct Template {
    words: Vec<Vec<Piece>>,
}

#[derive(Clone, Debug, PartialEq)]
enum Piece {
    Text(String),
    Seed,
}

impl Template {
    pub fn parse(
        command: &str,
        args: &BTreeMap<String, String>,
        takes_seed: bool,
    ) -> Result<Self, String> {
        let words =
            shlex::split(command).ok_or("the `command` has a quote that is never closed")?;
        refuse_shell_syntax(command, &words)?;
        let words = words.iter().map(|word| fill(word, args, takes_seed));
        Ok(Self {
            words: words.collect::<Result<_, _>>()?,
        })
    }

    pub fn uses_seed(&self) -> bool {
        self.words.iter().any(|word| word.contains(&Piece::Seed))
    }

    pub fn words(&self, seed: u32) -> Vec<String> {
        let spell = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Seed => seed.to_string(),
        };
        self.words
            .iter()
            .map(|word| word.iter().map(spell).collect())
            .collect()
    }
}

fn refuse_shell_syntax(command: &str, words: &[String]) -> Result<(), String> {
    /// Each word takes a look at all before it.
    const MOST_WORDS: usize = 200;
    const NO_SHELL: &str = "the `command` runs without a shell";
    if let Some(setting) = words.first().filter(|word| is_assignment(word)) {
        let setting = excerpt(setting);
        return Err(format!(
            "{NO_SHELL}, so `{setting}` sets nothing; write `env` before it"
        ));
    }
    match unquoted_words(command)
        .take(MOST_WORDS)
        .find(|word| is_shell_operator(word))
    {
        Some(word) => Err(format!(
            "{NO_SHELL}, so `{}` does nothing; wrap it in `sh -c '…'`",
            excerpt(word)
        )),
        None => Ok(()),
    }
}

/// The words as typed that begin outside of quotes, each up to its first quote or backslash.
fn unquoted_words(command: &str) -> impl Iterator<Item = &str> {
    let mut before = String::new();
    command
        .split_inclusive(char::is_whitespace)
        .filter_map(move |word| {
            let begins_outside = shlex::split(&before).is_some();
            before += word;
            word.trim_end()
                .split(['\'', '"', '\\'])
                .next()
                .filter(|_| begins_outside)
        })
}

fn is_assignment(word: &str) -> bool {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    word.split_once('=')
        .is_some_and(|(name, _)| !name.is_empty() && name.chars().all(is_plain))
}

/// As in `|`, `2>log`, `&&` or `make;`.
fn is_shell_operator(word: &str) -> bool {
    let is_redirection = word
        .trim_start_matches(['0', '1', '2'])
        .starts_with(['<', '>']);
    is_redirection || word.starts_with(['|', '&']) || word.ends_with([';', '&'])
}

/// Replaces each `{name}` in a word. `{{name}}` stands for those very braces, and a shell's
/// `${name}` is left alone.
fn fill(
    word: &str,
    args: &BTreeMap<String, String>,
    takes_seed: bool,
) -> Result<Vec<Piece>, String> {
    let mut pieces = Vec::new();
    let mut rest = word;
    while let Some((before, after)) = rest.split_once('{') {
        pieces.push(Piece::Text(before.into()));
        if let Some((name, tail)) = after
            .strip_prefix('{')
            .and_then(|inner| name_before("}}", inner))
        {
            pieces.push(Piece::Text(format!("{{{name}}}")));
            rest = tail;
        } else if let Some((name, tail)) = name_before("}", after)
            && !before.ends_with('$')
        {
            pieces.push(placeholder(name, args, takes_seed)?);
            rest = tail;
        } else {
            pieces.push(Piece::Text("{".into()));
            rest = after;
        }
    }
    pieces.push(Piece::Text(rest.into()));
    Ok(pieces)
}

/// The name that `text` starts with, if `closing` follows it, and the rest.
fn name_before<'a>(closing: &str, text: &'a str) -> Option<(&'a str, &'a str)> {
    let (name, rest) = text.split_once(closing)?;
    let is_plain = |letter: char| letter.is_alphanumeric() || "_-".contains(letter);
    (name.starts_with(char::is_alphabetic) && name.chars().all(is_plain)).then_some((name, rest))
}

fn placeholder(
    name: &str,
    args: &BTreeMap<String, String>,
    takes_seed: bool,
) -> Result<Piece, String> {
    if let Some(value) = args.get(name) {
        return Ok(Piece::Text(value.clone()));
    }
    if name == SEED && takes_seed {
        return Ok(Piece::Seed);
    }
    let known = args
        .keys()
        .map(String::as_str)
        .chain(takes_seed.then_some(SEED));
    let cure = suggest(name, known);
    Err(format!(
        "the `command` uses {{{name}}}, which is not among its `args`; {cure}"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(command: &str) -> Result<Vec<String>, String> {
        let args = BTreeMap::from([("depth".into(), "a b {seed}".into())]);
        Ok(Template::parse(command, &args, true)?.words(7))
    }

    #[test]
    fn values_stay_one_word_and_are_not_expanded_again() {
        assert_eq!(
            words("sh -d={depth} {seed} '${HOME} {{x}} {1: 2}'").unwrap(),
            ["sh", "-d=a b {seed}", "7", "${HOME} {x} {1: 2}"]
        );
    }

    #[test]
    fn mistakes_are_named() {
        assert!(
            words("sh {dept}")
                .unwrap_err()
                .ends_with("did you mean `depth`?")
        );
        for command in [
            "cat 2> log",
            "cat 2>log",
            "cat >>log",
            "cat &>log",
            "make; ./bot",
            "a |b",
            "a 2>'my log'",
        ] {
            assert!(
                words(command).unwrap_err().contains("wrap it in `sh -c"),
                "{command}"
            );
        }
        assert!(
            words("N=1 ./bot")
                .unwrap_err()
                .ends_with("write `env` before it")
        );
        assert!(words("env N=1 ./bot '>x' a>b 'a; b | c' \\;").is_ok());
        assert!(words(r#"sh -c "echo \"a > b\" >&2""#).is_ok());
        assert!(words("sh 'open").unwrap_err().contains("never closed"));
    }
}
