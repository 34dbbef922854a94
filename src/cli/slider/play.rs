//! `harness slider play`.

use std::path::PathBuf;

use crate::cli::console::{self, say};
use crate::cli::interactive::{self, Playable};
use crate::games::slider::drawing::{View, draw, places};
use crate::games::slider::report::steps::{self, Panel};
use crate::games::slider::{Cell, MAX_MOVES, Puzzle, dataset};
use crate::report::replay::Room;
use crate::words::{counted, printable};
use crate::{Direction, Error, Result, files};

#[derive(clap::Args)]
pub struct Play {
    /// A puzzle file
    puzzle: PathBuf,
    /// Letters U, D, L and R; without them, you play
    moves: Option<String>,
    /// Also draw the steps into this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

pub fn play(args: Play) -> Result<()> {
    let puzzle = dataset::read_puzzle(&args.puzzle)?;
    let given = args.moves.as_deref().map(parse_moves).transpose()?;
    if let Some(svg) = &args.svg {
        super::check_output(svg, &args.puzzle)?;
    }
    let name = args.puzzle.file_name().unwrap_or_default();
    let name = printable(&name.to_string_lossy());
    let moves = match given {
        Some(moves) => show(&puzzle, &moves).map(|()| moves)?,
        None => play_by_hand(&name, &puzzle)?,
    };
    match &args.svg {
        Some(svg) => files::write(svg, steps::svg(&name, &puzzle, &moves)),
        None => Ok(()),
    }
}

fn parse_moves(letters: &str) -> Result<Vec<Direction>> {
    let moves = Direction::parse_all(letters).map_err(Error::Input)?;
    if moves.len() > MAX_MOVES {
        return Err(Error::Input(format!(
            "there are more moves than the limit, {MAX_MOVES}"
        )));
    }
    Ok(moves)
}

/// Where all the grids would be too much to read, each step gives only the tiles' places.
fn show(puzzle: &Puzzle, moves: &[Direction]) -> Result<()> {
    const MOST_CELLS: usize = 2_000_000;
    const WIDEST: usize = 120;
    let cells = puzzle.rows() * puzzle.cols() * (moves.len() + 1);
    let has_grids = cells <= MOST_CELLS && puzzle.cols() <= WIDEST;
    if !has_grids {
        say("The grids are too large to print, so each step gives its tiles' rows and columns.")?;
    }
    for Panel { caption, tiles } in steps::steps(puzzle, moves) {
        console::print(match has_grids {
            true => format!(
                "{caption}\n{}\n",
                draw(puzzle, &tiles, &View::whole(puzzle))
            ),
            false => format!("{caption}  {}\n", places(puzzle, &tiles)),
        })?;
    }
    say(status(puzzle, moves))
}

fn play_by_hand(name: &str, puzzle: &Puzzle) -> Result<Vec<Direction>> {
    let mut game = ByHand {
        name,
        puzzle,
        tiles: puzzle.sources().to_vec(),
        moves: Vec::new(),
    };
    interactive::play(&mut game)?;
    Ok(game.moves)
}

fn status(puzzle: &Puzzle, moves: &[Direction]) -> String {
    let state = if puzzle.is_solved_by(moves) {
        "Solved in"
    } else {
        "Not solved after"
    };
    let count = counted(moves.len(), "move");
    match moves {
        [] => format!("{state} {count}"),
        _ => format!("{state} {count}: {}", Direction::spell(moves)),
    }
}

struct ByHand<'a> {
    name: &'a str,
    puzzle: &'a Puzzle,
    tiles: Vec<Cell>,
    moves: Vec<Direction>,
}

impl Playable for ByHand<'_> {
    const CAN_UNDO: bool = true;

    fn draw(&self, room: Option<Room>) -> String {
        /// The title, the key, the status and the blank lines between them.
        const OTHER_LINES: usize = 6;
        let view = match room {
            Some(room) => View::following(self.puzzle, &self.tiles, room.less(OTHER_LINES)),
            None => View::whole(self.puzzle),
        };
        format!(
            "{}: bring each small letter to its capital\n\n{}\n{}\n",
            self.name,
            draw(self.puzzle, &self.tiles, &view),
            status(self.puzzle, &self.moves)
        )
    }

    fn slide(&mut self, direction: Direction) {
        let before = self.tiles.clone();
        self.puzzle.slide(&mut self.tiles, direction);
        if self.tiles != before {
            self.moves.push(direction);
        }
    }

    fn undo(&mut self) {
        let mut moves = std::mem::take(&mut self.moves);
        moves.pop();
        self.restart();
        for direction in moves {
            self.slide(direction);
        }
    }

    fn restart(&mut self) {
        self.tiles = self.puzzle.sources().to_vec();
        self.moves.clear();
    }

    fn is_over(&self) -> bool {
        self.puzzle.astray(&self.tiles) == 0
    }
}
