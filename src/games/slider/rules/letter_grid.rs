//! A puzzle as a grid of letters, with no header: a small letter is a tile, and its capital a
//! destination.

use std::collections::BTreeMap;

use super::{Cell, Puzzle};
use crate::words::{counted, excerpt};

/// What is wrong, and on which line.
pub struct Fault {
    pub line: usize,
    pub cause: String,
}

/// The cells with one letter, small and capital.
#[derive(Default)]
struct Colour {
    tiles: Vec<Cell>,
    destinations: Vec<Cell>,
}

/// Whether a file's first line is a row of such a grid, rather than a header.
pub fn is_row(line: &str) -> bool {
    line.chars()
        .all(|mark| mark.is_whitespace() || is_cell(mark))
}

fn is_cell(mark: char) -> bool {
    mark.is_ascii_alphabetic() || "#._".contains(mark)
}

pub fn read(text: &str) -> Result<Puzzle, Fault> {
    let numbered = (1..).zip(text.lines().map(str::trim));
    let mut lines: Vec<_> = numbered.filter(|(_, line)| !line.is_empty()).collect();
    // It may give the fewest moves.
    lines.pop_if(|(_, line)| line.parse::<u64>().is_ok());
    let marks = |line: &str| {
        line.chars()
            .filter(|mark| !mark.is_whitespace())
            .collect::<Vec<_>>()
    };
    let at_row = |row: usize, cause: String| Fault {
        line: lines[row].0,
        cause,
    };

    let cols = marks(lines[0].1).len();
    let mut puzzle = Puzzle::empty(lines.len(), cols).map_err(|cause| at_row(0, cause))?;
    let mut colours = BTreeMap::<char, Colour>::new();
    for (row, (_, line)) in lines.iter().enumerate() {
        let marks = marks(line);
        check_row(&marks, lines[0].1, cols).map_err(|cause| at_row(row, cause))?;
        for (col, mark) in marks.into_iter().enumerate() {
            puzzle.free.set(row * cols + col, mark != '#');
            if mark.is_ascii_alphabetic() {
                let colour = colours.entry(mark.to_ascii_lowercase()).or_default();
                let cells = if mark.is_lowercase() {
                    &mut colour.tiles
                } else {
                    &mut colour.destinations
                };
                cells.push(Cell { row, col });
            }
        }
    }

    for (&letter, colour) in &colours {
        let (tiles, destinations) = (colour.tiles.len(), colour.destinations.len());
        if let Some(spare) = colour
            .tiles
            .get(destinations)
            .or(colour.destinations.get(tiles))
        {
            let cause = format!(
                "this grid of letters has {} `{letter}` and {} `{}`; a colour needs as many of each",
                counted(tiles, "tile"),
                counted(destinations, "destination"),
                letter.to_ascii_uppercase()
            );
            return Err(at_row(spare.row, cause));
        }
    }
    let tiles = colours.values().map(|colour| colour.tiles.len()).sum();
    Puzzle::check_tile_count(tiles).map_err(|cause| at_row(0, cause))?;
    let mut letters = Vec::new();
    for (letter, colour) in colours {
        letters.extend(colour.tiles.iter().map(|_| letter));
        puzzle.sources.extend(colour.tiles);
        puzzle.destinations.extend(colour.destinations);
    }
    puzzle.set_colours(&letters);
    Ok(puzzle)
}

fn check_row(marks: &[char], first_row: &str, cols: usize) -> Result<(), String> {
    let context = || {
        let first_row = excerpt(first_row);
        format!(
            "without a header `ROWS COLS`, the file is a grid of letters that starts with `{first_row}`"
        )
    };
    if let Some(mark) = marks.iter().find(|&&mark| !is_cell(mark)) {
        return Err(format!(
            "this row holds {mark:?}, not `#`, `.`, `_` or a letter; {}",
            context()
        ));
    }
    if marks.len() != cols {
        return Err(format!(
            "this row has {}, but the first has {cols}; {}",
            counted(marks.len(), "cell"),
            context()
        ));
    }
    Ok(())
}
