//! What a program prints: an answer, and numbers of its own.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer};
use serde_json::Value as Json;

use crate::Stop;
use crate::words::excerpt;

/// Ends a message about a line that is no answer.
pub const STRAY_ADVICE: &str =
    "stdout is only for answers and `name=number`, so print anything else to stderr";

/// Metrics as a program gave them, not yet checked.
pub type Reported = Vec<(String, f64)>;

/// One line that answers a question.
#[derive(Debug, PartialEq)]
pub struct Reply {
    /// A list's items are separated by spaces.
    pub answer: String,
    pub metrics: Reported,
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
            match split.and_then(|(word, rest)| Some((word, pairs(rest)?))) {
                Some((word, metrics)) => Self {
                    answer: word.into(),
                    metrics,
                },
                None => Self {
                    answer: line,
                    metrics: Vec::new(),
                },
            },
        )
    }

    fn parse_json(line: &str) -> Result<Self, Stop> {
        let reply: JsonReply = serde_json::from_str(line).map_err(|cause| {
            Stop::Invalid(why_no_json(line).unwrap_or_else(|| {
                format!("`{}` is no answer ({cause}); {STRAY_ADVICE}", excerpt(line))
            }))
        })?;
        if let Some(error) = reply.error {
            return Err(Stop::Error(error));
        }
        let mut metrics = Vec::new();
        for (name, value) in reply.metrics {
            let Some(number) = number(&value) else {
                let (name, value) = (excerpt(&name), excerpt(&value.to_string()));
                let cause = format!("the metric `{name}` is {value}, not a number");
                return Err(Stop::Invalid(cause));
            };
            metrics.push((name, number));
        }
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
        Ok(Self { answer, metrics })
    }
}

fn spelled(answer: Json) -> String {
    match answer {
        Json::String(text) => text,
        Json::Array(items) => Vec::from_iter(items.into_iter().map(spelled)).join(" "),
        other => other.to_string(),
    }
}

/// A number, a truth value as 0 or 1, or text that spells a number.
pub fn number(value: &Json) -> Option<f64> {
    match value {
        Json::Bool(truth) => Some(f64::from(*truth)),
        Json::String(text) => text.parse().ok(),
        other => other.as_f64(),
    }
}

/// Names the usual reason why a program's JSON is none.
pub fn why_no_json(text: &str) -> Option<String> {
    let words = text.split(|letter: char| ":,}".contains(letter));
    let word = words
        .map(str::trim)
        .find(|word| ["NaN", "Infinity", "-Infinity"].contains(word))?;
    Some(format!(
        "`{}` holds {word}, but a metric must be a finite number",
        excerpt(text)
    ))
}

/// The metrics of a line that holds `name=number` or `name = number`, once or more, and nothing
/// else.
pub fn pairs(line: &str) -> Option<Reported> {
    let mut metrics = Vec::new();
    let mut rest = line.trim();
    while !rest.is_empty() {
        let (name, tail) = rest.split_once('=')?;
        let (name, tail) = (name.trim_end(), tail.trim_start());
        if name.is_empty() || name.contains(char::is_whitespace) {
            return None;
        }
        let (number, tail) = tail.split_once(char::is_whitespace).unwrap_or((tail, ""));
        metrics.push((
            name.into(),
            number.trim_end_matches([',', ';']).parse().ok()?,
        ));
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
        for line in [
            "L is best",
            "L x=1,234",
            "L x=",
            "L = 3",
            "depth=3",
            "L a b=3",
        ] {
            assert_eq!(parse(line).unwrap().answer, line);
        }
    }

    #[test]
    fn what_is_wrong_with_json_is_named() {
        let refusal = |line| parse(line).unwrap_err().to_string();
        assert!(refusal(r#"{"move": "L", "metrics": {"x": NaN}}"#).contains("holds NaN"));
        assert!(refusal(r#"{"move": "L", "metrics": {"x": [1]}}"#).contains("`x` is [1]"));
        assert!(refusal(r#"{"action": "L"}"#).contains("no key `ready`, `move`"));
        assert!(refusal("{'debug': 1}").ends_with("to stderr"));
        assert_eq!(parse(r#"{"error": "no"}"#), Err(Stop::Error("no".into())));
    }
}
