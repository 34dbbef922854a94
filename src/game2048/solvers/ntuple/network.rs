//! The network: four groups of six cells, each read in the board's eight symmetries.

use super::table::Table;
use crate::game2048::solvers::nibbles::Nibbles;

pub const FEATURES: usize = 4 * 8;
const TUPLE_BITS: u32 = 6 * 4;
pub const WEIGHTS: usize = 4 << TUPLE_BITS;

/// The weights that a board's value is the sum of.
pub type Features = [u32; FEATURES];

/// The groups are a row with half of the next, and a 2×3 block, each starting from row 0 and from row 1.
#[inline(always)]
fn features(board: Nibbles) -> Features {
    let mut features = [0; FEATURES];
    let (mirrored, transposed) = (board.mirrored(), board.transposed());
    for (index, upright) in [board, mirrored, transposed, transposed.mirrored()].into_iter().enumerate() {
        for (flip, Nibbles(cells)) in [upright, upright.flipped()].into_iter().enumerate() {
            for (row, two_rows) in [cells as u32, (cells >> 16) as u32].into_iter().enumerate() {
                let groups = [two_rows & 0xff_ffff, two_rows & 0xfff | two_rows >> 4 & 0xff_f000];
                for (shape, group) in groups.into_iter().enumerate() {
                    let tuple = 2 * shape + row;
                    features[8 * tuple + 2 * index + flip] = (tuple as u32) << TUPLE_BITS | group;
                }
            }
        }
    }
    features
}

pub struct Network {
    pub weights: Table<WEIGHTS>,
}

impl Network {
    /// A board's features, whose weights start on their way from memory.
    #[inline(always)]
    pub fn fetch(&self, board: Nibbles) -> Features {
        let features = features(board);
        features.iter().for_each(|&feature| self.weights.prefetch(feature as usize));
        features
    }

    #[inline(always)]
    pub fn value(&self, features: &Features) -> f32 {
        // Four running sums, so that each addition need not wait for the last.
        let mut sums = [0.0; 4];
        for (index, &feature) in features.iter().enumerate() {
            sums[index % 4] += self.weights.get(feature as usize);
        }
        (sums[0] + sums[1]) + (sums[2] + sums[3])
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    const TUPLES: [[usize; 6]; 4] = [[0, 1, 2, 3, 4, 5], [4, 5, 6, 7, 8, 9], [0, 1, 2, 4, 5, 6], [4, 5, 6, 8, 9, 10]];

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn features_are_the_tuples_in_every_symmetry(cells: u64) {
            let mut expected = Vec::new();
            for (tuple, symmetry) in (0..4).flat_map(|tuple| (0..8).map(move |symmetry| (tuple, symmetry))) {
                let read = |index: u32, &cell: &usize| {
                    let (row, col) = ((cell / 4) ^ (3 * (symmetry & 1)), (cell % 4) ^ (3 * (symmetry >> 1 & 1)));
                    let cell = if symmetry < 4 { 4 * row + col } else { 4 * col + row };
                    index << 4 | (cells >> (4 * cell)) as u32 & 15
                };
                expected.push(TUPLES[tuple].iter().rfold(tuple as u32, read));
            }
            let mut found = features(Nibbles(cells));
            found.sort();
            expected.sort();
            prop_assert_eq!(&found[..], expected);
        }
    }
}
