//! The challenge's text format for a puzzle.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::{Cell, Puzzle, letter_grid};
use crate::words::excerpt;
use crate::{Direction, Error, Result, files};

impl Puzzle {
    /// Reads a puzzle, in this format or as a grid of letters. Errors call it `file`.
    pub(crate) fn parse(text: &str, file: &str) -> Result<Self> {
        for (line, content) in (1..).zip(text.lines()) {
            files::check_decoded(content).map_err(|cause| Error::at_line(file, line, cause))?;
        }
        if text
            .lines()
            .find(|line| !line.trim().is_empty())
            .is_some_and(letter_grid::is_row)
        {
            let read = letter_grid::read(text);
            return read.map_err(|fault| Error::at_line(file, fault.line, fault.cause));
        }
        let mut lines = Lines {
            rest: text.lines(),
            number: 0,
        };
        lines
            .puzzle()
            .map_err(|cause| Error::at_line(file, lines.number.max(1), cause))
    }

    /// A hash of what the puzzle is, whatever its file's name, spacing, order of tiles or names of
    /// colours.
    pub(crate) fn content_hash(&self) -> String {
        let sorted_of = |cells: &[Cell], colour: usize| {
            let own = cells
                .iter()
                .zip(&self.colours)
                .filter(|(_, own)| **own == colour);
            let mut own: Vec<_> = own.map(|(&cell, _)| cell).collect();
            own.sort();
            own
        };
        let mut tiles = Vec::new();
        for colour in 0..self.colours.len() {
            let pairs = sorted_of(&self.sources, colour)
                .into_iter()
                .zip(sorted_of(&self.destinations, colour));
            tiles.extend(pairs.map(|(source, destination)| (source, destination, colour)));
        }
        tiles.sort();
        let (sources, destinations, colours): (_, _, Vec<_>) = tiles.into_iter().collect();
        let mut ordered = Self {
            sources,
            destinations,
            ..self.clone()
        };
        ordered.set_colours(&colours);
        files::fingerprint(blake3::hash(ordered.to_string().as_bytes()))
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
        let marks: Vec<_> = self
            .free
            .iter()
            .map(|free| if free { b'.' } else { b'#' })
            .collect();
        for row in marks.chunks(self.cols) {
            writeln!(out, "{}", String::from_utf8_lossy(row))?;
        }
        writeln!(out, "{}", self.sources.len())?;
        for (tile, (from, to)) in self.sources.iter().zip(&self.destinations).enumerate() {
            write!(out, "{} {} {} {}", from.row, from.col, to.row, to.col)?;
            if self.has_colours() {
                write!(out, " {}", self.colours[tile])?;
            }
            writeln!(out)?;
        }
        Ok(())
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
        for row in 0..rows {
            self.grid_row(&mut puzzle, row)?;
        }
        let [tiles] = self.numbers("the number of tiles")?;
        Puzzle::check_tile_count(tiles)?;
        let mut colours = Vec::new();
        for tile in 1..=tiles {
            let what = format!("tile {tile} of {tiles}, `ROW COL ROW COL`");
            let numbers = self.some_numbers(&what, 4..=5)?;
            let cell = |first: usize| Cell {
                row: numbers[first],
                col: numbers[first + 1],
            };
            puzzle.add_tile(cell(0), cell(2))?;
            colours.push(numbers.get(4).copied());
            if colours[0].is_some() != colours[tile - 1].is_some() {
                let (with, without) = if colours[0].is_some() {
                    (1, tile)
                } else {
                    (tile, 1)
                };
                return Err(format!(
                    "tile {with} has a fifth number, its colour, but tile {without} has none; give \
                     a colour to all tiles or to none"
                ));
            }
        }
        if colours[0].is_some() {
            puzzle.set_colours(&colours);
        }
        // A solution may follow.
        let extra = match self.next() {
            Some(line) if Direction::parse_all(line).is_ok() => self.next(),
            other => other,
        };
        match extra {
            Some(extra) => Err(format!(
                "`{}` follows the last tile, number {tiles}",
                excerpt(extra)
            )),
            None => Ok(puzzle),
        }
    }

