//! The eight ways to look at a board.

use std::array::from_fn;

use crate::Direction;
use crate::games::game2048::Board;

#[derive(Clone, Copy, Debug)]
pub struct View {
    is_mirrored: bool,
    is_flipped: bool,
    is_transposed: bool,
}

impl View {
    /// One for each corner, and then the same transposed.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|bits| Self {
            is_mirrored: bits & 1 != 0,
            is_flipped: bits & 2 != 0,
            is_transposed: bits & 4 != 0,
        })
    }

    pub fn corners() -> impl Iterator<Item = Self> {
        Self::all().take(4)
    }

    pub fn of(self, board: Board) -> Board {
        let exponents = from_fn(|cell| {
            let (mut row, mut col) = (cell / 4, cell % 4);
            if self.is_transposed {
                (row, col) = (col, row);
            }
            let row = if self.is_flipped { 3 - row } else { row };
            let col = if self.is_mirrored { 3 - col } else { col };
            board.exponents[4 * row + col]
        });
        Board { exponents }
    }

    /// Something for each move in this view, by the moves on the board itself.
    pub fn undo<T>(self, mut by_move: [T; 4]) -> [T; 4] {
        use Direction::{Down, Left, Right, Up};
        let mut swap = |a: Direction, b: Direction| by_move.swap(a as usize, b as usize);
        if self.is_transposed {
            swap(Up, Left);
            swap(Down, Right);
        }
        if self.is_flipped {
            swap(Up, Down);
        }
        if self.is_mirrored {
            swap(Left, Right);
        }
        by_move
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::games::game2048::rules::board::tests::boards;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn a_move_in_a_view_is_the_move_that_it_is_undone_to(board in boards()) {
            let after = |board: Board| Direction::ALL.map(|direction| Some(board.slide(direction)?.0));
            for view in View::all() {
                let expected = after(board).map(|slid| Some(view.of(slid?)));
                prop_assert_eq!(view.undo(after(view.of(board))), expected);
            }
        }
    }
}
