//! Making the sets of the endings, a move at a time from the goal.

use super::block::Block;
use super::packing::Packing;
use super::sets::{EMPTY_ROW, Sets};
use crate::games::slider::Puzzle;
use crate::games::slider::solvers::space::{Axis, Lane, Space};
use crate::games::slider::solvers::state::State;

/// A block for each destination.
type Blocks = [Block; Puzzle::MAX_TILES];

/// The ending of one move along an axis. There is one if a move leaves the goal as it is.
pub fn of_last_move<S: State>(space: &Space<S>, axis: Axis) -> Sets {
    let (lanes, tiles) = (space.lanes[axis].list.len(), space.tiles());
    let mut sets = Sets {
        axis,
        starts: vec![EMPTY_ROW; lanes * tiles],
        is_used: vec![false; lanes],
        feeders: Vec::new(),
        blocks: vec![Block::NONE, Block([1, 0, 0, 0])],
        row_length: usize::from(space.slide(space.goal, axis).contains(&space.goal)),
        origins: Vec::new(),
    };
    for tile in 0..tiles {
        let lane = space.lane(space.goal, tile, axis);
        sets.starts[lane * tiles + tile] = 1;
        sets.is_used[lane] = true;
    }
    sets.feeders = feeders(space, axis, &sets.is_used);
    sets
}

/// Puts both moves along the other axis before each ending, and drops the results that leave a
/// tile no lane.
#[inline(always)]
pub fn lengthened<S: State>(shorter: &Sets, space: &Space<S>) -> Sets {
    let (axis, tiles) = (1 - shorter.axis, space.tiles());
    if shorter.row_length == 0 {
        return Sets {
            axis,
            ..Sets::default()
        };
    }
    let (lanes, crossing) = (&space.lanes[axis], &space.lanes[shorter.axis].by_cell[..]);
    let crossing_at = |cell: usize| crossing[cell].index as usize;
    let (was_used, candidates) = (&shorter.is_used[..], &shorter.feeders[..]);

    // 1. The rows are twice as long: the move to side 0 comes first, and then that to side 1.
    let (half, length) = (shorter.row_length, 2 * shorter.row_length);
    let mut blocks = vec![Block::NONE; (1 + candidates.len() * tiles) * length];
    let mut has_bits = Vec::with_capacity(candidates.len() * tiles);
    let mut has_lane = vec![Block::NONE; tiles * length];
    let mut stack = Stack::new(shorter);
    let rows_by_lane = blocks[length..].chunks_exact_mut(tiles * length);
    for (&lane, rows) in candidates.iter().zip(rows_by_lane) {
        let mut in_rows = Blocks::default();
        for side in 0..2 {
            let crossed = lanes.cells(lanes.list[lane], side).map(crossing_at);
            stack.aim(crossed.take(tiles).take_while(|&stop| was_used[stop]));
            if stack.height == 0 {
                continue;
            }
            for block in 0..half {
                let may_stop = stack.may_stop(block, tiles);
                for tile in 0..tiles {
                    let place = tile * length + side * half + block;
                    rows[place] = may_stop[tile];
                    has_lane[place] |= may_stop[tile];
                    in_rows[tile] |= may_stop[tile];
                }
            }
        }
        has_bits.extend(in_rows[..tiles].iter().map(|bits| bits.has_any()));
    }

    // 2. The empty rows are dropped, and so are the endings in which some tile has no lane.
    let mut possible = vec![Block::ALL; length];
    for has_lane in has_lane.chunks_exact(length) {
        for (possible, &has_lane) in possible.iter_mut().zip(has_lane) {
            *possible &= has_lane;
        }
    }
    let mut packing = Packing::new(&possible);
    let row_length = packing.blocks();
    let mut starts = vec![EMPTY_ROW; lanes.list.len() * tiles];
    let mut is_used = vec![false; lanes.list.len()];
    let mut end = row_length;
    for row in places_of(has_bits.into_iter()) {
        let (lane, destination) = (candidates[row / tiles], row % tiles);
        packing.pack(&mut blocks, (1 + row) * length, end);
        starts[lane * tiles + destination] = end as u32;
        is_used[lane] = true;
        end += row_length;
    }
    blocks.truncate(end);
    blocks.shrink_to_fit();
    Sets {
        axis,
        starts,
        feeders: feeders(space, axis, &is_used),
        is_used,
        blocks,
        row_length,
        origins: packing.origins(),
    }
}

