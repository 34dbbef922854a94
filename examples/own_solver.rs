//! A 2048 solver of your own, beside the built-in ones:
//! `cargo run --release --example own_solver -- run examples/own_solver.yaml`

use harness::game2048::{Board, Solver};
use harness::{Context, Description, Direction, Param, Solvers, Stop};

/// Plays for points and for room, one move ahead.
struct Roomy {
    cell_worth: u32,
}

impl Solver for Roomy {
    fn choose(&mut self, board: Board, context: &mut Context) -> Result<Direction, Stop> {
        context.count(4, 1);
        let worth = |direction: &Direction| {
            let (slid, points) = board.slide(*direction)?;
            let empty_cells = slid.tiles().iter().filter(|&&tile| tile == 0).count();
            Some(points + self.cell_worth * empty_cells as u32)
        };
        board
            .legal_moves()
            .max_by_key(worth)
            .ok_or_else(|| Stop::Error("no legal move".into()))
    }
}

fn main() -> std::process::ExitCode {
    let about = Description::new("roomy", "plays for points and for room").param(
        Param::integer("cell_worth", 8, 0..=1000).about("the points that an empty cell is worth"),
    );
    harness::main(Solvers::built_in().with_game2048(about, |params| Roomy {
        cell_worth: params.integer("cell_worth") as u32,
    }))
}
