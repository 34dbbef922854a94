//! Where the tiles are: in [one word](super::packed) for the usual puzzle, in one vector for up to
//! eight tiles, and in an array for any other.

use std::array::from_fn;

use super::space::Lanes;
use crate::games::slider::Puzzle;
use crate::search::SPREAD;

/// Each tile's cell, numbered row by row.
pub trait State: Copy + Eq + Default + Send + Sync {
    /// The number of tiles, where the type fixes it, so that loops over them unroll.
    const TILES: Option<usize>;
    /// As many states as fit in 1 GiB with all that a search keeps beside them, while its tables
    /// are doubling.
    const DEFAULT_LIMIT: u64;

    /// What a table of some size counts as towards the limit.
    fn states_in(bytes: usize) -> usize {
        bytes / ((1 << 30) / Self::DEFAULT_LIMIT as usize)
    }

    fn cell(&self, tile: usize) -> u32;
    /// Places a tile that is still on cell 0.
    fn place(&mut self, tile: usize, cell: u32);
    fn hash(&self) -> u32;

    /// The states after each of the two moves along some lanes.
    #[inline(always)]
    fn slide(self, lanes: &Lanes, tiles: usize) -> [Self; 2] {
        let mut walls = [[0; 2]; Puzzle::MAX_TILES];
        for (tile, wall) in walls.iter_mut().enumerate().take(tiles) {
            *wall = lanes.by_cell[self.cell(tile) as usize].ends;
        }
        // Each tile stops one cell short of the wall for every tile ahead of it in its lane.
        let mut stops = walls;
        for tile in 1..tiles {
            for other in 0..tile {
                let shared = lanes.stride * u32::from(walls[tile][0] == walls[other][0]);
                let if_higher = shared * u32::from(self.cell(tile) > self.cell(other));
                let if_lower = shared - if_higher;
                stops[tile] = [stops[tile][0] + if_higher, stops[tile][1] - if_lower];
                stops[other] = [stops[other][0] + if_lower, stops[other][1] - if_higher];
            }
        }
        let mut slid = [Self::default(); 2];
        for (tile, stop) in stops.iter().enumerate().take(tiles) {
            slid[0].place(tile, stop[0]);
            slid[1].place(tile, stop[1]);
        }
        slid
    }
}

/// Up to eight tiles, as one vector.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Short(pub [u16; Self::MAX_TILES]);

impl Short {
    pub const MAX_TILES: usize = 8;
    /// The numbers past these are left for the lanes of tiles that are not there.
    pub const MAX_CELLS: usize = (1 << 15) - Self::MAX_TILES;
}

impl State for Short {
    const TILES: Option<usize> = None;
    const DEFAULT_LIMIT: u64 = Wide::DEFAULT_LIMIT;

    #[inline(always)]
    fn cell(&self, tile: usize) -> u32 {
        self.0[tile].into()
    }

    #[inline(always)]
    fn place(&mut self, tile: usize, cell: u32) {
        self.0[tile] = cell as u16;
    }

    #[inline(always)]
    fn hash(&self) -> u32 {
        let [low, high] = bytemuck::cast::<_, [u64; 2]>(self.0);
        let mixed = low.wrapping_mul(SPREAD).rotate_left(29) ^ high;
        ((mixed ^ mixed >> 29).wrapping_mul(SPREAD) >> 32) as u32
    }

    /// Compares each tile with all eight at once.
    #[inline(always)]
    fn slide(self, lanes: &Lanes, tiles: usize) -> [Self; 2] {
        type Vector = [i16; Short::MAX_TILES];
        let cells: Vector = self.0.map(u16::cast_signed);
        let is_there: Vector = from_fn(|tile| -i16::from(tile < tiles));
        let ends = self.0.map(|cell| lanes.by_cell[usize::from(cell)].ends);
        let absent = |tile: usize| i16::MAX - tile as i16;
        let lows: Vector = from_fn(|tile| {
            if tile < tiles {
                ends[tile][0] as i16
            } else {
                absent(tile)
            }
        });
        let (mut below, mut above): (Vector, Vector) = Default::default();
        for other in 0..Self::MAX_TILES {
            let shared: Vector = from_fn(|tile| -i16::from(lows[tile] == lows[other]));
            below = from_fn(|tile| {
                below[tile] - (shared[tile] & -i16::from(cells[tile] > cells[other]))
            });
            above = from_fn(|tile| {
                above[tile] - (shared[tile] & -i16::from(cells[tile] < cells[other]))
            });
        }
        let stride = lanes.stride as i16;
        let low: Vector = from_fn(|tile| (lows[tile] + stride * below[tile]) & is_there[tile]);
        let high: Vector =
            from_fn(|tile| (ends[tile][1] as i16 - stride * above[tile]) & is_there[tile]);
        [low, high].map(|cells| Self(cells.map(i16::cast_unsigned)))
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Wide(pub [u32; Puzzle::MAX_TILES]);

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
