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

use std::array::from_fn;

use crate::games::game2048::solvers::nibbles::Nibbles;

/// The tables, in the order in which they are worked out. This list, and every figure below that
/// decides which boards a table holds or what they are worth, is part of the file's format.
const ALL: [Formation; 10] = [
    Formation::new(Shape::Six, 32),
    Formation::new(Shape::Five, 32),
    Formation::new(Shape::Six, 64),
    Formation::new(Shape::Five, 64),
    Formation::new(Shape::Six, 128),
    Formation::new(Shape::Five, 128),
    Formation::new(Shape::Six, 256),
    Formation::new(Shape::Six, 512),
    Formation::new(Shape::Five, 256),
    Formation::new(Shape::Five, 512),
];

/// How many of the tables a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Size {
    /// Takes seconds, to try the player out
    Tiny = 2,
    /// Takes minutes, and 2 GiB of memory and of disk
    Small = 8,
    /// Takes three times as long and 5 GiB, and plays no better that can be measured.
    #[value(hide = true)]
    Large = 10,
}

impl Size {
    pub const ALL: [Self; 3] = [Self::Tiny, Self::Small, Self::Large];

    pub fn formations(self) -> &'static [Formation] {
        &ALL[..self as usize]
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Tiny => "tiny",
            Self::Small => "small",
            Self::Large => "large",
        }
    }
}

/// Good play seldom holds more spare copies than this among the tiles from 8 up.
const MOST_COPIES: u32 = 3;
/// Nor does it let the free tiles' sum pass the target by this much.
const MOST_OVERSHOOT: u32 = 64;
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

    /// The largest exponent that a table allows in each free cell. Large tiles belong near the
    /// locked ones, and leaving the other boards out halves a table.
    fn caps(self) -> [u8; 16] {
        match self {
            Self::Five => [0, 0, 0, 8, 0, 0, 8, 7, 7, 7, 6, 6, 5, 5, 5, 5],
            Self::Six => [0, 0, 0, 8, 0, 0, 0, 8, 8, 8, 8, 7, 6, 6, 5, 5],
        }
    }

    /// The formation that a board is in, if it has this shape in its corner. Its target is the
    /// smallest locked tile, or the largest that a file of this size has a table for.
    pub fn formation_of(self, exponents: [u8; 16], size: Size) -> Option<Formation> {
        let locked = || self.cells().iter().map(|&cell| exponents[cell]);
        let smallest = locked().min()?;
        let is_usable =
            |formation: &&Formation| formation.shape == self && formation.target <= smallest;
        let formation = *size.formations().iter().rfind(is_usable)?;
        let present = locked().fold(0u32, |bits, exponent| bits | 1 << exponent);
        let are_distinct = present.count_ones() as usize == self.cells().len();
        let mut free = (0..16).filter(|cell| !self.cells().contains(cell));
        let fits = are_distinct
            && self.is_worth_keeping(exponents, smallest)
            && free.all(|cell| exponents[cell] < formation.target);
        fits.then_some(formation)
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
}

impl Formation {
    pub const fn new(shape: Shape, tile: u32) -> Self {
        let target = tile.ilog2() as u8;
        Self { shape, target }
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

    /// The largest exponent in each cell, and 0 in those that are locked.
    pub fn caps(self) -> Nibbles {
        let caps = self.shape.caps();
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
        match (self.shape, cell) {
            (Shape::Five, SIXTH_CELL) | (Shape::Six, 7 | 10) => 0.0,
            (Shape::Five, 3 | 9) => 0.05,
            (Shape::Six, 3 | 8 | 9) if self.target == 9 => 0.04,
            (Shape::Six, 3 | 8 | 9) => 0.08,
            _ => 0.5,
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

#[cfg(test)]
mod tests {
    use super::*;

    fn formations(rows: [[u8; 4]; 2]) -> [Option<u32>; 2] {
        let exponents = [rows[0], rows[1], [4, 3, 1, 0], [1, 0, 0, 0]];
        let exponents = exponents.as_flattened().try_into().unwrap();
        [Shape::Five, Shape::Six]
            .map(|shape| Some(shape.formation_of(exponents, Size::Small)?.target_tile()))
    }

    #[test]
    fn a_board_is_in_the_formations_that_its_corner_fits() {
        assert_eq!(
            formations([[14, 12, 9, 1], [11, 6, 2, 0]]),
            [Some(64), None]
        );
        assert_eq!(
            formations([[14, 12, 9, 1], [11, 8, 5, 0]]),
            [Some(128), Some(32)]
        );
        assert_eq!(
            formations([[17, 16, 12, 1], [13, 11, 10, 0]]),
            [None, Some(512)]
        );
    }

    #[test]
    fn a_target_is_as_large_as_the_file_and_the_locked_tiles_allow() {
        let target = |smallest, size| {
            let exponents = [14, 13, 12, 1, 11, smallest, 2, 0, 4, 3, 1, 0, 1, 0, 0, 0];
            Shape::Five
                .formation_of(exponents, size)
                .map(Formation::target_tile)
        };
        assert_eq!(
            Size::ALL.map(|size| target(10, size)),
            [32, 128, 512].map(Some)
        );
        assert_eq!(
            Size::ALL.map(|size| target(8, size)),
            [32, 128, 256].map(Some)
        );
    }

    #[test]
    fn large_tiles_that_cannot_merge_in_turn_are_left_to_the_search() {
        let out_of_order = [[14, 12, 9, 1], [6, 11, 2, 0]];
        let doubled = [[14, 12, 9, 1], [11, 9, 2, 0]];
        let one_outside = [[14, 12, 9, 6], [11, 6, 2, 0]];
        for rows in [out_of_order, doubled, one_outside] {
            assert_eq!(formations(rows), [None, None], "{rows:?}");
        }
    }
}
