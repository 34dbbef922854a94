//! A game of 2048 in a terminal.

use crate::games::game2048::{Board, Game};
use crate::report::colours::{self, Colours, painted};

pub fn draw(game: &Game, seed: u64) -> String {
    let (score, moves) = (game.score(), game.moves());
    let board = draw_board(game.board(), usize::MAX);
    let ending = if game.board().is_dead() {
        "\nGame over.\n"
    } else {
        ""
    };
    format!("Score: {score}   Moves: {moves}   Seed: {seed}\n\n{board}{ending}")
}

/// `room` is in lines.
pub fn draw_board(board: Board, room: usize) -> String {
    let mut lines = String::new();
    let exponents: Vec<u8> = board.own_exponents().collect();
    for row in exponents.chunks(board.size().cols.into()) {
        // In colour, a tile is three lines high if they fit.
        let margin = if colours::has_colour() && room >= 4 * 3 {
            draw_line(row, |_| String::new())
        } else {
            String::new()
        };
        lines.extend([&margin, &draw_line(row, tile_text), &margin].map(String::as_str));
    }
    lines
}

fn tile_text(exponent: u8) -> String {
    match exponent {
        0 => ".".into(),
        _ => (1u32 << exponent).to_string(),
    }
}

fn draw_line(row: &[u8], text: fn(u8) -> String) -> String {
    const BLACK: u8 = 16;
    /// One for each power of two, from the empty cell's on.
    const BACKGROUNDS: [u8; 18] = [
        250, 255, 230, 216, 209, 203, 196, 229, 228, 227, 220, 214, 120, 84, 87, 117, 147, 183,
    ];
    let cell = |&exponent: &u8| {
        let background = BACKGROUNDS[usize::from(exponent) % BACKGROUNDS.len()];
        painted(
            &format!("{:^8}", text(exponent)),
            Colours {
                text: BLACK,
                background,
            },
        )
    };
    row.iter().map(cell).collect::<String>() + "\n"
}
