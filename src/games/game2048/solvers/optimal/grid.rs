//! A small board in one word. It is the top left of a full one, whose other cells stay empty.

use crate::games::game2048::Board;
use crate::games::game2048::rules::BoardSize;
use crate::games::game2048::solvers::nibbles::{MOVES, Moves, Nibbles};

#[derive(Clone, Copy)]
pub struct Grid {
    size: BoardSize,
    moves: &'static Moves,
    /// The bits from its last column to the full board's, and the same for the rows.
    right_gap: u32,
    bottom_gap: u32,
    /// A tile in each cell that it lacks.
    outside: u64,
}

impl Grid {
    pub fn new(size: BoardSize) -> Self {
        let inside = size
            .cells()
            .fold(0u64, |word, cell| word | 15 << (4 * cell));
        Self {
            size,
            moves: &MOVES,
            right_gap: 4 * u32::from(4 - size.cols),
            bottom_gap: 16 * u32::from(4 - size.rows),
            outside: !inside,
        }
    }

    pub fn word(board: Board) -> u64 {
        let cells = board.size().cells();
        cells.fold(0, |word, cell| {
            word | u64::from(board.exponents[cell]) << (4 * cell)
        })
    }

    /// The least of a board's mirror images and turns.
    #[inline(always)]
    pub fn canonical(self, word: u64) -> u64 {
        let least_image = |board: Nibbles| {
            let mirrored = Nibbles(board.mirrored().0 >> self.right_gap);
            let flipped = |image: Nibbles| image.flipped().0 >> self.bottom_gap;
            board
                .0
                .min(mirrored.0)
                .min(flipped(board))
                .min(flipped(mirrored))
        };
        let least = least_image(Nibbles(word));
        match self.size.rows == self.size.cols {
            true => least.min(least_image(Nibbles(word).transposed())),
            false => least,
        }
    }

    /// Its rows without the gaps between them. Keys are in the same order as words.
    pub fn key(self, word: u64) -> u64 {
        let rows = Nibbles(word).rows().into_iter();
        rows.rfold(0, |key, row| key << (4 * self.size.cols) | row as u64)
    }

    /// For each empty cell, the word that puts a 2 there.
    #[inline(always)]
    pub fn empty_cells(self, word: u64) -> impl ExactSizeIterator<Item = u64> {
        Nibbles(word | self.outside).empty_cells()
    }

    /// Calls `visit` with the canonical afterstate and the points of each legal move.
    #[inline(always)]
    pub fn for_each_move(self, word: u64, mut visit: impl FnMut(u64, f32)) {
        let ([left, right], across) = self.moves.sideways(Nibbles(word));
        let ([up, down], along) = self.moves.sideways(Nibbles(word).transposed());
        // Right and down end at the full board's far side, so they are moved back.
        let moves = [
            (up.transposed().0, along),
            (down.transposed().0 >> self.bottom_gap, along),
            (left.0, across),
            (right.0 >> self.right_gap, across),
        ];
        for (after, points) in moves {
            if after != word {
                visit(self.canonical(after), points);
            }
        }
    }
}
