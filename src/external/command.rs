//! A command line with placeholders, split into words without a shell.

use std::collections::BTreeMap;

use crate::words::{excerpt, suggest};

/// The placeholders that each trial fills in, with their values.
pub type Values<'a> = &'a [(&'a str, &'a str)];

/// What a `{name}` may stand for.
#[derive(Clone, Copy)]
pub struct Placeholders<'a> {
    pub args: &'a BTreeMap<String, String>,
    pub of_trial: &'a [&'static str],
}

/// Words in which only a trial's own values are left to fill in. In a command, the first names
/// the program.
#[derive(Clone, Debug)]
pub struct Template {
    words: Vec<Vec<Piece>>,
}

#[derive(Clone, Debug, PartialEq)]
enum Piece {
    Text(String),
    OfTrial(&'static str),
}

impl Template {
    pub fn parse(command: &str, placeholders: Placeholders) -> Result<Self, String> {
        let words =
            shlex::split(command).ok_or("the `command` has a quote that is never closed")?;
        refuse_shell_syntax(command, &words)?;
        let mut filled = Vec::new();
        for word in &words {
            let spread = spread(word, placeholders);
            filled.extend(spread.map_err(|cause| format!("the `command` {cause}"))?);
        }
        Ok(Self { words: filled })
    }

    pub fn of_words<'a>(
        words: impl IntoIterator<Item = &'a String>,
        placeholders: Placeholders,
    ) -> Result<Self, String> {
        let words = words.into_iter().map(|word| fill(word, placeholders));
        Ok(Self {
            words: words.collect::<Result<_, _>>()?,
        })
    }

    /// Without placeholders.
    pub fn literal(words: Vec<String>) -> Self {
        let word = |word| vec![Piece::Text(word)];
        Self {
            words: words.into_iter().map(word).collect(),
        }
    }

    pub fn uses(&self, name: &'static str) -> bool {
        self.words_with(name).next().is_some()
    }

    /// Whether a placeholder stands within text that a shell may read, as after `sh -c`.
    pub fn has_in_script(&self, name: &'static str) -> bool {
        let is_script = |piece: &Piece| match piece {
            Piece::Text(text) => text.contains([' ', '\n', '\t', '<', '|', ';']),
            Piece::OfTrial(_) => false,
        };
        self.words_with(name).flatten().any(is_script)
    }

    fn words_with(&self, name: &'static str) -> impl Iterator<Item = &Vec<Piece>> {
        let has_it = move |word: &&Vec<Piece>| word.contains(&Piece::OfTrial(name));
        self.words.iter().filter(has_it)
    }

    /// A placeholder without a value is spelled `0`.
    pub fn words(&self, values: Values) -> Vec<String> {
        let value_of = |wanted: &str| values.iter().find(|(name, _)| *name == wanted);
        let spell = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::OfTrial(name) => value_of(name).map_or("0", |(_, value)| value).into(),
        };
        self.words
            .iter()
            .map(|word| word.iter().map(spell).collect())
            .collect()
    }
}

fn refuse_shell_syntax(command: &str, words: &[String]) -> Result<(), String> {
    const NO_SHELL: &str = "the `command` runs without a shell";
    if let Some(setting) = words.first().filter(|word| is_assignment(word)) {
        let setting = excerpt(setting);
        return Err(format!(
            "{NO_SHELL}, so `{setting}` sets nothing; put it under the key `env`"
        ));
    }
    // A word that was typed with quotes before its operator is meant for the program.
    let is_unquoted = |word: &str| {
        let mut typed = command.split_whitespace();
        typed.any(|typed| {
            word.starts_with(before_quote(typed)) && is_shell_operator(before_quote(typed))
        })
    };
    let mut operators = words.iter().filter(|word| is_shell_operator(word));
    match operators.find(|word| is_unquoted(word)) {
        Some(word) => Err(format!(
            "{NO_SHELL}, so `{}` does nothing; wrap it in `sh -c '…'`",
            excerpt(word)
        )),
        None => Ok(()),
    }
}

fn before_quote(typed: &str) -> &str {
    typed.split(['\'', '"', '\\']).next().unwrap_or(typed)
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

/// The words for one word of a command. `{name...}` stands for the words of its value, if any.
fn spread(word: &str, placeholders: Placeholders) -> Result<Vec<Vec<Piece>>, String> {
    let Some((name, "")) = word
        .strip_prefix('{')
        .and_then(|rest| name_before("...}", rest))
    else {
        return Ok(vec![fill(word, placeholders)?]);
    };
    match placeholder(name, placeholders)? {
        Piece::Text(value) => {
            let unclosed = || format!("gets a `{name}` with a quote that is never closed");
            let words = shlex::split(&value).ok_or_else(unclosed)?;
            Ok(words
                .into_iter()
                .map(|word| vec![Piece::Text(word)])
                .collect())
        }
        of_trial => Ok(vec![vec![of_trial]]),
    }
}

/// Replaces each `{name}` in a word. `{{name}}` stands for those very braces, and a shell's
/// `${name}` is left alone.
fn fill(word: &str, placeholders: Placeholders) -> Result<Vec<Piece>, String> {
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
            pieces.push(placeholder(name, placeholders)?);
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

fn placeholder(name: &str, Placeholders { args, of_trial }: Placeholders) -> Result<Piece, String> {
    if let Some(value) = args.get(name) {
        return Ok(Piece::Text(value.clone()));
    }
    if let Some(known) = of_trial.iter().find(|&&known| known == name) {
        return Ok(Piece::OfTrial(known));
    }
    let known = args.keys().map(String::as_str);
    let cure = suggest(name, known.chain(of_trial.iter().copied()));
    Err(format!(
        "uses {{{name}}}, which is not among its `args`; {cure}"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(command: &str) -> Result<Vec<String>, String> {
        let args = BTreeMap::from([("depth".into(), "a b {seed}".into())]);
        let placeholders = Placeholders {
            args: &args,
            of_trial: &["seed"],
        };
        Ok(Template::parse(command, placeholders)?.words(&[("seed", "7")]))
    }

    #[test]
    fn values_stay_one_word_and_are_not_expanded_again() {
        assert_eq!(
            words("sh -d={depth} {seed} '${HOME} {{x}} {1: 2}'").unwrap(),
            ["sh", "-d=a b {seed}", "7", "${HOME} {x} {1: 2}"]
        );
    }

    #[test]
    fn three_dots_spread_a_value_over_words() {
        assert_eq!(
            words("sh {depth...} c").unwrap(),
            ["sh", "a", "b", "{seed}", "c"]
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
                .ends_with("put it under the key `env`")
        );
        assert!(words("env N=1 ./bot '>x' a>b 'a; b | c' \\;").is_ok());
        assert!(words(r#"sh -c "echo \"a > b\" >&2""#).is_ok());
        assert!(words("sh -c 'make; ./bot; wait;'").is_ok());
        assert!(words("sh 'open").unwrap_err().contains("never closed"));
    }
}
