//! Up to five tiles in one word, with a field of 12 bits for each.

use super::space::Lanes;
use super::state::State;
use crate::search::SPREAD;

const BITS: usize = 12;
/// The largest grid whose cells a field can number.
pub const PACKED_CELLS: usize = 1 << BITS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Packed<const TILES: usize>(u64);

impl<const TILES: usize> Packed<TILES> {
    const ALL_BITS: u64 = (1 << (BITS * TILES)) - 1;
    /// 1 in every field.
    const ONES: u64 = Self::ALL_BITS / (PACKED_CELLS as u64 - 1);
    const TOP_BITS: u64 = Self::ONES << (BITS - 1);
    const LOWER_BITS: u64 = Self::TOP_BITS - Self::ONES;

    /// Each field takes the value of the one `by` after it, round the end.
    #[inline(always)]
    fn rotated(fields: u64, by: usize) -> u64 {
        (fields >> (BITS * by) | fields << (BITS * (TILES - by))) & Self::ALL_BITS
    }

    /// 1 in each field where the two are equal.
    #[inline(always)]
    fn equal(a: u64, b: u64) -> u64 {
        let differing = a ^ b;
        // Any lower bit that is set carries into the top one.
        let differs = ((differing & Self::LOWER_BITS) + Self::LOWER_BITS) | differing;
        (!differs & Self::TOP_BITS) >> (BITS - 1)
    }

    /// 1 in each field where `a` is at least `b`.
    #[inline(always)]
    fn at_least(a: u64, b: u64) -> u64 {
        let by_lower_bits = (a | Self::TOP_BITS) - (b & Self::LOWER_BITS);
        // The top bits decide, unless they are equal.
        let at_least = by_lower_bits ^ ((by_lower_bits ^ a) & (a ^ b));
        (at_least & Self::TOP_BITS) >> (BITS - 1)
    }
}

impl<const TILES: usize> State for Packed<TILES> {
    const TILES: Option<usize> = Some(TILES);
    const DEFAULT_LIMIT: u64 = 16_000_000;

    #[inline(always)]
    fn cell(&self, tile: usize) -> u32 {
        (self.0 >> (BITS * tile)) as u32 % PACKED_CELLS as u32
    }

    #[inline(always)]
    fn place(&mut self, tile: usize, cell: u32) {
        self.0 |= u64::from(cell) << (BITS * tile);
    }

    #[inline(always)]
    fn hash(&self) -> u32 {
        ((self.0 ^ self.0 >> 29).wrapping_mul(SPREAD) >> 32) as u32
    }

    /// Compares every tile with the next at once, and then with the next but one.
    #[inline(always)]
    fn slide(self, lanes: &Lanes, _: usize) -> [Self; 2] {
        let (mut lows, mut highs) = (Self(0), Self(0));
        for tile in 0..TILES {
            let [low, high] = lanes.by_cell[self.cell(tile) as usize].ends;
            lows.place(tile, low);
            highs.place(tile, high);
        }
        // For each tile, how many others are on either side of it in its lane.
        let (mut below, mut above) = (0, 0);
        for distance in 1..TILES / 2 + 1 {
            let shares_lane = Self::equal(lows.0, Self::rotated(lows.0, distance));
            let is_higher = shares_lane & Self::at_least(self.0, Self::rotated(self.0, distance));
            let is_lower = shares_lane ^ is_higher;
            below += is_higher;
            above += is_lower;
            // Half way round, the other tile of each pair has just had its own turn.
            if 2 * distance < TILES {
                below += Self::rotated(is_lower, TILES - distance);
                above += Self::rotated(is_higher, TILES - distance);
            }
        }
        let stride = u64::from(lanes.stride);
        [
            Self(lows.0 + stride * below),
            Self(highs.0 - stride * above),
        ]
    }
}
