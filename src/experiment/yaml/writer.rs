//! An experiment written out again, with a value in place of each tuned parameter.

use std::collections::BTreeMap;

use serde_yaml::{Mapping, Value};

use super::{Content, Node, keyword};
use crate::privacy::without_home;
use crate::words::mean_the_same;

const MARK: &str = "as_typed_7f3a9c1e_";

/// The value of each tuned parameter, by its name.
type Tuned<'a> = BTreeMap<&'a str, &'a str>;

/// Comments are lost, and aliases are spelled out.
pub fn with_tuned_values(root: &Node, name: &str, section: &str, tuning: &Tuned) -> String {
    let mut experiment = Mapping::from_iter([("name".into(), name.into())]);
    for entry in root
        .fields("")
        .map(|fields| fields.entries)
        .unwrap_or_default()
    {
        let tuning = entry.name.eq_ignore_ascii_case(section).then_some(tuning);
        if !entry.name.eq_ignore_ascii_case("name") {
            let value = to_value(entry.name, entry.value, tuning);
            experiment.insert(entry.name.into(), value);
        }
    }
    let text = serde_yaml::to_string(&experiment).expect("these values always serialise");
    text.replace(MARK, "")
}

fn to_value(key: &str, node: &Node, tuning: Option<&Tuned>) -> Value {
    match &node.content {
        Content::Null => Value::Null,
        Content::Scalar(text) if node.is_string && keyword(text).is_some() => {
            scalar(&format!("'{text}'"), false)
        }
        Content::Scalar(_) => scalar(node.text(key).unwrap_or_default(), node.is_string),
        Content::List(items) => items
            .iter()
            .map(|item| to_value(key, item, tuning))
            .collect(),
        Content::Map(_) => tuned_value(key, node, tuning).unwrap_or_else(|| {
            let entries = node
                .fields(key)
                .map(|fields| fields.entries)
                .unwrap_or_default();
            let pairs = entries
                .iter()
                .map(|entry| (entry.name.into(), to_value(entry.name, entry.value, tuning)));
            Value::Mapping(pairs.collect())
        }),
    }
}

fn tuned_value(key: &str, node: &Node, tuning: Option<&Tuned>) -> Option<Value> {
    let (_, &best) = tuning?
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(key))?;
    let mut fields = node.fields(key).ok()?;
    if fields.take("tune").is_some() {
        return Some(scalar(best, false));
    }
    let options = fields.take("choose")?.items(key).ok()?;
    let is_best = |option: &&Node| {
        option
            .scalar(key)
            .is_ok_and(|text| mean_the_same(text, best))
    };
    let is_exact = |option: &&Node| {
        option
            .argument(key)
            .is_ok_and(|text| without_home(&text) == best)
    };
    let option = options
        .iter()
        .find(is_exact)
        .or_else(|| options.iter().find(is_best))?;
    Some(to_value(key, option, None))
}

/// The library would spell a number in its own way, so that `0.50` reached a program as `0.5`. So
/// what is no string is written as one, behind a mark that is then taken out.
fn scalar(typed: &str, is_string: bool) -> Value {
    let mark = if is_string { "" } else { MARK };
    [mark, typed].concat().into()
}
