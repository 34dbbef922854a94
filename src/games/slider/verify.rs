//! Replaying stored solutions, and checking each proof against the other rows.

use std::collections::HashMap;

use rayon::prelude::*;

use super::dataset::NamedPuzzle;
use super::record::{
    COLS, FILENAME, LENGTH, MOVES, OPTIMAL, PUZZLE, PUZZLES_SCHEMA, ROWS, TEXT, TILES,
};
use super::{Puzzle, Slider, scoring};
use crate::Result;
use crate::analysis::{Check, Verification, same};
use crate::domain::{Outcome, Row};
use crate::store::GameResults;

pub fn solutions(results: GameResults, verification: &mut Verification) -> Result<()> {
    let puzzles = stored_puzzles(results)?;
    let check = |row: &Row| match puzzles.get(&**row.get(FILENAME)) {
        Some(named) if named.hash == *row.get(PUZZLE) => check_solution(row, &named.puzzle),
        _ => Check::Differs("puzzles.parquet lacks its puzzle".into()),
    };
    let checks: Vec<Check> = results.rows.par_iter().map(check).collect();

    let shortest = shortest_confirmed(results.rows, &checks);
    for (row, mut check) in results.rows.iter().zip(checks) {
        if let Some(&length) = shortest.get(&**row.get(PUZZLE))
            && rules_out(row, length)
            && !matches!(check, Check::Differs(_))
        {
            check = Check::Differs(format!(
                "its proof is wrong, since another row solves the puzzle in {length} moves"
            ));
        }
        verification.record(&Slider, row, check);
    }
    Ok(())
}

/// By name. Each hash is taken anew from the stored text, so that an edit to that shows.
fn stored_puzzles(results: GameResults) -> Result<HashMap<String, NamedPuzzle>> {
    let mut puzzles = HashMap::new();
    for values in results.inputs(&PUZZLES_SCHEMA)? {
        if let Ok(puzzle) = values.get(TEXT).parse() {
            let name = values.get(FILENAME).to_string();
            puzzles.insert(name.clone(), NamedPuzzle::new(name, puzzle));
        }
    }
    Ok(puzzles)
}

/// By the puzzle's hash.
fn shortest_confirmed<'a>(rows: &'a [Row], checks: &[Check]) -> HashMap<&'a str, u64> {
    let mut shortest = HashMap::<&str, u64>::new();
    for (row, check) in rows.iter().zip(checks) {
        if let (Check::Confirmed, Some(length)) = (check, row.get(LENGTH)) {
            let known = shortest.entry(row.get(PUZZLE)).or_insert(length);
            *known = length.min(*known);
        }
    }
    shortest
}

/// Whether a row claims to prove that its puzzle has no solution of this length.
fn rules_out(row: &Row, length: u64) -> bool {
    let claims_longer = row.get(OPTIMAL) && row.get(LENGTH).is_some_and(|own| own > length);
    row.outcome == Outcome::Unsolvable || claims_longer
}

fn check_solution(row: &Row, puzzle: &Puzzle) -> Check {
    match (row.outcome, row.get(MOVES)) {
        (Outcome::Solved, moves) => replay(row, puzzle, moves.map_or("", |moves| moves)).into(),
        (_, None) if row.get(LENGTH).is_none() => Check::Impossible("no solution to replay"),
        (outcome, _) => Check::Differs(format!("it has a solution, but its outcome is {outcome}")),
    }
}

fn replay(row: &Row, puzzle: &Puzzle, moves: &str) -> Result<(), String> {
    let length = scoring::replay(puzzle, moves)?;
    let tiles = puzzle.sources().len();
    same(LENGTH.name, row.get(LENGTH), Some(length))?;
    same(ROWS.name, Some(row.get(ROWS)), Some(puzzle.rows() as u64))?;
    same(COLS.name, Some(row.get(COLS)), Some(puzzle.cols() as u64))?;
    same(TILES.name, Some(row.get(TILES)), Some(tiles as u64))
}
