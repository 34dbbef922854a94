//! A YAML file as a tree whose nodes can be traced back to their lines.
//!
//! The parser tells positions only in errors. So nodes are numbered as they are read, and to find
//! the line of one the text is read again with an error raised at that number.

mod reader;
mod spelling;
mod writer;

use std::collections::HashSet;
use std::fmt;
use std::path::Path;

use self::reader::{TOO_LARGE, read};
pub use self::writer::with_tuned_values;
use crate::words::{excerpt, suggest};
use crate::{Error, Result, files};

/// The parser slows down with the square of the depth of brackets.
const NESTING_LIMIT: usize = 1000;
pub const NO_COMMAS: &str = "write a number without a comma, as in 200000 or 0.5";
const MERGE_KEY: &str = "<<";

#[derive(Clone, Debug)]
pub struct Node {
    number: usize,
    pub content: Content,
    /// Set where a single value was typed otherwise than YAML reads it, as `2024.10` is.
    typed: Option<String>,
    /// Whether it is no number or [`keyword`], as when it is in quotes.
    pub is_string: bool,
}

#[derive(Clone, Debug)]
pub enum Content {
    Null,
    Scalar(String),
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

/// What an unquoted word such as `off` or `None` means to a Python function.
pub fn keyword(word: &str) -> Option<serde_json::Value> {
    match word {
        "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Some(true.into()),
        "no" | "No" | "NO" | "off" | "Off" | "OFF" => Some(false.into()),
        "None" | "null" | "Null" | "NULL" | "~" => Some(serde_json::Value::Null),
        _ => None,
    }
}

/// Something wrong with an experiment.
pub enum Fault {
    At {
        node: usize,
        cause: String,
    },
    /// In text that gives no tree.
    OnLine {
        line: usize,
        cause: String,
    },
    /// In another file, which the error names itself.
    Elsewhere(Error),
}

impl Fault {
    /// Without its place.
    pub fn cause(self) -> String {
        match self {
            Self::At { cause, .. } | Self::OnLine { cause, .. } => cause,
            Self::Elsewhere(error) => error.to_string(),
        }
    }
    /// With its file and line. `text` is what [`parse`] was given.
    pub fn locate(self, text: &str, path: &Path) -> Error {
        let line = match self {
            Self::Elsewhere(error) => return error,
            Self::OnLine { line, .. } => line,
            Self::At { node, .. } => read(text, Some(node))
                .err()
                .map_or(1, |error| line_of(&error)),
        };
        Error::at_line(path.display(), line, self.cause())
    }

