//! The sets of the endings of one length that start along one axis, and the kernels that work on
//! them.
//!
//! There is a row of bits for each lane and destination, with a bit for each ending. It is set if
//! the tile that ends on the destination may start in the lane.

use std::array::from_fn;

use super::processor::Processor;
use crate::games::slider::Puzzle;
use crate::games::slider::solvers::space::{Axis, Lane, Space};
use crate::games::slider::solvers::state::State;

/// The words that make one vector. A row is either shorter, or padded to whole blocks.
const BLOCK: usize = 4;

#[derive(Debug, PartialEq)]
pub struct StateTable {
    bits: Vec<u64>,
    pub row_words: usize,
    /// For each row of whole blocks, a bit for each stretch of it that is not all 0.
    outlines: Vec<u64>,
    /// The words in such a stretch.
    stretch: usize,
    /// For each lane, whether any of its rows may have a bit set. Short endings leave most empty.
    is_used: Vec<bool>,
}

/// Endings that have just been lengthened, before those that cannot be are dropped.
#[derive(PartialEq)]
struct Unpacked {
    /// Those that may have a bit set.
    lanes: Vec<usize>,
    /// Their rows, of twice the length: first the endings after the move to side 0, then those
    /// after the move to side 1.
    bits: Vec<u64>,
    /// The bits of the endings in which every tile has a lane.
    possible: Vec<u64>,
}

#[inline(always)]
fn block_at<const WORDS: usize>(words: &[u64], start: usize) -> [u64; WORDS] {
    *words[start..]
        .first_chunk()
        .expect("rows hold whole blocks")
}

#[inline(always)]
fn is_zero<const WORDS: usize>(block: [u64; WORDS]) -> bool {
    block.into_iter().fold(0, |any, word| any | word) == 0
}

impl StateTable {
    fn empty(lanes: usize, tiles: usize, endings: usize) -> Self {
        let row_words = match endings.div_ceil(64) {
            short @ ..BLOCK => short,
            long => long.next_multiple_of(BLOCK),
        };
        Self {
            bits: vec![0; lanes * tiles * row_words],
            row_words,
            outlines: vec![0; if row_words < BLOCK { 0 } else { lanes * tiles }],
            stretch: BLOCK * row_words.div_ceil(64 * BLOCK),
            is_used: vec![false; if endings == 0 { 0 } else { lanes }],
        }
    }

    /// The ending of one move along an axis. There is one if a move leaves the goal as it is.
    pub fn of_last_move<S: State>(space: &Space<S>, axis: Axis) -> Self {
        let rests = space.slide(space.goal, axis).contains(&space.goal);
        let tiles = space.tiles();
        let mut table = Self::empty(space.lanes[axis].list.len(), tiles, usize::from(rests));
        for tile in (0..tiles).filter(|_| rests) {
            let lane = space.lane(space.goal, tile, axis);
            (table.bits[lane * tiles + tile], table.is_used[lane]) = (1, true);
        }
        table
    }

    pub fn words(&self) -> usize {
        self.bits.len()
    }

    /// Whether the sets of some ending have a place for every tile of `state`.
    #[inline(always)]
    pub fn admits<S: State>(&self, space: &Space<S>, state: S, axis: Axis) -> bool {
        if space.has_colours {
            return self.admits_plainly(space, state, axis);
        }
        let tiles = space.tiles();
        let mut starts = [0; Puzzle::MAX_TILES];
        let mut stretches = u64::MAX;
        for (tile, start) in starts.iter_mut().enumerate().take(tiles) {
            let row = space.lane(state, tile, axis) * tiles + tile;
            stretches &= self.outlines.get(row).copied().unwrap_or(u64::MAX);
            *start = row * self.row_words;
        }
        let starts = &starts[..tiles];
        if self.row_words < BLOCK {
            let fitting = |word| {
                starts
                    .iter()
                    .fold(u64::MAX, |all, start| all & self.bits[start + word])
            };
            return (0..self.row_words).fold(0, |any, word| any | fitting(word)) != 0;
        }
        let mut any = [0; BLOCK];
        while stretches != 0 && is_zero(any) {
            let first = stretches.trailing_zeros() as usize * self.stretch;
            stretches &= stretches - 1;
            let mut word = first;
            while word < self.row_words.min(first + self.stretch) {
                let mut all = [u64::MAX; BLOCK];
                for start in starts {
                    let block = block_at::<BLOCK>(&self.bits, start + word);
                    all = from_fn(|index| all[index] & block[index]);
                }
                any = from_fn(|index| any[index] | all[index]);
                word += BLOCK;
            }
        }
        !is_zero(any)
    }

