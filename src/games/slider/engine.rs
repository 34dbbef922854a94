//! Asking a solver or an outside program for an answer, and replaying it.

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use super::dataset::NamedPuzzle;
use super::record::{LENGTH, MOVES, OPTIMAL, SCHEMA};
use super::{Answer, MAX_MOVES, Puzzle, Slider, Solver, solvers};
use crate::domain::{Attempt, Done, Engine, Input, Outcome, Protocol, Ready, SolverEntry};
use crate::external::{Program, Start};
use crate::search::{Limits, Stopwatch};
use crate::words::excerpt;
use crate::{Cancel, Context, Description, Direction, Params, Solvers, Stop};

pub const PROTOCOLS: &[Protocol] = &[Protocol {
    name: "stdio",
    takes_seed: false,
    is_self_reported: false,
    answers_in_turns: false,
    engine: |program| Arc::new(Source::External(program)),
}];

pub fn built_in() -> Vec<SolverEntry> {
    let entry = |(description, make): (Description, solvers::Make)| SolverEntry {
        description,
        prepare: Box::new(move |params: &Params, _: &Path| {
            let params = params.clone();
            Ok(Ready::new(Source::InProcess(Box::new(move || {
                make(&params)
            }))))
        }),
    };
    solvers::all().into_iter().map(entry).collect()
}

impl Solvers {
    /// Adds a Tile-Slider solver. `make` is called for every puzzle.
    pub fn with_slider<S: Solver + 'static>(
        self,
        description: Description,
        make: impl Fn(&Params) -> S + Send + Sync + 'static,
    ) -> Self {
        let make = Arc::new(make);
        self.with(&Slider, description, move |params| {
            let make = Arc::clone(&make);
            Ok(Source::InProcess(Box::new(move || Box::new(make(&params)))))
        })
    }

    /// Adds a Tile-Slider solver that has something to load, and may fail to. `load` is called once
    /// for each variant, before any puzzle, and every puzzle gets a clone of what it gives.
    pub fn with_loaded_slider<S: Solver + Clone + Send + Sync + 'static, E: Display>(
        self,
        description: Description,
        load: impl Fn(&Params) -> Result<S, E> + Send + Sync + 'static,
    ) -> Self {
        self.with(&Slider, description, move |params| {
            let solver = load(&params).map_err(|cause| cause.to_string())?;
            Ok(Source::InProcess(Box::new(move || {
                Box::new(solver.clone())
            })))
        })
    }
}

/// Where answers come from.
enum Source {
    InProcess(Box<dyn Fn() -> Box<dyn Solver> + Send + Sync>),
    External(Arc<Program>),
}

impl Engine for Source {
    fn run(&self, inputs: &[Arc<dyn Input>], limits: Limits, cancel: &Cancel, done: Done) {
        for (index, input) in inputs.iter().enumerate() {
            let named: &NamedPuzzle = input.downcast();
            let attempt = match self {
                Self::InProcess(make) => ask_solver(make(), named, Context::new(limits, cancel)),
                Self::External(program) => ask_program(
                    program,
                    &named.puzzle,
                    Start {
                        seed: 0,
                        scratch: None,
                        limits,
                        cancel,
                    },
                ),
            };
            if let Some(attempt) = attempt {
                done(index, attempt);
            }
        }
    }
}

fn ask_solver(
    mut solver: Box<dyn Solver>,
    named: &NamedPuzzle,
    mut context: Context,
) -> Option<Attempt> {
    context.key = u64::from_str_radix(&named.hash[..16], 16).unwrap_or_default();
    let stopwatch = Stopwatch::start();
    let answer = solver.solve(&named.puzzle, &mut context);
    let times = stopwatch.elapsed();
    // A solver need not look at the clock, but a late answer counts for nothing.
    let answer = context.check().and(answer);
    let attempt = judge(&named.puzzle, answer, solver.is_optimal())?;
    Some(
        attempt
            .costing(context.counters, times)
            .reporting(&context.metrics),
    )
}

fn ask_program(program: &Program, puzzle: &Puzzle, start: Start) -> Option<Attempt> {
    let input = puzzle.to_string();
    let ended = program.run_to_end(program.start(start), &input, None);
    let answer = ended
        .stdout
        .and_then(|printed| match Direction::parse_all(&printed) {
            Ok(moves) => Ok(Answer::Solved(moves)),
            Err(cause) => Err(Stop::Invalid(format!(
                "it printed `{}`: {cause}",
                excerpt(printed.trim())
            ))),
        });
    Some(judge(puzzle, answer, false)?.observed(ended.observed))
}

/// `None` if the trial was cancelled.
fn judge(puzzle: &Puzzle, answer: Result<Answer, Stop>, is_optimal: bool) -> Option<Attempt> {
    let mut values = SCHEMA.blank();
    let ending = answer.and_then(|answer| match answer {
        Answer::Solved(moves) => {
            puzzle.confirm(&moves).map_err(Stop::Invalid)?;
            if moves.len() > MAX_MOVES {
                return Ok(Outcome::TooLong);
            }
            values.set(MOVES, Some(Direction::spell(&moves).into()));
            values.set(LENGTH, Some(moves.len() as u64));
            values.set(OPTIMAL, is_optimal);
            Ok(Outcome::Solved)
        }
        Answer::Unsolvable => Ok(Outcome::Unsolvable),
        Answer::GaveUp => Ok(Outcome::GaveUp),
    });
    Attempt::new(ending, values)
}
