//! What the search steers for: tiles that fall away from one corner, as formations do, with
//! enough small ones round them.

use std::sync::LazyLock;

use crate::games::game2048::rules::lines::tabulate;
use crate::games::game2048::solvers::nibbles::Nibbles;

/// A tile is worth this many of half its size. It is more than two, so that merging pays.
const GROWTH: f32 = 2.3;
/// How much of its worth a tile brings in each cell of a line, from the corner's side.
const PLACES: [f32; 4] = [2.0, 2.0, 2.0, 1.5];
/// The cost of a rise along a line, for each unit of worth that it climbs.
const RISE: f32 = 12.0;
/// And for each unit of worth of the tile that it shuts in.
const SHUT_IN: f32 = 2.0;
/// The share of its worth that a tile gains beside an equal one.
const PAIR: f32 = 1.0;
/// The cost of each empty cell past so many. On a sparse board that is in order, often no move
/// towards the corner is legal, and the others pull the large tiles away from it.
const SPARE_CELL: f32 = 150.0;
const USEFUL_CELLS: u32 = 4;

pub static EVALUATION: LazyLock<Evaluation> = LazyLock::new(|| Evaluation(tabulate(line_value)));

/// The value of every row or column.
pub struct Evaluation(Box<[f32; 1 << 16]>);

impl Evaluation {
    /// A board and its transpose are worth the very same.
    #[inline(always)]
    pub fn value(&self, board: Nibbles) -> f32 {
        let sum = |board: Nibbles| {
            let [a, b, c, d] = board.rows();
            (self.0[a] + self.0[b]) + (self.0[c] + self.0[d])
        };
        let spare_cells = board.empty_count().saturating_sub(USEFUL_CELLS);
        sum(board) + sum(board.transposed()) - SPARE_CELL * spare_cells as f32
    }
}

/// 1 for a 2.
pub fn worth(exponent: u8) -> f32 {
    // Unlike `powi`, this rounds alike on every machine, and so the games are the same.
    match exponent {
        0 => 0.0,
        _ => (1..exponent).fold(1.0, |worth, _| worth * GROWTH),
    }
}

fn line_value(line: [u8; 4]) -> f32 {
    let worths = line.map(worth);
    let mut value = 0.0;
    for (worth, share) in worths.into_iter().zip(PLACES) {
        value += share * worth;
    }
    for &[near, far] in worths.array_windows() {
        if far > near {
            value -= RISE * (far - near) + SHUT_IN * near;
        } else if far == near {
            value += PAIR * near;
        }
    }
    value
}
