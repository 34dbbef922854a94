//! The ways in which an outside program solves a puzzle.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use super::dataset::NamedPuzzle;
use super::engine::judge;
use super::{Answer, Cell, Puzzle, Slider, solvers};
use crate::domain::{Attempt, AttemptOf, Engine, Options, Outcome, Protocol, one_by_one};
use crate::experiment::ProgramKey;
use crate::external::reply::{self, Reply, STRAY_ADVICE};
use crate::external::{Life, Observed, Program, Start, json_line};
use crate::search::{ActionOrder, Metrics};
use crate::words::excerpt;
use crate::{Cancel, Direction, Stop, files};

pub const ALL: &[Protocol<Slider>] = &[
    Protocol {
        name: "stdio",
        placeholders: &[],
        answers_in_turns: false,
        lasts: false,
        engine,
    },
    Protocol {
        name: "jsonl",
        placeholders: &[],
        answers_in_turns: false,
        lasts: true,
        engine,
    },
];

/// In lower case, with spaces for `_` and `-`. A Python function's `None` arrives as `null`.
const GIVING_UP: [&str; 5] = ["gave up", "give up", "gives up", "none", "null"];
const NO_SOLUTION: [&str; 2] = ["unsolvable", "no solution"];

fn engine(program: Arc<Program>, options: &Options) -> Arc<dyn Engine<Slider>> {
    let bot = Bot::new(program, options);
    one_by_one(move |named: &Arc<NamedPuzzle>, limits, cancel| {
        bot.attempt(named, Start::new(limits, cancel))
    })
}

pub struct Bot {
    pub program: Arc<Program>,
    pub actions: Option<ActionOrder>,
}

impl Bot {
    pub fn new(program: Arc<Program>, options: &Options) -> Self {
        let actions = ProgramKey::ACTIONS.get(options);
        Self {
            program,
            actions: actions.and_then(|order| order.parse().ok()),
        }
    }

    /// `None` if the trial was cancelled.
    fn attempt(&self, named: &NamedPuzzle, start: Start) -> Option<AttemptOf<Slider>> {
        let (reply, observed) = self.ask(named, start);
        let mut metrics = Metrics::default();
        let answer = reply.and_then(|reply| {
            // Of several values under one name, the last counts.
            for (name, value) in reply.metrics.into_iter().collect::<BTreeMap<_, _>>() {
                metrics.add(&name, value);
            }
            self.read_answer(&reply.answer)
        });
        let attempt = match answer {
            Ok(Answer::Unsolvable) => judge_claim(&named.puzzle, start.cancel)?,
            answer => judge(&named.puzzle, answer, false)?,
        };
        Some(attempt.reporting(&metrics).observed(observed))
    }

    pub fn ask(&self, named: &NamedPuzzle, start: Start) -> (Result<Reply, Stop>, Observed) {
        let text = named.puzzle.to_string();
        if self.program.life == Life::OneTrial {
            let ended = self.program.run(&text, start);
            return (ended.output().map(split_output), ended.observed);
        }
        let message = json_line(&SolveMessage::new(&named.puzzle, &text));
        // It fits a C `int`.
        let seed = (named.key() >> 33) as u32;
        self.program
            .converse(seed, start, |dialogue| dialogue.ask(&message))
    }

    pub fn read_answer(&self, text: &str) -> Result<Answer, Stop> {
        let phrase = text.trim().to_lowercase().replace(['_', '-'], " ");
        if GIVING_UP.contains(&&*phrase) {
            return Ok(Answer::GaveUp);
        }
        if NO_SOLUTION.contains(&&*phrase) {
            return Ok(Answer::Unsolvable);
        }
        let moves = ActionOrder::directions(self.actions, text).map_err(|cause| {
            let shown = excerpt(text.trim());
            Stop::Invalid(match self.program.is_python {
                true => format!("it returned `{shown}`: {cause}"),
                false => format!("it printed `{shown}`: {cause}; {STRAY_ADVICE}"),
            })
        });
        moves.map(Answer::Solved)
    }
}

/// The lines that hold metrics, and the others as the answer.
fn split_output(output: &[u8]) -> Reply {
    let mut reply = Reply::default();
    for line in files::decode(output).lines() {
        match reply::metrics(line) {
            Some(pairs) => reply.metrics.extend(pairs),
            None => reply.answer.extend([line, "\n"]),
        }
    }
    reply
}

/// A program's word that there is no solution is checked, as far as a small search can.
fn judge_claim(puzzle: &Puzzle, cancel: &Cancel) -> Option<AttemptOf<Slider>> {
    const UNCONFIRMED: &str = "the program says that there is no solution, which a small search \
        could not confirm";
    match solvers::try_briefly(puzzle, cancel) {
        Ok(Answer::Solved(moves)) => {
            let moves = excerpt(&Direction::spell(&moves));
            let cause = format!("it says that there is no solution, but `{moves}` is one");
            judge(puzzle, Err(Stop::Invalid(cause)), false)
        }
        Ok(answer) => judge(puzzle, Ok(answer), false),
        Err(Stop::Cancelled) => None,
        Err(_) => Some(Attempt {
            outcome: Outcome::Unsolvable,
            detail: Some(UNCONFIRMED.into()),
            ..Attempt::default()
        }),
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "solve")]
struct SolveMessage<'a> {
    grid: Vec<&'a str>,
    sources: Vec<[usize; 2]>,
    destinations: Vec<[usize; 2]>,
    colours: &'a [usize],
    text: &'a str,
}

impl<'a> SolveMessage<'a> {
    fn new(puzzle: &'a Puzzle, text: &'a str) -> Self {
        let pairs = |cells: &[Cell]| cells.iter().map(|cell| [cell.row, cell.col]).collect();
        Self {
            grid: text.lines().skip(1).take(puzzle.rows()).collect(),
            sources: pairs(puzzle.sources()),
            destinations: pairs(puzzle.destinations()),
            colours: puzzle.colours(),
            text,
        }
    }
}
