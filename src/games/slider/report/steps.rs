//! A Tile-Slider puzzle drawn after each of some moves.

use std::ops::Range;

use maud::{Markup, html};

use crate::Direction;
use crate::games::slider::{Cell, Puzzle};
use crate::words::printable;

/// Okabe and Ito's colours. Tiles also bear letters, so they need not all differ.
const COLOURS: [&str; 6] = [
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9",
];
const PANELS_PER_ROW: usize = 4;
/// The longer side of a panel, and the room round it.
const PANEL: f64 = 240.0;
const MARGIN: f64 = 32.0;

pub fn paint(colour: usize) -> &'static str {
    COLOURS[colour % COLOURS.len()]
}

/// The letter that stands for the tiles of a colour. Their destinations have the capital, as in a
/// puzzle file's grid of letters.
pub fn tile_letter(colour: usize) -> char {
    char::from(b'a' + colour as u8)
}

/// The part of a grid that is drawn.
pub struct Window {
    pub rows: Range<usize>,
    pub cols: Range<usize>,
}

/// Where the tiles stand at the start, or after a move.
pub struct Panel {
    pub caption: String,
    pub tiles: Vec<Cell>,
}

pub fn steps(puzzle: &Puzzle, moves: &[Direction]) -> Vec<Panel> {
    let mut tiles = puzzle.sources().to_vec();
    let mut steps = vec![Panel {
        caption: "Start".into(),
        tiles: tiles.clone(),
    }];
    for (number, &direction) in (1..).zip(moves) {
        puzzle.slide(&mut tiles, direction);
        steps.push(Panel {
            caption: format!("Move {number}: {direction}"),
            tiles: tiles.clone(),
        });
    }
    steps
}

pub fn svg(name: &str, puzzle: &Puzzle, moves: &[Direction]) -> String {
    /// Room for a caption, and for the title.
    const NARROWEST_PANEL: f64 = 100.0;
    const NARROWEST_PAGE: f64 = 320.0;
    let steps = steps(puzzle, moves);
    let scale = PANEL / puzzle.rows().max(puzzle.cols()) as f64;
    let across = (scale * puzzle.cols() as f64).max(NARROWEST_PANEL) + MARGIN;
    let down = scale * puzzle.rows() as f64 + MARGIN;
    let columns = steps.len().min(PANELS_PER_ROW) as f64;
    let rows = steps.len().div_ceil(PANELS_PER_ROW) as f64;
    let width = (MARGIN + across * columns).max(NARROWEST_PAGE).ceil();
    let height = (2.0 * MARGIN + down * rows).ceil();
    let state = if puzzle.is_solved_by(moves) {
        "solved"
    } else {
        "not solved"
    };
    let markup = html! {
        svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"
            width=(width) height=(height) viewBox={ "0 0 " (width) " " (height) }
            font-family="Helvetica, Arial, sans-serif" {
            defs { (grid(puzzle)) }
            rect width="100%" height="100%" fill="white" {}
            text x=(MARGIN) y="26" font-size="16" font-weight="bold" {
                (printable(name)) ": " (state)
            }
            @for (index, step) in steps.iter().enumerate() {
                @let x = MARGIN + across * (index % PANELS_PER_ROW) as f64;
                @let y = 2.0 * MARGIN + down * (index / PANELS_PER_ROW) as f64;
                text x=(x) y=(y - 7.0) font-size="14" { (step.caption) }
                g transform={ "translate(" (x) " " (y) ") scale(" (scale) ")" } {
                    use xlink:href="#grid" {}
                    @for (&colour, &cell) in puzzle.colours().iter().zip(&step.tiles) {
                        (piece(colour, cell, true, 1.0))
                    }
                }
            }
        }
    };
    markup.into_string() + "\n"
}

/// What no move changes, one unit a cell.
fn grid(puzzle: &Puzzle) -> Markup {
    let whole = Window {
        rows: 0..puzzle.rows(),
        cols: 0..puzzle.cols(),
    };
    html! {
        g id="grid" {
            rect width=(puzzle.cols()) height=(puzzle.rows()) fill="#eef1f4" {}
            path d=(obstacles(puzzle, &whole)) fill="#4a515a" {}
            @for (&colour, &cell) in puzzle.colours().iter().zip(puzzle.destinations()) {
                (piece(colour, cell, false, 1.0))
            }
        }
    }
}

/// Those within a window, as a path.
pub fn obstacles(puzzle: &Puzzle, window: &Window) -> String {
    let row_of = |row| window.cols.clone().map(move |col| Cell { row, col });
    let cells = window.rows.clone().flat_map(row_of);
    let blocked = cells.filter(|&cell| !puzzle.is_free(cell));
    blocked
        .map(|cell| format!("M{} {}h1v1h-1z", cell.col, cell.row))
        .collect()
}

/// A tile, or the outline of its destination, `size` cells wide.
pub fn piece(colour: usize, cell: Cell, is_tile: bool, size: f64) -> Markup {
    let (letter, colour) = (tile_letter(colour), paint(colour));
    let (fill, text, letter) = if is_tile {
        (colour, "white", letter)
    } else {
        ("white", colour, letter.to_ascii_uppercase())
    };
    html! {
        g transform={ "translate(" (cell.col) " " (cell.row) ")" } {
            g transform=(format!("translate(0.5 0.5) scale({:.4})", size / 100.0)) {
                rect x="-40" y="-40" width="80" height="80" rx="14"
                    fill=(fill) stroke=(colour) stroke-width="8" {}
                text y="20" font-size="56" text-anchor="middle" fill=(text) { (letter) }
            }
        }
    }
}
