//! A solved puzzle with each tile's trail, as SVG. A cell is one unit.

use maud::{Markup, html};

use super::scene::Track;
use crate::games::slider::report::steps::{Window, obstacles, paint, piece};
use crate::games::slider::{Cell, Puzzle};

/// The part of the grid that the tiles visit, and a little more.
pub fn window(puzzle: &Puzzle, tracks: &[&Track]) -> Window {
    const MARGIN: usize = 3;
    let cells = || {
        tracks
            .iter()
            .flat_map(|track| track.places.iter().flatten())
    };
    let span = |of: fn(&Cell) -> usize, all: usize| {
        let (low, high) = (
            cells().map(of).min().unwrap_or(0),
            cells().map(of).max().unwrap_or(0),
        );
        low.saturating_sub(MARGIN)..(high + 1 + MARGIN).min(all)
    };
    Window {
        rows: span(|cell| cell.row, puzzle.rows()),
        cols: span(|cell| cell.col, puzzle.cols()),
    }
}

/// A cell's side in pixels. A narrow grid may be tall, rather than a thin strip.
fn cell_side(Window { rows, cols }: &Window) -> f64 {
    /// What a phone has room for.
    const WIDEST: f64 = 350.0;
    const NARROWEST: f64 = 160.0;
    const TALLEST: f64 = 720.0;
    const LARGEST: f64 = 48.0;
    let (rows, cols) = (rows.len() as f64, cols.len() as f64);
    let fitting = WIDEST / rows.max(cols);
    fitting
        .max(NARROWEST / cols)
        .min(TALLEST / rows)
        .min(LARGEST)
}

/// A trail has a point for each step, from which the script takes its tile's places. `astray` are
/// the cells that get a ring.
pub fn svg(puzzle: &Puzzle, track: &Track, window: &Window, astray: &[Cell]) -> Markup {
    /// Where cells have fewer pixels than this, tiles are drawn larger than their cells.
    const LEGIBLE_SIDE: f64 = 20.0;
    let Window { rows, cols } = window;
    let side = cell_side(window);
    let size = (LEGIBLE_SIDE / side).max(1.0);
    let trail = |tile: usize| {
        let point = |tiles: &Vec<Cell>| format!("{},{}", tiles[tile].col, tiles[tile].row);
        track.places.iter().map(point).collect::<Vec<_>>().join(" ")
    };
    // Trails that share a line are set a little apart.
    let (tiles, colours) = (puzzle.destinations().len(), puzzle.colours());
    let offset = |tile: usize| format!("{:.2}", 0.25 + 0.5 * (tile as f64 + 0.5) / tiles as f64);
    let (left, top, width, height) = (cols.start, rows.start, cols.len(), rows.len());
    html! {
        svg viewBox={ (left) " " (top) " " (width) " " (height) } role="img"
            style=(format!("width: {:.0}px; max-width: 100%", side * width as f64)) {
            rect x=(left) y=(top) width=(width) height=(height) fill="#eef1f4" {}
            path d=(obstacles(puzzle, window)) fill="#b4bbc4" {}
            @for tile in 0..tiles {
                polyline points=(trail(tile)) stroke=(paint(colours[tile]))
                    transform={ "translate(" (offset(tile)) " " (offset(tile)) ")" } {}
            }
            @for (&colour, &cell) in colours.iter().zip(puzzle.destinations()) {
                (piece(colour, cell, false, size))
            }
            @for cell in astray {
                circle cx=(cell.col as f64 + 0.5) cy=(cell.row as f64 + 0.5) r=(format!("{:.2}", 0.8 * size)) {}
            }
            g.tiles {
                @for (&colour, &cell) in colours.iter().zip(&track.places[track.moves.len()]) {
                    (piece(colour, cell, true, size))
                }
            }
        }
    }
}
