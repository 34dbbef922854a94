//! The rule for one line of four cells, and a table of its results.

use std::sync::LazyLock;

/// Slides a line of exponents towards its first cell. Returns the new line and the points scored.
pub fn slide_line(line: [u8; 4]) -> ([u8; 4], u32) {
    let mut tiles = line.into_iter().filter(|&tile| tile != 0).peekable();
    let mut points = 0;
    let mut slid = [0; 4];
    for cell in &mut slid {
        let Some(tile) = tiles.next() else { break };
        *cell = tile;
        if tiles.next_if_eq(&tile).is_some() {
            *cell += 1;
            points += 1 << *cell;
        }
    }
    (slid, points)
}

/// The four exponents that a 16-bit number holds, lowest nibble first.
pub fn unpack(nibbles: u16) -> [u8; 4] {
    [0, 4, 8, 12].map(|shift| (nibbles >> shift) as u8 & 15)
}

/// A table with an entry for every line whose exponents fit in four bits.
pub fn tabulate<T>(entry: impl Fn([u8; 4]) -> T) -> Box<[T; 1 << 16]> {
    let entries: Box<[T]> = (0..=u16::MAX)
        .map(|nibbles| entry(unpack(nibbles)))
        .collect();
    entries
        .try_into()
        .unwrap_or_else(|_| unreachable!("there is an entry for every u16"))
}

/// [`slide_line`] as a table. Lines go in and out as little-endian words, a byte a cell.
pub struct SlideTable(Box<[(u32, u32); 1 << 16]>);

pub static SLIDES: LazyLock<SlideTable> = LazyLock::new(|| {
    SlideTable(tabulate(|line| {
        let (slid, points) = slide_line(line);
        (u32::from_le_bytes(slid), points)
    }))
});

impl SlideTable {
    /// Every exponent must be below 16.
    #[inline]
    pub fn slide(&self, line: u32) -> (u32, u32) {
        let pairs = (line | line >> 4) & 0x00ff_00ff;
        self.0[usize::from((pairs | pairs >> 8) as u16)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pair_nearest_the_wall_merges_first_and_once() {
        assert_eq!(slide_line([1, 1, 1, 0]), ([2, 1, 0, 0], 4));
        assert_eq!(slide_line([1, 1, 2, 0]), ([2, 2, 0, 0], 4));
        assert_eq!(slide_line([2, 1, 1, 0]), ([2, 2, 0, 0], 4));
        assert_eq!(slide_line([1, 1, 1, 1]), ([2, 2, 0, 0], 8));
        assert_eq!(slide_line([0, 3, 0, 3]), ([4, 0, 0, 0], 16));
        assert_eq!(slide_line([1, 2, 1, 2]), ([1, 2, 1, 2], 0));
    }
}
