//! What a solver says about itself, and the parameter values that it is built from.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;
use std::path::Path;

use serde::{Deserialize, Serialize};

/// A parameter's value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum ParamValue {
    Integer(i64),
    Number(f64),
    Text(String),
}

impl ParamValue {
    /// The value of an undescribed parameter: a number if it then prints just as it was written.
    pub fn infer(text: &str) -> Self {
        let number = match (text.parse(), text.parse::<f64>()) {
            (Ok(integer), _) => Some(Self::Integer(integer)),
            (_, Ok(number)) if number.is_finite() => Some(Self::Number(number)),
            _ => None,
        };
        number
            .filter(|number| number.to_string() == text)
            .unwrap_or_else(|| Self::Text(text.into()))
    }
}

impl fmt::Display for ParamValue {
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
pub struct Params(pub(crate) BTreeMap<String, ParamValue>);

impl Params {
    /// The value of a [`Param::integer`].
    pub fn integer(&self, name: &str) -> i64 {
        match self.0.get(name) {
            Some(ParamValue::Integer(value)) => *value,
            _ => panic!("the solver describes no integer parameter `{name}`"),
        }
    }

    /// The value of a [`Param::number`].
    pub fn number(&self, name: &str) -> f64 {
        match self.0.get(name) {
            Some(ParamValue::Number(value)) => *value,
            _ => panic!("the solver describes no number parameter `{name}`"),
        }
    }

    /// The value of a [`Param::choice`], spelled as in its description.
    pub fn text(&self, name: &str) -> &str {
        match self.0.get(name) {
            Some(ParamValue::Text(value)) => value,
            _ => panic!("the solver describes no text parameter `{name}`"),
        }
    }

    /// The value of a [`Param::file`], as a path that opens from the current folder.
    pub fn path(&self, name: &str) -> &Path {
        Path::new(self.text(name))
    }

    pub(crate) fn get(&self, name: &str) -> Option<&ParamValue> {
        self.0.get(name)
    }

    pub(crate) fn insert(&mut self, name: &str, value: ParamValue) {
        self.0.insert(name.into(), value);
    }

    pub(crate) fn remove(&mut self, name: &str) {
        self.0.remove(name);
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&String, &ParamValue)> {
        self.0.iter()
    }

    pub(crate) fn json(&self) -> String {
        serde_json::to_string(self).expect("a map with text keys is valid JSON")
    }
}

#[derive(Clone, Debug)]
pub enum Allowed {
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
    pub(crate) default: Option<ParamValue>,
    pub(crate) allowed: Allowed,
    /// Whether it is left out of [`Params`] at its default, so that the trials that were stored
    /// before there was such a parameter keep their identity.
    pub(crate) is_omitted_at_default: bool,
}

impl Param {
    fn new(name: &str, allowed: Allowed, default: Option<ParamValue>) -> Self {
        Self {
            name: name.into(),
            about: String::new(),
            default,
            allowed,
            is_omitted_at_default: false,
        }
    }

    /// A whole number within `range`.
    pub fn integer(name: &str, default: i64, range: RangeInclusive<i64>) -> Self {
        Self::new(
            name,
            Allowed::Integer(range),
            Some(ParamValue::Integer(default)),
        )
    }

    /// Any number within `range`.
    pub fn number(name: &str, default: f64, range: RangeInclusive<f64>) -> Self {
        Self::new(
            name,
            Allowed::Number(range),
            Some(ParamValue::Number(default)),
        )
    }

    /// One of some words, in any letter case. The first is the default.
    pub fn choice(name: &str, words: &[&str]) -> Self {
        let default = words.first().map(|&word| ParamValue::Text(word.into()));
        Self::new(
            name,
            Allowed::Choice(words.iter().map(|&word| word.into()).collect()),
            default,
        )
    }

    /// The path of a file, which must be given, from the experiment's folder. The solver's stored
    /// rows go stale when the file changes.
    pub fn file(name: &str) -> Self {
        Self::new(name, Allowed::File, None)
    }

    pub(crate) fn omitted_at_default(self) -> Self {
        Self {
            is_omitted_at_default: true,
            ..self
        }
    }

    /// Adds a line that says what the parameter does.
    pub fn about(self, about: &str) -> Self {
        Self {
            about: about.into(),
            ..self
        }
    }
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
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inferred_values_print_as_written() {
        for text in ["3", "0.5", "1.0", "007", "inf", "NaN", "fast"] {
            assert_eq!(ParamValue::infer(text).to_string(), text);
        }
        assert_eq!(ParamValue::infer("3"), ParamValue::Integer(3));
    }
}
