//! The slider table's own columns, and the table of puzzles.

use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

use super::Slider;
use super::dataset::NamedPuzzle;
use crate::domain::{Field, Input, Measure, Schema, Unit, Values};
use crate::{Results, Row};

pub const FILENAME: Field<Arc<str>> = Field::new(0, "filename");
pub const PUZZLE: Field<Arc<str>> = Field::new(1, "puzzle");
pub const ROWS: Field<u64> = Field::new(2, "rows");
pub const COLS: Field<u64> = Field::new(3, "cols");
pub const TILES: Field<u64> = Field::new(4, "tiles");
pub const MOVES: Field<Option<Arc<str>>> = Field::new(5, "moves");
pub const LENGTH: Field<Option<u64>> = Field::new(6, "length");
pub const OPTIMAL: Field<bool> = Field::new(7, "optimal");

pub static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    Schema::new("slider")
        .with(FILENAME)
        .with(PUZZLE)
        .with(ROWS)
        .with(COLS)
        .with(TILES)
        .with(MOVES)
        .with(LENGTH)
        .with(OPTIMAL)
});

pub const SOLUTION_LENGTH: Measure = Measure::cost(LENGTH.name, "length", Unit::Plain);
pub const MEASURES: &[Measure] = &[SOLUTION_LENGTH];

/// The puzzle in the challenge's format. Only the table of puzzles has it.
pub const TEXT: Field<Arc<str>> = Field::new(2, "text");

pub static PUZZLES_SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    Schema::new("puzzles")
        .with(FILENAME)
        .with(PUZZLE)
        .with(TEXT)
});

impl Input for NamedPuzzle {
    fn contents(&self) -> Vec<u8> {
        self.hash.as_bytes().into()
    }

    fn case(&self) -> Option<&str> {
        Some(&self.hash)
    }

    fn effort(&self) -> f64 {
        let cells = self.puzzle.rows() * self.puzzle.cols();
        (cells * self.puzzle.sources().len().pow(3)) as f64
    }

    fn identify(&self, values: &mut Values) {
        values.set(FILENAME, Arc::clone(&self.name));
        values.set(PUZZLE, Arc::clone(&self.hash));
        values.set(ROWS, self.puzzle.rows() as u64);
        values.set(COLS, self.puzzle.cols() as u64);
        values.set(TILES, self.puzzle.sources().len() as u64);
    }

    fn to_values(&self) -> Values {
        let mut values = PUZZLES_SCHEMA.blank();
        values.set(FILENAME, Arc::clone(&self.name));
        values.set(PUZZLE, Arc::clone(&self.hash));
        values.set(TEXT, self.puzzle.to_string().into());
        values
    }
}

/// A trial's row in a submission: the file name, and the moves or nothing.
pub fn submitted(row: &Row) -> (&str, &str) {
    (row.get(FILENAME), row.get(MOVES).map_or("", |moves| moves))
}

/// The columns that only the slider table has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SliderRecord {
    /// The puzzle's file name.
    pub filename: Arc<str>,
    /// A hash of the puzzle's contents.
    pub puzzle: Arc<str>,
    /// The grid's height.
    pub rows: u64,
    /// The grid's width.
    pub cols: u64,
    /// The number of tiles.
    pub tiles: u64,
    /// The solution's letters, if the puzzle was solved.
    pub moves: Option<Arc<str>>,
    /// The solution's length.
    pub length: Option<u64>,
    /// Whether the solution is proven shortest.
    pub optimal: bool,
}

impl Results {
    /// The Tile-Slider table.
    pub fn slider(&self) -> &[Row<SliderRecord>] {
        self.typed_rows(&Slider, to_record)
    }
}

fn to_record(values: &Values) -> SliderRecord {
    SliderRecord {
        filename: values.get(FILENAME).clone(),
        puzzle: values.get(PUZZLE).clone(),
        rows: values.get(ROWS),
        cols: values.get(COLS),
        tiles: values.get(TILES),
        moves: values.get(MOVES).cloned(),
        length: values.get(LENGTH),
        optimal: values.get(OPTIMAL),
    }
}
