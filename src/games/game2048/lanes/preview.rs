//! Legality and points of the two moves along an axis, for less work than making one move.

use super::boards::for_each_line;
use super::{Boards, Vector, Words};
use crate::Direction;
use crate::games::game2048::rules::board::LINES;

/// The point units for merging two tiles of each exponent, in two parts that add up within bytes.
const SMALL_POINTS: [u8; 16] = [0, 1, 2, 4, 8, 16, 32, 0, 0, 0, 0, 0, 0, 0, 0, 0];
const LARGE_POINTS: [u8; 16] = [0, 0, 0, 0, 0, 0, 0, 1, 2, 4, 8, 16, 32, 64, 128, 0];
const LARGE_UNIT: u16 = 64;

const FORWARD: u8 = 1;
const BACKWARD: u8 = 2;

/// The ways in which a line's tiles can move into a gap. The index has a bit for each empty cell,
/// the first cell's highest.
const OPENINGS: [u8; 16] = {
    let mut openings = [0; 16];
    let mut empty = 0;
    while empty < 16 {
        let filled = !empty & 0b1111;
        if filled & empty >> 1 != 0 {
            openings[empty] |= FORWARD;
        }
        if filled & empty << 1 != 0 {
            openings[empty] |= BACKWARD;
        }
        empty += 1;
    }
    openings
};

/// What the two moves along one axis would do.
pub struct Preview<V> {
    /// For each of the two moves, the mask of the boards on which it is illegal.
    pub illegal: [V; 2],
    /// Either move scores the same. It is right below 2^14 units, on any board that a move leads to.
    pub points: Words<V>,
}

impl<V: Vector> Boards<V> {
    /// Of `direction` and its opposite.
    #[inline(always)]
    pub fn preview(&self, direction: Direction) -> Preview<V> {
        let zero = V::splat(0);
        let (mut openings, mut merging) = (zero, zero);
        let (mut small_points, mut large_points) = (zero, zero);
        let lines = &LINES[direction as usize];
        for_each_line!(cells in lines {
            let line = self.line(cells);
            openings = openings.or(empty_bits(line).look_up(&OPENINGS));
            for exponent in merging_exponents(line) {
                merging = merging.or(exponent);
                small_points = small_points.add(exponent.look_up(&SMALL_POINTS));
                large_points = large_points.add(exponent.look_up(&LARGE_POINTS));
            }
        });
        let forward = openings.and(V::splat(FORWARD)).or(merging);
        let backward = openings.and(V::splat(BACKWARD)).or(merging);
        let [large_points, _] = Words::widen(large_points).multiply(Words::splat(LARGE_UNIT));
        Preview {
            illegal: [forward.equals(zero), backward.equals(zero)],
            points: Words::widen(small_points).add(large_points),
        }
    }
}

/// An index into [`OPENINGS`].
#[inline(always)]
fn empty_bits<V: Vector>(line: [V; 4]) -> V {
    let zero = V::splat(0);
    let mut bits = zero;
    for cell in line {
        // A mask is -1, so this doubles and adds 1 where the cell is empty.
        bits = bits.add(bits).sub(cell.equals(zero));
    }
    bits
}

/// The exponents of the two pairs that merge in a line, or 0. Gaps need not be closed for this,
/// since a pair is either one half of the line, or the tiles nearest its middle.
#[inline(always)]
fn merging_exponents<V: Vector>([a, b, c, d]: [V; 4]) -> [V; 2] {
    let zero = V::splat(0);
    let (first_half, second_half) = (a.equals(b), c.equals(d));
    let before_middle = b.or(a.and(b.equals(zero)));
    let after_middle = c.or(d.and(c.equals(zero)));
    let across = before_middle.equals(after_middle).unless(second_half);
    [before_middle.and(first_half.or(across)), c.and(second_half)]
}
