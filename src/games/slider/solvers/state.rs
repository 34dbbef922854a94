//! Where the tiles are: in one word for the usual puzzle, and in an array for any other.

use crate::games::slider::Puzzle;
use crate::search::SPREAD;

const PACKED_BITS: usize = 12;
/// The largest grid whose cells a [`Packed`] state can number.
pub const PACKED_CELLS: usize = 1 << PACKED_BITS;

/// Each tile's cell, numbered row by row.
pub trait State: Copy + Eq + Default {
    /// The number of tiles, where the type fixes it, so that loops over them unroll.
    const TILES: Option<usize>;
    /// As many states as fit in 1 GiB with all that a search keeps beside them, while its tables
    /// are doubling.
    const DEFAULT_LIMIT: u64;

    fn cell(&self, tile: usize) -> u32;
    /// Places a tile that is still on cell 0.
    fn place(&mut self, tile: usize, cell: u32);
    fn hash(&self) -> u32;
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Packed<const TILES: usize>(u64);

impl<const TILES: usize> State for Packed<TILES> {
    const TILES: Option<usize> = Some(TILES);
    const DEFAULT_LIMIT: u64 = 16_000_000;

    #[inline(always)]
    fn cell(&self, tile: usize) -> u32 {
        (self.0 >> (PACKED_BITS * tile)) as u32 % PACKED_CELLS as u32
    }

    #[inline(always)]
    fn place(&mut self, tile: usize, cell: u32) {
        self.0 |= u64::from(cell) << (PACKED_BITS * tile);
    }

    #[inline(always)]
    fn hash(&self) -> u32 {
        ((self.0 ^ self.0 >> 29).wrapping_mul(SPREAD) >> 32) as u32
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Wide([u32; Puzzle::MAX_TILES]);

impl State for Wide {
    const TILES: Option<usize> = None;
    const DEFAULT_LIMIT: u64 = 4_000_000;

    #[inline(always)]
    fn cell(&self, tile: usize) -> u32 {
        self.0[tile]
    }

    #[inline(always)]
    fn place(&mut self, tile: usize, cell: u32) {
        self.0[tile] = cell;
    }

    #[inline(always)]
    fn hash(&self) -> u32 {
        let mix = |hash: u64, pair: u64| (hash.rotate_left(26) ^ pair).wrapping_mul(SPREAD);
        (bytemuck::cast::<_, [u64; Puzzle::MAX_TILES / 2]>(self.0)
            .into_iter()
            .fold(0, mix)
            >> 32) as u32
    }
}
