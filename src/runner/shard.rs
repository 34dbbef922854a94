//! A fixed share of an experiment's trials.

use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// Counted from 1.
    pub index: u32,
    pub count: u32,
}

impl Shard {
    pub(super) fn file_stem(self) -> String {
        format!("shard-{}-of-{}", self.index, self.count)
    }

    /// The shard, out of `count`, that gets the trial with a number. Turns run back and forth, so
    /// that no shard always gets the slowest.
    pub(super) fn index_of(number: u32, count: u32) -> u32 {
        let place = number % count;
        let runs_forward = (number / count).is_multiple_of(2);
        if runs_forward {
            place + 1
        } else {
            count - place
        }
    }

    pub(super) fn has(self, number: u32) -> bool {
        Self::index_of(number, self.count) == self.index
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.index, self.count)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (index, count) = text.split_once('/').unwrap_or_default();
        match (index.parse(), count.parse()) {
            (Ok(index), Ok(count)) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err("write I/N with I from 1 to N, as in 2/8"),
        }
    }
}
