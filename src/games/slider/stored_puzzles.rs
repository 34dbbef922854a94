//! `puzzles.parquet`, which keeps the puzzles themselves, so that results need no dataset.

use std::sync::Arc;

use polars::prelude::DataFrame;

use super::dataset::NamedPuzzle;
use crate::Result;
use crate::domain::{Record, StoredTable, record};
use crate::store::GameResults;

record! {
    Own, PuzzleRow;
    pub struct StoredPuzzle {
        pub filename: Arc<str>,
        /// The hash of its contents.
        pub puzzle: Arc<str>,
        /// In the challenge's format.
        pub text: Arc<str>,
    }
}

pub fn to_frame(puzzles: &[Arc<NamedPuzzle>]) -> DataFrame {
    let stored = |named: &Arc<NamedPuzzle>| StoredPuzzle {
        filename: Arc::clone(&named.name),
        puzzle: Arc::clone(&named.hash),
        text: named.puzzle.to_string().into(),
    };
    let records: Vec<StoredPuzzle> = puzzles.iter().map(stored).collect();
    let columns = StoredPuzzle::to_columns(&records.iter().collect::<Vec<_>>());
    DataFrame::new(records.len(), columns).expect("a record's columns have distinct names")
}

pub fn read(results: GameResults) -> Result<Vec<StoredPuzzle>> {
    let table = StoredTable::new(StoredPuzzle::COLUMNS, results.inputs::<StoredPuzzle>()?);
    Ok(table
        .rows()
        .map(|row| StoredPuzzle::read(row, None))
        .collect())
}
