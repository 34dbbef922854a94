//! A difference that is too small to matter.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Interval;
use crate::words::excerpt;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Margin {
    /// Of a mean.
    Percent(f64),
    /// In the values' own units.
    Units(f64),
}

impl Margin {
    /// The differences from a mean that are within it.
    pub fn around(self, mean: f64) -> Interval {
        match self {
            Self::Percent(percent) => Interval::around(0.0, percent / 100.0 * mean.abs()),
            Self::Units(units) => Interval::around(0.0, units),
        }
    }

    /// Whether values may be compared by their ratios.
    pub fn is_relative(self) -> bool {
        matches!(self, Self::Percent(_))
    }
}

impl FromStr for Margin {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let percent = text.trim().strip_suffix('%');
        match (percent.unwrap_or(text).trim().parse::<f64>(), percent) {
            (Ok(percent), Some(_)) if percent > 0.0 && percent < 100.0 => {
                Ok(Self::Percent(percent))
            }
            (Ok(units), None) if units > 0.0 && units.is_finite() => Ok(Self::Units(units)),
            _ => Err(format!(
                "`{}` is no margin; write a percentage above 0 and below 100, such as 2%, or a \
                 number above 0 in the score's own units",
                excerpt(text)
            )),
        }
    }
}

impl fmt::Display for Margin {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Percent(percent) => write!(out, "{percent}%"),
            Self::Units(units) => units.fmt(out),
        }
    }
}
