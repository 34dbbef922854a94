//! What a solver says about itself, and the parameter values that it is built from.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::words::{excerpt, suggest};

/// A parameter's value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Value {
    Integer(i64),
    Number(f64),
    Text(String),
}

impl Value {
    /// The value of an undescribed parameter: a number if it then prints just as it was written.
    pub fn infer(text: &str) -> Self {
        let number = text.parse().ok().filter(|number: &f64| number.is_finite());
        let readings = [
            text.parse().ok().map(Self::Integer),
            number.map(Self::Number),
        ];
        readings
            .into_iter()
            .flatten()
            .find(|value| value.to_string() == text)
            .unwrap_or(Self::Text(text.into()))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(value) => value.fmt(out),
            Self::Number(value) => value.fmt(out),
            Self::Text(value) => value.fmt(out),
        }
    }
}

/// A checked value for every parameter of a solver, defaults filled in.
///
/// The getters panic when the solver's [`Description`] has no such parameter of that kind.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Params(pub(crate) BTreeMap<String, Value>);

impl Params {
    /// The value of a [`Param::integer`].
    pub fn integer(&self, name: &str) -> i64 {
        match self.0.get(name) {
            Some(Value::Integer(value)) => *value,
            _ => panic!("the solver describes no integer parameter `{name}`"),
        }
    }

    /// The value of a [`Param::number`].
    pub fn number(&self, name: &str) -> f64 {
        match self.0.get(name) {
            Some(Value::Number(value)) => *value,
            _ => panic!("the solver describes no number parameter `{name}`"),
        }
    }

    /// The value of a [`Param::choice`], spelled as in its description.
    pub fn text(&self, name: &str) -> &str {
        match self.0.get(name) {
            Some(Value::Text(value)) => value,
            _ => panic!("the solver describes no text parameter `{name}`"),
        }
    }

    pub(crate) fn json(&self) -> String {
        serde_json::to_string(self).expect("a map with text keys is valid JSON")
    }
}

#[derive(Clone, Debug)]
enum Kind {
    Integer(RangeInclusive<i64>),
    Number(RangeInclusive<f64>),
    Choice(Vec<String>),
    File,
}

/// One parameter that experiments may set or sweep.
#[derive(Clone, Debug)]
pub struct Param {
    pub(crate) name: String,
    pub(crate) about: String,
    pub(crate) default: Option<Value>,
    kind: Kind,
}

impl Param {
    fn new(name: &str, kind: Kind, default: Option<Value>) -> Self {
        Self {
            name: name.into(),
            about: String::new(),
            default,
            kind,
        }
    }

    /// A whole number within `range`.
    pub fn integer(name: &str, default: i64, range: RangeInclusive<i64>) -> Self {
        Self::new(name, Kind::Integer(range), Some(Value::Integer(default)))
    }

    /// Any number within `range`.
    pub fn number(name: &str, default: f64, range: RangeInclusive<f64>) -> Self {
        Self::new(name, Kind::Number(range), Some(Value::Number(default)))
    }

    /// One of some words, in any letter case. The first is the default.
    pub fn choice(name: &str, words: &[&str]) -> Self {
        let default = words.first().map(|&word| Value::Text(word.into()));
        Self::new(
            name,
            Kind::Choice(words.iter().map(|&word| word.into()).collect()),
            default,
        )
    }

    /// The path of a file, which must be given.
    pub(crate) fn file(name: &str) -> Self {
        Self::new(name, Kind::File, None)
    }

    /// Adds a line that says what the parameter does.
    pub fn about(self, about: &str) -> Self {
        Self {
            about: about.into(),
            ..self
        }
    }

    /// The values allowed, in words.
    pub(crate) fn allowed(&self) -> String {
        match &self.kind {
            Kind::Integer(range) => {
                format!("a whole number from {} to {}", range.start(), range.end())
            }
            Kind::Number(range) => format!("a number from {} to {}", range.start(), range.end()),
            Kind::Choice(words) => words.join(" or "),
            Kind::File => "the path of a file".into(),
        }
    }

