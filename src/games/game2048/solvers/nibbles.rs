//! A board in one word, four bits a cell: the form that evaluation tables are indexed by.

use std::sync::LazyLock;

use crate::Direction;
use crate::games::game2048::Board;
use crate::games::game2048::rules::lines::{slide_line, tabulate};

const LOW_BITS: u64 = 0x1111_1111_1111_1111;
pub const LARGEST: u8 = 15;
pub const CHANCE_OF_FOUR: f32 = 0.1;

/// Cell 0 is the lowest nibble.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Nibbles(pub u64);

impl Nibbles {
    /// A board that plays like `board`, and whose tiles have room to merge.
    pub fn like(board: Board) -> Self {
        Self::below(board, LARGEST)
    }

    /// A board that plays like `board`, with exponents below `ceiling` if it can be done. The
    /// largest tiles are halved, down to the first value that the board lacks, which keeps equal
    /// tiles equal and unequal ones apart.
    pub fn below(board: Board, ceiling: u8) -> Self {
        let mut exponents = board.exponents;
        while let Some(top) = exponents.into_iter().max().filter(|&top| top >= ceiling) {
            let Some(lacking) = (1..top).rfind(|exponent| !exponents.contains(exponent)) else {
                break;
            };
            exponents
                .iter_mut()
                .filter(|exponent| **exponent > lacking)
                .for_each(|exponent| *exponent -= 1);
        }
        Self::of(exponents)
    }

    /// Exponents above [`LARGEST`] are cut down to it.
    pub fn of(exponents: [u8; 16]) -> Self {
        Self(exponents.into_iter().rfold(0, |word, exponent| {
            word << 4 | u64::from(exponent.min(LARGEST))
        }))
    }

    /// The first cell with this exponent.
    #[inline(always)]
    pub fn cell_of(self, exponent: u8) -> Option<usize> {
        let equal = Self(self.0 ^ (LOW_BITS * u64::from(exponent))).empty_bits();
        (equal != 0).then_some(equal.trailing_zeros() as usize / 4)
    }

    #[cfg(test)]
    pub fn exponents(self) -> [u8; 16] {
        std::array::from_fn(|cell| (self.0 >> (4 * cell)) as u8 % 16)
    }

    /// Whether it has each of another board's tiles, in the same cell.
    #[inline(always)]
    pub fn contains(self, other: Self) -> bool {
        let occupied = (other.empty_bits() ^ LOW_BITS) * 15;
        self.0 & occupied == other.0
    }

    /// Transposed for U and D, as [`Moves::all`] leaves a board. Doing it again undoes it.
    #[inline(always)]
    pub fn facing(self, direction: Direction) -> Self {
        match direction {
            Direction::Up | Direction::Down => self.transposed(),
            Direction::Left | Direction::Right => self,
        }
    }

    #[inline(always)]
    pub fn rows(self) -> [usize; 4] {
        let row = |index: u32| usize::from((self.0 >> (16 * index)) as u16);
        [row(0), row(1), row(2), row(3)]
    }

    #[inline(always)]
    pub fn transposed(self) -> Self {
        self.swapped(0x0000_f0f0_0000_f0f0, 12)
            .swapped(0x0000_0000_ff00_ff00, 24)
    }

    /// Left for right.
    #[inline(always)]
    pub fn mirrored(self) -> Self {
        self.swapped(0x0f0f_0f0f_0f0f_0f0f, 4)
            .swapped(0x00ff_00ff_00ff_00ff, 8)
    }

    /// Top for bottom.
    #[inline(always)]
    pub fn flipped(self) -> Self {
        Self(self.0.rotate_left(32)).swapped(0x0000_ffff_0000_ffff, 16)
    }

    /// Exchanges the bits in `mask` with those `distance` above them.
    #[inline(always)]
    fn swapped(self, mask: u64, distance: u32) -> Self {
        let differing = (self.0 ^ self.0 >> distance) & mask;
        Self(self.0 ^ differing ^ differing << distance)
    }

