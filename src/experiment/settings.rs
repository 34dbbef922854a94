//! Keys that hold one value and are not swept: limits, counts and choices.

use std::ops::RangeInclusive;

use super::yaml::{Fault, Node};
use crate::Param;
use crate::domain::{Game, Slider};
use crate::games::slider::solvers::MAX_STATES;
use crate::search::{Limits, Value};

pub fn read_limits<G: Game>(node: &Node) -> Result<Limits, Fault> {
    let mut fields = node.fields("`limits`")?;
    let states = if G::NAME == Slider::NAME {
        fields.take("states")
    } else {
        None
    };
    let (seconds, memory) = (fields.take("seconds"), fields.take("memory_mb"));
    fields.finish(&format!("`limits` for {}", G::TITLE))?;
    Ok(Limits {
        states: count(states, "states", 1..=MAX_STATES)?,
        seconds: match setting(seconds, Param::number("seconds", 1.0, 0.000001..=1e9))? {
            Some(Value::Number(seconds)) => Some(seconds),
            _ => None,
        },
        memory_mb: count(memory, "memory_mb", 1..=1 << 30)?,
    })
}

/// The value of an optional key, checked as a parameter's would be.
pub fn setting(node: Option<&Node>, param: Param) -> Result<Option<Value>, Fault> {
    node.map(|node| {
        param
            .parse(node.scalar(&param.name)?)
            .map_err(|cause| node.fault(cause))
    })
    .transpose()
}

/// The value of an optional key that holds a whole number.
pub fn count(
    node: Option<&Node>,
    key: &str,
    range: RangeInclusive<u64>,
) -> Result<Option<u64>, Fault> {
    Ok(
        match setting(
            node,
            Param::integer(key, 0, *range.start() as i64..=*range.end() as i64),
        )? {
            Some(Value::Integer(value)) => Some(value as u64),
            _ => None,
        },
    )
}
