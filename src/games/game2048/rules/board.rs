//! The board and its moves.

use super::BoardSize;
use super::lines::{SLIDES, slide_line};
use crate::Direction;

/// For each direction, the cells of the four lines that slide, each starting at the wall.
pub(crate) const LINES: [[[usize; 4]; 4]; 4] = [
    [[0, 4, 8, 12], [1, 5, 9, 13], [2, 6, 10, 14], [3, 7, 11, 15]],
    [[12, 8, 4, 0], [13, 9, 5, 1], [14, 10, 6, 2], [15, 11, 7, 3]],
    [[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11], [12, 13, 14, 15]],
    [[3, 2, 1, 0], [7, 6, 5, 4], [11, 10, 9, 8], [15, 14, 13, 12]],
];

const EVERY_BYTE: u64 = 0x0101_0101_0101_0101;

/// Fills the cells that a small board lacks. It is too large for the table of slides, so small
/// boards take the plain path, and the quick one need not know of them.
const WALL: u8 = 31;

/// A 4×4 board.
///
/// ```
/// use harness::{Direction, game2048::Board};
///
/// let board: Board = "2,2,4,0/0,0,0,0/0,0,0,0/0,0,0,0".parse()?;
/// let (slid, points) = board.slide(Direction::Left).unwrap();
/// assert_eq!((&slid.tiles()[..4], points), (&[4, 4, 0, 0][..], 4));
/// assert_eq!(board.slide(Direction::Up), None);
/// # Ok::<(), harness::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Board {
    /// Row by row, each tile's power of two; 0 is an empty cell. Within this crate, it may be a
    /// small board, with [`WALL`]s below and to the right of that.
    pub(crate) exponents: [u8; 16],
}

impl Board {
    /// The tile values, row by row, with 0 for an empty cell.
    pub fn tiles(self) -> [u32; 16] {
        self.exponents
            .map(|exponent| (1 << exponent) & !(1 | 1 << WALL))
    }

    /// `exponents` are those of its cells, row by row. Any that are left over stay empty.
    pub(crate) fn sized(size: BoardSize, exponents: impl IntoIterator<Item = u8>) -> Self {
        let mut board = Self {
            exponents: [WALL; 16],
        };
        let exponents = exponents.into_iter().chain(std::iter::repeat(0));
        for (cell, exponent) in size.cells().zip(exponents) {
            board.exponents[cell] = exponent;
        }
        board
    }

    #[inline]
    pub(crate) fn is_small(self) -> bool {
        self.exponents[15] == WALL
    }

    pub(crate) fn size(self) -> BoardSize {
        let length = |direction: Direction| {
            let first_line = LINES[direction as usize][0].into_iter();
            first_line
                .filter(|&cell| self.exponents[cell] != WALL)
                .count() as u8
        };
        BoardSize {
            rows: length(Direction::Up),
            cols: length(Direction::Left),
        }
    }

    /// The exponents of the cells that it has, row by row.
    #[inline]
    pub(crate) fn own_exponents(self) -> impl Iterator<Item = u8> {
        self.exponents
            .into_iter()
            .filter(|&exponent| exponent != WALL)
    }

    /// The same as tile values.
    pub(crate) fn own_tiles(self) -> Vec<u32> {
        self.own_exponents()
            .map(|exponent| (1 << exponent) & !1)
            .collect()
    }

    /// The largest tile's value.
    pub fn max_tile(self) -> u32 {
        self.tiles().into_iter().fold(0, u32::max)
    }

    #[inline]
    pub(crate) fn max_exponent(self) -> u8 {
        self.exponents.into_iter().fold(0, u8::max)
    }

    /// The board after a move, before any tile spawns, and the points scored. `None` if the move is
    /// illegal.
    #[inline(always)]
    pub fn slide(self, direction: Direction) -> Option<(Self, u32)> {
        let [top, bottom] = self.halves();
        let fits_table = (top | bottom) & (0xf0 * EVERY_BYTE) == 0;
        let (slid, points) = if fits_table {
            self.slide_by_table(direction)
        } else {
            self.slide_plainly(direction)
        };
        (slid != self).then_some((slid, points))
    }

    /// [`slide`](Self::slide) in every direction, in the order U, D, L, R.
    #[inline(always)]
    pub(crate) fn slide_all(self) -> [Option<(Self, u32)>; 4] {
        [
            self.slide(Direction::Up),
            self.slide(Direction::Down),
            self.slide(Direction::Left),
            self.slide(Direction::Right),
        ]
    }

    /// The moves that change the board, in the order U, D, L, R.
    pub fn legal_moves(self) -> impl Iterator<Item = Direction> {
        Direction::ALL
            .into_iter()
            .zip(self.slide_all())
            .filter_map(|(direction, slid)| slid.and(Some(direction)))
    }

    /// Whether no move is legal.
    #[inline]
    pub fn is_dead(self) -> bool {
        !(1..16).contains(&self.empty_cells()) && self.legal_moves().next().is_none()
    }

    #[cold]
    fn slide_plainly(mut self, direction: Direction) -> (Self, u32) {
        let mut total = 0;
        for cells in LINES[direction as usize] {
            let before = self.exponents;
            let tiles = cells.map(|cell| {
                if before[cell] == WALL {
                    0
                } else {
                    before[cell]
                }
            });
            let (line, points) = slide_line(tiles);
            let open_cells = cells.into_iter().filter(|&cell| before[cell] != WALL);
            for (cell, exponent) in open_cells.zip(line) {
                self.exponents[cell] = exponent;
            }
            total += points;
        }
        (self, total)
    }

