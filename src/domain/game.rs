//! The trait that a game implements.
//!
//! Every stage calls the game through it, so this is the one file of `domain` that names the
//! types of later stages.

use std::fmt;
use std::panic::RefUnwindSafe;

use super::{
    METRIC_PREFIX, Measure, Objective, Outcome, Protocol, Row, Schema, SolverEntry, Value, Values,
};
use crate::analysis::{Contest, Group, Ranking, Verification};
use crate::experiment::evaluation::Evaluation;
use crate::experiment::{Fault, Plan, ProgramKey, Section};
use crate::report::Chapter;
use crate::report::replay::{Replay, ReplayOptions};
use crate::stats::scoring::Score;
use crate::store::GameResults;
use crate::{Params, Result};

/// A list of games, in the order in which reports show them.
pub type Games = &'static [&'static dyn Domain];

/// What a game records of its section in the manifest, besides the variants.
pub type Settings = serde_json::Map<String, serde_json::Value>;

/// All that the harness knows of a game.
pub trait Domain: fmt::Debug + Send + Sync + RefUnwindSafe {
    fn info(&self) -> &'static GameInfo;

    // Experiments

    fn built_in_solvers(&self) -> Vec<SolverEntry>;

    /// The ways in which an outside program can play, the default first.
    fn protocols(&self) -> &'static [Protocol] {
        &[]
    }

    /// The game's own keys for outside programs.
    fn program_keys(&self) -> &'static [ProgramKey] {
        &[]
    }

    /// The game's part of the Python adapter, if a Python function can play it.
    fn python_adapter(&self) -> Option<&'static str> {
        None
    }

    /// Reads the game's section of an experiment file.
    fn read_section(&self, section: Section) -> Result<Plan, Fault>;

    /// The number of seeds or instances that stored settings stand for. Fails on any that
    /// [`read_section`](Self::read_section) cannot have made.
    fn input_count(&self, settings: &Settings) -> serde_json::Result<u64>;

    // Rows

    /// The game's own columns.
    fn schema(&self) -> &Schema;

    /// The table that keeps the inputs themselves, where a row's columns cannot.
    fn inputs_schema(&self) -> Option<&Schema> {
        None
    }

    /// Fills in the columns that repeat a variant's parameters.
    fn describe(&self, _params: &Params, _values: &mut Values) {}

    /// Tells the rows of one variant apart, sorts them, and names them in messages.
    fn input_name<'a>(&self, row: &'a Row) -> Key<'a>;

    /// Equal for rows that met the same input, under whatever name.
    fn input_identity<'a>(&self, row: &'a Row) -> Key<'a> {
        self.input_name(row)
    }

    /// The instance that a row tried, where each is tried with several seeds. It must lead the
    /// order of [`input_identity`](Self::input_identity).
    fn instance<'a>(&self, _row: &'a Row) -> Option<&'a str> {
        None
    }

    fn objective(&self, settings: &Settings) -> Objective;

    /// `None` for a trial that is left out of means.
    fn score(&self, row: &Row) -> Option<f64>;

    /// A trial's score by any measure.
    fn measured(&self, measure: &Measure, row: &Row) -> Score {
        let count = |count: Option<u64>| count.map(|count| count as f64);
        let value = match &*measure.column {
            "expanded" => count(row.expanded),
            "generated" => count(row.generated),
            "seconds" => Some(row.seconds),
            "cpu_seconds" => Some(row.cpu_seconds),
            name => match self
                .schema()
                .columns
                .iter()
                .position(|column| column.name == name)
            {
                Some(place) => match row.game.as_slice()[place] {
                    Value::Integer(integer) => Some(integer as f64),
                    Value::Float(float) => Some(float),
                    _ => None,
                },
                None => name
                    .strip_prefix(METRIC_PREFIX)
                    .and_then(|name| row.metric(name)),
            },
        };
        measure.score(row.outcome, value)
    }

    /// Tells apart inputs of equal contents whose rows differ, so that both count.
    fn separate_twins(&self, _rows: &mut [Row]) {}

    /// Whether two rows of one input show the very same game or solution.
    fn played_alike(&self, _a: &Row, _b: &Row) -> bool {
        false
    }

    // Results

    /// Checks rows against the rules. With `sample`, it may replay only that many.
    fn verify(
        &self,
        results: GameResults,
        sample: Option<usize>,
        verification: &mut Verification,
    ) -> Result<()>;

    /// What is doubtful about a variant's rows. Reports and comparisons both say it.
    fn warnings(&self, _group: &Group) -> Vec<String> {
        Vec::new()
    }

    /// The game's own tables, plots and replays.
    fn report(&self, results: GameResults, ranking: &Ranking, contest: &Contest) -> Chapter;

    // Commands

    /// One row of a variant, step by step. The error says what can be replayed instead.
    fn replay(
        &self,
        _results: GameResults,
        _group: &Group,
        _row: &Row,
        _options: &ReplayOptions,
    ) -> Result<Replay> {
        unreachable!("a game without `replay_flag` is never asked for a replay")
    }

    /// `None` if `harness eval` cannot place a bot in it.
    fn evaluation(&self) -> Option<&'static Evaluation> {
        None
    }
}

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
    /// Whether `runs` gives it more inputs.
    pub has_seeds: bool,
    /// Whether an input that is hard for one variant is hard for the others too.
    pub has_hard_inputs: bool,
    /// Its own columns that variants can be compared by, besides the objective.
    pub measures: &'static [Measure],
    /// The largest `states` limit, if its solvers obey one.
    pub max_states: Option<u64>,
    /// Whether a solver is asked for one move at a time.
    pub has_moves: bool,
    /// The flag of `harness replay` that names one of its inputs, if it can be replayed.
    pub replay_flag: Option<&'static str>,
    /// The files that its part of a report always writes.
    pub report_files: &'static [&'static str],
    /// Its section of the file that `harness init` writes.
    pub starter: &'static str,
}

/// What an input is known by. It prints as in a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key<'a> {
    Seed(u64),
    Text(&'a str),
    TextAndSeed(&'a str, u64),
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
