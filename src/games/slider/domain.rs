//! Tile-Slider as the harness sees it: a trial is one puzzle, and every answer is replayed.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::domain::columns::{Column, columns};
use crate::domain::{Attempt, Done, Engine, Entry, Game, Outcome, Record, Row, Solvers};
use crate::external::{self, Program, Protocol};
use crate::games::slider::dataset::NamedPuzzle;
use crate::games::slider::{Answer, MAX_MOVES, Puzzle, Solver};
use crate::search::{Counters, Limits, Stopwatch, Times};
use crate::{Cancel, Context, Direction, Stop};

pub struct Slider;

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

impl SliderRecord {
    /// Its row in a submission: the file name, and the moves or nothing.
    pub(crate) fn submitted(&self) -> (&str, &str) {
        (&self.filename, self.moves.as_deref().unwrap_or(""))
    }
}

impl Record for SliderRecord {
    fn columns() -> Vec<Column<Row<Self>>> {
        columns!(Row<Self>, in game: filename, puzzle, rows, cols, tiles, moves, length, optimal)
    }

    fn order(&self) -> impl Ord {
        &self.filename
    }

    fn subject(&self) -> String {
        self.filename.to_string()
    }
}

impl Game for Slider {
    const NAME: &str = "slider";
    const TITLE: &str = "Tile-Slider";
    const TRIAL: &str = "puzzle";
    const PROTOCOLS: &[Protocol] = &[Protocol::Puzzle];

    type Input = Arc<NamedPuzzle>;
    type Record = SliderRecord;

    fn contents(input: &Self::Input) -> impl AsRef<[u8]> {
        input.hash.as_bytes()
    }

    fn effort(input: &Self::Input) -> f64 {
        (input.puzzle.rows() * input.puzzle.cols() * input.puzzle.sources().len().pow(3)) as f64
    }

    fn identify(record: &mut SliderRecord, input: &Self::Input) {
        (record.filename, record.puzzle) = (Arc::clone(&input.name), Arc::clone(&input.hash));
        (record.rows, record.cols) = (input.puzzle.rows() as u64, input.puzzle.cols() as u64);
        record.tiles = input.puzzle.sources().len() as u64;
    }

    fn entries(solvers: &Solvers) -> &[Entry<Self>] {
        &solvers.slider
    }

    fn external(program: Program) -> Arc<dyn Engine<Self>> {
        Arc::new(program)
    }
}

/// A solver that runs inside this process.
pub(crate) struct InProcess(pub Box<dyn Fn() -> Box<dyn Solver> + Send + Sync>);

impl Engine<Slider> for InProcess {
    fn run(
        &self,
        inputs: &[Arc<NamedPuzzle>],
        limits: Limits,
        cancel: &Cancel,
        done: Done<Slider>,
    ) {
        for (index, input) in inputs.iter().enumerate() {
            let (mut solver, mut context) = (self.0(), Context::new(limits, cancel));
            context.key = u64::from_str_radix(&input.hash[..16], 16).unwrap_or_default();
            let stopwatch = Stopwatch::start();
            let answer = solver.solve(&input.puzzle, &mut context);
            let judged = judge(
                &input.puzzle,
                answer,
                solver.is_optimal(),
                context.counters,
                stopwatch.elapsed(),
            );
            judged.into_iter().for_each(|attempt| done(index, attempt));
        }
    }
}

impl Engine<Slider> for Program {
    fn run(
        &self,
        inputs: &[Arc<NamedPuzzle>],
        limits: Limits,
        cancel: &Cancel,
        done: Done<Slider>,
    ) {
        for (index, input) in inputs.iter().enumerate() {
            let (moves, seen) = external::solve(self, &input.puzzle, &Context::new(limits, cancel));
            let judged = judge(
                &input.puzzle,
                moves.map(Answer::Solved),
                false,
                None,
                seen.times,
            );
            judged
                .map(|attempt| attempt.observed(seen))
                .into_iter()
                .for_each(|attempt| done(index, attempt));
        }
    }
}

fn judge(
    puzzle: &Puzzle,
    answer: Result<Answer, Stop>,
    optimal: bool,
    counters: Option<Counters>,
    times: Times,
) -> Option<Attempt<SliderRecord>> {
    let mut record = SliderRecord::default();
    let ending = answer.and_then(|answer| match answer {
        Answer::Solved(moves) => {
            puzzle.confirm(&moves).map_err(Stop::Invalid)?;
            if moves.len() > MAX_MOVES {
                return Ok(Outcome::TooLong);
            }
            (record.moves, record.length) = (
                Some(Direction::spell(&moves).into()),
                Some(moves.len() as u64),
            );
            record.optimal = optimal;
            Ok(Outcome::Solved)
        }
        Answer::Unsolvable => Ok(Outcome::Unsolvable),
        Answer::GaveUp => Ok(Outcome::GaveUp),
    });
    Attempt::new(ending, counters, times, record)
}
