//! Which weights a board's value is the sum of: four groups of cells, each read in the board's
//! eight symmetries.
//!
//! A feature is a group's number above its cells' exponents. Each wide group of six cells has a
//! narrow one of four inside it. Narrow features recur so often that they carry what is learned
//! over to wide ones that are new.

use crate::games::game2048::solvers::nibbles::Nibbles;

const WIDE_BITS: u32 = 6 * 4;
const NARROW_BITS: u32 = 4 * 4;
/// How many wide and narrow features there are.
pub const WIDE: usize = 4 << WIDE_BITS;
pub const NARROW: usize = 4 << NARROW_BITS;

/// A feature for each group in each symmetry.
pub type Features = [u32; 4 * 8];

/// The wide groups are a row with half of the next, and a 2×3 block, each starting from row 0 and
/// from row 1.
#[inline(always)]
pub fn wide(board: Nibbles) -> Features {
    let mut features = Features::default();
    let (mirrored, transposed) = (board.mirrored(), board.transposed());
    for (index, upright) in [board, mirrored, transposed, transposed.mirrored()]
        .into_iter()
        .enumerate()
    {
        for (flip, Nibbles(cells)) in [upright, upright.flipped()].into_iter().enumerate() {
            for (row, two_rows) in [cells as u32, (cells >> 16) as u32].into_iter().enumerate() {
                let shapes = [
                    two_rows & 0xff_ffff,
                    two_rows & 0xfff | two_rows >> 4 & 0xff_f000,
                ];
                for (shape, exponents) in shapes.into_iter().enumerate() {
                    let group = 2 * shape + row;
                    features[8 * group + 2 * index + flip] =
                        (group as u32) << WIDE_BITS | exponents;
                }
            }
        }
    }
    features
}

/// The narrow feature inside a wide one: the row of the first shape, and the first 2×2 square of
/// the second.
#[inline(always)]
pub fn narrow(wide: u32) -> u32 {
    let group = wide >> WIDE_BITS;
    group << NARROW_BITS
        | if group < 2 {
            wide & 0xffff
        } else {
            wide & 0xff | wide >> 4 & 0xff00
        }
}

/// Where a wide feature's weight lies in memory, and the other way round. The low two bits of all
/// six exponents come first, so that boards which differ only in small tiles meet the same few
/// pages.
#[inline(always)]
pub fn place(wide: u32) -> u32 {
    let differing = (wide ^ wide >> 10) & 0xccc;
    wide ^ differing ^ differing << 10
}

/// A weight's table, and its place there.
pub enum Slot {
    Wide(u32),
    Narrow(u32),
}

impl Slot {
    /// Weights are numbered in the order of their features, wide ones first.
    #[inline]
    pub fn of(index: usize) -> Self {
        match index.checked_sub(WIDE) {
            None => Self::Wide(place(index as u32)),
            Some(narrow) => Self::Narrow(narrow as u32),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    /// Some groups of cells in every symmetry, read cell by cell.
    fn plainly<const CELLS: usize>(groups: [[usize; CELLS]; 4], cells: u64) -> Vec<u32> {
        let mut features = Vec::new();
        for (group, symmetry) in
            (0..4).flat_map(|group| (0..8).map(move |symmetry| (group, symmetry)))
        {
            let read = |feature: u32, &cell: &usize| {
                let (row, col) = (
                    (cell / 4) ^ (3 * (symmetry & 1)),
                    (cell % 4) ^ (3 * (symmetry >> 1 & 1)),
                );
                let cell = if symmetry < 4 {
                    4 * row + col
                } else {
                    4 * col + row
                };
                feature << 4 | (cells >> (4 * cell)) as u32 & 15
            };
            features.push(groups[group].iter().rfold(group as u32, read));
        }
        sorted(&features)
    }

    fn sorted(features: &[u32]) -> Vec<u32> {
        let mut features = features.to_vec();
        features.sort();
        features
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn features_are_the_groups_in_every_symmetry(cells: u64) {
            let sixes = [[0, 1, 2, 3, 4, 5], [4, 5, 6, 7, 8, 9], [0, 1, 2, 4, 5, 6], [4, 5, 6, 8, 9, 10]];
            let fours = [[0, 1, 2, 3], [4, 5, 6, 7], [0, 1, 4, 5], [4, 5, 8, 9]];
            let found = wide(Nibbles(cells));
            prop_assert_eq!(sorted(&found), plainly(sixes, cells));
            prop_assert_eq!(sorted(&found.map(narrow)), plainly(fours, cells));
            prop_assert_eq!(found.map(place).map(place), found);
        }
    }
}
