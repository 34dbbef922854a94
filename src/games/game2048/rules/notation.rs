//! Boards as text: `2,4,0,0/0,0,0,0/0,8,0,0/0,0,0,2`.

use std::fmt;
use std::str::FromStr;

use super::{Board, BoardSize};
use crate::Error;
use crate::words::excerpt;

const LARGEST_TILE: u32 = 1 << 17;

impl Board {
    /// The board with these tile values, row by row, with 0 for an empty cell.
    ///
    /// ```
    /// use harness::game2048::Board;
    ///
    /// let tiles = [2, 4, 0, 0, 0, 0, 0, 0, 0, 8, 0, 0, 0, 0, 0, 2];
    /// assert_eq!(Board::from_tiles(tiles)?.tiles(), tiles);
    /// assert!(Board::from_tiles([3; 16]).is_err());
    /// # Ok::<(), harness::Error>(())
    /// ```
    pub fn from_tiles(tiles: [u32; 16]) -> Result<Self, Error> {
        let mut board = Self::default();
        for (cell, tile) in board.exponents.iter_mut().zip(tiles) {
            *cell = exponent(tile)?;
        }
        Ok(board)
    }

    /// Reads a board of any size. Without marks between its rows, the number of values tells which.
    pub(crate) fn parse_any_size(text: &str) -> Result<Self, Error> {
        let rows = split_rows(text);
        let fits = |size: &BoardSize| match &rows[..] {
            [values] => values.len() == size.cell_count(),
            _ => {
                rows.len() == usize::from(size.rows)
                    && rows.iter().all(|row| row.len() == usize::from(size.cols))
            }
        };
        if let [first, _, _] | [first, _, _, _] = &rows[..]
            && rows.iter().all(|row| row.len() == first.len())
        {
            let written = format!("{}x{}", rows.len(), first.len());
            written.parse::<BoardSize>().map_err(Error::Input)?;
        }
        match BoardSize::SMALL.into_iter().find(fits) {
            Some(size) => Ok(Self::sized(size, exponents_of(&rows)?)),
            None => text.parse(),
        }
    }
}

impl fmt::Display for Board {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tiles: Vec<_> = self.own_tiles().iter().map(u32::to_string).collect();
        let rows: Vec<_> = tiles
            .chunks(self.size().cols.into())
            .map(|row| row.join(","))
            .collect();
        out.write_str(&rows.join("/"))
    }
}

/// Reads 16 tile values separated by commas or spaces. Rows may be marked with `/`, `;`, line ends
/// or brackets.
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let rows = split_rows(text);
        let cells = exponents_of(&rows)?;
        for (number, row) in (1..).zip(&rows) {
            if rows.len() == 4 && row.len() != 4 {
                let cause = format!("row {number} of the board has {} values, not 4", row.len());
                return Err(Error::Input(cause));
            }
        }
        let Ok(exponents) = cells[..].try_into() else {
            let cure = "write it as in 2,4,0,0/0,0,0,0/0,8,0,0/0,0,0,2";
            let cause = format!("the board has {} values, not 16; {cure}", cells.len());
            return Err(Error::Input(cause));
        };
        Ok(Self { exponents })
    }
}

fn exponents_of(rows: &[Vec<&str>]) -> Result<Vec<u8>, Error> {
    let read = |word: &&str| exponent(word.parse().map_err(|_| no_tile(word))?);
    rows.iter().flatten().map(read).collect()
}

fn split_rows(text: &str) -> Vec<Vec<&str>> {
    let mut rows = Vec::new();
    for row in text.split(['/', ';', '\n', '[', ']', '(', ')', '{', '}']) {
        let words: Vec<_> = row.split(',').flat_map(str::split_whitespace).collect();
        if !words.is_empty() {
            rows.push(words);
        }
    }
    rows
}

fn exponent(tile: u32) -> Result<u8, Error> {
    match tile {
        0 => Ok(0),
        2..=LARGEST_TILE if tile.is_power_of_two() => Ok(tile.ilog2() as u8),
        1..=17 => Err(Error::Input(format!(
            "{tile} is no tile; if the board holds exponents, write the tile values instead \
             ({tile} as {})",
            1 << tile
        ))),
        _ => Err(no_tile(&tile.to_string())),
    }
}

fn no_tile(word: &str) -> Error {
    Error::Input(format!(
        "`{}` is no tile; a board holds 0 for an empty cell and tile values, not exponents: \
         2, 4, 8 … {LARGEST_TILE}",
        excerpt(word)
    ))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::games::game2048::rules::board::tests::boards;
    use crate::testing::{mangled, seeded};

    const SAMPLE: &str = "2,4,0,0/0,0,0,0/0,8,0,0/0,0,0,2";

    #[test]
    fn every_notation_gives_the_same_board() {
        for text in [
            "2 4 0 0 0 0 0 0 0 8 0 0 0 0 0 2",
            "2,4,0,0,0,0,0,0,0,8,0,0,0,0,0,2",
            "[[2, 4, 0, 0], [0, 0, 0, 0], [0, 8, 0, 0], [0, 0, 0, 2]]",
            "[[2 4 0 0]\r\n [0 0 0 0]\r\n [0 8 0 0]\r\n [0 0 0 2]]",
        ] {
            assert_eq!(text.parse::<Board>().unwrap().to_string(), SAMPLE);
        }
    }

    #[test]
    fn mistakes_are_named() {
        let message = |text: &str| text.parse::<Board>().unwrap_err().to_string();
        assert!(message(&SAMPLE.replace('8', "3")).contains("exponents"));
        assert!(message(&SAMPLE.replace('8', "262144")).contains("131072"));
        assert!(message("2,4,0/0,0,0,0,0/0,8,0,0/0,0,0,2").contains("row 1"));
        assert!(message("2,4").contains("2 values, not 16"));
        let upright = Board::parse_any_size("2,0/0,0/0,2").unwrap_err();
        assert!(upright.to_string().contains("rows first, not `3x2`"));
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn written_boards_read_back(board in boards()) {
            prop_assert_eq!(board.to_string().parse::<Board>().unwrap(), board);
        }

        #[test]
        fn any_text_is_refused_or_reads_back(text in mangled(SAMPLE)) {
            if let Ok(board) = text.parse::<Board>() {
                prop_assert_eq!(board.to_string().parse::<Board>().unwrap(), board);
            }
        }
    }
}
