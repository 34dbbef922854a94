//! Dropping the same bits from many rows, and closing the gaps.
//!
//! The instruction `pext` does this to one word, but some processors take a hundred times as long
//! over it as others. Here the shifts are planned once, and serve every row on any processor.

use std::ops::Range;

use super::block::{Block, WORDS};

/// A bit moves down by less than 64 places within its word, so by some of 1, 2, 4, 8, 16 and 32.
const SHIFTS: usize = 6;

pub struct Packing {
    /// For each block of a row.
    shifts: Vec<Shifts>,
    /// For each word of a row that keeps a bit.
    placements: Vec<Placement>,
    kept: usize,
    /// A row whose words are each packed, but not yet joined.
    scratch: Vec<Block>,
}

#[derive(Clone, Copy, Default)]
struct Shifts {
    kept: Block,
    /// The bits that move down by 1, then those that move down by 2, and so on.
    moving: [Block; SHIFTS],
}

struct Placement {
    from_word: u32,
    to_word: u32,
    to_bit: u32,
    /// All ones unless it fills that word.
    stays_open: u64,
}

impl Packing {
    #[inline(always)]
    pub fn new(kept: &[Block]) -> Self {
        let mut shifts = vec![Shifts::default(); kept.len()];
        let mut placements = Vec::with_capacity(WORDS * kept.len());
        let mut count = 0;
        for (from_word, &mask) in bytemuck::cast_slice::<_, u64>(kept).iter().enumerate() {
            if mask == 0 {
                continue;
            }
            let (shifts, word) = (&mut shifts[from_word / WORDS], from_word % WORDS);
            shifts.kept.0[word] = mask;
            for (moving, bits) in shifts.moving.iter_mut().zip(moving_bits(mask)) {
                moving.0[word] = bits;
            }
            let end = count + mask.count_ones();
            placements.push(Placement {
                from_word: from_word as u32,
                to_word: count / 64,
                to_bit: count % 64,
                stays_open: if end / 64 == count / 64 { u64::MAX } else { 0 },
            });
            count = end;
        }
        Self {
            shifts,
            placements,
            kept: count as usize,
            scratch: kept.into(),
        }
    }

    /// The length of a packed row.
    pub fn blocks(&self) -> usize {
        self.kept.div_ceil(Block::BITS)
    }

    /// For each packed block, the blocks that its bits come from.
    pub fn origins(&self) -> Vec<Range<usize>> {
        let mut origins: Vec<Range<usize>> = Vec::new();
        let mut count = 0;
        for (from, shifts) in self.shifts.iter().enumerate() {
            let end = count + shifts.kept.count();
            if end > count {
                origins.resize(end.div_ceil(Block::BITS), from..from);
                for origin in &mut origins[count / Block::BITS..] {
                    origin.end = from + 1;
                }
            }
            count = end;
        }
        origins
    }

    /// Packs the row that starts at `from` into the one at `to`, which may overlap it.
    #[inline(always)]
    pub fn pack(&mut self, rows: &mut [Block], from: usize, to: usize) {
        let row = rows[from..].iter().zip(&self.shifts);
        for (packed, (&block, shifts)) in self.scratch.iter_mut().zip(row) {
            let mut bits = block & shifts.kept;
            for (power, &moving) in shifts.moving.iter().enumerate() {
                let moved = bits & moving;
                bits = (bits ^ moved) | moved >> (1 << power);
            }
            *packed = bits;
        }
        let packed = &mut rows[to..][..self.blocks()];
        if let Some(last) = packed.last_mut() {
            *last = Block::NONE;
        }
        let packed: &mut [u64] = bytemuck::cast_slice_mut(packed);
        let words: &[u64] = bytemuck::cast_slice(&self.scratch);
        // The word that is being filled.
        let mut open = 0;
        for placement in &self.placements {
            let bits = words[placement.from_word as usize];
            open |= bits << placement.to_bit;
            packed[placement.to_word as usize] = open;
            let overflow = bits >> 1 >> (63 - placement.to_bit);
            open = (open & placement.stays_open) | overflow;
        }
        if let Some(last) = packed.get_mut(self.kept / 64) {
            *last = open;
        }
    }
}

/// The bits that take each shift, where they are by then. A bit moves down by the number of gaps
/// below it, and so takes the shifts that add up to that number.
#[inline(always)]
fn moving_bits(mut kept: u64) -> [u64; SHIFTS] {
    let mut gaps = !kept;
    std::array::from_fn(|power| {
        // Whether each place has an odd number of the gaps at or below it.
        let is_odd = (0..SHIFTS).fold(gaps, |odd, step| odd ^ odd << (1 << step));
        let moving = kept & is_odd;
        kept = (kept ^ moving) | moving >> (1 << power);
        // Every second gap is left, which halves the numbers.
        gaps &= !is_odd;
        moving
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn bits(blocks: &[Block]) -> impl Iterator<Item = bool> {
        let words = blocks.iter().flat_map(|block| block.0);
        words.flat_map(|word| (0..64).map(move |bit| word >> bit & 1 == 1))
    }

    fn masks() -> impl Strategy<Value = u64> {
        let one_bit = || (0..64u32).prop_map(|bit| 1u64 << bit);
        let all_but_one = one_bit().prop_map(|bit| !bit);
        prop_oneof![
            Just(0),
            Just(u64::MAX),
            one_bit(),
            all_but_one,
            any::<u64>()
        ]
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn a_packed_row_has_the_kept_bits_in_order(
            blocks in prop::collection::vec((any::<[u64; WORDS]>(), prop::array::uniform4(masks())), 1..6),
        ) {
            let (mut row, kept): (Vec<_>, Vec<_>) =
                blocks.into_iter().map(|(bits, kept)| (Block(bits), Block(kept))).unzip();
            let numbered = bits(&row).enumerate().zip(bits(&kept));
            let (places, mut expected): (Vec<usize>, Vec<bool>) =
                numbered.filter_map(|(bit, is_kept)| is_kept.then_some(bit)).unzip();
            expected.resize(expected.len().next_multiple_of(Block::BITS), false);
            let origin = |places: &[usize]| {
                places[0] / Block::BITS..places[places.len() - 1] / Block::BITS + 1
            };

            let mut packing = Packing::new(&kept);
            packing.pack(&mut row, 0, 0);
            prop_assert_eq!(bits(&row[..packing.blocks()]).collect::<Vec<_>>(), expected);
            prop_assert_eq!(packing.origins(), places.chunks(Block::BITS).map(origin).collect::<Vec<_>>());
        }
    }
}
