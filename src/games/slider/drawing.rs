//! A puzzle in a terminal.

use std::collections::HashMap;
use std::ops::Range;

use super::report::steps::tile_letter;
use super::{Cell, Puzzle};
use crate::report::colours::{Colours, painted};
use crate::report::replay::Room;

/// Each cell takes so many letters.
pub const CELL_WIDTH: usize = 2;

/// For each cell that a tile has been on, the last such tile.
pub type Trails = HashMap<Cell, usize>;

/// The part of a grid that is shown.
pub struct Window {
    pub rows: Range<usize>,
    pub cols: Range<usize>,
}

impl Window {
    pub fn whole(puzzle: &Puzzle) -> Self {
        Self {
            rows: 0..puzzle.rows(),
            cols: 0..puzzle.cols(),
        }
    }

    /// As much as fits, as nearly centred on a cell as the edges allow.
    pub fn round(centre: Cell, puzzle: &Puzzle, room: Room) -> Self {
        let span = |centre: usize, most: usize, all: usize| {
            let size = most.clamp(1, all);
            let start = centre.saturating_sub(size / 2).min(all - size);
            start..start + size
        };
        Self {
            rows: span(centre.row, room.lines, puzzle.rows()),
            cols: span(centre.col, room.columns / CELL_WIDTH, puzzle.cols()),
        }
    }

    pub fn is_whole(&self, puzzle: &Puzzle) -> bool {
        self.rows.len() == puzzle.rows() && self.cols.len() == puzzle.cols()
    }
}

/// Without line ends.
pub fn lines(puzzle: &Puzzle, tiles: &[Cell], trails: &Trails, window: &Window) -> Vec<String> {
    let line = |row| {
        let cells = window.cols.clone().map(|col| Cell { row, col });
        cells
            .map(|cell| draw_cell(puzzle, tiles, trails, cell))
            .collect()
    };
    window.rows.clone().map(line).collect()
}

pub fn draw(puzzle: &Puzzle, tiles: &[Cell]) -> String {
    lines(puzzle, tiles, &Trails::new(), &Window::whole(puzzle)).join("\n") + "\n"
}

/// Each tile's row and column, as in `A 3,4  B 0,7`.
pub fn places(puzzle: &Puzzle, tiles: &[Cell]) -> String {
    let place = |(&colour, cell): (&usize, &Cell)| {
        format!("{} {},{}", tile_letter(colour), cell.row, cell.col)
    };
    puzzle
        .colours()
        .iter()
        .zip(tiles)
        .map(place)
        .collect::<Vec<_>>()
        .join("  ")
}

/// Tiles are capital letters and their destinations small ones. A star marks a tile that is home,
/// and a plus a trail.
fn draw_cell(puzzle: &Puzzle, tiles: &[Cell], trails: &Trails, cell: Cell) -> String {
    const PAINTS: [u8; 6] = [25, 166, 29, 132, 136, 31];
    const WHITE: u8 = 231;
    const LIGHT: u8 = 254;
    const GREY: u8 = 248;
    const DARK: u8 = 240;
    let paint = |colour: usize| PAINTS[colour % PAINTS.len()];
    let show = |contents: &str, text, background| painted(contents, Colours { text, background });
    let wanted = puzzle.colour_wanted_on(cell);
    if let Some(tile) = tiles.iter().position(|&other| other == cell) {
        let colour = puzzle.colours()[tile];
        let star = if wanted == Some(colour) { '*' } else { ' ' };
        show(
            &format!("{}{star}", tile_letter(colour)),
            WHITE,
            paint(colour),
        )
    } else if let Some(colour) = wanted {
        show(
            &format!("{} ", tile_letter(colour).to_ascii_lowercase()),
            paint(colour),
            LIGHT,
        )
    } else if let Some(&tile) = trails.get(&cell) {
        show("+ ", paint(puzzle.colours()[tile]), LIGHT)
    } else if puzzle.is_free(cell) {
        show(". ", GREY, LIGHT)
    } else {
        show("# ", DARK, DARK)
    }
}