    /// Adds to the end of its message.
    pub fn with_advice(self, advice: &str) -> Self {
        match self {
            Self::At { node, cause } => Self::At {
                node,
                cause: format!("{cause}; {advice}"),
            },
            elsewhere => elsewhere,
        }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Elsewhere(error)
    }
}

pub fn parse(text: &str) -> Result<Node, Fault> {
    if let Some(line) = first_line_nested_too_deeply(text) {
        let cause = format!("brackets nest past the limit of {NESTING_LIMIT}");
        return Err(Fault::OnLine { line, cause });
    }
    let refuse = |error: serde_yaml::Error| {
        let line = line_of(&error);
        let content = text.lines().nth(line - 1).unwrap_or_default();
        Fault::OnLine {
            line,
            cause: in_plain_words(&error, content),
        }
    };
    let mut root = read(text, None).map_err(refuse)?;
    spelling::add(&mut root, text).map_err(refuse)?;
    root.check_decoded()?;
    Ok(root)
}

fn line_of(error: &serde_yaml::Error) -> usize {
    error.location().map_or(1, |place| place.line())
}

fn first_line_nested_too_deeply(text: &str) -> Option<usize> {
    let mut depth = 0usize;
    for (line, content) in (1..).zip(text.lines()) {
        for byte in content.bytes() {
            match byte {
                b'[' | b'{' if depth == NESTING_LIMIT => return Some(line),
                b'[' | b'{' => depth += 1,
                b']' | b'}' => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
    }
    None
}

/// Why the parser refused a line.
fn in_plain_words(error: &serde_yaml::Error, line: &str) -> String {
    let message = error.to_string();
    if message.contains("repetition limit") || message.contains(TOO_LARGE) {
        TOO_LARGE.into()
    } else if message.contains("more than one document") {
        "a `---` further down starts a second document; remove it".into()
    } else if line.trim_start_matches(' ').starts_with('\t') {
        "this line is indented with a tab, and YAML needs spaces".into()
    } else {
        format!("this is not valid YAML: {message}")
    }
}

impl Node {
    fn new(number: usize, content: Content) -> Self {
        Self {
            number,
            content,
            typed: None,
            is_string: true,
        }
    }

    fn check_decoded(&self) -> Result<(), Fault> {
        match &self.content {
            Content::Null => Ok(()),
            Content::Scalar(text) => files::check_decoded(text).map_err(|cause| self.fault(cause)),
            Content::List(items) => items.iter().try_for_each(Self::check_decoded),
            Content::Map(pairs) => pairs
                .iter()
                .flat_map(|(key, value)| [key, value])
                .try_for_each(Self::check_decoded),
        }
    }

    pub fn fault(&self, cause: impl fmt::Display) -> Fault {
        Fault::At {
            node: self.number,
            cause: cause.to_string(),
        }
    }

    /// A single value as it was typed, which suits a name or a path.
    pub fn text(&self, key: &str) -> Result<&str, Fault> {
        let value = self.scalar(key)?;
        Ok(self.typed.as_deref().unwrap_or(value))
    }

    /// A single value as a program is handed it. A fraction stays as it was typed, but for an
    /// exponent, which many programs cannot read.
    pub fn argument(&self, key: &str) -> Result<String, Fault> {
        if let (Content::Null, Some(word)) = (&self.content, &self.typed) {
            return Ok(word.clone());
        }
        let (value, typed) = (self.scalar(key)?, self.text(key)?);
        let is_fraction = value != typed && value.parse::<i128>().is_err();
        Ok(match typed.parse::<f64>() {
            Ok(number)
                if is_fraction
                    && typed.contains(['e', 'E'])
                    && (1e-20..1e20).contains(&number.abs()) =>
            {
                number.to_string()
            }
            Ok(_) if is_fraction => typed.into(),
            _ => value.into(),
        })
    }

    /// A single value as YAML reads it. `key` is what messages call it.
    pub fn scalar(&self, key: &str) -> Result<&str, Fault> {
        match &self.content {
            Content::Scalar(text) => Ok(text),
            Content::Null => Err(self.fault(format!("`{key}` has no value"))),
            _ => Err(self.fault(format!("`{key}` takes a single value"))),
        }
    }

    /// The items of a list, or the node itself if it is none.
    pub fn items(&self, key: &str) -> Result<&[Node], Fault> {
        match &self.content {
            Content::List(items) if items.is_empty() => {
                Err(self.fault(format!("`{key}` is an empty list; give at least one value")))
            }
            Content::List(items) => match items[1..].iter().find(|item| item.is_text("000")) {
                Some(item) => Err(item.split_number()),
                None => Ok(items),
            },
            Content::Null if self.typed.is_none() => {
                Err(self.fault(format!("`{key}` is empty; give at least one value")))
            }
            _ => Ok(std::slice::from_ref(self)),
        }
    }

    /// The entries of a mapping, with those of merge keys after its own.
    pub fn fields(&self, what: &str) -> Result<Fields<'_>, Fault> {
        let Content::Map(pairs) = &self.content else {
            return Err(self.fault(format!("{what} must hold lines of the form `key: value`")));
        };
        let (mut entries, mut merged, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for (key, value) in pairs {
            if key.is_digits() && matches!(value.content, Content::Null) {
                return Err(key.split_number());
            }
            match key.scalar("a key")? {
                MERGE_KEY => merged.extend(value.items(MERGE_KEY)?),
                name if seen.insert(name.to_lowercase()) => entries.push(Pair { name, key, value }),
                name => return Err(key.fault(format!("`{}` is given twice", excerpt(name)))),
            }
        }
        for source in merged {
            let inherited = source.fields("what `<<` merges")?.entries.into_iter();
            entries.extend(inherited.filter(|entry| seen.insert(entry.name.to_lowercase())));
        }
        Ok(Fields {
            entries,
            asked: Vec::new(),
        })
    }

    pub fn is_text(&self, wanted: &str) -> bool {
        self.text("").is_ok_and(|text| text == wanted)
    }

    fn is_digits(&self) -> bool {
        self.text("").is_ok_and(|text| text.parse::<u64>().is_ok())
    }

    /// The fault of the digits after the comma in `{ states: 200,000 }`.
    fn split_number(&self) -> Fault {
        let digits = self.text("").unwrap_or_default();
        self.fault(format!(
            "within brackets a comma ends a value, so `{digits}` stands alone; {NO_COMMAS}"
        ))
    }
}

#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub name: &'a str,
    pub key: &'a Node,
    pub value: &'a Node,
}

/// The entries of a mapping that have not been taken yet.
#[derive(Clone)]
pub struct Fields<'a> {
    pub entries: Vec<Pair<'a>>,
    asked: Vec<&'static str>,
}

impl<'a> Fields<'a> {
    pub fn take(&mut self, name: &'static str) -> Option<&'a Node> {
        self.asked.push(name);
        let index = self
            .entries
            .iter()
            .position(|entry| entry.name.eq_ignore_ascii_case(name))?;
        Some(self.entries.remove(index).value)
    }

    /// The keys that were asked for.
    pub fn known(&self) -> &[&'static str] {
        &self.asked
    }

    /// Fails if there is a key that was not asked for.
    pub fn finish(&self, what: &str) -> Result<(), Fault> {
        let Some(Pair { name, key, .. }) = self.entries.first() else {
            return Ok(());
        };
        Err(key.fault(format!(
            "{what} has no key `{}`; {}",
            excerpt(name),
            suggest(name, self.asked.iter().copied())
        )))
    }
}
