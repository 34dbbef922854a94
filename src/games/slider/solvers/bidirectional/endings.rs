//! The backward half: every string of some length that a solution may end with.
//!
//! For each ending and tile there is a set of lanes: unless the tile starts in one of them, the
//! ending cannot take it home. The sets are stored across the endings, as a row of bits for each
//! lane and tile. So one word operation lengthens 64 endings, or matches a state against 64.

use crate::Direction;
use crate::games::slider::Puzzle;
use crate::games::slider::solvers::space::{Axis, Space, direction};
use crate::games::slider::solvers::state::State;

pub struct Endings {
    /// For each length from 1, the sets of the endings that start along each axis.
    by_length: Vec<[Table; 2]>,
}

/// Following up matches has taken all the steps that it was allowed.
pub struct OutOfSteps;

/// Bit `ending` of row `lane * tiles + tile` says that the lane is in the set.
struct Table {
    bits: Vec<u64>,
    row_words: usize,
}

impl Table {
    fn new(rows: usize, row_words: usize) -> Self {
        Self {
            bits: vec![0; rows * row_words],
            row_words,
        }
    }

    /// Whether some ending has every tile of `state` in its set.
    #[inline(always)]
    fn admits<S: State>(&self, space: &Space<S>, state: S, axis: Axis) -> bool {
        let mut rows: [&[u64]; Puzzle::MAX_TILES] = Default::default();
        for (tile, row) in rows.iter_mut().enumerate().take(space.tiles()) {
            let lane = space.lanes[axis].by_cell[state.cell(tile) as usize].index as usize;
            *row = &self.bits[(lane * space.tiles() + tile) * self.row_words..][..self.row_words];
        }
        let fitting = |word: usize| {
            (0..space.tiles()).fold(u64::MAX, |fitting, tile| fitting & rows[tile][word])
        };
        (0..self.row_words).fold(0, |any, word| any | fitting(word)) != 0
    }

    /// Keeps only the endings whose bit is set in `kept`.
    fn retain(&self, rows: usize, kept: &[u64]) -> Self {
        let mut places = vec![0; 64 * kept.len()];
        let count = ones(kept)
            .enumerate()
            .map(|(place, ending)| places[ending] = place)
            .count();
        let mut packed = Self::new(rows, count.div_ceil(64));
        for (row, bits) in self.bits.chunks(self.row_words.max(1)).enumerate() {
            for (word, (bits, kept)) in bits.iter().zip(kept).enumerate() {
                for place in ones_of(bits & kept).map(|bit| places[64 * word + bit]) {
                    packed.bits[row * packed.row_words + place / 64] |= 1 << (place % 64);
                }
            }
        }
        packed
    }
}

impl Endings {
    /// The endings of one move. Along an axis there is one if a move leaves the goal as it is.
    pub fn new<S: State>(space: &Space<S>) -> Self {
        let tables = [0, 1].map(|axis| {
            let (lanes, rests) = (
                &space.lanes[axis],
                space.slide(space.goal, axis).contains(&space.goal),
            );
            let mut table = Table::new(lanes.list.len() * space.tiles(), usize::from(rests));
            for tile in (0..space.tiles()).filter(|_| rests) {
                table.bits[lanes.by_cell[space.goal.cell(tile) as usize].index as usize
                    * space.tiles()
                    + tile] = 1;
            }
            table
        });
        Self {
            by_length: vec![tables],
        }
    }

    fn longest(&self) -> &[Table; 2] {
        &self.by_length[self.by_length.len() - 1]
    }

    /// The words that a state is matched against, for each tile. With none, no ending is this long
    /// or longer.
    pub fn row_words(&self) -> usize {
        self.longest()[0].row_words.max(self.longest()[1].row_words)
    }

    /// The size of the longest endings' tables.
    pub fn newest_words(&self) -> usize {
        self.longest().iter().map(|table| table.bits.len()).sum()
    }

    /// The size of all tables.
    pub fn held_words(&self) -> usize {
        self.by_length
            .as_flattened()
            .iter()
            .map(|table| table.bits.len())
            .sum()
    }

