//! Checking the values that a user wrote for a solver's parameters.

use std::collections::BTreeMap;

use crate::search::{Allowed, ParamValue};
use crate::words::{excerpt, suggest};
use crate::{Description, Param, Params};

impl Param {
    /// The values allowed, in words.
    pub(crate) fn allowed_in_words(&self) -> String {
        match &self.allowed {
            Allowed::Integer(range) => {
                format!("a whole number from {} to {}", range.start(), range.end())
            }
            Allowed::Number(range) => format!("a number from {} to {}", range.start(), range.end()),
            Allowed::Choice(words) => words.join(" or "),
            Allowed::File => "the path of a file".into(),
        }
    }

    pub(crate) fn parse(&self, text: &str) -> Result<ParamValue, String> {
        let text = text.trim();
        self.value_of(text).ok_or_else(|| {
            let allowed = self.allowed_in_words();
            format!("`{}` must be {allowed}, not `{}`", self.name, excerpt(text))
        })
    }

    fn value_of(&self, text: &str) -> Option<ParamValue> {
        match &self.allowed {
            Allowed::Integer(range) => {
                let integer = whole_number(text)?;
                range
                    .contains(&integer)
                    .then_some(ParamValue::Integer(integer))
            }
            Allowed::Number(range) => {
                // Adding zero turns -0 into 0, so that equal numbers have one spelling.
                let number = text.parse::<f64>().ok()? + 0.0;
                range
                    .contains(&number)
                    .then_some(ParamValue::Number(number))
            }
            Allowed::Choice(words) => {
                let word = words.iter().find(|word| word.eq_ignore_ascii_case(text))?;
                Some(ParamValue::Text(word.clone()))
            }
            Allowed::File => (!text.is_empty()).then(|| ParamValue::Text(text.into())),
        }
    }
}

/// Reads `200000`, `200_000`, `200000.0` or `2e5`.
fn whole_number(text: &str) -> Option<i64> {
    const EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
    let text = text.replace('_', "");
    if let Ok(integer) = text.parse() {
        return Some(integer);
    }
    let float: f64 = text.parse().ok()?;
    (float.fract() == 0.0 && float.abs() < EXACT).then_some(float as i64)
}

impl Description {
    /// The parameter called `name`. A message suggests `other_keys` too.
    pub(crate) fn find(&self, name: &str, other_keys: &[&str]) -> Result<&Param, String> {
        let is_named = |param: &&Param| param.name.eq_ignore_ascii_case(name);
        self.params.iter().find(is_named).ok_or_else(|| {
            let known = self.params.iter().map(|param| param.name.as_str());
            let cure = suggest(name, known.chain(other_keys.iter().copied()));
            format!("{} has no parameter `{}`; {cure}", self.name, excerpt(name))
        })
    }

    /// Checks the values written for some parameters and fills in the others.
    pub(crate) fn resolve(&self, written: &BTreeMap<String, String>) -> Result<Params, String> {
        let mut values = BTreeMap::new();
        for (name, text) in written {
            let param = self.find(name, &[])?;
            if values
                .insert(param.name.clone(), param.parse(text)?)
                .is_some()
            {
                return Err(format!("`{}` is given twice", param.name));
            }
        }
        for param in &self.params {
            if values.contains_key(&param.name) {
                continue;
            }
            let Some(default) = param.default.clone() else {
                let allowed = param.allowed_in_words();
                return Err(format!("{} needs `{}`, {allowed}", self.name, param.name));
            };
            values.insert(param.name.clone(), default);
        }
        for param in self
            .params
            .iter()
            .filter(|param| param.is_omitted_at_default)
        {
            if values.get(&param.name) == param.default.as_ref() {
                values.remove(&param.name);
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
            assert_eq!(states.parse(text), Ok(ParamValue::Integer(200_000)));
        }
        for text in ["abc", "1.5", "0", "1e19", "nan", ""] {
            assert!(states.parse(text).is_err(), "{text}");
        }
        let choice = Param::choice("how", &["max", "avg"]);
        assert_eq!(choice.parse("AVG"), Ok(ParamValue::Text("avg".into())));
    }
}
