//! A stored solution, step by step, with the shortest known one beside it.

mod picture;
mod scene;

use std::collections::HashMap;
use std::sync::Arc;

use self::scene::{PuzzleScene, Track};
use super::Puzzle;
use super::figures::Shortest;
use super::record::{FILENAME, LENGTH, MOVES, OPTIMAL, PUZZLE, PUZZLES_SCHEMA, TEXT};
use crate::analysis::Group;
use crate::domain::Row;
use crate::report::findings::listed;
use crate::report::replay::Replay;
use crate::store::GameResults;
use crate::words::counted;
use crate::{Direction, Error, Result};

/// The text of each stored puzzle, by its hash.
pub struct StoredPuzzles(HashMap<Arc<str>, Arc<str>>);

impl StoredPuzzles {
    pub fn read(results: GameResults) -> Result<Self> {
        let inputs = results.inputs(&PUZZLES_SCHEMA)?;
        let texts = inputs
            .iter()
            .map(|input| (input.get(PUZZLE).clone(), input.get(TEXT).clone()));
        Ok(Self(texts.collect()))
    }

    pub fn of(&self, row: &Row) -> Result<Puzzle, String> {
        let text = self
            .0
            .get(row.get(PUZZLE))
            .ok_or("puzzles.parquet lacks its puzzle")?;
        text.parse()
            .map_err(|_| "its puzzle in puzzles.parquet is damaged".into())
    }
}

pub fn on_request(results: GameResults, group: &Group, row: &Row) -> Result<Replay> {
    let refuse = |cause: String| {
        let (label, name) = (group.label(), row.get(FILENAME));
        Error::Input(format!("{label}, {name}, cannot be replayed: {cause}"))
    };
    if row.get(MOVES).is_none() {
        return Err(refuse(no_solution(results, row)));
    }
    let puzzles = StoredPuzzles::read(results).map_err(|error| {
        refuse(format!(
            "{error}; a run stores its puzzles when it finishes"
        ))
    })?;
    assemble(row, &puzzles, &Shortest::among(results.rows)).map_err(refuse)
}

fn no_solution(results: GameResults, row: &Row) -> String {
    let solves_it =
        |other: &&Row| other.get(PUZZLE) == row.get(PUZZLE) && other.get(LENGTH).is_some();
    let solvers = results.rows.iter().filter(solves_it);
    let cure = match listed(solvers.map(|other| other.variant.to_string())) {
        names if names.is_empty() => {
            "no variant solved it, and only solutions can be replayed".into()
        }
        names => format!("this puzzle can be replayed for {names}"),
    };
    format!("it ended as {}, without a solution; {cure}", row.outcome)
}

/// The row must have a solution.
pub fn assemble(row: &Row, puzzles: &StoredPuzzles, shortest: &Shortest) -> Result<Replay, String> {
    let puzzle = puzzles.of(row)?;
    let best = shortest.on_puzzle_of(row).unwrap_or(row);
    let track = |row: &Row| {
        let moves = Direction::parse_all(row.get(MOVES).map_or("", |moves| moves))?;
        puzzle.confirm(&moves)?;
        Ok::<_, String>(Track::new(&puzzle, &row.variant, moves))
    };
    let (own, other) = (track(row)?, track(best)?);
    let best_is = if best.get(OPTIMAL) {
        "the fewest possible"
    } else {
        "the fewest known"
    };
    let (length, least) = (own.moves.len(), other.moves.len());
    let summary = match counted(length, "move") {
        moves if length == least => format!("It took {moves}, which is {best_is}."),
        moves => format!("It took {moves}; {} took {least}, {best_is}.", best.variant),
    };
    Ok(Replay {
        title: format!("{}, {}", row.variant, row.get(FILENAME)),
        summary,
        last_step: length,
        marks: Vec::new(),
        scene: Box::new(PuzzleScene {
            name: row.get(FILENAME).clone(),
            is_shortest_proven: best.get(OPTIMAL),
            puzzle,
            own,
            shortest: other,
        }),
    })
}