    /// The lowest bit of each empty cell.
    #[inline(always)]
    fn empty_bits(self) -> u64 {
        let pairs = self.0 | self.0 >> 2;
        !(pairs | pairs >> 1) & LOW_BITS
    }

    /// For a board with a tile. The product adds all the nibbles up in the highest.
    #[inline(always)]
    pub fn empty_count(self) -> u32 {
        (self.empty_bits().wrapping_mul(LOW_BITS) >> 60) as u32
    }

    /// For each empty cell, the word that puts a 2 there.
    #[inline(always)]
    pub fn empty_cells(self) -> impl ExactSizeIterator<Item = u64> {
        let mut rest = self.empty_bits();
        (0..rest.count_ones()).map(move |_| {
            let lowest = rest & rest.wrapping_neg();
            rest ^= lowest;
            lowest
        })
    }
}

/// One row after the moves left and right, which score the same.
#[derive(Clone, Copy)]
struct Slid {
    rows: [u16; 2],
    points: f32,
}

pub struct Moves(Box<[Slid; 1 << 16]>);

pub static MOVES: LazyLock<Moves> = LazyLock::new(|| {
    let pack = |row: u16, exponent: u8| row << 4 | u16::from(exponent.min(LARGEST));
    Moves(tabulate(|[a, b, c, d]| {
        let ((left, points), (right, _)) = (slide_line([a, b, c, d]), slide_line([d, c, b, a]));
        Slid {
            rows: [
                left.into_iter().rfold(0, pack),
                right.into_iter().fold(0, pack),
            ],
            points: points as f32,
        }
    }))
});

impl Moves {
    /// The board after each move, with its points, in the order U, D, L, R; `None` for an illegal
    /// move. After U and D the board is left transposed, which saves time and changes no symmetric
    /// evaluation.
    #[inline(always)]
    pub fn all(&self, board: Nibbles) -> [Option<(Nibbles, f32)>; 4] {
        let turned = board.transposed();
        let (([up, down], vertical), ([left, right], horizontal)) =
            (self.sideways(turned), self.sideways(board));
        let legal = |before: Nibbles, after: Nibbles, points: f32| {
            (after != before).then_some((after, points))
        };
        [
            legal(turned, up, vertical),
            legal(turned, down, vertical),
            legal(board, left, horizontal),
            legal(board, right, horizontal),
        ]
    }

    /// The boards after L and R, legal or not, and the points of either.
    #[inline(always)]
    pub fn sideways(&self, board: Nibbles) -> ([Nibbles; 2], f32) {
        let (mut left, mut right, mut points) = (0, 0, 0.0);
        for (index, row) in board.rows().into_iter().enumerate() {
            let slid = self.0[row];
            left |= u64::from(slid.rows[0]) << (16 * index);
            right |= u64::from(slid.rows[1]) << (16 * index);
            points += slid.points;
        }
        ([Nibbles(left), Nibbles(right)], points)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::games::game2048::rules::board::tests::boards;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn moves_equal_the_rules(board in boards()) {
            let moves = MOVES.all(Nibbles::like(board));
            for (direction, found) in Direction::ALL.into_iter().zip(moves) {
                let expected = board.slide(direction);
                prop_assert_eq!(found.is_some(), expected.is_some());
                if let (Some((slid, points)), true) = (expected, board.max_tile() < 16384) {
                    let turned = Nibbles::like(slid).facing(direction);
                    prop_assert_eq!(found, Some((turned, points as f32)));
                }
            }
            prop_assert_eq!(Nibbles::like(board).empty_cells().len() as u32, board.empty_cells());
            if board.empty_cells() < 16 {
                prop_assert_eq!(Nibbles::like(board).empty_count(), board.empty_cells());
            }
        }
    }

    #[test]
    fn symmetries_move_the_cells_as_named() {
        let numbered = Nibbles(0xfedc_ba98_7654_3210);
        assert_eq!(numbered.transposed(), Nibbles(0xfb73_ea62_d951_c840));
        assert_eq!(numbered.mirrored(), Nibbles(0xcdef_89ab_4567_0123));
        assert_eq!(numbered.flipped(), Nibbles(0x3210_7654_ba98_fedc));
    }
}
