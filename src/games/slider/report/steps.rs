//! A Tile-Slider puzzle drawn after each of some moves.

use maud::{Markup, html};

use crate::Direction;
use crate::games::slider::{Cell, Puzzle};
use crate::words::printable;

/// Okabe and Ito's colours. Tiles also bear letters, so they need not all differ.
const COLOURS: [&str; 6] = [
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9",
];
const PANELS_A_ROW: usize = 4;
/// The longer side of a panel, and the room round it.
const PANEL: f64 = 240.0;
const MARGIN: f64 = 32.0;

/// The letter that stands for a tile. Its destination has the small one.
pub fn tile_letter(tile: usize) -> char {
    char::from(b'A' + tile as u8)
}

/// The start and the state after each move, each with its caption.
pub fn states(puzzle: &Puzzle, moves: &[Direction]) -> Vec<(String, Vec<Cell>)> {
    let mut states = vec![("Start".to_owned(), puzzle.sources().to_vec())];
    for (number, &direction) in (1..).zip(moves) {
        let mut tiles = states[number - 1].1.clone();
        puzzle.slide(&mut tiles, direction);
        states.push((format!("Move {number}: {direction}"), tiles));
    }
    states
}

pub fn svg(name: &str, puzzle: &Puzzle, moves: &[Direction]) -> String {
    let states = states(puzzle, moves);
    let scale = PANEL / puzzle.rows().max(puzzle.cols()) as f64;
    let [across, down] = [
        (scale * puzzle.cols() as f64).max(100.0),
        scale * puzzle.rows() as f64,
    ]
    .map(|side| side + MARGIN);
    let width = (MARGIN + across * states.len().min(PANELS_A_ROW) as f64)
        .max(320.0)
        .ceil();
    let height = (2.0 * MARGIN + down * states.len().div_ceil(PANELS_A_ROW) as f64).ceil();
    let title = format!(
        "{}: {}",
        printable(name),
        if puzzle.is_solved_by(moves) {
            "solved"
        } else {
            "not solved"
        }
    );
    let markup = html! {
        svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width=(width) height=(height)
            viewBox={ "0 0 " (width) " " (height) } font-family="Helvetica, Arial, sans-serif" {
            defs { (grid(puzzle)) }
            rect width="100%" height="100%" fill="white" {}
            text x=(MARGIN) y="26" font-size="16" font-weight="bold" { (title) }
            @for (index, (caption, tiles)) in states.iter().enumerate() {
                @let (x, y) = (MARGIN + across * (index % PANELS_A_ROW) as f64, 2.0 * MARGIN + down * (index / PANELS_A_ROW) as f64);
                text x=(x) y=(y - 7.0) font-size="14" { (caption) }
                g transform={ "translate(" (x) " " (y) ") scale(" (scale) ")" } {
                    use xlink:href="#grid" {}
                    @for (tile, &cell) in tiles.iter().enumerate() { (piece(tile, cell, true)) }
                }
            }
        }
    };
    markup.into_string() + "\n"
}

/// What no move changes, one unit a cell.
fn grid(puzzle: &Puzzle) -> Markup {
    let cells =
        (0..puzzle.rows()).flat_map(|row| (0..puzzle.cols()).map(move |col| Cell { row, col }));
    let obstacles: String = cells
        .filter(|&cell| !puzzle.is_free(cell))
        .map(|cell| format!("M{} {}h1v1h-1z", cell.col, cell.row))
        .collect();
    html! {
        g id="grid" {
            rect width=(puzzle.cols()) height=(puzzle.rows()) fill="#eef1f4" {}
            path d=(obstacles) fill="#4a515a" {}
            @for (tile, &cell) in puzzle.destinations().iter().enumerate() { (piece(tile, cell, false)) }
        }
    }
}

/// A tile, or the outline of its destination.
fn piece(tile: usize, cell: Cell, is_tile: bool) -> Markup {
    let (colour, letter) = (COLOURS[tile % COLOURS.len()], tile_letter(tile));
    html! {
        g transform={ "translate(" (cell.col) " " (cell.row) ") scale(0.01)" } {
            rect x="10" y="10" width="80" height="80" rx="14" fill=(if is_tile { colour } else { "white" }) stroke=(colour) stroke-width="8" {}
            text x="50" y="70" font-size="56" text-anchor="middle" fill=(if is_tile { "white" } else { colour }) {
                (if is_tile { letter } else { letter.to_ascii_lowercase() })
            }
        }
    }
}
