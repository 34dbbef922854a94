//! A stored solution, step by step, with the shortest known one beside it.

mod departure;
mod picture;
mod scene;

use std::collections::HashMap;
use std::sync::Arc;

use self::departure::Departure;
use self::scene::{PuzzleScene, Track};
use super::figures::Shortest;
use super::record::SliderRow;
use super::{Puzzle, Slider, stored_puzzles};
use crate::analysis::Group;
use crate::domain::{Registry, StoredRow};
use crate::report::findings::listed;
use crate::report::replay::{Mark, Replay, ReplayOptions, Replayer};
use crate::store::GameResults;
use crate::words::counted;
use crate::{Direction, Error, Result};

/// The text of each stored puzzle, by its hash.
pub struct StoredPuzzles(HashMap<Arc<str>, Arc<str>>);

impl StoredPuzzles {
    pub fn read(results: GameResults) -> Result<Self> {
        let all = stored_puzzles::read(results)?;
        Ok(Self(
            all.into_iter()
                .map(|stored| (stored.puzzle, stored.text))
                .collect(),
        ))
    }

    pub fn of(&self, row: StoredRow) -> Result<Puzzle, String> {
        let text = self
            .0
            .get(row.puzzle())
            .ok_or("puzzles.parquet lacks its puzzle")?;
        text.parse()
            .map_err(|_| "its puzzle in puzzles.parquet is damaged".into())
    }
}

impl Replayer for Registry<Slider> {
    fn flag(&self) -> &'static str {
        "--puzzle"
    }

    fn replay(
        &self,
        results: GameResults,
        group: &Group,
        row: StoredRow,
        _: &ReplayOptions,
    ) -> Result<Replay> {
        let refuse = |cause: String| {
            let (label, name) = (group.label(), row.filename());
            Error::Input(format!("{label}, {name}, cannot be replayed: {cause}"))
        };
        if row.moves().is_none() {
            return Err(refuse(no_solution(results, row)));
        }
        let puzzles = StoredPuzzles::read(results).map_err(|error| {
            refuse(format!(
                "{error}; a run stores its puzzles when it finishes"
            ))
        })?;
        assemble(row, &puzzles, &Shortest::among(results.table)).map_err(refuse)
    }
}

fn no_solution(results: GameResults, row: StoredRow) -> String {
    let solves_it = |other: &StoredRow| other.puzzle() == row.puzzle() && other.length().is_some();
    let solvers = results.table.rows().filter(solves_it);
    let cure = match listed(solvers.map(|other| other.variant().to_string())) {
        names if names.is_empty() => {
            "no variant solved it, and only solutions can be replayed".into()
        }
        names => format!("this puzzle can be replayed for {names}"),
    };
    format!("it ended as {}, without a solution; {cure}", row.outcome())
}

/// The row must have a solution.
pub fn scene(
    row: StoredRow,
    puzzles: &StoredPuzzles,
    shortest: &Shortest,
) -> Result<PuzzleScene, String> {
    let puzzle = puzzles.of(row)?;
    let best = shortest.on_puzzle_of(row).unwrap_or(row);
    let track = |row: StoredRow| {
        let moves = Direction::parse_all(row.moves().unwrap_or_default())?;
        puzzle.confirm(&moves)?;
        Ok::<_, String>(Track::new(&puzzle, row.variant(), moves))
    };
    let (own, other) = (track(row)?, track(best)?);
    Ok(PuzzleScene {
        name: row.filename().into(),
        is_shortest_proven: best.optimal(),
        departure: Departure::find(&puzzle, &own, &other),
        puzzle,
        own,
        shortest: other,
    })
}

/// The row must have a solution.
pub fn assemble(
    row: StoredRow,
    puzzles: &StoredPuzzles,
    shortest: &Shortest,
) -> Result<Replay, String> {
    let scene = scene(row, puzzles, shortest)?;
    let best_is = if scene.is_shortest_proven {
        "the fewest possible"
    } else {
        "the fewest known"
    };
    let (length, least) = (scene.own.moves.len(), scene.shortest.moves.len());
    let summary = match counted(length, "move") {
        moves if length == least => format!("It took {moves}, which is {best_is}."),
        moves => format!(
            "It took {moves}; {} took {least}, {best_is}.",
            scene.shortest.variant
        ),
    };
    let mark = |departure: &Departure| Mark {
        step: departure.number,
        text: departure.describe(),
        is_grave: true,
    };
    Ok(Replay {
        title: format!("{}, {}", row.variant(), row.filename()),
        summary,
        last_step: length,
        marks: scene.departure.iter().map(mark).collect(),
        scene: Box::new(scene),
    })
}
