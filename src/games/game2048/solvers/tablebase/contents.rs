//! Which tables a file holds, and which of them a board is looked up in.

use super::formation::Shape::{Five, Six};
use super::formation::{Formation, Shape};
use super::index::Index;

/// The version of a file's format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A table for each target.
    V1 = 1,
    /// A few tables that hold more boards, and serve the smaller targets too.
    V2 = 2,
}

impl Format {
    pub const ALL: [Self; 2] = [Self::V1, Self::V2];
    pub const NEWEST: Self = Self::V2;
}

/// How large a file is. The numbers stand for the sizes in its header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Size {
    /// Takes seconds, to try the player out
    Tiny = 2,
    /// Takes minutes, and 3 GiB of memory and of disk
    Small = 8,
    /// Plays best; takes three times as long, and 8 GiB
    Large = 10,
}

impl Size {
    pub const ALL: [Self; 3] = [Self::Tiny, Self::Small, Self::Large];

    pub fn name(self) -> &'static str {
        match self {
            Self::Tiny => "tiny",
            Self::Small => "small",
            Self::Large => "large",
        }
    }
}

/// A file of format 1 has as many of these as its size's number.
const V1_TABLES: [(Shape, u32); 10] = [
    (Six, 32),
    (Five, 32),
    (Six, 64),
    (Five, 64),
    (Six, 128),
    (Five, 128),
    (Six, 256),
    (Six, 512),
    (Five, 256),
    (Five, 512),
];

#[derive(Clone, Copy, Debug)]
pub struct Contents {
    pub format: Format,
    pub size: Size,
}

impl Contents {
    /// In the order in which they are worked out. The targets of a shape rise.
    pub fn formations(self) -> impl DoubleEndedIterator<Item = Formation> + Clone {
        let tables: &[(Shape, u32)] = match (self.format, self.size) {
            (Format::V1, size) => &V1_TABLES[..size as usize],
            (Format::V2, Size::Tiny) => &[(Six, 32), (Five, 32)],
            (Format::V2, Size::Small) => &[(Six, 128), (Five, 128), (Six, 512)],
            (Format::V2, Size::Large) => &[(Six, 512), (Five, 512)],
        };
        let formation = move |&(shape, tile)| Formation::new(shape, tile, self.format);
        tables.iter().map(formation)
    }

    pub fn board_count(self) -> usize {
        let count = |formation| Index::new(formation).1.board_count();
        self.formations().map(count).sum()
    }

    /// The table for a board, if it has a shape in its corner. The tile to make is the equal of the
    /// smallest locked one. A table for a larger target makes that on its way, and one for a smaller
    /// target makes a part of it.
    pub fn formation_of(self, shape: Shape, exponents: [u8; 16]) -> Option<Formation> {
        let smallest = shape.smallest_locked(exponents)?;
        let mut of_shape = self.formations().filter(|other| other.shape == shape);
        let large_enough = of_shape.clone().find(|other| other.target >= smallest);
        let formation = large_enough.or_else(|| of_shape.next_back())?;
        (shape.largest_free(exponents) < smallest.min(formation.target)).then_some(formation)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Beside five tiles, and beside six.
    fn targets(format: Format, size: Size, rows: [[u8; 4]; 2]) -> [Option<u32>; 2] {
        let exponents = [rows[0], rows[1], [4, 3, 1, 0], [1, 0, 0, 0]];
        let exponents = exponents.as_flattened().try_into().unwrap();
        let contents = Contents { format, size };
        [Five, Six].map(|shape| Some(contents.formation_of(shape, exponents)?.target_tile()))
    }

    #[test]
    fn a_board_is_in_the_formations_that_its_corner_fits() {
        let targets = |rows| targets(Format::V1, Size::Small, rows);
        assert_eq!(targets([[14, 12, 9, 1], [11, 6, 2, 0]]), [Some(64), None]);
        assert_eq!(
            targets([[14, 12, 9, 1], [11, 8, 5, 0]]),
            [Some(128), Some(32)]
        );
        assert_eq!(
            targets([[17, 16, 12, 1], [13, 11, 10, 0]]),
            [None, Some(512)]
        );
    }

    #[test]
    fn a_target_is_as_near_to_the_smallest_locked_tile_as_the_file_allows() {
        let by_size = |format, smallest| {
            let rows = [[14, 13, 12, 1], [11, smallest, 2, 0]];
            Size::ALL.map(|size| targets(format, size, rows)[0].unwrap())
        };
        assert_eq!(by_size(Format::V1, 10), [32, 128, 512]);
        assert_eq!(by_size(Format::V1, 8), [32, 128, 256]);
        assert_eq!(by_size(Format::V1, 6), [32, 64, 64]);
        assert_eq!(by_size(Format::V2, 6), [32, 128, 512]);
    }

    #[test]
    fn large_tiles_that_cannot_merge_in_turn_or_may_merge_now_are_left_to_the_search() {
        let out_of_order = [[14, 12, 9, 1], [6, 11, 2, 0]];
        let doubled = [[14, 12, 9, 1], [11, 9, 2, 0]];
        let one_outside = [[14, 12, 9, 6], [11, 6, 2, 0]];
        for rows in [out_of_order, doubled, one_outside] {
            for format in Format::ALL {
                assert_eq!(targets(format, Size::Large, rows), [None, None], "{rows:?}");
            }
        }
    }
}
