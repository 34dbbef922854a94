//! The 2048 table's own columns.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::rules::game::Setup;
use crate::domain::{Measure, StoredRow, Unit, record};

record! {
    Own, Game2048Row;
    /// The columns that only the 2048 table has.
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    #[non_exhaustive]
    pub struct Game2048Record {
        /// The variant's `depth`, if it has one.
        pub depth: Option<u64>,
        /// The variant's `propagation`, if it has one.
        pub propagation: Option<Arc<str>>,
        /// The game's seed.
        pub seed: u64,
        /// The score reached, also where the game ended early.
        pub score: u64,
        /// The largest tile's value.
        pub max_tile: u64,
        /// The number of moves played, unless the program played by itself.
        pub moves: Option<u64>,
        /// The moves' letters, unless the seed alone replays the game.
        pub actions: Option<Arc<str>>,
        /// `None` where moves were not timed one by one.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub(crate) slowest_move_seconds: Option<f64>,
        /// That of a small board, as in `3x3`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub size: Option<Arc<str>>,
        /// On a small board, the expected score that the game's moves gave away.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub regret: Option<f64>,
    }
}

pub fn setup_of(row: StoredRow) -> Setup {
    Setup {
        seed: row.seed(),
        size: row
            .size()
            .and_then(|size| size.parse().ok())
            .unwrap_or_default(),
    }
}

pub const OBJECTIVE: Measure = Measure::progress("score");
pub const REGRET: Measure = Measure::cost("regret", "regret", Unit::Plain);

pub const MEASURES: &[Measure] = &[
    Measure::progress("max_tile"),
    Measure::progress("moves"),
    REGRET,
    Measure::cost(
        "slowest_move_seconds",
        "slowest_move_seconds",
        Unit::Seconds,
    ),
];