    #[inline(always)]
    fn slide_by_table(self, direction: Direction) -> (Self, u32) {
        let table = &*SLIDES;
        let vertical = matches!(direction, Direction::Up | Direction::Down);
        let mirrored = matches!(direction, Direction::Down | Direction::Right);
        let turn = |lines: [u32; 4]| if vertical { transpose(lines) } else { lines };
        let mirror = |line: u32| if mirrored { line.swap_bytes() } else { line };
        let mut lines = turn(bytemuck::cast::<_, [u32; 4]>(self.exponents).map(u32::from_le));
        let mut total = 0;
        for line in &mut lines {
            let (slid, points) = table.slide(mirror(*line));
            *line = mirror(slid);
            total += points;
        }
        (
            Self {
                exponents: bytemuck::cast(turn(lines).map(u32::to_le)),
            },
            total,
        )
    }

    #[inline]
    fn halves(self) -> [u64; 2] {
        bytemuck::cast::<_, [u64; 2]>(self.exponents).map(u64::from_le)
    }

    /// For each cell, a byte that counts the empty cells up to and including it.
    #[inline]
    fn empties_so_far(self) -> [u64; 2] {
        let running =
            |half: u64| (!(half + 0x7f * EVERY_BYTE) >> 7 & EVERY_BYTE).wrapping_mul(EVERY_BYTE);
        let [top, bottom] = self.halves().map(running);
        [top, bottom + (top >> 56) * EVERY_BYTE]
    }

    #[inline]
    pub(crate) fn empty_cells(self) -> u32 {
        (self.empties_so_far()[1] >> 56) as u32
    }

    /// Puts a 2 or a 4 on the empty cell that has `rank` empty cells before it.
    #[inline]
    pub(crate) fn with_spawn(self, rank: u32, four: bool) -> Self {
        debug_assert!(rank < self.empty_cells());
        // A byte's top bit is set from the cell where the count passes `rank`.
        let passed = |counts: u64| {
            u128::from((counts + u64::from(0x7f - rank) * EVERY_BYTE) >> 7 & EVERY_BYTE)
        };
        let [top, bottom] = self.empties_so_far().map(passed);
        let passed = top | bottom << 64;
        let cell = passed & passed.wrapping_neg();
        let tile = if four { cell << 1 } else { cell };
        Self {
            exponents: (u128::from_le_bytes(self.exponents) | tile).to_le_bytes(),
        }
    }

    /// The points that building every tile out of 2s scores. A merge raises it by just the merge's
    /// points.
    pub(crate) fn potential(self) -> u64 {
        self.exponents
            .iter()
            .map(|&exponent| u64::from(exponent.saturating_sub(1)) << exponent)
            .sum()
    }
}

#[inline(always)]
fn transpose([a, b, c, d]: [u32; 4]) -> [u32; 4] {
    let swap = |upper: u32, lower: u32, shift: u32, mask: u32| {
        let differing = (upper >> shift ^ lower) & mask;
        (upper ^ differing << shift, lower ^ differing)
    };
    let ((a, b), (c, d)) = (swap(a, b, 8, 0x00ff_00ff), swap(c, d, 8, 0x00ff_00ff));
    let ((a, c), (b, d)) = (swap(a, c, 16, 0xffff), swap(b, d, 16, 0xffff));
    [a, b, c, d]
}

#[cfg(test)]
pub(crate) mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    /// Boards from sparse to full, with many equal neighbours and tiles up to 131072.
    pub fn boards() -> impl Strategy<Value = Board> {
        (0..14u8, 0..8u8, any::<[(u8, u8); 16]>()).prop_map(|(base, gaps, cells)| Board {
            exponents: cells.map(|(kind, size)| match kind % 10 {
                kind if kind < gaps => 0,
                9 => 1 + size % 2,
                _ => base + 1 + size % 4,
            }),
        })
    }

    #[test]
    fn the_largest_tiles_merge() {
        let board: Board = "32768,32768,65536,65536/0,0,0,0/0,0,0,0/0,0,0,0"
            .parse()
            .unwrap();
        let (slid, points) = board.slide(Direction::Right).unwrap();
        assert_eq!(
            (&slid.tiles()[..4], points),
            (&[0, 0, 65536, 131072][..], 196_608)
        );
    }

    #[test]
    fn a_full_board_lives_while_it_can_merge() {
        assert!(
            "2,4,2,4/4,2,4,2/2,4,2,4/4,2,4,2"
                .parse::<Board>()
                .unwrap()
                .is_dead()
        );
        let board: Board = "2,4,2,4/4,2,4,2/2,4,2,8/4,2,4,8".parse().unwrap();
        assert!(!board.is_dead());
        assert_eq!(
            board.legal_moves().collect::<Vec<_>>(),
            [Direction::Up, Direction::Down]
        );
    }

    proptest! {
        #![proptest_config(seeded(3000))]

        #[test]
        fn sliding_equals_the_plain_rule(board in boards()) {
            for direction in Direction::ALL {
                let (slid, points) = board.slide_plainly(direction);
                prop_assert_eq!(board.slide(direction), (slid != board).then_some((slid, points)));
                prop_assert_eq!(slid.potential(), board.potential() + u64::from(points));
            }
        }

        #[test]
        fn spawning_equals_counting_empty_cells(board in boards(), four: bool) {
            let empty: Vec<usize> = (0..16).filter(|&cell| board.exponents[cell] == 0).collect();
            prop_assert_eq!(board.empty_cells() as usize, empty.len());
            for (rank, cell) in empty.into_iter().enumerate() {
                let mut expected = board;
                expected.exponents[cell] = if four { 2 } else { 1 };
                prop_assert_eq!(board.with_spawn(rank as u32, four), expected);
            }
        }
    }
}