    pub(crate) fn parse(&self, text: &str) -> Result<Value, String> {
        let text = text.trim();
        let value = match &self.kind {
            Kind::Integer(range) => whole_number(text)
                .filter(|value| range.contains(value))
                .map(Value::Integer),
            // Adding zero turns -0 into 0, so that equal numbers have one spelling.
            Kind::Number(range) => text
                .parse()
                .ok()
                .filter(|v| range.contains(v))
                .map(|v: f64| Value::Number(v + 0.0)),
            Kind::Choice(words) => words
                .iter()
                .find(|word| word.eq_ignore_ascii_case(text))
                .cloned()
                .map(Value::Text),
            Kind::File => (!text.is_empty()).then(|| Value::Text(text.into())),
        };
        value.ok_or_else(|| {
            format!(
                "`{}` must be {}, not `{}`",
                self.name,
                self.allowed(),
                excerpt(text)
            )
        })
    }
}

/// Reads `200000`, `200_000`, `200000.0` or `2e5`.
fn whole_number(text: &str) -> Option<i64> {
    const EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
    let text = text.replace('_', "");
    let from_float = || {
        text.parse::<f64>()
            .ok()
            .filter(|v| v.fract() == 0.0 && v.abs() < EXACT)
            .map(|v| v as i64)
    };
    text.parse().ok().or_else(from_float)
}

/// A solver's name and parameters.
///
/// ```
/// use harness::{Description, Param};
///
/// let corner = Description::new("corner", "keeps the big tiles in a corner")
///     .param(Param::integer("depth", 2, 1..=4).about("moves to look ahead"));
/// ```
#[derive(Clone, Debug)]
pub struct Description {
    pub(crate) name: String,
    pub(crate) about: String,
    /// Raised whenever the solver's answers or counts change, which makes its stored rows stale.
    pub(crate) version: u32,
    pub(crate) params: Vec<Param>,
}

impl Description {
    /// A solver without parameters.
    pub fn new(name: &str, about: &str) -> Self {
        Self {
            name: name.into(),
            about: about.into(),
            version: 1,
            params: Vec::new(),
        }
    }

    /// Adds a parameter.
    pub fn param(mut self, param: Param) -> Self {
        self.params.push(param);
        self
    }

    pub(crate) fn version(self, version: u32) -> Self {
        Self { version, ..self }
    }

    /// The place of the solver called `name` among those of a game.
    pub(crate) fn position<'a>(
        all: impl Iterator<Item = &'a Self> + Clone,
        name: &str,
        game: &str,
    ) -> Result<usize, String> {
        let names = all.map(|known| known.name.as_str());
        let found = names
            .clone()
            .position(|known| known.eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| {
            format!(
                "{game} has no solver `{}`; {}",
                excerpt(name),
                suggest(name, names)
            )
        })
    }

    pub(crate) fn find(&self, name: &str) -> Result<&Param, String> {
        self.params
            .iter()
            .find(|param| param.name.eq_ignore_ascii_case(name))
            .ok_or_else(|| {
                let cure = suggest(name, self.params.iter().map(|param| param.name.as_str()));
                format!("{} has no parameter `{}`; {cure}", self.name, excerpt(name))
            })
    }

    /// Checks the values written for some parameters and fills in the others.
    pub(crate) fn resolve(&self, written: &BTreeMap<String, String>) -> Result<Params, String> {
        let mut values = BTreeMap::new();
        for (name, text) in written {
            let param = self.find(name)?;
            if values
                .insert(param.name.clone(), param.parse(text)?)
                .is_some()
            {
                return Err(format!("`{}` is given twice", param.name));
            }
        }
        for param in &self.params {
            if !values.contains_key(&param.name) {
                let missing =
                    || format!("{} needs `{}`, {}", self.name, param.name, param.allowed());
                values.insert(
                    param.name.clone(),
                    param.default.clone().ok_or_else(missing)?,
                );
            }
        }
        Ok(Params(values))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_value_has_many_spellings() {
        let states = Param::integer("states", 1, 1..=i64::MAX);
        for text in ["200000", "200_000", "2e5", "200000.0", " +200000 "] {
            assert_eq!(states.parse(text), Ok(Value::Integer(200_000)));
        }
        for text in ["abc", "1.5", "0", "1e19", "nan", ""] {
            assert!(states.parse(text).is_err(), "{text}");
        }
        assert_eq!(
            Param::choice("how", &["max", "avg"]).parse("AVG"),
            Ok(Value::Text("avg".into()))
        );
    }

    #[test]
    fn inferred_values_print_as_written() {
        for text in ["3", "0.5", "1.0", "007", "inf", "NaN", "fast"] {
            assert_eq!(Value::infer(text).to_string(), text);
        }
        assert_eq!(Value::infer("3"), Value::Integer(3));
    }
}
