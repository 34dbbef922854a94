//! What is said to a program, and what its answer means.

use std::path::Path;
use std::process::Stdio;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::process::Process;
use super::{Observed, Program};
use crate::files::{self, MIB};
use crate::games::game2048::output::Output;
use crate::games::game2048::{Board, Solver, program_seed};
use crate::games::slider::Puzzle;
use crate::search::Limits;
use crate::words::excerpt;
use crate::{Cancel, Context, Direction, Stop};

/// Sends a puzzle and reads its moves.
pub fn solve(
    program: &Program,
    puzzle: &Puzzle,
    context: &Context,
) -> (Result<Vec<Direction>, Stop>, Observed) {
    let (printed, seen) = run_to_end(
        program,
        start(program, 0, None),
        &puzzle.to_string(),
        context,
    );
    let parse = |text: String| {
        Direction::parse_all(&text).map_err(|cause| {
            Stop::Invalid(format!("it printed `{}`: {cause}", excerpt(text.trim())))
        })
    };
    (printed.and_then(parse), seen)
}

/// A program in a scratch folder answers through a file, so its stdout is discarded.
fn start(program: &Program, seed: u32, scratch: Option<&Path>) -> Result<Process, Stop> {
    program.check_unedited().map_err(Stop::Error)?;
    Process::start(
        program.command(seed, scratch),
        if scratch.is_some() {
            Stdio::null()
        } else {
            Stdio::piped()
        },
    )
}

fn finish(program: &Program, process: Process, grace: Duration, hint: String) -> Observed {
    let seen = process.finish(grace, Some(hint));
    Observed {
        edited: program.check_unedited().err(),
        ..seen
    }
}

fn run_to_end(
    program: &Program,
    started: Result<Process, Stop>,
    input: &str,
    context: &Context,
) -> (Result<String, Stop>, Observed) {
    let mut process = match started {
        Ok(process) => process,
        Err(stop) => return (Err(stop), Observed::default()),
    };
    process.send(input);
    process.end_input();
    (
        process.read_to_end(context),
        finish(
            program,
            process,
            Duration::ZERO,
            "the program had not exited when its time ran out".into(),
        ),
    )
}

/// A program that answers each 2048 board with a move.
pub struct Bot<'a> {
    program: &'a Program,
    process: Result<Process, Stop>,
    answers: u64,
}

impl<'a> Bot<'a> {
    pub fn new(program: &'a Program, seed: u64) -> Self {
        Self {
            program,
            process: start(program, program_seed(seed), None),
            answers: 0,
        }
    }

    pub fn finish(self) -> Observed {
        /// Time to save a log once the game is over.
        const GRACE: Duration = Duration::from_millis(250);
        let hint = match self.answers {
            0 => "the first board got no answer: end each move with a newline and flush stdout, as with \
                  `print(move, flush=True)` or `fflush(stdout)`"
                .into(),
            answers => format!("time ran out after {answers} moves"),
        };
        self.process
            .map(|process| finish(self.program, process, GRACE, hint))
            .unwrap_or_default()
    }
}

impl Solver for Bot<'_> {
    fn choose(&mut self, board: Board, context: &mut Context) -> Result<Direction, Stop> {
        let process = self.process.as_mut().map_err(|stop| stop.clone())?;
        process.send(&(board.tiles().map(|tile| tile.to_string()).join(" ") + "\n"));
        let line = process.read_line(context)?;
        self.answers += 1;
        match Direction::parse_all(&line).as_deref() {
            Ok(&[direction]) => Ok(direction),
            _ => Err(Stop::Invalid(format!(
                "answer {} is `{}`, not U, D, L or R",
                self.answers,
                excerpt(&line)
            ))),
        }
    }
}

/// A program that plays a whole game of 2048 by itself and leaves `output.txt`.
pub struct SelfPlayer {
    program: Program,
    last_start: Mutex<Option<Instant>>,
}

impl SelfPlayer {
    pub fn new(program: Program) -> Self {
        Self {
            program,
            last_start: Mutex::new(None),
        }
    }

    /// Without `{seed}`, such a program most likely seeds from the clock's second.
    pub fn seeds_from_clock(&self) -> bool {
        !self.program.uses_seed()
    }

    pub fn play(
        &self,
        seed: u64,
        limits: Limits,
        cancel: &Cancel,
    ) -> (Result<Output, Stop>, Observed) {
        let scratch = match tempfile::tempdir() {
            Ok(scratch) => scratch,
            Err(cause) => {
                return (
                    Err(Stop::Error(format!(
                        "cannot make a scratch folder: {cause}"
                    ))),
                    Observed::default(),
                );
            }
        };
        let started = self.in_a_new_second(cancel, || {
            start(&self.program, program_seed(seed), Some(scratch.path()))
        });
        let (ended, seen) = run_to_end(&self.program, started, "", &Context::new(limits, cancel));
        let read = |_| {
            let text = std::fs::File::open(scratch.path().join("output.txt"))
                .and_then(|file| files::read_text_from(file, MIB));
            let text =
                text.map_err(|cause| format!("the program left no readable output.txt: {cause}"));
            text.and_then(|text| Output::parse(&text))
                .map_err(Stop::Invalid)
        };
        (ended.and_then(read), seen)
    }

    fn in_a_new_second(
        &self,
        cancel: &Cancel,
        start: impl FnOnce() -> Result<Process, Stop>,
    ) -> Result<Process, Stop> {
        /// A little over a second, since a program reads the clock some time after it starts.
        const GAP: Duration = Duration::from_millis(1100);
        if !self.seeds_from_clock() {
            return start();
        }
        let mut last_start = self
            .last_start
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        while last_start.is_some_and(|last| last.elapsed() < GAP) {
            Context::new(Limits::default(), cancel).check()?;
            std::thread::sleep(Duration::from_millis(10));
        }
        let process = start();
        *last_start = Some(Instant::now());
        process
    }
}
