//! A parameter that `harness tune` searches: `{ tune: [low, high] }` or `{ choose: [a, b] }`.

use super::settings::switch;
use super::sweep::{checked, read_list};
use super::yaml::{Fault, Fields, Node};
use crate::Param;
use crate::search::Allowed;
use crate::stats::tuner::Dimension;
use crate::words::{excerpt, mean_the_same};

const LARGEST: f64 = 1e15;

#[derive(Clone)]
pub struct Tuned {
    pub node: Node,
    values: Values,
    /// As labels show it.
    pub start: Option<String>,
}

#[derive(Clone)]
enum Values {
    Between(Bounds),
    Among(Vec<String>),
}

#[derive(Clone, Copy)]
struct Bounds {
    low: f64,
    high: f64,
    is_log: bool,
    is_integer: bool,
}

impl Tuned {
    /// `None` if the mapping is something else, such as a range to sweep.
    pub fn read(name: &str, node: &Node, param: Option<&Param>) -> Result<Option<Self>, Fault> {
        let what = format!("the tuning of `{name}`");
        let mut fields = node.fields(&what)?;
        let values = match (fields.take("tune"), fields.take("choose")) {
            (None, None) => return Ok(None),
            (Some(ends), None) => Values::Between(Bounds::read(name, ends, &mut fields, param)?),
            (None, Some(options)) => Values::Among(read_list(name, options, param)?),
            (Some(_), Some(_)) => {
                return Err(node.fault(format!("`{name}` takes `tune` or `choose`, not both")));
            }
        };
        let start_node = fields.take("start");
        fields.finish(&what)?;
        let start = start_node.map(|node| checked(node, &node.argument("start")?, param));
        let tuned = Self {
            node: node.clone(),
            values,
            start: start.transpose()?,
        };
        match (start_node, &tuned.start) {
            (Some(node), Some(start)) if tuned.start_coordinate().is_none() => {
                Err(node.fault(format!(
                    "the `start` {} is not among the values that `{name}` is tuned over",
                    excerpt(start)
                )))
            }
            _ => Ok(Some(tuned)),
        }
    }

    pub fn dimension(&self) -> Dimension {
        match &self.values {
            Values::Between(_) => Dimension::Range,
            Values::Among(options) => Dimension::Choice(options.len()),
        }
    }

    pub fn start_coordinate(&self) -> Option<f64> {
        let start = self.start.as_ref()?;
        match &self.values {
            Values::Between(bounds) => bounds.coordinate(start.parse().ok()?),
            Values::Among(options) => {
                let index = options.iter().position(|option| option == start);
                let index = index.or_else(|| {
                    options
                        .iter()
                        .position(|option| mean_the_same(option, start))
                })?;
                Some(index as f64)
            }
        }
    }

    /// That of its `start`, or else of the middle of its range or its first option.
    pub fn first_coordinate(&self) -> f64 {
        self.start_coordinate().unwrap_or(match self.values {
            Values::Between(_) => 0.5,
            Values::Among(_) => 0.0,
        })
    }

    pub fn first_value(&self) -> String {
        self.value(self.first_coordinate())
    }

    /// As labels show it.
    pub fn value(&self, coordinate: f64) -> String {
        match &self.values {
            // Rounding must not move the start.
            _ if self.start_coordinate() == Some(coordinate) => {
                self.start.clone().unwrap_or_default()
            }
            Values::Between(bounds) => bounds.value(coordinate).to_string(),
            Values::Among(options) => options[coordinate as usize].clone(),
        }
    }

    pub fn in_words(&self) -> String {
        match &self.values {
            Values::Among(options) => options.join(", "),
            Values::Between(Bounds {
                low,
                high,
                is_log: true,
                ..
            }) => format!("{low} to {high}, by ratios"),
            Values::Between(Bounds { low, high, .. }) => format!("{low} to {high}"),
        }
    }
}

impl Bounds {
    fn read(
        name: &str,
        ends: &Node,
        fields: &mut Fields,
        param: Option<&Param>,
    ) -> Result<Self, Fault> {
        let mut is_on = |key| {
            fields
                .take(key)
                .map_or(Ok(false), |node| switch(node, key).map(|on| on.is_some()))
        };
        let (is_log, is_marked_integer) = (is_on("log")?, is_on("integer")?);
        let number = |end: &Node| match checked(end, end.scalar("tune")?, param)?.parse::<f64>() {
            Ok(number) if number.abs() < LARGEST => Ok(number),
            _ => Err(end.fault("`tune` takes numbers below 10^15; for words, write `choose`")),
        };
        let [low, high] = ends.items("tune")? else {
            return Err(ends.fault(format!(
                "`tune` takes the lowest and highest `{name}`, as in `[1, 100]`"
            )));
        };
        let (low, high) = (number(low)?, number(high)?);
        let is_integer = is_marked_integer
            || matches!(param.map(|param| &param.allowed), Some(Allowed::Integer(_)));
        let cause = if low > high {
            format!("is reversed; write `[{high}, {low}]`")
        } else if low == high {
            "is empty; its second number must be above its first".into()
        } else if is_log && low <= 0.0 {
            format!("starts at {low}, but with `log` it must start above 0")
        } else if is_integer && (low.fract() != 0.0 || high.fract() != 0.0) {
            "must have whole numbers at its ends, since it is `integer`".into()
        } else {
            return Ok(Self {
                low,
                high,
                is_log,
                is_integer,
            });
        };
        Err(ends.fault(format!("the range of `{name}` {cause}")))
    }

    /// On the scale of the search. The whole numbers at the ends get as much room as the others.
    fn scaled_ends(self) -> [f64; 2] {
        let padding = if self.is_integer { 0.5 } else { 0.0 };
        [self.low - padding, self.high + padding]
            .map(|end| if self.is_log { end.ln() } else { end })
    }

    fn coordinate(self, value: f64) -> Option<f64> {
        let [low, high] = self.scaled_ends();
        let scaled = if self.is_log { value.ln() } else { value };
        let is_allowed =
            (self.low..=self.high).contains(&value) && (!self.is_integer || value.fract() == 0.0);
        is_allowed.then(|| (scaled - low) / (high - low))
    }

    /// Rounded to about a thousandth of the range, which keeps labels short.
    fn value(self, coordinate: f64) -> f64 {
        let [low, high] = self.scaled_ends();
        let scaled = low + coordinate * (high - low);
        let exact = if self.is_log { scaled.exp() } else { scaled };
        let step = (high - low) / 1000.0 * if self.is_log { exact } else { 1.0 };
        let decimals = if self.is_integer {
            0
        } else {
            (-step.log10()).ceil() as usize
        };
        let rounded: f64 = format!("{exact:.decimals$}").parse().unwrap_or(exact);
        // Adding zero turns -0 into 0.
        rounded.clamp(self.low, self.high) + 0.0
    }
}
