//! Formations: large tiles that stay in a corner while the next is built in the other cells.
//!
//! Cells are numbered row by row, and the corner is cell 0:
//!
//! ```text
//!  0  1  2  3
//!  4  5  6  7
//!  8  9 10 11
//! 12 13 14 15
//! ```
//!
//! Every figure that decides which boards a table holds, or what they are worth, is part of the
//! file's format.

use std::array::from_fn;

use super::contents::Format;
use crate::games::game2048::solvers::nibbles::Nibbles;

/// Good play seldom holds more spare copies than this among the tiles from 8 up.
const MOST_COPIES: u32 = 3;
/// Nor does it let the free tiles' sum pass the target by this much.
const MOST_OVERSHOOT: u32 = 64;
/// A smaller tile than this exponent merges too soon to be taken as locked.
const LEAST_LOCKED: u8 = 5;
/// The cell that [`Shape::Six`] locks and [`Shape::Five`] does not.
pub const SIXTH_CELL: usize = 6;

/// The cells that are locked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Three of the first row and two of the second.
    Five,
    /// Three of each.
    Six,
}

impl Shape {
    fn cells(self) -> &'static [usize] {
        match self {
            Self::Five => &[0, 1, 2, 4, 5],
            Self::Six => &[0, 1, 2, 4, 5, SIXTH_CELL],
        }
    }

    /// The smallest locked tile's exponent, if a board has this shape in its corner.
    pub fn smallest_locked(self, exponents: [u8; 16]) -> Option<u8> {
        let locked = || self.cells().iter().map(|&cell| exponents[cell]);
        let smallest = locked()
            .min()
            .filter(|&smallest| smallest >= LEAST_LOCKED)?;
        let present = locked().fold(0u32, |bits, exponent| bits | 1 << exponent);
        let are_distinct = present.count_ones() as usize == self.cells().len();
        (are_distinct && self.is_worth_keeping(exponents, smallest)).then_some(smallest)
    }

    /// The largest exponent in the cells that are not locked.
    pub fn largest_free(self, exponents: [u8; 16]) -> u8 {
        let free = (0..16).filter(|cell| !self.cells().contains(cell));
        free.map(|cell| exponents[cell]).fold(0, u8::max)
    }

    /// Whether the locked tiles will merge in turn once the target is made. If not, a search should
    /// put them in order first, unless the board is too crowded for that.
    fn is_worth_keeping(self, exponents: [u8; 16], smallest: u8) -> bool {
        const FALLS: [(usize, usize); 5] = [(0, 1), (1, 2), (0, 4), (1, 5), (4, 5)];
        let falls = |&(near, far): &(usize, usize)| exponents[near] > exponents[far];
        let is_sorted = FALLS.iter().all(falls);
        let ends_smallest = exponents[SIXTH_CELL] == smallest;
        match (self, smallest) {
            (Self::Five, _) => is_sorted,
            (Self::Six, 9..) => true,
            (Self::Six, 8) => ends_smallest,
            (Self::Six, _) => ends_smallest && is_sorted,
        }
    }
}

/// A shape, and the tile that is to be made beside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Formation {
    pub shape: Shape,
    /// An exponent.
    pub target: u8,
    pub format: Format,
}

impl Formation {
    pub const fn new(shape: Shape, tile: u32, format: Format) -> Self {
        let target = tile.ilog2() as u8;
        Self {
            shape,
            target,
            format,
        }
    }

    pub fn target_tile(self) -> u32 {
        1 << self.target
    }

    pub fn locked_count(self) -> usize {
        self.shape.cells().len()
    }

    /// A board as its table sees it. The locked tiles are 14 and 15 by turns, so that they never
    /// merge, whatever they really are.
    pub fn masked(self, mut exponents: [u8; 16]) -> Nibbles {
        for &cell in self.shape.cells() {
            exponents[cell] = 14 + (cell + cell / 4) as u8 % 2;
        }
        Nibbles::of(exponents)
    }

    /// The locked tiles alone.
    pub fn locks(self) -> Nibbles {
        self.masked([0; 16])
    }

    /// The largest exponent in each cell, and 0 in those that are locked. Large tiles belong near
    /// the locked ones, and leaving the other boards out keeps a table small.
    pub fn caps(self) -> Nibbles {
        let caps: [u8; 16] = match (self.format, self.shape) {
            (Format::V1, Shape::Five) => [0, 0, 0, 8, 0, 0, 8, 7, 7, 7, 6, 6, 5, 5, 5, 5],
            (Format::V1, Shape::Six) => [0, 0, 0, 8, 0, 0, 0, 8, 8, 8, 8, 7, 6, 6, 5, 5],
            (Format::V2, Shape::Five) => [0, 0, 0, 8, 0, 0, 8, 8, 8, 8, 8, 7, 6, 6, 6, 6],
            (Format::V2, Shape::Six) => [0, 0, 0, 8, 0, 0, 0, 8, 8, 8, 8, 8, 8, 8, 8, 8],
        };
        Nibbles::of(from_fn(|cell| caps[cell].min(self.target - 1)))
    }

    /// Whether a table holds the boards with these free tiles. If not, it holds none with more.
    pub fn allows(self, tiles: Tiles) -> bool {
        let spare_copies = (3..self.target).map(|exponent| tiles.count(exponent).saturating_sub(1));
        spare_copies.sum::<u32>() <= MOST_COPIES
            && tiles.sum() < self.target_tile() + MOST_OVERSHOOT
    }

    /// What is feared where the target is made in a cell, as a share of what leaving the table
    /// costs. It is nothing beside the smallest locked tile.
    pub fn misplacement(self, cell: usize) -> f32 {
        let near: &[usize] = match (self.shape, cell, self.format) {
            (Shape::Five, SIXTH_CELL, _) | (Shape::Six, 7 | 10, _) => return 0.0,
            (Shape::Five, _, Format::V1) => &[3, 9],
            (Shape::Six, _, Format::V1) => &[3, 8, 9],
            (Shape::Five, _, Format::V2) => &[3, 7, 9, 10],
            (Shape::Six, _, Format::V2) => &[3, 8, 9, 11, 14],
        };
        // Beside five tiles, it must be more than the risk of the table that goes on from the sixth
        // cell. Otherwise the target would be misplaced on purpose.
        let (if_near, if_far) = match (self.format, self.shape, self.target_tile()) {
            (Format::V1, Shape::Five, _) => (0.05, 0.5),
            (Format::V1, Shape::Six, 512) => (0.04, 0.5),
            (Format::V1, Shape::Six, _) => (0.08, 0.5),
            (Format::V2, Shape::Five, 512) => (0.35, 0.5),
            (Format::V2, Shape::Five, _) => (0.01, 0.03),
            (Format::V2, Shape::Six, 512) => (0.02, 0.06),
            (Format::V2, Shape::Six, _) => (0.002, 0.005),
        };
        if near.contains(&cell) {
            if_near
        } else {
            if_far
        }
    }
}

/// How many cells hold each exponent, wherever they are: four bits for each count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tiles(u64);

impl Tiles {
    pub fn with(self, exponent: u8) -> Self {
        Self(self.0 + (1 << (4 * exponent)))
    }

    pub fn and(self, others: Self) -> Self {
        Self(self.0 + others.0)
    }

    pub fn count(self, exponent: u8) -> u32 {
        (self.0 >> (4 * exponent)) as u32 % 16
    }

    pub fn sum(self) -> u32 {
        (1..10)
            .map(|exponent| self.count(exponent) << exponent)
            .sum()
    }
}
