//! The sizes that a board can have.

use std::fmt;
use std::str::FromStr;

use crate::words::{excerpt, joined};

/// It prints as in `2x3`, rows first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BoardSize {
    pub rows: u8,
    pub cols: u8,
}

impl BoardSize {
    pub const FULL: Self = Self::new(4, 4);
    /// Those that can be solved. The next, 3×4, has a million million states.
    pub const SMALL: [Self; 4] = [
        Self::new(2, 2),
        Self::new(2, 3),
        Self::new(2, 4),
        Self::new(3, 3),
    ];

    const fn new(rows: u8, cols: u8) -> Self {
        Self { rows, cols }
    }

    pub fn all() -> impl Iterator<Item = Self> {
        Self::SMALL.into_iter().chain([Self::FULL])
    }

    pub fn is_small(self) -> bool {
        self != Self::FULL
    }

    /// Itself, unless it is the full size.
    pub fn if_small(self) -> Option<Self> {
        self.is_small().then_some(self)
    }

    pub fn cell_count(self) -> usize {
        usize::from(self.rows * self.cols)
    }

    /// Where its cells lie within the full board, row by row. That is at the top left.
    pub fn cells(self) -> impl Iterator<Item = usize> {
        let cols = usize::from(self.cols);
        (0..self.cell_count()).map(move |index| index / cols * 4 + index % cols)
    }
}

impl Default for BoardSize {
    fn default() -> Self {
        Self::FULL
    }
}

impl fmt::Display for BoardSize {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}x{}", self.rows, self.cols)
    }
}

impl FromStr for BoardSize {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let plain = text.replace(['X', '×', '*'], "x").replace(' ', "");
        Self::all()
            .find(|size| size.to_string() == plain)
            .ok_or_else(|| {
                let sizes = joined(Self::all().map(|size| size.to_string()), "or");
                format!(
                    "a board's size is {sizes}, with the rows first, not `{}`",
                    excerpt(text)
                )
            })
    }
}
