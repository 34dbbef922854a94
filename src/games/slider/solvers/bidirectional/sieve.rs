//! Matching many states against long rows, a tile at a time.
//!
//! Each tile's row rules out most of the endings that are left. The states come sorted by their
//! tiles' lanes, so one mostly shares its first tiles' lanes with the one before, and goes on from
//! the endings that those left.

use super::block::Block;
use super::sets::Matcher;
use crate::games::slider::solvers::state::State;

/// How many states show which tiles rule out the most.
const SAMPLES: usize = 16;
/// Sorting by one more tile splits a run of states into about so many.
const SPLIT: usize = 24;

/// The tiles, starting with those whose rows rule out the most.
pub fn tile_order<S: State>(matcher: Matcher<S>, states: &[S]) -> Vec<usize> {
    let samples = states.iter().step_by(1 + states.len() / SAMPLES);
    let blocks_left = |tile: usize| {
        let row = |&state| matcher.row(matcher.lane(state, tile), tile);
        let blocks = samples.clone().flat_map(row);
        blocks.filter(|block| block.has_any()).count()
    };
    let mut tiles: Vec<usize> = (0..matcher.tiles()).collect();
    tiles.sort_by_cached_key(|&tile| blocks_left(tile));
    tiles
}

/// The places of the states, in an order that puts those with equal lanes side by side. It is a
/// radix sort, with the low byte of each of the first tiles' lanes as a digit.
pub fn state_order<S: State>(matcher: Matcher<S>, tiles: &[usize], states: &[S]) -> Vec<u32> {
    let digit_count = states.len().max(1).ilog(SPLIT) as usize;
    let mut order: Vec<u32> = (0..states.len() as u32).collect();
    let mut sorted = order.clone();
    for &tile in tiles.iter().take(digit_count).rev() {
        let digit = |&state| matcher.lane(state, tile) as u8;
        let digits: Vec<u8> = states.iter().map(digit).collect();
        let mut next_places = [0u32; 256];
        for &digit in &digits {
            next_places[usize::from(digit)] += 1;
        }
        let mut total = 0;
        for place in &mut next_places {
            total += std::mem::replace(place, total);
        }
        for &index in &order {
            let place = &mut next_places[usize::from(digits[index as usize])];
            sorted[*place as usize] = index;
            *place += 1;
        }
        std::mem::swap(&mut order, &mut sorted);
    }
    order
}

/// For puzzles without colours.
pub struct Sieve<'a, S> {
    matcher: Matcher<'a, S>,
    tiles: &'a [usize],
    /// After no tile, after the first, and so on.
    remainders: Vec<Remainder>,
}

/// The endings that some tiles have left.
#[derive(Clone)]
struct Remainder {
    /// The last of those tiles' lanes.
    lane: Option<usize>,
    /// How many of the blocks below count.
    count: usize,
    /// Their places in a row.
    places: Vec<u32>,
    blocks: Vec<Block>,
}

impl<'a, S: State> Sieve<'a, S> {
    pub fn new(matcher: Matcher<'a, S>, tiles: &'a [usize]) -> Self {
        let all = Remainder {
            lane: None,
            count: matcher.row_length,
            places: (0..matcher.row_length as u32).collect(),
            blocks: vec![Block::ALL; matcher.row_length],
        };
        Self {
            matcher,
            tiles,
            remainders: vec![all; tiles.len() + 1],
        }
    }

    /// The blocks with an ending that admits a state.
    #[inline(always)]
    pub fn admitting(&mut self, state: S) -> &[u32] {
        let (mut before, later) = self.remainders.split_first_mut().expect("there is one");
        let mut is_shared = true;
        for (&tile, after) in self.tiles.iter().zip(later) {
            let lane = self.matcher.lane(state, tile);
            is_shared &= after.lane == Some(lane);
            if !is_shared {
                after.lane = Some(lane);
                after.narrow(before, self.matcher.row(lane, tile));
            }
            if after.count == 0 {
                return &[];
            }
            before = after;
        }
        &before.places[..before.count]
    }
}

impl Remainder {
    #[inline(always)]
    fn narrow(&mut self, before: &Self, row: &[Block]) {
        let (places, blocks) = (&mut self.places[..], &mut self.blocks[..]);
        let mut count = 0;
        // Without a branch, which could not be predicted.
        for (&place, &block) in before.places[..before.count].iter().zip(&before.blocks) {
            let left = block & row[place as usize];
            (places[count], blocks[count]) = (place, left);
            count += usize::from(left.has_any());
        }
        self.count = count;
    }
}
