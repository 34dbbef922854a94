//! Replaying stored solutions, and checking each proof against the other rows.

use std::collections::HashMap;

use rayon::prelude::*;

use super::dataset::NamedPuzzle;
use super::record::SliderRow;
use super::{Puzzle, Slider, scoring, stored_puzzles};
use crate::Result;
use crate::analysis::{Check, Verifiable, Verification, same};
use crate::domain::{Outcome, StoredRow};
use crate::store::GameResults;

impl Verifiable for Slider {
    /// Solutions are quick to replay, so there is no sampling.
    fn verify(
        &self,
        results: GameResults,
        _: Option<usize>,
        verification: &mut Verification,
    ) -> Result<()> {
        let puzzles = puzzles_by_name(results)?;
        let check = |&row: &StoredRow| match puzzles.get(row.filename()) {
            Some(named) if *named.hash == *row.puzzle() => check_solution(row, &named.puzzle),
            _ => Check::Differs("puzzles.parquet lacks its puzzle".into()),
        };
        let rows: Vec<StoredRow> = results.table.rows().collect();
        let checks: Vec<Check> = rows.par_iter().map(check).collect();
        let shortest = shortest_confirmed(&rows, &checks);
        for (row, mut check) in rows.into_iter().zip(checks) {
            if let Some(&length) = shortest.get(row.puzzle())
                && rules_out(row, length)
                && !matches!(check, Check::Differs(_))
            {
                check = Check::Differs(format!(
                    "its proof is wrong, since another row solves the puzzle in {length} moves"
                ));
            }
            verification.record(results, row, check);
        }
        Ok(())
    }
}

/// Each hash is taken anew from the stored text, so that an edit to that shows.
fn puzzles_by_name(results: GameResults) -> Result<HashMap<String, NamedPuzzle>> {
    let mut puzzles = HashMap::new();
    for stored in stored_puzzles::read(results)? {
        if let Ok(puzzle) = stored.text.parse() {
            let name = stored.filename.to_string();
            puzzles.insert(name.clone(), NamedPuzzle::new(name, puzzle));
        }
    }
    Ok(puzzles)
}

/// By the puzzle's hash.
fn shortest_confirmed<'a>(rows: &[StoredRow<'a>], checks: &[Check]) -> HashMap<&'a str, u64> {
    let mut shortest = HashMap::<&str, u64>::new();
    for (row, check) in rows.iter().zip(checks) {
        if let (Check::Confirmed, Some(length)) = (check, row.length()) {
            let known = shortest.entry(row.puzzle()).or_insert(length);
            *known = length.min(*known);
        }
    }
    shortest
}

/// Whether a row claims to prove that its puzzle has no solution of this length.
fn rules_out(row: StoredRow, length: u64) -> bool {
    let claims_longer = row.optimal() && row.length().is_some_and(|own| own > length);
    row.outcome() == Outcome::Unsolvable || claims_longer
}

fn check_solution(row: StoredRow, puzzle: &Puzzle) -> Check {
    match (row.outcome(), row.moves()) {
        (Outcome::Solved, moves) => replay(row, puzzle, moves.unwrap_or_default()).into(),
        (_, None) if row.length().is_none() => Check::Impossible("no solution to replay"),
        (outcome, _) => Check::Differs(format!("it has a solution, but its outcome is {outcome}")),
    }
}

fn replay(row: StoredRow, puzzle: &Puzzle, moves: &str) -> Result<(), String> {
    let length = scoring::replay(puzzle, moves)?;
    let tiles = puzzle.sources().len();
    same("length", row.length(), Some(length))?;
    same("rows", Some(row.rows()), Some(puzzle.rows() as u64))?;
    same("cols", Some(row.cols()), Some(puzzle.cols() as u64))?;
    same("tiles", Some(row.tiles()), Some(tiles as u64))
}
