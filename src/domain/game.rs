//! What every stage needs of a game. A stage that needs more declares its own trait.

use std::fmt;
use std::panic::RefUnwindSafe;

use polars::prelude::DataFrame;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{ColumnSpec, Input, Measure, Objective, Outcome, Record, Row, StoredRow};
use crate::Params;

/// A list of games, in the order in which reports show them.
pub type Games<'a> = &'a [&'static dyn Domain];

/// What a game records of its section in the manifest, besides the variants.
pub type Settings = serde_json::Map<String, serde_json::Value>;

/// A game, as far as its stored rows go.
pub trait Domain: fmt::Debug + Send + Sync + RefUnwindSafe {
    fn info(&self) -> &'static GameInfo;

    /// The number of inputs that stored settings stand for. Fails on any that the game cannot have
    /// made.
    fn input_count(&self, settings: &Settings) -> serde_json::Result<u64>;

    fn objective(&self, settings: &Settings) -> Objective;

    /// What is doubtful about one variant's rows. Reports and comparisons both say it.
    fn warnings(&self, _label: &str, _rows: &[StoredRow], _objective: &Objective) -> Vec<String> {
        Vec::new()
    }
}

/// The types of a game's trials.
pub trait Runnable: Domain + Copy + 'static {
    const GAME: &'static Self;
    type Input: Input;
    /// The game's own columns.
    type Record: Record + Clone + Default + Serialize + DeserializeOwned + Send + Sync;
    /// What a solver in this process offers besides whole trials, such as advice on one position.
    type Player;

    /// Fills in the columns that say which input was tried.
    fn identify(input: &Self::Input, record: &mut Self::Record);

    /// Fills in the columns that repeat a variant's parameters.
    fn describe(_params: &Params, _record: &mut Self::Record) {}

    /// Whether a stored row would still be judged as it was, by what is now known of its input.
    fn is_judged_alike(_input: &Self::Input, _row: &RowOf<Self>) -> bool {
        true
    }

    /// The rows of [`GameInfo::inputs_table`].
    fn inputs_table(_inputs: &[Self::Input]) -> DataFrame {
        DataFrame::empty()
    }
}

pub type RowOf<G> = Row<<G as Runnable>::Record>;

/// What a game is called, and other fixed facts.
#[derive(Debug)]
pub struct GameInfo {
    /// Names the game's section of an experiment, and its table.
    pub key: &'static str,
    /// The game's name in a sentence.
    pub title: &'static str,
    /// What one trial of a variant is called.
    pub trial: &'static str,
    /// The outcome of a trial that went well.
    pub success: Outcome,
    /// Whether an input that is hard for one variant is hard for the others too.
    pub has_hard_inputs: bool,
    /// Those of its record.
    pub columns: &'static [ColumnSpec],
    pub input: InputColumns<&'static str>,
    /// The columns that agree, where both rows have them, if two variants did the very same.
    pub play: &'static [&'static str],
    /// Its own columns that variants can be compared by, besides the objective.
    pub measures: &'static [Measure],
    /// Names the table that keeps the inputs themselves, where a row's columns cannot.
    pub inputs_table: Option<&'static str>,
    /// The protocol under which a program plays by itself, so that its rows are only what it says.
    pub self_reporting_protocol: Option<&'static str>,
}

/// The columns that say which input a row tried.
#[derive(Clone, Copy, Debug, Default)]
pub struct InputColumns<T> {
    /// The name of the puzzle or instance.
    pub name: Option<T>,
    /// The hash of its contents, which is equal under any name.
    pub hash: Option<T>,
    pub seed: Option<T>,
}

/// What an input is known by. It prints as in a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key<'a> {
    Seed(u64),
    Text(&'a str),
    TextAndSeed(&'a str, u64),
}

impl<'a> Key<'a> {
    #[inline]
    pub fn new(text: Option<&'a str>, seed: Option<u64>) -> Self {
        match (text, seed) {
            (Some(text), Some(seed)) => Self::TextAndSeed(text, seed),
            (Some(text), None) => Self::Text(text),
            (None, seed) => Self::Seed(seed.unwrap_or_default()),
        }
    }

    pub fn text(self) -> Option<&'a str> {
        match self {
            Self::Seed(_) => None,
            Self::Text(text) | Self::TextAndSeed(text, _) => Some(text),
        }
    }

    pub fn seed(self) -> Option<u64> {
        match self {
            Self::Text(_) => None,
            Self::Seed(seed) | Self::TextAndSeed(_, seed) => Some(seed),
        }
    }
}

impl fmt::Display for Key<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Seed(seed) => write!(out, "seed {seed}"),
            Self::Text(text) => out.write_str(text),
            Self::TextAndSeed(text, seed) => write!(out, "{text}, seed {seed}"),
        }
    }
}
