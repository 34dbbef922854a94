//! Keys that hold one value and are not swept: limits, counts and choices.

use std::ops::RangeInclusive;

use super::yaml::{Fault, NO_COMMAS, Node};
use crate::Param;
use crate::domain::Domain;
use crate::search::{Limits, ParamValue};

/// The largest seed that fits a signed 64-bit column.
pub const MAX_SEED: u64 = i64::MAX as u64;

pub fn read_limits(node: Option<&Node>, game: &dyn Domain) -> Result<Limits, Fault> {
    let Some(node) = node else {
        return Ok(Limits::default());
    };
    let mut fields = node.fields("`limits`")?;
    let max_states = game.info().max_states;
    let states = max_states.and_then(|_| fields.take("states"));
    let seconds = fields.take("seconds");
    let memory = fields.take("memory_mb");
    fields.finish(&format!("`limits` for {}", game.info().title))?;
    Ok(Limits {
        states: count(states, "states", 1..=max_states.unwrap_or(1))?,
        seconds: number(seconds, "seconds", 0.000001..=1e9)?,
        memory_mb: count(memory, "memory_mb", 1..=1 << 30)?,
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

fn number(
    node: Option<&Node>,
    key: &str,
    range: RangeInclusive<f64>,
) -> Result<Option<f64>, Fault> {
    match setting(node, Param::number(key, 0.0, range))? {
        Some(ParamValue::Number(value)) => Ok(Some(value)),
        _ => Ok(None),
    }
}
