//! The challenge's text format for a puzzle.

use std::fmt;
use std::str::FromStr;

use super::{Cell, Puzzle};
use crate::words::excerpt;
use crate::{Error, Result, files};

impl Puzzle {
    /// Reads a puzzle. Errors call it `file`.
    pub(crate) fn parse(text: &str, file: &str) -> Result<Self> {
        let mut lines = Lines {
            rest: text.lines(),
            number: 0,
        };
        lines
            .puzzle()
            .map_err(|cause| Error::at_line(file, lines.number.max(1), cause))
    }

    /// A hash of what the puzzle is, whatever its file's name, spacing or order of tiles.
    pub(crate) fn content_hash(&self) -> String {
        let mut tiles: Vec<(Cell, Cell)> = self
            .sources
            .iter()
            .copied()
            .zip(self.destinations.iter().copied())
            .collect();
        tiles.sort();
        let (sources, destinations) = tiles.into_iter().unzip();
        let text = Self {
            sources,
            destinations,
            ..self.clone()
        }
        .to_string();
        files::fingerprint(blake3::hash(text.as_bytes()))
    }
}

impl FromStr for Puzzle {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(&files::decode(text.as_bytes()), "puzzle")
    }
}

impl fmt::Display for Puzzle {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{} {}", self.rows, self.cols)?;
        for row in self.free.chunks(self.cols) {
            let marks: Vec<u8> = row
                .iter()
                .map(|&free| if free { b'.' } else { b'#' })
                .collect();
            writeln!(out, "{}", String::from_utf8_lossy(&marks))?;
        }
        writeln!(out, "{}", self.sources.len())?;
        let mut tiles = self.sources.iter().zip(&self.destinations);
        tiles.try_for_each(|(from, to)| {
            writeln!(out, "{} {} {} {}", from.row, from.col, to.row, to.col)
        })
    }
}

struct Lines<'a> {
    rest: std::str::Lines<'a>,
    /// Of the line last read.
    number: usize,
}

impl<'a> Lines<'a> {
    fn puzzle(&mut self) -> Result<Puzzle, String> {
        let [rows, cols] = self.numbers("the header, `ROWS COLS`")?;
        let mut puzzle = Puzzle::empty(rows, cols)?;
        for (number, free) in (1..).zip(puzzle.free.chunks_mut(cols)) {
            self.grid_row(free, number, rows)?;
        }
        let [tiles] = self.numbers("the number of tiles")?;
        Puzzle::check_tile_count(tiles)?;
        for tile in 1..=tiles {
            let what = format!("tile {tile} of {tiles}, `ROW COL ROW COL`");
            let [row, col, to_row, to_col] = self.numbers(&what)?;
            puzzle.add_tile(
                Cell { row, col },
                Cell {
                    row: to_row,
                    col: to_col,
                },
            )?;
        }
        match self.next() {
            Some(extra) => Err(format!(
                "`{}` follows the last tile, number {tiles}",
                excerpt(extra)
            )),
            None => Ok(puzzle),
        }
    }

    /// Reads which cells of one row are free.
    fn grid_row(&mut self, free: &mut [bool], row: usize, rows: usize) -> Result<(), String> {
        let line = self
            .next()
            .ok_or_else(|| format!("the file ends before row {row} of {rows}"))?;
        let marks = || line.chars().filter(|mark| !mark.is_whitespace());
        if let Some(mark) = marks().find(|&mark| mark != '.' && mark != '#') {
            return Err(format!(
                "row {row} of {rows} holds {mark:?}, but a cell is `.` or `#`"
            ));
        }
        let (cells, cols) = (marks().count(), free.len());
        if cells != cols {
            return Err(format!(
                "this row has {cells} cells, but the header says {cols} columns"
            ));
        }
        for (is_free, mark) in free.iter_mut().zip(marks()) {
            *is_free = mark == '.';
        }
        Ok(())
    }

    /// The next line that is not blank.
    fn next(&mut self) -> Option<&'a str> {
        self.rest
            .by_ref()
            .inspect(|_| self.number += 1)
            .map(str::trim)
            .find(|line| !line.is_empty())
    }

    fn numbers<const COUNT: usize>(&mut self, what: &str) -> Result<[usize; COUNT], String> {
        let line = self
            .next()
            .ok_or_else(|| format!("the file ends before {what}"))?;
        let numbers: Option<Vec<usize>> = line
            .split_whitespace()
            .map(|word| word.parse().ok())
            .collect();
        let wrong = || {
            format!(
                "expected {what}, in whole numbers from 0 up, but found `{}`",
                excerpt(line)
            )
        };
        numbers
            .and_then(|numbers| numbers.try_into().ok())
            .ok_or_else(wrong)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::games::slider::rules::puzzle::tests::puzzles;
    use crate::testing::{mangled, seeded};

    const SAMPLE: &str = "3 4\n..#.\n....\n#...\n2\n0 0 2 3\n1 1 0 3\n";

    #[test]
    fn the_hash_follows_the_contents_alone() {
        let hash = |text: &str| text.parse::<Puzzle>().unwrap().content_hash();
        assert_eq!(
            hash("3\t4 \r\n\r\n. . # .\n....\n#...\n2\n1 1 0 3\n0 0 2 3"),
            hash(SAMPLE)
        );
        assert_eq!(hash(&format!("\u{feff}{SAMPLE}")), hash(SAMPLE));
        assert_ne!(hash(&SAMPLE.replace("#...", ".#..")), hash(SAMPLE));
        assert_ne!(
            hash(&SAMPLE.replace("0 0 2 3\n1 1 0 3", "0 0 0 3\n1 1 2 3")),
            hash(SAMPLE)
        );
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn written_puzzles_read_back(puzzle in puzzles()) {
            prop_assert_eq!(puzzle.to_string().parse::<Puzzle>().unwrap(), puzzle);
        }

        #[test]
        fn any_text_is_refused_or_reads_back(text in mangled(SAMPLE)) {
            if let Ok(puzzle) = text.parse::<Puzzle>() {
                prop_assert_eq!(puzzle.to_string().parse::<Puzzle>().unwrap(), puzzle);
            }
        }
    }
}
