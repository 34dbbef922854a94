//! Asking a solver in this process for an answer, and replaying any answer.

use std::path::Path;
use std::sync::Arc;

use super::dataset::NamedPuzzle;
use super::record::SliderRecord;
use super::{Answer, MAX_MOVES, Puzzle, Slider, Solver, solvers};
use crate::domain::{Attempt, AttemptOf, Done, Engine, Outcome, Ready, Registry, SolverEntry};
use crate::search::{Limits, Stopwatch};

use crate::{Cancel, Context, Description, Direction, Params, Stop};

pub fn built_in() -> Registry<Slider> {
    let entry = |(description, make): (Description, solvers::Make)| SolverEntry {
        description,
        prepare: Box::new(move |params: &Params, _: &Path| {
            let params = params.clone();
            Ok(Ready::new(InProcess(Box::new(move || make(&params)))))
        }),
    };
    Registry::new(solvers::all().into_iter().map(entry))
}

pub struct InProcess(Box<dyn Fn() -> Box<dyn Solver> + Send + Sync>);

impl InProcess {
    pub fn of_solver<S: Solver + 'static>(make: impl Fn() -> S + Send + Sync + 'static) -> Self {
        Self(Box::new(move || Box::new(make())))
    }
}

impl Engine<Slider> for InProcess {
    fn run(
        &self,
        inputs: &[Arc<NamedPuzzle>],
        limits: Limits,
        cancel: &Cancel,
        done: Done<Slider>,
    ) {
        for (index, input) in inputs.iter().enumerate() {
            let solver = self.0();
            let context = Context::new(limits, cancel);
            if let Some(attempt) = ask_solver(solver, input, context) {
                done(index, attempt);
            }
        }
    }
}

fn ask_solver(
    mut solver: Box<dyn Solver>,
    named: &NamedPuzzle,
    mut context: Context,
) -> Option<AttemptOf<Slider>> {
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
pub fn judge(
    puzzle: &Puzzle,
    answer: Result<Answer, Stop>,
    is_optimal: bool,
) -> Option<AttemptOf<Slider>> {
    let mut record = SliderRecord::default();
    let ending = answer.and_then(|answer| match answer {
        Answer::Solved(moves) => {
            puzzle.confirm(&moves).map_err(Stop::Invalid)?;
            if moves.len() > MAX_MOVES {
                return Ok(Outcome::TooLong);
            }
            record.moves = Some(Direction::spell(&moves).into());
            record.length = Some(moves.len() as u64);
            record.optimal = is_optimal;
            Ok(Outcome::Solved)
        }
        Answer::Unsolvable => Ok(Outcome::Unsolvable),
        Answer::GaveUp => Ok(Outcome::GaveUp),
    });
    Attempt::new(ending, record)
}
