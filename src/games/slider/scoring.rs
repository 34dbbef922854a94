//! The challenge's score: the squared lengths of the right solutions, plus a penalty for every
//! other puzzle.

use std::collections::HashMap;

use serde::Serialize;

use super::dataset::NamedPuzzle;
use super::submission::SubmittedRow;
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
pub struct Scorecard {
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
    rows: &[SubmittedRow],
    penalty: u64,
    file: &str,
) -> Result<Scorecard> {
    let Matched { by_puzzle, ignored } = match_rows(dataset, rows, file)?;
    let (mut lengths, mut problems) = (Vec::new(), Vec::new());
    for (named, row) in dataset.iter().zip(by_puzzle) {
        let length = match row {
            Some(row) => replay(&named.puzzle, &row.moves),
            None => Err("missing: it has no row".into()),
        };
        lengths.push(length.clone().ok());
        if let Err(reason) = length {
            let line = row.map(|row| row.line);
            problems.push(Problem {
                filename: named.name.to_string(),
                line,
                reason,
            });
        }
    }
    Ok(Scorecard {
        score: score(lengths, penalty),
        puzzles: dataset.len(),
        solved: dataset.len() - problems.len(),
        penalty,
        problems,
        ignored,
    })
}

struct Matched<'a> {
    /// In the dataset's order.
    by_puzzle: Vec<Option<&'a SubmittedRow>>,
    ignored: Vec<Problem>,
}

fn match_rows<'a>(
    dataset: &[NamedPuzzle],
    rows: &'a [SubmittedRow],
    file: &str,
) -> Result<Matched<'a>> {
    let names = Names::of(dataset);
    let mut matched = Matched {
        by_puzzle: vec![None; dataset.len()],
        ignored: Vec::new(),
    };
    for row in rows {
        let Some(index) = names.find(&row.filename) else {
            matched.ignored.push(Problem {
                filename: row.filename.clone(),
                line: Some(row.line),
                reason: "the dataset has no such puzzle".into(),
            });
            continue;
        };
        let first = matched.by_puzzle[index].get_or_insert(row);
        if Direction::parse_all(&first.moves) != Direction::parse_all(&row.moves) {
            let cause = format!(
                "{} already has a different row, on line {}; keep one of the two",
                excerpt(&dataset[index].name),
                first.line
            );
            return Err(Error::at_line(file, row.line, cause));
        }
    }
    Ok(matched)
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
    /// A name as written; without its folder, outer spaces, letter case and `.txt`;
    /// and also without leading zeros.
    fn spellings(name: &str) -> [String; 3] {
        let lower = name
            .rsplit(['/', '\\'])
            .next()
            .unwrap_or(name)
            .trim()
            .to_lowercase();
        let stem = lower.strip_suffix(".txt").unwrap_or(&lower);
        let as_number = match stem.strip_suffix(".0").unwrap_or(stem).parse::<u64>() {
            Ok(number) => number.to_string(),
            Err(_) => stem.into(),
        };
        [name.into(), stem.into(), as_number]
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