    /// Reads which cells of one row are free.
    fn grid_row(&mut self, puzzle: &mut Puzzle, index: usize) -> Result<(), String> {
        let Puzzle { rows, cols, .. } = *puzzle;
        let row = index + 1;
        let line = self
            .next()
            .ok_or_else(|| format!("the file ends before row {row} of {rows}"))?;
        let marks = || line.chars().filter(|mark| !mark.is_whitespace());
        if let Some(mark) = marks().find(|&mark| mark != '.' && mark != '#') {
            return Err(format!(
                "row {row} of {rows} holds {mark:?}, but a cell is `.` or `#`"
            ));
        }
        let cells = marks().count();
        if cells != cols {
            return Err(format!(
                "this row has {cells} cells, but the header says {cols} columns"
            ));
        }
        for (cell, mark) in (index * cols..).zip(marks()) {
            puzzle.free.set(cell, mark == '.');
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
        let numbers = self.some_numbers(what, COUNT..=COUNT)?;
        Ok(std::array::from_fn(|index| numbers[index]))
    }

    fn some_numbers(
        &mut self,
        what: &str,
        counts: RangeInclusive<usize>,
    ) -> Result<Vec<usize>, String> {
        let line = self
            .next()
            .ok_or_else(|| format!("the file ends before {what}"))?;
        let numbers: Option<Vec<usize>> = line
            .split_whitespace()
            .map(|word| word.parse().ok())
            .collect();
        numbers
            .filter(|numbers| counts.contains(&numbers.len()))
            .ok_or_else(|| {
                format!(
                    "expected {what}, in whole numbers from 0 up, but found `{}`",
                    excerpt(line)
                )
            })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::games::slider::rules::puzzle::tests::coloured_puzzles;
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

    #[test]
    fn both_forms_with_colours_give_one_hash_and_all_different_colours_give_the_plain_one() {
        let hash = |text: &str| text.parse::<Puzzle>().unwrap().content_hash();
        let letters = "a_A\n_#_\naA#\n";
        for same in [
            "b . B \r\n. # .\r\nb B #\r\n\r\n1",
            "3 3\n...\n.#.\n..#\n2\n2 0 0 2 9\n0 0 2 1 9\nR",
        ] {
            assert_eq!(hash(same), hash(letters));
        }
        assert_ne!(hash("a_A\n_#_\nbB#"), hash(letters));
        assert_eq!(
            hash(&SAMPLE.replace("2 3\n1 1 0 3", "2 3 5\n1 1 0 3 4")),
            hash(SAMPLE)
        );
        assert!(
            letters
                .parse::<Puzzle>()
                .unwrap()
                .is_solved_by(&[Direction::Right])
        );
    }

    #[test]
    fn mistakes_with_colours_are_named_with_their_line() {
        for (text, message) in [
            (
                "a_A\n\n_a_",
                "puzzle:3: this grid of letters has 2 tiles `a` and 1 destination `A`",
            ),
            ("a_A\n_B_", "puzzle:2: this grid of letters has 0 tiles `b`"),
            (
                "a_A\n__",
                "puzzle:2: this row has 2 cells, but the first has 3",
            ),
            ("a_A\n3\n___", "puzzle:2: this row holds '3'"),
            ("...\n...", "puzzle:1: there are 0 tiles"),
            (
                "1 4\n....\n2\n0 0 0 3 1\n0 1 0 2",
                "puzzle:5: tile 1 has a fifth number",
            ),
        ] {
            let error = text.parse::<Puzzle>().unwrap_err().to_string();
            assert!(error.starts_with(message), "{error}");
        }
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn written_puzzles_read_back(puzzle in coloured_puzzles()) {
            prop_assert_eq!(puzzle.to_string().parse::<Puzzle>().unwrap(), puzzle);
        }

        #[test]
        fn any_text_is_refused_or_reads_back(text in prop_oneof![mangled(SAMPLE), mangled("a_A\n_#_\naA#\n1")]) {
            if let Ok(puzzle) = text.parse::<Puzzle>() {
                prop_assert_eq!(puzzle.to_string().parse::<Puzzle>().unwrap(), puzzle);
            }
        }
    }
}
