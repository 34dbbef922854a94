//! The values that one parameter is swept over: a single value, a list or a range.

use super::yaml::{Fault, Node, Value};
use crate::Param;

/// Values in the form that labels show them. A range is not spelled out until it is known to be small.
pub enum Sweep {
    Listed(Vec<String>),
    Range { from: f64, step: f64, count: u64 },
}

impl Sweep {
    /// Reads the values of `name`. A described parameter checks them; an outside program's argument takes any.
    pub fn read(name: &str, node: &Node, param: Option<&Param>) -> Result<Self, Fault> {
        let checked = |node: &Node, text: &str| match param {
            Some(param) => param
                .parse(text)
                .map(|value| value.to_string())
                .map_err(|cause| {
                    let looks_swept = text.contains([',', ' '])
                        || text.contains("..")
                        || text.rfind('-') > Some(0);
                    node.fault(
                        cause
                            + if looks_swept {
                                "; to sweep, write `[1, 2]` or `{ from: 0, to: 6 }`"
                            } else {
                                ""
                            },
                    )
                }),
            None => Ok(text.to_owned()),
        };
        if !matches!(node.value, Value::Map(_)) {
            let values = node
                .items(name)?
                .iter()
                .map(|item| checked(item, item.scalar(name)?));
            return Ok(Self::Listed(values.collect::<Result<_, _>>()?));
        }
        let what = format!("the range of `{name}`");
        let mut fields = node.fields(&what)?;
        let (from, to, step) = (fields.take("from"), fields.take("to"), fields.take("step"));
        fields.finish(&what)?;
        let number = |key: &str, text: &str, node: &Node| {
            let number = text.parse().ok().filter(|number: &f64| number.abs() < 1e15);
            number.ok_or_else(|| {
                node.fault(format!("`{key}` in {what} must be a number below 10^15"))
            })
        };
        let end = |key: &str, end: Option<&Node>| {
            let end = end.ok_or_else(|| node.fault(format!("{what} needs `{key}`")))?;
            number(key, &checked(end, end.scalar(key)?)?, end)
        };
        let (from, to) = (end("from", from)?, end("to", to)?);
        let step = step.map_or(Ok(1.0), |step| number("step", step.scalar("step")?, step))?;
        if step <= 0.0 || to < from {
            return Err(node.fault(format!(
                "{what} is empty: `to` must be at least `from`, and `step` above 0"
            )));
        }
        // The allowance keeps the last value of a range like 0 to 0.3 by 0.1, which rounding would lose.
        let range = Self::Range {
            from,
            step,
            count: (((to - from) / step + 1e-9) as u64).saturating_add(1),
        };
        checked(node, &range.get(range.len().min(2) - 1))?;
        Ok(range)
    }

    pub fn len(&self) -> u64 {
        match self {
            Self::Listed(values) => values.len() as u64,
            Self::Range { count, .. } => *count,
        }
    }

    pub fn get(&self, index: u64) -> String {
        match self {
            Self::Listed(values) => values[index as usize].clone(),
            Self::Range { from, step, .. } => {
                let value = from + index as f64 * step;
                // Fifteen digits, so that three steps of 0.1 make 0.3.
                format!("{value:.14e}").parse().unwrap_or(value).to_string()
            }
        }
    }
}