/// What [`lengthened`] takes for the rows before it packs them. Its time goes by that too.
pub fn unpacked_bytes<S: State>(shorter: &Sets, space: &Space<S>) -> usize {
    shorter.feeders.len() * space.tiles() * 2 * shorter.row_length * size_of::<Block>()
}

/// The lanes along the other axis that have a used lane across one of their ends.
#[inline(always)]
fn feeders<S: State>(space: &Space<S>, axis: Axis, is_used: &[bool]) -> Vec<usize> {
    let crossing = &space.lanes[axis].by_cell[..];
    let is_used_at = |cell: u32| is_used[crossing[cell as usize].index as usize];
    let feeds = |lane: &Lane| is_used_at(lane.ends[0]) | is_used_at(lane.ends[1]);
    places_of(space.lanes[1 - axis].list.iter().map(feeds))
}

/// The places of the flags that are set. It has no branch, since that could not be predicted.
#[inline(always)]
fn places_of(flags: impl ExactSizeIterator<Item = bool>) -> Vec<usize> {
    let (mut places, mut count) = (vec![0; flags.len()], 0);
    for (place, flag) in flags.enumerate() {
        places[count] = place;
        count += usize::from(flag);
    }
    places.truncate(count);
    places
}

/// Tiles that stack up from one end of a lane.
struct Stack<'a> {
    /// Of the shorter endings.
    starts: &'a [u32],
    blocks: &'a [Block],
    /// The lanes across the cells where a tile may stop, from the wall on.
    stops: [usize; Puzzle::MAX_TILES],
    height: usize,
    /// The endings in which each tile may stop on the latest cell, and on any cell so far.
    latest: Blocks,
    anywhere: Blocks,
}

impl<'a> Stack<'a> {
    #[inline(always)]
    fn new(shorter: &'a Sets) -> Self {
        Self {
            starts: &shorter.starts,
            blocks: &shorter.blocks,
            stops: Default::default(),
            height: 0,
            latest: Blocks::default(),
            anywhere: Blocks::default(),
        }
    }

    #[inline(always)]
    fn aim(&mut self, stops: impl Iterator<Item = usize>) {
        self.height = 0;
        for stop in stops {
            self.stops[self.height] = stop;
            self.height += 1;
        }
    }

    /// For each tile, the endings of a block in which it may stop in this stack and go on from
    /// there. It may stop on a cell only if another tile may stop on the cell before.
    #[inline(always)]
    fn may_stop(&mut self, block: usize, tiles: usize) -> &Blocks {
        let mut crowd = Crowd::default();
        let starts = &self.starts[self.stops[0] * tiles..][..tiles];
        for (tile, &start) in starts.iter().enumerate() {
            let here = self.blocks[start as usize + block];
            crowd.add(here);
            (self.latest[tile], self.anywhere[tile]) = (here, here);
        }
        for &stop in &self.stops[1..self.height] {
            let before = std::mem::take(&mut crowd);
            let starts = &self.starts[stop * tiles..][..tiles];
            for (tile, &start) in starts.iter().enumerate() {
                let is_supported = before.several | (before.any & !self.latest[tile]);
                let here = self.blocks[start as usize + block] & is_supported;
                crowd.add(here);
                self.latest[tile] = here;
                self.anywhere[tile] |= here;
            }
            if !crowd.any.has_any() {
                break;
            }
        }
        &self.anywhere
    }
}

/// The endings in which some tile may stop on a cell, and those in which several may.
#[derive(Default)]
struct Crowd {
    any: Block,
    several: Block,
}

impl Crowd {
    #[inline(always)]
    fn add(&mut self, endings: Block) {
        self.several |= self.any & endings;
        self.any |= endings;
    }
}
