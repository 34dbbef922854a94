//! The slider table's own columns.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::domain::{Measure, Unit, record};

record! {
    Own, SliderRow;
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
}

pub const SOLUTION_LENGTH: Measure = Measure::cost("length", "length", Unit::Plain);

pub const MEASURES: &[Measure] = &[SOLUTION_LENGTH];
