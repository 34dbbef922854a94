//! The sets of the endings that have one length and start along one axis.
//!
//! There is a row of bits for each lane and destination, with a bit for each ending. It is set if
//! the tile that ends on the destination may start in the lane.

use std::ops::Range;

use super::block::Block;
use crate::games::slider::solvers::space::{Axis, Lane, Space};
use crate::games::slider::solvers::state::State;

/// The start of the first row, which stands for all that are empty.
pub const EMPTY_ROW: u32 = 0;

#[derive(Debug, Default, PartialEq)]
pub struct Sets {
    pub axis: Axis,
    /// For each lane, and in it for each destination, where the row starts.
    pub starts: Vec<u32>,
    /// For each lane, whether any of its rows may have a bit. Short endings leave most empty.
    pub is_used: Vec<bool>,
    /// The lanes along the other axis from which a move may lead into one of those.
    pub feeders: Vec<usize>,
    pub blocks: Vec<Block>,
    /// The blocks in a row. It is 0 if there is no such ending.
    pub row_length: usize,
    /// For each block of a row, where its endings come from. The numbers run through a row of the
    /// shorter endings twice: after the move to side 0, and after that to side 1.
    pub origins: Vec<Range<usize>>,
}

impl Sets {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.blocks[..]) + size_of_val(&self.starts[..])
    }

    #[inline(always)]
    pub fn matcher<'a, S: State>(&'a self, space: &'a Space<S>) -> Matcher<'a, S> {
        Matcher {
            space,
            has_colours: space.has_colours,
            tiles: space.tiles(),
            lanes: &space.lanes[self.axis].by_cell,
            starts: &self.starts,
            blocks: &self.blocks,
            row_length: self.row_length,
        }
    }
}

/// Matches states against some sets. It holds copies of all that it reads, so that they stay in
/// registers.
#[derive(Clone, Copy)]
pub struct Matcher<'a, S> {
    space: &'a Space<S>,
    has_colours: bool,
    tiles: usize,
    lanes: &'a [Lane],
    starts: &'a [u32],
    blocks: &'a [Block],
    pub row_length: usize,
}

impl<'a, S: State> Matcher<'a, S> {
    #[inline(always)]
    pub fn tiles(self) -> usize {
        S::TILES.unwrap_or(self.tiles)
    }

    #[inline(always)]
    pub fn lane(self, state: S, tile: usize) -> usize {
        self.lanes[state.cell(tile) as usize].index as usize
    }

    #[inline(always)]
    fn start(self, lane: usize, destination: usize) -> usize {
        self.starts[lane * self.tiles() + destination] as usize
    }

    /// The endings that may lead from a lane to a destination.
    #[inline(always)]
    pub fn row(self, lane: usize, destination: usize) -> &'a [Block] {
        &self.blocks[self.start(lane, destination)..][..self.row_length]
    }

    /// The endings in one block whose sets have a place for every tile.
    #[inline(always)]
    pub fn admitting(self, state: S, block: usize) -> Block {
        if self.has_colours {
            return self.admitting_with_colours(state, block);
        }
        let mut endings = Block::ALL;
        for tile in 0..self.tiles() {
            endings &= self.blocks[self.start(self.lane(state, tile), tile) + block];
        }
        endings
    }

    /// The same for any puzzle. Each tile needs a destination of its colour, and each destination
    /// a tile.
    #[inline(always)]
    pub fn admitting_with_colours(self, state: S, block: usize) -> Block {
        let leading = |tile, destination| self.row(self.lane(state, tile), destination)[block];
        let mut endings = Block::ALL;
        for (own, alike) in self.space.alike.iter().enumerate() {
            let (mut to_any, mut from_any) = (Block::NONE, Block::NONE);
            for other in alike.clone() {
                to_any |= leading(own, other);
                from_any |= leading(other, own);
            }
            endings &= to_any & from_any;
            if !endings.has_any() {
                break;
            }
        }
        endings
    }
}
