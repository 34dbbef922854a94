//! `harness slider play`.

use crate::cli::console::{self, painted, say};
use crate::cli::interactive::{self, Playable};
use crate::cli::{Passed, args};
use crate::games::slider::report::steps::{self, tile_letter};
use crate::games::slider::{Cell, MAX_MOVES, Puzzle, dataset};
use crate::words::{counted, printable};
use crate::{Direction, Error, Result, files};

pub fn play(args: args::Play) -> Result<Passed> {
    let puzzle = dataset::read_puzzle(&args.puzzle)?;
    let given = args
        .moves
        .as_deref()
        .map(Direction::parse_all)
        .transpose()
        .map_err(Error::Input)?;
    if given.as_ref().is_some_and(|moves| moves.len() > MAX_MOVES) {
        return Err(Error::Input(format!(
            "there are more moves than the limit, {MAX_MOVES}"
        )));
    }
    args.svg
        .iter()
        .try_for_each(|svg| super::check_output(svg, &args.puzzle))?;
    let name = printable(
        &args
            .puzzle
            .file_name()
            .unwrap_or_default()
            .to_string_lossy(),
    );
    let moves = match given {
        Some(moves) => {
            for (caption, tiles) in steps::states(&puzzle, &moves) {
                console::print(format!("{caption}\n{}\n", draw(&puzzle, &tiles)))?;
            }
            say(verdict(&puzzle, &moves))?;
            moves
        }
        None => {
            let mut attempt = Attempt {
                name: &name,
                puzzle: &puzzle,
                tiles: puzzle.sources().to_vec(),
                moves: Vec::new(),
            };
            interactive::play(&mut attempt)?;
            attempt.moves
        }
    };
    args.svg
        .iter()
        .try_for_each(|svg| files::write(svg, steps::svg(&name, &puzzle, &moves)))
        .map(|()| true)
}

fn verdict(puzzle: &Puzzle, moves: &[Direction]) -> String {
    let (count, letters) = (counted(moves.len(), "move"), Direction::spell(moves));
    let state = if puzzle.is_solved_by(moves) {
        "Solved in"
    } else {
        "Not solved after"
    };
    format!(
        "{state} {count}{}{letters}",
        if moves.is_empty() { "" } else { ": " }
    )
}

/// Tiles are capital letters and their destinations small ones; a star marks a tile that is home.
fn draw(puzzle: &Puzzle, tiles: &[Cell]) -> String {
    const COLOURS: [u8; 6] = [25, 166, 29, 132, 136, 31];
    let (white, light, dark) = (231, 254, 240);
    let square = |cell: Cell| {
        let [tile, home] = [tiles, puzzle.destinations()]
            .map(|cells| cells.iter().position(|&other| other == cell));
        match (tile, home) {
            (Some(tile), _) => painted(
                &format!(
                    "{}{}",
                    tile_letter(tile),
                    if home == Some(tile) { '*' } else { ' ' }
                ),
                white,
                COLOURS[tile % 6],
            ),
            (None, Some(tile)) => painted(
                &format!("{} ", tile_letter(tile).to_ascii_lowercase()),
                COLOURS[tile % 6],
                light,
            ),
            _ if puzzle.is_free(cell) => painted(". ", 248, light),
            _ => painted("# ", dark, dark),
        }
    };
    (0..puzzle.rows())
        .map(|row| {
            String::from_iter((0..puzzle.cols()).map(|col| square(Cell { row, col }))) + "\n"
        })
        .collect()
}

struct Attempt<'a> {
    name: &'a str,
    puzzle: &'a Puzzle,
    tiles: Vec<Cell>,
    moves: Vec<Direction>,
}

impl Playable for Attempt<'_> {
    const CAN_UNDO: bool = true;

    fn draw(&self) -> String {
        let (board, verdict) = (
            draw(self.puzzle, &self.tiles),
            verdict(self.puzzle, &self.moves),
        );
        format!(
            "{}: bring each capital letter to its small one\n\n{board}\n{verdict}\n",
            self.name
        )
    }

    fn slide(&mut self, direction: Direction) {
        let before = self.tiles.clone();
        self.puzzle.slide(&mut self.tiles, direction);
        self.moves
            .extend((self.tiles != before).then_some(direction));
    }

    fn undo(&mut self) {
        let mut moves = std::mem::take(&mut self.moves);
        moves.pop();
        self.restart();
        moves
            .into_iter()
            .for_each(|direction| self.slide(direction));
    }

    fn restart(&mut self) {
        (self.tiles, self.moves) = (self.puzzle.sources().to_vec(), Vec::new());
    }

    fn is_over(&self) -> bool {
        self.tiles == self.puzzle.destinations()
    }
}
