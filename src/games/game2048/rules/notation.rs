//! Boards as text: `2,4,0,0/0,0,0,0/0,8,0,0/0,0,0,2`.

use std::fmt;
use std::str::FromStr;

use super::Board;
use crate::Error;
use crate::words::excerpt;

const LARGEST_TILE: u32 = 1 << 17;

impl fmt::Display for Board {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tiles = self.tiles().map(|tile| tile.to_string());
        out.write_str(
            &tiles
                .chunks(4)
                .map(|row| row.join(","))
                .collect::<Vec<_>>()
                .join("/"),
        )
    }
}

/// Reads 16 tile values parted by commas or spaces. Rows may be marked with `/`, `;`, line ends or brackets.
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let rows: Vec<Vec<&str>> = text
            .split(['/', ';', '\n', '[', ']', '(', ')', '{', '}'])
            .map(|row| {
                row.split(|c: char| c == ',' || c.is_whitespace())
                    .filter(|word| !word.is_empty())
                    .collect()
            })
            .filter(|row: &Vec<&str>| !row.is_empty())
            .collect();
        let cells: Vec<u8> = rows
            .iter()
            .flatten()
            .map(|word| exponent(word))
            .collect::<Result<_, _>>()?;
        if let Some(index) = rows
            .iter()
            .position(|row| row.len() != 4)
            .filter(|_| rows.len() == 4)
        {
            return Err(Error::Input(format!(
                "row {} of the board has {} values, not 4",
                index + 1,
                rows[index].len()
            )));
        }
        let exponents = cells.as_slice().try_into().map_err(|_| {
            let example = "2,4,0,0/0,0,0,0/0,8,0,0/0,0,0,2";
            Error::Input(format!(
                "the board has {} values, not 16; write it as in {example}",
                cells.len()
            ))
        })?;
        Ok(Self { exponents })
    }
}

fn exponent(word: &str) -> Result<u8, Error> {
    match word.parse::<u32>() {
        Ok(0) => Ok(0),
        Ok(tile @ 2..=LARGEST_TILE) if tile.is_power_of_two() => Ok(tile.ilog2() as u8),
        Ok(small @ 1..=17) => Err(Error::Input(format!(
            "{small} is no tile; if the board holds exponents, write the tile values instead ({small} as {})",
            1 << small
        ))),
        _ => Err(Error::Input(format!(
            "`{}` is no tile; a board holds 0 for an empty cell and tile values, not exponents: 2, 4, 8 … {LARGEST_TILE}",
            excerpt(word)
        ))),
    }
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
