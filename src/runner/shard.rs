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

    /// The shard, out of `count`, that gets the trial with a [`Dealer`]'s number. The deal runs back and forth, so
    /// that no shard always gets the dearest of a round.
    pub(super) fn of_card(card: u32, count: u32) -> Self {
        let place = card % count;
        Self {
            index: if (card / count).is_multiple_of(2) {
                place + 1
            } else {
                count - place
            },
            count,
        }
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
        let parse = || {
            text.split_once('/').and_then(|(index, count)| {
                Some(Self {
                    index: index.parse().ok()?,
                    count: count.parse().ok()?,
                })
            })
        };
        parse()
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or("write I/N with I from 1 to N, as in 2/8")
    }
}

/// Numbers the trials, variant by variant and dearest first. Neighbours cost about the same, so dealing them out in
/// turn gives shares that do too.
#[derive(Default)]
pub struct Dealer(u32);

impl Dealer {
    pub fn next_card(&mut self) -> u32 {
        self.0 += 1;
        self.0 - 1
    }
}
