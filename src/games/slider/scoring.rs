//! The challenge's score: the squared lengths of the right solutions, plus a penalty for every other puzzle.

use std::collections::HashMap;

use serde::Serialize;

use super::dataset::NamedPuzzle;
use super::submission::Entry;
use super::{MAX_MOVES, Puzzle};
use crate::words::excerpt;
use crate::{Direction, Error, Result};

/// The cost of the longest solution allowed. The challenge does not publish its own penalty.
pub const DEFAULT_PENALTY: u64 = (MAX_MOVES * MAX_MOVES) as u64;
/// Keeps the score of the largest experiment within 63 bits.
pub const MAX_PENALTY: u64 = 100_000_000_000;

/// The score for each puzzle's solution length, `None` being unsolved.
pub fn score(lengths: impl IntoIterator<Item = Option<u64>>, penalty: u64) -> u64 {
    let cost = |length: Option<u64>| length.map_or(penalty, |length| length.saturating_mul(length));
    lengths.into_iter().map(cost).fold(0, u64::saturating_add)
}

/// What replaying a submission showed.
#[derive(Debug, Serialize)]
pub struct Verdict {
    pub score: u64,
    pub puzzles: usize,
    pub solved: usize,
    pub penalty: u64,
    /// One for each puzzle that costs the penalty.
    pub problems: Vec<Problem>,
    /// Rows that name no puzzle of the dataset. They cost nothing.
    pub ignored: Vec<Problem>,
}

#[derive(Debug, Serialize)]
pub struct Problem {
    pub filename: String,
    /// `None` where the submission has no row.
    pub line: Option<usize>,
    pub reason: String,
}

/// Replays the rows of the submission `file`.
pub fn judge(
    dataset: &[NamedPuzzle],
    entries: &[Entry],
    penalty: u64,
    file: &str,
) -> Result<Verdict> {
    let names = Names::of(dataset);
    let mut rows: Vec<Option<&Entry>> = vec![None; dataset.len()];
    let mut ignored = Vec::new();
    for entry in entries {
        let Some(index) = names.find(&entry.filename) else {
            let reason = "the dataset has no such puzzle".into();
            ignored.push(Problem {
                filename: entry.filename.clone(),
                line: Some(entry.line),
                reason,
            });
            continue;
        };
        let first = rows[index].get_or_insert(entry);
        if Direction::parse_all(&first.moves) != Direction::parse_all(&entry.moves) {
            let name = excerpt(&dataset[index].name);
            let cause = format!(
                "{name} already has a different row, on line {}; keep one of the two",
                first.line
            );
            return Err(Error::at_line(file, entry.line, cause));
        }
    }
    let (mut lengths, mut problems) = (Vec::new(), Vec::new());
    for (named, row) in dataset.iter().zip(rows) {
        let length = row.map_or_else(
            || Err("missing: it has no row".into()),
            |row| replay(&named.puzzle, &row.moves),
        );
        lengths.push(length.as_ref().ok().copied());
        let problem = |reason| Problem {
            filename: named.name.to_string(),
            line: row.map(|row| row.line),
            reason,
        };
        problems.extend(length.err().map(problem));
    }
    let (puzzles, solved) = (dataset.len(), dataset.len() - problems.len());
    Ok(Verdict {
        score: score(lengths, penalty),
        puzzles,
        solved,
        penalty,
        problems,
        ignored,
    })
}

/// The length of a right solution, or what is wrong with it.
pub fn replay(puzzle: &Puzzle, letters: &str) -> Result<u64, String> {
    let moves = Direction::parse_all(letters)?;
    if moves.len() > MAX_MOVES {
        return Err(format!(
            "too long: {} moves, and the limit is {MAX_MOVES}",
            moves.len()
        ));
    }
    puzzle.confirm(&moves).map(|()| moves.len() as u64)
}

/// Finds a puzzle by its name, or by what is left of it once a spreadsheet has been at it.
struct Names([HashMap<String, Option<usize>>; 3]);

impl Names {
    /// A name as written; without its folder, letter case and `.txt`; and also without leading zeros.
    fn spellings(name: &str) -> [String; 3] {
        let lower = name
            .rsplit(['/', '\\'])
            .next()
            .unwrap_or(name)
            .to_lowercase();
        let stem = lower.strip_suffix(".txt").unwrap_or(&lower);
        [
            name.into(),
            stem.into(),
            stem.strip_suffix(".0")
                .unwrap_or(stem)
                .parse::<u64>()
                .map_or_else(|_| stem.into(), |number| number.to_string()),
        ]
    }

    fn of(dataset: &[NamedPuzzle]) -> Self {
        let mut maps: [HashMap<String, Option<usize>>; 3] = Default::default();
        for (index, named) in dataset.iter().enumerate() {
            for (map, spelling) in maps.iter_mut().zip(Self::spellings(&named.name)) {
                // A spelling that two puzzles share finds neither.
                map.entry(spelling)
                    .and_modify(|found| *found = None)
                    .or_insert(Some(index));
            }
        }
        Self(maps)
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.0
            .iter()
            .zip(Self::spellings(name))
            .find_map(|(map, spelling)| *map.get(&spelling)?)
    }
}
