//! The values that one parameter is swept over: a single value, a list or a range.

use std::collections::BTreeMap;

use super::tuned::Tuned;
use super::yaml::{Content, Fault, NO_COMMAS, Node};
use crate::Param;
use crate::search::Allowed;

const ROUNDING: f64 = 1e-9;

#[derive(Clone)]
pub struct Sweep {
    pub name: String,
    points: Points,
}

/// Values in the form that labels show them. A range is not spelled out, since it may be vast.
#[derive(Clone)]
enum Points {
    Listed(Vec<String>),
    /// It counts as one value, its first.
    Tuned(Tuned),
    Range {
        from: f64,
        step: f64,
        count: u64,
    },
}

impl Sweep {
    /// Reads the values of `name`. A described parameter checks them; an outside program's
    /// argument takes any.
    pub fn read(name: &str, node: &Node, param: Option<&Param>) -> Result<Self, Fault> {
        let points = match node.content {
            Content::Map(_) => match Tuned::read(name, node, param)? {
                Some(tuned) => Points::Tuned(tuned),
                None => read_range(name, node, param)?,
            },
            _ => Points::Listed(read_list(name, node, param)?),
        };
        let sweep = Self {
            name: name.into(),
            points,
        };
        if sweep.len() > 1 {
            // The second value shows whether a range's step suits the parameter.
            checked(node, &sweep.get(1), param)?;
        }
        Ok(sweep)
    }

    pub fn listed(name: &str, values: Vec<String>) -> Self {
        Self {
            name: name.into(),
            points: Points::Listed(values),
        }
    }

    pub fn tuned(&self) -> Option<&Tuned> {
        match &self.points {
            Points::Tuned(tuned) => Some(tuned),
            _ => None,
        }
    }

    pub fn len(&self) -> u64 {
        match &self.points {
            Points::Tuned(_) => 1,
            Points::Listed(values) => values.len() as u64,
            Points::Range { count, .. } => *count,
        }
    }

    pub fn get(&self, index: u64) -> String {
        debug_assert!(index < self.len());
        match &self.points {
            Points::Listed(values) => values[index as usize].clone(),
            Points::Tuned(tuned) => tuned.first_value(),
            Points::Range { from, step, .. } => {
                let value = from + index as f64 * step;
                // Fifteen digits, so that three steps of 0.1 make 0.3.
                format!("{value:.14e}").parse().unwrap_or(value).to_string()
            }
        }
    }
}

/// The number of ways to take one value from each sweep.
pub fn combinations(sweeps: &[Sweep]) -> u64 {
    sweeps.iter().map(Sweep::len).fold(1, u64::saturating_mul)
}

/// One of those ways, by each sweep's name. The last sweep changes fastest.
pub fn combination(sweeps: &[Sweep], mut index: u64) -> BTreeMap<String, String> {
    let mut values = BTreeMap::new();
    for sweep in sweeps.iter().rev() {
        values.insert(sweep.name.clone(), sweep.get(index % sweep.len()));
        index /= sweep.len();
    }
    values
}

pub fn read_list(name: &str, node: &Node, param: Option<&Param>) -> Result<Vec<String>, Fault> {
    let mut values = Vec::new();
    for item in node.items(name)? {
        let text = match param.map(|param| &param.allowed) {
            None => item.argument(name)?,
            Some(Allowed::File) => item.text(name)?.into(),
            Some(_) => item.scalar(name)?.into(),
        };
        values.push(checked(item, &text, param)?);
    }
    Ok(values)
}

fn read_range(name: &str, node: &Node, param: Option<&Param>) -> Result<Points, Fault> {
    let what = format!("the range of `{name}`");
    let mut fields = node.fields(&what)?;
    let (from, to, step) = (fields.take("from"), fields.take("to"), fields.take("step"));
    // These are not here, but a message should suggest them.
    let _ = (fields.take("tune"), fields.take("choose"));
    fields.finish(&what)?;

    let number = |key: &str, value: Option<&Node>, param: Option<&Param>| {
        let value = value.ok_or_else(|| node.fault(format!("{what} needs `{key}`")))?;
        match checked(value, value.scalar(key)?, param)?.parse::<f64>() {
            Ok(number) if number.abs() < 1e15 => Ok(number),
            _ => Err(value.fault(format!("`{key}` in {what} must be a number below 10^15"))),
        }
    };
    let from = number("from", from, param)?;
    let to = number("to", to, param)?;
    let step = match step {
        Some(_) => number("step", step, None)?,
        None if to < from || is_whole(to - from) => 1.0,
        None => {
            let cause = format!("{what} needs a `step`, since steps of 1 from {from} miss {to}");
            return Err(node.fault(cause));
        }
    };
    if step <= 0.0 || to < from {
        let cure = "`to` must be at least `from`, and `step` above 0";
        return Err(node.fault(format!("{what} is empty: {cure}")));
    }
    // The allowance keeps the last value of a range like 0 to 0.3 by 0.1, which rounding would
    // lose.
    let steps = ((to - from) / step + ROUNDING) as u64;
    Ok(Points::Range {
        from,
        step,
        count: steps.saturating_add(1),
    })
}

fn is_whole(number: f64) -> bool {
    (number - number.round()).abs() < ROUNDING
}

/// A value as its parameter spells it.
pub fn checked(node: &Node, text: &str, param: Option<&Param>) -> Result<String, Fault> {
    const HOW_TO_SWEEP: &str = "to sweep, write `[1, 2]` or `{ from: 0, to: 6 }`";
    let Some(param) = param else {
        return Ok(text.into());
    };
    match param.parse(text) {
        Ok(value) => Ok(value.to_string()),
        Err(cause) if text.contains(",000") => Err(node.fault(cause).with_advice(NO_COMMAS)),
        Err(cause) if looks_like_several(text) => {
            Err(node.fault(format!("{cause}; {HOW_TO_SWEEP}")))
        }
        Err(cause) => Err(node.fault(cause)),
    }
}

/// As in `1, 2`, `1..6` or `1-6`.
fn looks_like_several(text: &str) -> bool {
    text.contains([',', ' ']) || text.contains("..") || text.rfind('-').is_some_and(|at| at > 0)
}
