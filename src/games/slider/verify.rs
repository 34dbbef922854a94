//! Replaying stored solutions, and holding each proof against the other rows.

use std::collections::HashMap;

use rayon::prelude::*;

use crate::analysis::verify::{Audit, Check, same};
use crate::domain::{Outcome, Row, SliderRecord};
use crate::games::slider::{Puzzle, scoring};
use crate::{Result, Results};

impl Audit {
    pub(crate) fn solutions(&mut self, results: &Results) -> Result<()> {
        // A puzzle is found by its name and the hash of its stored text, so an edit to either loses it.
        let texts = results.puzzles()?;
        let parsed = texts
            .iter()
            .filter_map(|row| Some((&*row.filename, row.text.parse::<Puzzle>().ok()?)));
        let puzzles = HashMap::<_, _>::from_iter(
            parsed.map(|(name, puzzle)| (name, (puzzle.content_hash(), puzzle))),
        );
        let check = |row: &Row<SliderRecord>| {
            let found = puzzles
                .get(&*row.game.filename)
                .filter(|(hash, _)| **hash == *row.game.puzzle);
            check_solution(row, found.map(|(_, puzzle)| puzzle))
        };
        let mut checks: Vec<Check> = results.slider.par_iter().map(check).collect();

        let mut shortest = HashMap::<&str, u64>::new();
        for (row, _) in results
            .slider
            .iter()
            .zip(&checks)
            .filter(|(_, check)| matches!(check, Check::Confirmed))
        {
            let length = row.game.length.unwrap_or(u64::MAX);
            shortest
                .entry(&row.game.puzzle)
                .and_modify(|known| *known = length.min(*known))
                .or_insert(length);
        }
        for (row, check) in results.slider.iter().zip(&mut checks) {
            let claims_more = |&&known: &&u64| {
                row.outcome == Outcome::Unsolvable
                    || row.game.optimal && row.game.length > Some(known)
            };
            if let Some(known) = shortest
                .get(&*row.game.puzzle)
                .filter(claims_more)
                .filter(|_| !matches!(check, Check::Differs(_)))
            {
                *check = Check::Differs(format!(
                    "its proof is wrong, since another row solves the puzzle in {known} moves"
                ));
            }
        }
        results
            .slider
            .iter()
            .zip(checks)
            .for_each(|(row, check)| self.record(row, check));
        Ok(())
    }
}

fn check_solution(row: &Row<SliderRecord>, puzzle: Option<&Puzzle>) -> Check {
    let (record, Some(puzzle)) = (&row.game, puzzle) else {
        return Check::Differs("puzzles.parquet lacks its puzzle".into());
    };
    let replay = |moves: &str| {
        same(
            "length",
            record.length,
            Some(scoring::replay(puzzle, moves)?),
        )?;
        same("rows", Some(record.rows), Some(puzzle.rows() as u64))?;
        same("cols", Some(record.cols), Some(puzzle.cols() as u64))?;
        same(
            "tiles",
            Some(record.tiles),
            Some(puzzle.sources().len() as u64),
        )
    };
    match (row.outcome, &record.moves) {
        (Outcome::Solved, moves) => replay(moves.as_deref().unwrap_or("")).into(),
        (_, None) if record.length.is_none() => Check::Impossible("no solution to replay"),
        (outcome, _) => Check::Differs(format!("it has a solution, but its outcome is {outcome}")),
    }
}