    /// The same for any puzzle. Each destination needs a tile of its colour, and each tile a
    /// destination.
    pub fn admits_plainly<S: State>(&self, space: &Space<S>, state: S, axis: Axis) -> bool {
        let mut first_rows = [0; Puzzle::MAX_TILES];
        for (tile, row) in first_rows.iter_mut().enumerate().take(space.tiles()) {
            *row = space.lane(state, tile, axis) * space.tiles();
        }
        let has_ending_in = |word: usize| {
            let fits = |tile: usize, end: usize| {
                self.bits[(first_rows[tile] + end) * self.row_words + word]
            };
            let mut fitting = u64::MAX;
            for (own, alike) in space.alike.iter().enumerate() {
                fitting &= alike.clone().fold(0, |any, other| any | fits(own, other));
                fitting &= alike.clone().fold(0, |any, other| any | fits(other, own));
                if fitting == 0 {
                    return false;
                }
            }
            true
        };
        (0..self.row_words).any(has_ending_in)
    }

    /// Puts both moves along `axis` before each of these endings, and drops the results that leave
    /// a tile no lane.
    #[inline(always)]
    pub fn preceded<S: State>(
        &self,
        space: &Space<S>,
        axis: Axis,
        processor: impl Processor,
    ) -> Self {
        let (lanes, tiles) = (space.lanes[axis].list.len(), space.tiles());
        let unpacked = match self.row_words {
            0 => return Self::empty(lanes, tiles, 0),
            1..BLOCK => self.prepend::<S, 1>(space, axis),
            _ => self.prepend::<S, BLOCK>(space, axis),
        };
        let possible = &unpacked.possible;
        let endings = possible.iter().map(|word| word.count_ones() as usize).sum();
        let mut table = Self::empty(lanes, tiles, endings);
        if endings == 0 {
            return table;
        }
        for (&lane, rows) in unpacked
            .lanes
            .iter()
            .zip(unpacked.bits.chunks_exact(tiles * possible.len()))
        {
            table.is_used[lane] = true;
            for tile in 0..tiles {
                let words = &rows[tile * possible.len()..][..possible.len()];
                table.fill_row(lane * tiles + tile, words, possible, processor);
            }
        }
        table
    }

    /// With those bits of some words that are set in `kept`, closing the gaps between them.
    #[inline(always)]
    fn fill_row(&mut self, row: usize, words: &[u64], kept: &[u64], processor: impl Processor) {
        let packed = &mut self.bits[row * self.row_words..][..self.row_words];
        let (mut full, mut pending, mut filled) = (0, 0, 0);
        for (&word, &kept) in words.iter().zip(kept) {
            let bits = processor.extract(word, kept);
            pending |= bits << filled;
            let total = filled + kept.count_ones();
            if total >= 64 {
                packed[full] = pending;
                (full, pending) = (full + 1, bits >> 1 >> (63 - filled));
            }
            filled = total % 64;
        }
        if filled > 0 {
            packed[full] = pending;
        }
        if let Some(outline) = self.outlines.get_mut(row) {
            let (mut bit, mut left) = (1, self.stretch);
            for &block in packed.as_chunks::<BLOCK>().0 {
                *outline |= bit * u64::from(!is_zero(block));
                left -= BLOCK;
                if left == 0 {
                    (bit, left) = (bit << 1, self.stretch);
                }
            }
        }
    }

