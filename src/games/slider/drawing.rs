//! A puzzle in a terminal.

use std::collections::HashMap;

use super::report::steps::tile_letter;
use super::{Cell, Puzzle};
use crate::report::colours::{Colours, painted};
use crate::report::replay::Room;

/// Each cell takes so many letters.
pub const CELL_WIDTH: usize = 2;

/// For each cell that a tile has been on, the last such tile.
pub type Trails = HashMap<Cell, usize>;

/// The rows and columns of a grid that are shown. `None` stands for some that are left out.
pub struct View {
    rows: Vec<Option<usize>>,
    cols: Vec<Option<usize>>,
}

impl View {
    pub fn whole(puzzle: &Puzzle) -> Self {
        Self {
            rows: (0..puzzle.rows()).map(Some).collect(),
            cols: (0..puzzle.cols()).map(Some).collect(),
        }
    }

    /// Every tile and, if there is room, every destination, with as much round them as fits.
    pub fn following(puzzle: &Puzzle, tiles: &[Cell], room: Room) -> Self {
        let cells = || tiles.iter().chain(puzzle.destinations());
        let rows: Vec<_> = cells().map(|cell| cell.row).collect();
        let cols: Vec<_> = cells().map(|cell| cell.col).collect();
        Self {
            rows: lines_near(&rows, puzzle.rows(), room.lines),
            cols: lines_near(&cols, puzzle.cols(), room.columns / CELL_WIDTH),
        }
    }

    /// A line that says where the tiles are, if some of the grid is left out.
    pub fn key(&self, puzzle: &Puzzle, tiles: &[Cell]) -> Option<String> {
        let is_folded = self.rows.contains(&None) || self.cols.contains(&None);
        is_folded.then(|| format!("~ hides cells. Rows and columns: {}", places(puzzle, tiles)))
    }

    /// The cells that are shown of a straight line, with both its ends.
    pub fn between(&self, from: Cell, to: Cell) -> impl Iterator<Item = Cell> {
        let within = |shown: &[Option<usize>], a: usize, b: usize| -> Vec<usize> {
            let all = shown.iter().flatten().copied();
            all.filter(|line| (a.min(b)..=a.max(b)).contains(line))
                .collect()
        };
        let cols = within(&self.cols, from.col, to.col);
        let cells_of = move |row| cols.clone().into_iter().map(move |col| Cell { row, col });
        within(&self.rows, from.row, to.row)
            .into_iter()
            .flat_map(cells_of)
    }
}

/// Of `all` rows or columns, those nearest to some wanted ones, in at most `room` places. Where even
/// the wanted ones do not fit, the last go first.
fn lines_near(wanted: &[usize], all: usize, room: usize) -> Vec<Option<usize>> {
    let within = |wanted: &[usize], reach: usize| {
        let is_near = |line: &usize| wanted.iter().any(|own| own.abs_diff(*line) <= reach);
        let mut lines: Vec<_> = (0..all).map(|line| Some(line).filter(is_near)).collect();
        lines.dedup();
        lines
    };
    let fits = |wanted: &[usize], reach: usize| within(wanted, reach).len() <= room;
    let count = (1..=wanted.len()).rfind(|&count| fits(&wanted[..count], 0));
    let wanted = &wanted[..count.unwrap_or(1)];
    let reaches: Vec<usize> = (1..all).collect();
    within(
        wanted,
        reaches.partition_point(|&reach| fits(wanted, reach)),
    )
}

/// Without line ends.
pub fn lines(puzzle: &Puzzle, tiles: &[Cell], trails: &Trails, view: &View) -> Vec<String> {
    let cell = |row: Option<usize>, col: Option<usize>| match row.zip(col) {
        Some((row, col)) => draw_cell(puzzle, tiles, trails, Cell { row, col }),
        None => "~ ".into(),
    };
    let line = |&row: &Option<usize>| view.cols.iter().map(|&col| cell(row, col)).collect();
    view.rows.iter().map(line).collect()
}

pub fn draw(puzzle: &Puzzle, tiles: &[Cell], view: &View) -> String {
    let mut lines = lines(puzzle, tiles, &Trails::new(), view);
    lines.extend(view.key(puzzle, tiles));
    lines.join("\n") + "\n"
}

/// Each tile's row and column, as in `a 3,4  b 0,7`.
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

/// Tiles are small letters and their destinations capitals. A star marks a tile that is home,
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
            &format!("{} ", tile_letter(colour).to_ascii_uppercase()),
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
