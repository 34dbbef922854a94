//! Asking a solver in this process for an answer, and replaying any answer.

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use super::dataset::NamedPuzzle;
use super::record::{LENGTH, MOVES, OPTIMAL, SCHEMA};
use super::{Answer, MAX_MOVES, Puzzle, Slider, Solver, solvers};
use crate::domain::{Attempt, Done, Engine, Input, Outcome, Ready, SolverEntry};
use crate::search::{Limits, Stopwatch};

use crate::{Cancel, Context, Description, Direction, Params, Solvers, Stop};

pub fn built_in() -> Vec<SolverEntry> {
    let entry = |(description, make): (Description, solvers::Make)| SolverEntry {
        description,
        prepare: Arc::new(move |params: &Params, _: &Path| {
            let params = params.clone();
            Ok(Ready::new(InProcess(Box::new(move || make(&params)))))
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
            Ok(InProcess(Box::new(move || Box::new(make(&params)))))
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
            Ok(InProcess(Box::new(move || Box::new(solver.clone()))))
        })
    }
}

struct InProcess(Box<dyn Fn() -> Box<dyn Solver> + Send + Sync>);

impl Engine for InProcess {
    fn run(&self, inputs: &[Arc<dyn Input>], limits: Limits, cancel: &Cancel, done: Done) {
        for (index, input) in inputs.iter().enumerate() {
            let solver = self.0();
            let context = Context::new(limits, cancel);
            if let Some(attempt) = ask_solver(solver, input.downcast(), context) {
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
    context.key = named.key();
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

/// `None` if the trial was cancelled.
pub fn judge(puzzle: &Puzzle, answer: Result<Answer, Stop>, is_optimal: bool) -> Option<Attempt> {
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
