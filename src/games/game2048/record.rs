//! The 2048 table's own columns.

use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

use super::Game2048;
use crate::domain::{Field, Measure, Schema, Unit, Values};
use crate::{Results, Row};

pub const DEPTH: Field<Option<u64>> = Field::new(0, "depth");
pub const PROPAGATION: Field<Option<Arc<str>>> = Field::new(1, "propagation");
pub const SEED: Field<u64> = Field::new(2, "seed");
pub const SCORE: Field<u64> = Field::new(3, "score");
pub const MAX_TILE: Field<u64> = Field::new(4, "max_tile");
pub const MOVES: Field<Option<u64>> = Field::new(5, "moves");
pub const ACTIONS: Field<Option<Arc<str>>> = Field::new(6, "actions");
pub const SLOWEST_MOVE: Field<Option<f64>> = Field::new(7, "slowest_move_seconds");

pub static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    Schema::new("game2048")
        .with(DEPTH)
        .with(PROPAGATION)
        .with(SEED)
        .with(SCORE)
        .with(MAX_TILE)
        .with(MOVES)
        .with(ACTIONS)
        .with_optional(SLOWEST_MOVE)
});

pub const OBJECTIVE: Measure = Measure::progress(SCORE.name);
pub const MEASURES: &[Measure] = &[
    Measure::progress(MAX_TILE.name),
    Measure::progress(MOVES.name),
    Measure::cost(SLOWEST_MOVE.name, SLOWEST_MOVE.name, Unit::Seconds),
];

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
}

impl Results {
    /// The 2048 table.
    pub fn game2048(&self) -> &[Row<Game2048Record>] {
        self.typed_rows(&Game2048, to_record)
    }
}

fn to_record(values: &Values) -> Game2048Record {
    Game2048Record {
        depth: values.get(DEPTH),
        propagation: values.get(PROPAGATION).cloned(),
        seed: values.get(SEED),
        score: values.get(SCORE),
        max_tile: values.get(MAX_TILE),
        moves: values.get(MOVES),
        actions: values.get(ACTIONS).cloned(),
    }
}
