//! Keys that hold one value and are not swept: limits, counts and choices.

use std::ops::RangeInclusive;

use super::Configurable;
use super::yaml::{Fault, NO_COMMAS, Node};
use crate::Param;
use crate::search::{Limits, ParamValue};
use crate::stats::Margin;

/// The largest seed that fits a signed 64-bit column.
pub const MAX_SEED: u64 = i64::MAX as u64;

pub fn read_limits<G: Configurable>(node: Option<&Node>) -> Result<Limits, Fault> {
    let Some(node) = node else {
        return Ok(Limits::default());
    };
    let mut fields = node.fields("`limits`")?;
    let max_states = G::MAX_STATES;
    let states = max_states.and_then(|_| fields.take("states"));
    let seconds = fields.take("seconds");
    let cpu_seconds = G::HAS_CPU_LIMIT
        .then(|| fields.take("cpu_seconds"))
        .flatten();
    let memory = fields.take("memory_mb");
    let move_seconds = G::HAS_MOVES.then(|| fields.take("move_seconds")).flatten();
    let has_startup = G::PROTOCOLS.iter().any(|protocol| protocol.lasts);
    let startup = has_startup
        .then(|| fields.take("startup_seconds"))
        .flatten();
    fields.finish(&format!("`limits` for {}", G::GAME.info().title))?;
    Ok(Limits {
        threads: None,
        states: count(states, "states", 1..=max_states.unwrap_or(1))?,
        seconds: duration(seconds, "seconds")?,
        memory_mb: count(memory, "memory_mb", 1..=1 << 30)?,
        move_seconds: duration(move_seconds, "move_seconds")?,
        startup_seconds: duration(startup, "startup_seconds")?,
        cpu_seconds: duration(cpu_seconds, "cpu_seconds")?,
    })
}

/// The value of an optional key, checked as a parameter's would be.
pub fn setting(node: Option<&Node>, param: Param) -> Result<Option<ParamValue>, Fault> {
    let Some(node) = node else { return Ok(None) };
    let text = node.scalar(&param.name)?;
    match param.parse(text) {
        Ok(value) => Ok(Some(value)),
        Err(cause) if text.contains(',') => Err(node.fault(cause).with_advice(NO_COMMAS)),
        Err(cause) => Err(node.fault(cause)),
    }
}

/// The value of an optional key that holds a whole number.
pub fn count(
    node: Option<&Node>,
    key: &str,
    range: RangeInclusive<u64>,
) -> Result<Option<u64>, Fault> {
    let range = *range.start() as i64..=*range.end() as i64;
    match setting(node, Param::integer(key, 0, range))? {
        Some(ParamValue::Integer(value)) => Ok(Some(value as u64)),
        _ => Ok(None),
    }
}

/// The value of a key that holds one of some words. `None` for the first, the default.
pub fn choice(node: &Node, key: &str, words: &[&str]) -> Result<Option<String>, Fault> {
    let word = setting(Some(node), Param::choice(key, words))?.map(|word| word.to_string());
    Ok(word.filter(|word| word != words[0]))
}

/// `true`, if a key is switched on.
pub fn switch(node: &Node, key: &str) -> Result<Option<String>, Fault> {
    // Older YAML has these words for the two.
    match &*node.scalar(key)?.to_lowercase() {
        "yes" | "on" => Ok(Some("true".into())),
        "no" | "off" => Ok(None),
        _ => choice(node, key, &["false", "true"]),
    }
}

pub fn read_margin(node: &Node, key: &str) -> Result<Margin, Fault> {
    node.scalar(key)?.parse().map_err(|cause| node.fault(cause))
}

fn duration(node: Option<&Node>, key: &str) -> Result<Option<f64>, Fault> {
    number(node, key, 0.000001..=1e9)
}

/// The value of an optional key that holds any number.
pub fn number(
    node: Option<&Node>,
    key: &str,
    range: RangeInclusive<f64>,
) -> Result<Option<f64>, Fault> {
    match setting(node, Param::number(key, 0.0, range))? {
        Some(ParamValue::Number(value)) => Ok(Some(value)),
        _ => Ok(None),
    }
}
