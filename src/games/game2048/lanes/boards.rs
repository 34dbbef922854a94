//! The rules of 2048 without branches, on a board in every lane.

use super::{Vector, Words};
use crate::Direction;
use crate::games::game2048::rules::board::LINES;

/// Points are counted in fours, the least that a merge scores, and only for merged tiles up to
/// 65536.
pub const POINT_UNIT: u32 = 4;

/// The low and high bytes of the points for merging two tiles of each exponent.
const POINTS: [[u8; 16]; 2] = [
    [0, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0], //
    [0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 4, 8, 16, 32, 64],
];

/// A `for` over the four lines that is sure to be unrolled.
macro_rules! for_each_line {
    ($cells:ident in $lines:tt $body:block) => {
        for_each_line!($cells, $lines, $body, 0 1 2 3)
    };
    ($cells:ident, $lines:tt, $body:block, $($index:literal)*) => {$({
        let $cells = &$lines[$index];
        $body
    })*};
}

pub(super) use for_each_line;

/// For each cell, its exponent on every board.
#[derive(Clone, Copy)]
pub struct Boards<V>(pub [V; 16]);

impl<V: Vector> Boards<V> {
    /// Reads the boards from `start` on out of one array for each cell.
    #[inline(always)]
    pub fn load(cells: &[impl AsRef<[u8]>; 16], start: usize) -> Self {
        let mut boards = Self([V::splat(0); 16]);
        for (vector, lanes) in boards.0.iter_mut().zip(cells) {
            *vector = V::load(&lanes.as_ref()[start..]);
        }
        boards
    }

    #[inline(always)]
    pub fn store(&self, cells: &mut [impl AsMut<[u8]>; 16], start: usize) {
        for (vector, lanes) in self.0.iter().zip(cells) {
            vector.store(&mut lanes.as_mut()[start..]);
        }
    }

    /// The boards in the first mask transposed, and then those in the second mirrored left for
    /// right.
    #[inline(always)]
    pub fn turned(&self, transpose: V, mirror: V) -> Self {
        let (mut transposed, mut mirrored) = (*self, *self);
        for cell in 0..16 {
            transposed.0[cell] = transpose.select(self.0[cell % 4 * 4 + cell / 4], self.0[cell]);
        }
        for cell in 0..16 {
            mirrored.0[cell] = mirror.select(transposed.0[cell ^ 3], transposed.0[cell]);
        }
        mirrored
    }

    /// Writes the boards after a move to `slid`. Returns the mask of those that did not change, and
    /// the points.
    #[inline(always)]
    pub fn slide(&self, direction: Direction, slid: &mut Self) -> (V, Words<V>) {
        // Each arm knows its cells when it is compiled, and so needs no address arithmetic. The
        // portable vectors get one arm for all, because they are slow to compile.
        match direction {
            _ if V::IS_ARRAY => self.slide_lines(&LINES[direction as usize], slid),
            Direction::Up => self.slide_lines(&LINES[0], slid),
            Direction::Down => self.slide_lines(&LINES[1], slid),
            Direction::Left => self.slide_lines(&LINES[2], slid),
            Direction::Right => self.slide_lines(&LINES[3], slid),
        }
    }

    #[inline(always)]
    fn slide_lines(&self, lines: &[[usize; 4]; 4], slid: &mut Self) -> (V, Words<V>) {
        let (mut unchanged, mut points) = (V::splat(u8::MAX), Words::splat(0));
        for_each_line!(cells in lines {
            let before = self.line(cells);
            let line = close_gaps(before);
            let merges = Merges::find(line);
            points = points.add(merges.points());
            let after = merges.apply(line);
            for place in 0..4 {
                slid.0[cells[place]] = after[place];
            }
            // Tiles only move towards the wall, so a line that changes does so before its last
            // cell.
            for place in 0..3 {
                unchanged = unchanged.and(after[place].equals(before[place]));
            }
        });
        (unchanged, points)
    }

    /// Puts each board's `tile`, an exponent or 0 for none, on the empty cell that a random word
    /// chooses.
    #[inline(always)]
    pub fn spawn(&mut self, tile: V, place: Words<V>) {
        let zero = V::splat(0);
        // A mask is -1, so subtracting one counts up and adding one counts down.
        let mut empty_cells = zero;
        for cell in &self.0 {
            empty_cells = empty_cells.sub(cell.equals(zero));
        }
        let mut to_skip = place.below(empty_cells);
        for cell in &mut self.0 {
            let chosen = cell.or(to_skip).equals(zero);
            to_skip = to_skip.add(cell.equals(zero));
            *cell = cell.or(tile.and(chosen));
        }
    }

    #[inline(always)]
    pub(super) fn line(&self, cells: &[usize; 4]) -> [V; 4] {
        [
            self.0[cells[0]],
            self.0[cells[1]],
            self.0[cells[2]],
            self.0[cells[3]],
        ]
    }
}

/// Moves the tiles of a line up against its first cell.
#[inline(always)]
fn close_gaps<V: Vector>([a, b, c, d]: [V; 4]) -> [V; 4] {
    let zero = V::splat(0);
    let gap = c.equals(zero);
    let (c, d) = (c.or(d.and(gap)), d.unless(gap));
    let gap = b.equals(zero);
    let (b, c, d) = (b.or(c.and(gap)), gap.select(d, c), d.unless(gap));
    let gap = a.equals(zero);
    [
        a.or(b.and(gap)),
        gap.select(c, b),
        gap.select(d, c),
        d.unless(gap),
    ]
}

/// For each pair of neighbours in a line without gaps, the exponent that merges there, or 0.
#[derive(Clone, Copy)]
struct Merges<V> {
    first: V,
    middle: V,
    far: V,
}

impl<V: Vector> Merges<V> {
    #[inline(always)]
    fn find([a, b, c, d]: [V; 4]) -> Self {
        // Two empty cells pass for a pair here, which is harmless: only empty cells follow them.
        let first = a.equals(b);
        let middle = b.equals(c).unless(first);
        Self {
            first: a.and(first),
            middle: b.and(middle),
            far: c.and(c.equals(d).unless(middle)),
        }
    }

    /// The first or the middle merge; they exclude each other.
    #[inline(always)]
    fn near(self) -> V {
        self.first.or(self.middle)
    }

    #[inline(always)]
    fn points(self) -> Words<V> {
        let near = Words::from_bytes(
            self.near().look_up(&POINTS[0]),
            self.near().look_up(&POINTS[1]),
        );
        near.add(Words::from_bytes(
            self.far.look_up(&POINTS[0]),
            self.far.look_up(&POINTS[1]),
        ))
    }

    #[inline(always)]
    fn apply(self, [a, b, c, d]: [V; 4]) -> [V; 4] {
        let (zero, one) = (V::splat(0), V::splat(1));
        let (no_first, no_middle, no_far) = (
            self.first.equals(zero),
            self.middle.equals(zero),
            self.far.equals(zero),
        );
        let (a, b, c) = (
            a.add(one.unless(no_first)),
            b.add(one.unless(no_middle)),
            c.add(one.unless(no_far)),
        );
        let (d, no_near) = (d.and(no_far), no_first.and(no_middle));
        [
            a,
            no_first.select(b, c),
            no_near.select(c, d),
            d.and(no_near),
        ]
    }
}