    /// A longest ending that starts along `axis` and leads from `state` to the goal.
    #[inline(always)]
    pub fn finish<S: State>(
        &self,
        space: &Space<S>,
        state: S,
        axis: Axis,
        steps_left: &mut usize,
    ) -> Result<Option<Vec<Direction>>, OutOfSteps> {
        if !self.longest()[axis].admits(space, state, axis) {
            return Ok(None);
        }
        let moves = self.walk(space, state, axis, self.by_length.len() - 1, steps_left)?;
        Ok(moves.map(|moves| moves.into_iter().rev().collect()))
    }

    /// The sets are loose, so a state that they admit may lead nowhere. This tries both moves from
    /// it, and goes on while the shorter endings admit the result. It returns the moves to the
    /// goal, last first.
    fn walk<S: State>(
        &self,
        space: &Space<S>,
        state: S,
        axis: Axis,
        then: usize,
        steps_left: &mut usize,
    ) -> Result<Option<Vec<Direction>>, OutOfSteps> {
        *steps_left = steps_left.checked_sub(1).ok_or(OutOfSteps)?;
        for (side, child) in space.slide(state, axis).into_iter().enumerate() {
            let rest = match then.checked_sub(1) {
                None => (child == space.goal).then(Vec::new),
                Some(shorter)
                    if self.by_length[shorter][1 - axis].admits(space, child, 1 - axis) =>
                {
                    self.walk(space, child, 1 - axis, shorter, steps_left)?
                }
                Some(_) => None,
            };
            if let Some(mut moves) = rest {
                moves.push(direction(axis, side));
                return Ok(Some(moves));
            }
        }
        Ok(None)
    }

    /// The moves in the longest endings.
    pub fn length(&self) -> usize {
        self.by_length.len()
    }

    pub fn shorten_to(&mut self, length: usize) {
        debug_assert!(length >= 1);
        self.by_length.truncate(length);
    }

    /// Puts both moves of the other axis before every ending, and drops the results that leave a
    /// tile no lane.
    pub fn lengthen<S: State>(&mut self, space: &Space<S>) {
        let longer = [0, 1].map(|axis| {
            let (table, possible) = prepend(space, axis, &self.longest()[1 - axis]);
            table.retain(space.lanes[axis].list.len() * space.tiles(), &possible)
        });
        self.by_length.push(longer);
    }
}

/// The sets for a move along `axis` followed by each ending of `after`: first all for side 0, then
/// all for side 1. With them come the bits of the endings in which every tile has a lane.
fn prepend<S: State>(space: &Space<S>, axis: Axis, after: &Table) -> (Table, Vec<u64>) {
    let (lanes, crossing) = (&space.lanes[axis], &space.lanes[1 - axis]);
    let (tiles, words) = (space.tiles(), after.row_words);
    let mut table = Table::new(lanes.list.len() * tiles, 2 * words);
    let mut has_lane = vec![[0; Puzzle::MAX_TILES]; 2 * words];
    for &lane in &lanes.list {
        for side in 0..2 {
            for word in 0..words {
                // Tiles stack up from the wall. One may stop on a cell only if another may stop on
                // the cell before.
                let (mut supported, mut may_stop) =
                    ([u64::MAX; Puzzle::MAX_TILES], [0; Puzzle::MAX_TILES]);
                for cell in lanes.cells(lane, side).take(tiles) {
                    let first_row = crossing.by_cell[cell].index as usize * tiles;
                    let (mut here, mut any, mut several) = ([0; Puzzle::MAX_TILES], 0, 0);
                    for tile in 0..tiles {
                        here[tile] =
                            after.bits[(first_row + tile) * words + word] & supported[tile];
                        several |= any & here[tile];
                        any |= here[tile];
                    }
                    if any == 0 {
                        break;
                    }
                    for tile in 0..tiles {
                        may_stop[tile] |= here[tile];
                        supported[tile] = several | (any & !here[tile]);
                    }
                }
                for tile in 0..tiles {
                    table.bits[((lane.index as usize * tiles + tile) * 2 + side) * words + word] =
                        may_stop[tile];
                    has_lane[side * words + word][tile] |= may_stop[tile];
                }
            }
        }
    }
    (
        table,
        has_lane
            .iter()
            .map(|by_tile| by_tile[..tiles].iter().fold(u64::MAX, |all, one| all & one))
            .collect(),
    )
}

/// The places of the set bits.
fn ones(words: &[u64]) -> impl Iterator<Item = usize> {
    words
        .iter()
        .enumerate()
        .flat_map(|(index, &word)| ones_of(word).map(move |bit| 64 * index + bit))
}

#[inline(always)]
fn ones_of(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}
