//! A program that answers each board with a move.

use std::sync::Arc;
use std::time::Duration;

use crate::domain::{Attempt, Done, Engine, Input};
use crate::external::{Observed, PATIENCE, Process, Program, Start};
use crate::games::game2048::play::{Chooser, play_all};
use crate::games::game2048::rules::game::program_seed;
use crate::games::game2048::section::Seed;
use crate::games::game2048::{Board, Solver, engine};
use crate::search::Limits;
use crate::words::excerpt;
use crate::{Cancel, Context, Direction, Stop};

pub struct MoveByMove(pub Arc<Program>);

impl Engine for MoveByMove {
    fn run(&self, inputs: &[Arc<dyn Input>], limits: Limits, cancel: &Cancel, done: Done) {
        for (index, input) in inputs.iter().enumerate() {
            let Seed(seed) = *input.downcast();
            if let Some(attempt) = play(&self.0, seed, limits, cancel) {
                done(index, attempt);
            }
        }
    }
}

fn play(program: &Program, seed: u64, limits: Limits, cancel: &Cancel) -> Option<Attempt> {
    engine::build_tables();
    let process = program.start(Start {
        seed: program_seed(seed),
        scratch: None,
        limits,
        cancel,
    });
    // The process keeps its own time.
    let mut context = Context::new(Limits::default(), cancel);
    let mut player = Chooser(Bot {
        process,
        answers: 0,
    });
    let mut attempt = None;
    play_all(
        &mut player,
        &[seed],
        &mut context,
        &mut |_, played, ending| {
            attempt = engine::attempt(&played, ending, true);
        },
    );
    let Chooser(bot) = player;
    let observed = bot.finish(program, limits);
    Some(attempt?.observed(observed))
}

/// The process of one game.
struct Bot {
    process: Result<Process, Stop>,
    answers: u64,
}

impl Bot {
    fn finish(self, program: &Program, limits: Limits) -> Observed {
        /// Time to save a log once the game is over.
        const GRACE: Duration = Duration::from_millis(250);
        const NO_ANSWER: &str = "the first board got no answer: end each move with a newline and \
            flush stdout, as with `print(move, flush=True)` or `fflush(stdout)`";
        let Ok(process) = self.process else {
            return Observed::default();
        };
        let hint = match self.answers {
            0 => NO_ANSWER.into(),
            answers if limits.seconds.is_some() => format!("time ran out after {answers} moves"),
            answers => format!(
                "after {answers} moves, no answer came for {} s; set `seconds` to wait longer",
                PATIENCE.as_secs()
            ),
        };
        Observed {
            hint: Some(hint),
            ..program.finish(process, GRACE, None)
        }
    }
}

impl Solver for Bot {
    fn choose(&mut self, board: Board, _: &mut Context) -> Result<Direction, Stop> {
        let process = self.process.as_mut().map_err(|stop| stop.clone())?;
        let tiles = board.tiles().map(|tile| tile.to_string());
        process.send(&(tiles.join(" ") + "\n"));
        let line = process.read_line()?;
        self.answers += 1;
        if let Ok(&[direction]) = Direction::parse_all(&line).as_deref() {
            return Ok(direction);
        }
        let (number, answer) = (self.answers, excerpt(&line));
        Err(Stop::Invalid(format!(
            "answer {number} is `{answer}`, not U, D, L or R"
        )))
    }
}
