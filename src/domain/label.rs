//! The notation for a variant: `dijkstra(depth=6,propagation=avg)`.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use crate::words::excerpt;

/// A solver's name and the parameters written for it. A value that holds punctuation is quoted as
/// in JSON.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub name: String,
    pub params: BTreeMap<String, String>,
}

impl fmt::Display for Label {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.name)?;
        for (index, (key, value)) in self.params.iter().enumerate() {
            write!(out, "{}{key}=", if index == 0 { '(' } else { ',' })?;
            if value.is_empty() || value.trim() != value || value.contains([',', '(', ')', '"']) {
                write!(out, "{}", serde_json::Value::from(value.as_str()))?;
            } else {
                out.write_str(value)?;
            }
        }
        out.write_str(if self.params.is_empty() { "" } else { ")" })
    }
}

impl FromStr for Label {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let malformed = |cause: &str| {
            format!(
                "`{}` {cause}; write a variant as in `dijkstra(depth=6,propagation=avg)`",
                excerpt(text)
            )
        };
        let (name, list) = text.trim().split_once('(').unwrap_or((text, ")"));
        let mut rest = list
            .strip_suffix(')')
            .ok_or_else(|| malformed("does not end with `)`"))?
            .trim();
        if name.trim().is_empty() {
            return Err(malformed("names no solver"));
        }
        let mut params = BTreeMap::new();
        while !rest.is_empty() {
            let (key, tail) = rest
                .split_once('=')
                .ok_or_else(|| malformed("has a parameter without `=`"))?;
            let (value, tail) = take_value(tail.trim_start())
                .ok_or_else(|| malformed("has a badly quoted value"))?;
            if params.insert(key.trim().to_owned(), value).is_some() {
                return Err(malformed(&format!("gives `{}` twice", excerpt(key.trim()))));
            }
            rest = tail.trim_start();
        }
        Ok(Self {
            name: name.trim().to_owned(),
            params,
        })
    }
}

/// The value that `text` starts with, and what follows its comma.
fn take_value(text: &str) -> Option<(String, &str)> {
    if !text.starts_with('"') {
        let (value, rest) = text.split_once(',').unwrap_or((text, ""));
        return Some((value.trim().to_owned(), rest));
    }
    let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
    let value = strings.next()?.ok()?;
    let rest = text[strings.byte_offset()..].trim_start();
    Some((
        value,
        if rest.is_empty() {
            rest
        } else {
            rest.strip_prefix(',')?
        },
    ))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{mangled, seeded};

    #[test]
    fn spaces_and_order_do_not_matter() {
        let label: Label = " dijkstra ( propagation = avg, depth=6 ) ".parse().unwrap();
        assert_eq!(label.to_string(), "dijkstra(depth=6,propagation=avg)");
        assert_eq!("bfs()".parse::<Label>().unwrap().to_string(), "bfs");
    }

    #[test]
    fn broken_labels_are_refused() {
        for text in ["", "(a=1)", "x(a=1", "x(a)", "x(a=1,a=2)", "x(a=\"1)"] {
            assert!(text.parse::<Label>().is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn written_labels_read_back(
            name in "[a-z<|=]{1,8}",
            params in prop::collection::btree_map("[a-z_]{1,5}", ".{0,6}", 0..4),
        ) {
            let label = Label { name, params };
            prop_assert_eq!(label.to_string().parse(), Ok(label));
        }

        #[test]
        fn any_text_is_refused_or_reads_back(text in mangled("ntuple(depth=2,weights=\"a,b\")")) {
            if let Ok(label) = text.parse::<Label>() {
                prop_assert_eq!(label.to_string().parse(), Ok(label));
            }
        }
    }
}