    #[inline(always)]
    fn prepend<S: State, const WORDS: usize>(&self, space: &Space<S>, axis: Axis) -> Unpacked {
        let (lanes, crossing) = (&space.lanes[axis], &space.lanes[1 - axis]);
        let (tiles, words) = (space.tiles(), self.row_words);
        let crossing_at = |cell: usize| crossing.by_cell[cell].index as usize;
        let leads_on =
            |lane: &Lane, side: usize| self.is_used[crossing_at(lane.ends[side] as usize)];
        let (mut used, mut count) = (vec![0; lanes.list.len()], 0);
        // Without a branch, which could not be predicted.
        for lane in &lanes.list {
            used[count] = lane.index as usize;
            count += usize::from(leads_on(lane, 0) | leads_on(lane, 1));
        }
        used.truncate(count);
        let per_lane = tiles * 2 * words;
        let mut bits = vec![0; used.len() * per_lane];
        let mut has_lane = vec![0; per_lane];
        for (&index, rows) in used.iter().zip(bits.chunks_exact_mut(per_lane)) {
            let lane = &lanes.list[index];
            for side in (0..2).filter(|&side| leads_on(lane, side)) {
                let mut stops = [0; Puzzle::MAX_TILES];
                let mut count = 0;
                let crossed = lanes.cells(*lane, side).take(tiles).map(crossing_at);
                for other in crossed.take_while(|&other| self.is_used[other]) {
                    stops[count] = other * tiles * words;
                    count += 1;
                }
                for word in (0..words / WORDS).map(|block| block * WORDS) {
                    self.stack::<WORDS>(
                        &stops[..count],
                        word,
                        tiles,
                        &mut rows[side * words + word..],
                    );
                }
            }
            for (any, word) in has_lane.iter_mut().zip(rows) {
                *any |= *word;
            }
        }
        let possible = |word| {
            (0..tiles).fold(u64::MAX, |all, tile| {
                all & has_lane[tile * 2 * words + word]
            })
        };
        Unpacked {
            lanes: used,
            bits,
            possible: (0..2 * words).map(possible).collect(),
        }
    }

    /// Tiles stack up from a wall, so one may stop on a cell only if another may stop on the cell
    /// before. `stops` has the start of each cell's rows, from the wall on.
    #[inline(always)]
    fn stack<const WORDS: usize>(
        &self,
        stops: &[usize],
        word: usize,
        tiles: usize,
        out: &mut [u64],
    ) {
        // The endings in which one tile may stop on the cell before, and those in which several may.
        let (mut any_before, mut several_before) = ([0; WORDS], [u64::MAX; WORDS]);
        let mut before = [[0; WORDS]; Puzzle::MAX_TILES];
        for &stop in stops {
            let (mut any, mut several) = ([0; WORDS], [0; WORDS]);
            for (tile, before) in before.iter_mut().enumerate().take(tiles) {
                let goes_on = block_at::<WORDS>(&self.bits, stop + tile * self.row_words + word);
                let supported: [u64; WORDS] =
                    from_fn(|at| several_before[at] | (any_before[at] & !before[at]));
                let here: [u64; WORDS] = from_fn(|at| goes_on[at] & supported[at]);
                several = from_fn(|at| several[at] | (any[at] & here[at]));
                any = from_fn(|at| any[at] | here[at]);
                *before = here;
                let may_stop: &mut [u64; WORDS] = out[tile * 2 * self.row_words..]
                    .first_chunk_mut()
                    .expect("rows hold whole blocks");
                *may_stop = from_fn(|at| may_stop[at] | here[at]);
            }
            if is_zero(any) {
                break;
            }
            (any_before, several_before) = (any, several);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::processor::{Plain, Work, on_this_processor};

    use super::*;
    use crate::Direction;
    use crate::games::slider::recipe;
    use crate::games::slider::solvers::state::Wide;

    struct Precede<'a>(&'a StateTable, &'a Space<Wide>, Axis);

    impl Work for Precede<'_> {
        type Output = StateTable;

        #[inline(always)]
        fn run(self, processor: impl Processor) -> StateTable {
            self.0.preceded(self.1, self.2, processor)
        }
    }

    #[test]
    fn long_rows_are_built_and_matched_as_plain_words_are() {
        let (mut longest, mut answers) = (0, [0; 2]);
        for named in recipe::generate(12, 5) {
            let space = Space::<Wide>::new(&named.puzzle);
            for last in 0..2 {
                let (mut table, mut axis) = (StateTable::of_last_move(&space, last), last);
                for _ in 0..17 {
                    axis = 1 - axis;
                    assert!(
                        table.row_words < BLOCK
                            || table.prepend::<_, 1>(&space, axis)
                                == table.prepend::<_, BLOCK>(&space, axis)
                    );
                    let plain = table.preceded(&space, axis, Plain);
                    table = on_this_processor(Precede(&table, &space, axis));
                    assert!(table == plain);
                    let mut state = space.start;
                    for step in 0..40_usize {
                        state = space.slide(state, step % 2)
                            [(step * step / 3) % Direction::ALL.len() / 2];

                        let admits = table.admits(&space, state, axis);
                        assert_eq!(admits, table.admits_plainly(&space, state, axis));
                        answers[usize::from(admits)] += usize::from(table.row_words >= BLOCK);
                    }
                    longest = longest.max(table.row_words);
                }
            }
        }
        assert!(
            longest > 64 * BLOCK && !answers.contains(&0),
            "{longest} {answers:?}"
        );
    }
}
