//! What a program prints: an answer, and numbers of its own.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use serde::{Deserialize, Deserializer};
use serde_json::Value as Json;

use crate::Stop;
use crate::words::excerpt;

/// Ends a message about a line that is no answer.
pub const STRAY_ADVICE: &str =
    "stdout is only for answers and `name=number`, so print anything else to stderr";

/// Metrics as a program gave them, not yet checked. A value that is no number is NaN.
pub type Reported = Vec<(String, f64)>;

/// One line that answers a question.
#[derive(Debug, Default, PartialEq)]
pub struct Reply {
    /// A list's items are separated by spaces.
    pub answer: String,
    pub metrics: Reported,
    /// For a batch, each metric's values in the order of the questions.
    pub metric_lists: Vec<(String, Vec<f64>)>,
}

#[derive(Deserialize)]
struct JsonReply {
    /// Null is an answer too.
    #[serde(default, alias = "move", alias = "moves", deserialize_with = "present")]
    answer: Option<Json>,
    #[serde(default)]
    ready: bool,
    #[serde(default)]
    metrics: BTreeMap<String, Json>,
    #[serde(default)]
    metric_lists: BTreeMap<String, Vec<Json>>,
    error: Option<String>,
}

fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Json>, D::Error> {
    Json::deserialize(deserializer).map(Some)
}

impl Reply {
    pub const READY: &str = "ready";

    /// Reads a JSON object, or a word and any `name=number` after it. Other text is left whole, as
    /// the answer.
    pub fn parse(line: String) -> Result<Self, Stop> {
        if line.starts_with('{') {
            return Self::parse_json(&line);
        }
        let split = line.split_once(char::is_whitespace);
        Ok(
            match split.and_then(|(word, rest)| Some((word, metrics(rest)?))) {
                Some((word, metrics)) => Self {
                    answer: word.into(),
                    metrics,
                    ..Self::default()
                },
                None => Self {
                    answer: line,
                    ..Self::default()
                },
            },
        )
    }

    fn parse_json(line: &str) -> Result<Self, Stop> {
        let reply = serde_json::from_str(line)
            .or_else(|_| serde_json::from_str(&with_odd_numbers_quoted(line)));
        let reply: JsonReply = reply.map_err(|cause| {
            let line = excerpt(line);
            Stop::Invalid(format!("`{line}` is no answer ({cause}); {STRAY_ADVICE}"))
        })?;
        if let Some(error) = reply.error {
            return Err(Stop::Error(error));
        }
        let or_nan = |value: &Json| number(value).unwrap_or(f64::NAN);
        let metric = |(name, value)| (name, or_nan(&value));
        let list = |(name, values): (_, Vec<Json>)| (name, values.iter().map(or_nan).collect());
        let metrics = reply.metrics.into_iter().map(metric).collect();
        let metric_lists = reply.metric_lists.into_iter().map(list).collect();
        let answer = match (reply.ready, reply.answer) {
            (true, _) => Self::READY.into(),
            (false, Some(answer)) => spelled(answer),
            (false, None) => {
                return Err(Stop::Invalid(format!(
                    "`{}` has no key `ready`, `move` or `moves`; {STRAY_ADVICE}",
                    excerpt(line)
                )));
            }
        };
        Ok(Self {
            answer,
            metrics,
            metric_lists,
        })
    }
}

fn spelled(answer: Json) -> String {
    match answer {
        Json::String(text) => text,
        Json::Array(items) => items.into_iter().map(spelled).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}

/// A number, a truth value as 0 or 1, or text that spells a number.
fn number(value: &Json) -> Option<f64> {
    match value {
        Json::Bool(truth) => Some(f64::from(*truth)),
        Json::String(text) => text.parse().ok(),
        other => other.as_f64(),
    }
}

/// JSON has no `NaN` or `Infinity`, but Python and C print them all the same. As a key's value they
/// become text, and in a list `null`.
pub fn with_odd_numbers_quoted(json: &str) -> Cow<'_, str> {
    static ODD: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"(?-u)(":|[\[,])(\s*)(-?(?:NaN|nan|Infinity|inf))\b"#;
        Regex::new(pattern).expect("the pattern is valid")
    });
    ODD.replace_all(json, |found: &regex::Captures| {
        let (_, [before, space, number]) = found.extract();
        match before {
            "\":" => format!("{before}{space}\"{number}\""),
            _ => format!("{before}{space}null"),
        }
    })
}

/// The metrics of a line that holds `name=value` or `name = value`, once or more, and nothing else.
pub fn metrics(line: &str) -> Option<Reported> {
    let mut metrics = Vec::new();
    let mut rest = line.trim();
    while !rest.is_empty() {
        let (name, tail) = rest.split_once('=')?;
        let (name, tail) = (name.trim_end(), tail.trim_start());
        let (value, tail) = tail.split_once(char::is_whitespace).unwrap_or((tail, ""));
        let is_word = |text: &str| !text.is_empty() && !text.contains([' ', '\t', '=']);
        if !is_word(name) || !is_word(value) {
            return None;
        }
        let number = value.trim_end_matches([',', ';']).parse();
        metrics.push((name.into(), number.unwrap_or(f64::NAN)));
        rest = tail.trim_start();
    }
    (!metrics.is_empty()).then_some(metrics)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<Reply, Stop> {
        Reply::parse(line.into())
    }

    #[test]
    fn words_and_json_say_the_same() {
        let reply = parse("left depth = 3, nodes=1e3").unwrap();
        assert_eq!(reply.answer, "left");
        assert_eq!(
            reply.metrics,
            [("depth".into(), 3.0), ("nodes".into(), 1e3)]
        );
        let json = r#"{"move": "left", "metrics": {"depth": 3, "nodes": 1000}}"#;
        assert_eq!(parse(json), Ok(reply));
        assert_eq!(parse(r#"{"moves": [0, "up"]}"#).unwrap().answer, "0 up");
    }

    #[test]
    fn other_text_stays_whole() {
        for line in ["L is best", "L x=", "L = 3", "depth=3", "L a b=3"] {
            assert_eq!(parse(line).unwrap().answer, line);
        }
    }

    #[test]
    fn an_odd_metric_does_not_cost_the_answer() {
        for line in [
            r#"{"move": "L", "metrics": {"x": NaN}}"#,
            r#"{"move": "L", "metrics": {"x": [1, -Infinity]}}"#,
            "L x=1,234",
        ] {
            let Reply {
                answer, metrics, ..
            } = parse(line).unwrap();
            assert!(answer == "L" && metrics[0].1.is_nan(), "{line}");
        }
    }

    #[test]
    fn what_is_wrong_with_json_is_named() {
        let refusal = |line| parse(line).unwrap_err().to_string();
        assert!(refusal(r#"{"action": "L"}"#).contains("no key `ready`, `move`"));
        assert!(refusal("{'debug': 1}").ends_with("to stderr"));
        assert_eq!(parse(r#"{"error": "no"}"#), Err(Stop::Error("no".into())));
    }
}
