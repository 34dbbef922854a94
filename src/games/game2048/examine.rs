//! What `harness eval` tries on a 2048 bot before it plays.

use std::time::{Duration, Instant};

use super::play::Playthrough;
use super::protocols::batches::BatchReply;
use super::protocols::move_by_move::{MoveByMove, OnIllegal, line_of_tiles};
use super::rules::BoardSize;
use super::rules::board::LINES;
use super::rules::game::Setup;
use super::{Board, Game, Game2048};
use crate::experiment::Variant;
use crate::experiment::evaluation::{
    Diagnosis, Evaluable, Evaluation, Examination, NO_ORDER, Probe, describe_failure,
};
use crate::external::{self, Dialogue, Start};
use crate::search::ActionOrder;
use crate::{Cancel, Direction, Stop};

const EVALUATION: Evaluation = Evaluation {
    settings: |runs, seed| {
        let seed = seed
            .map(|seed| format!("seed: {seed}\n"))
            .unwrap_or_default();
        format!("{seed}runs: {runs}  # raise it later: --reuse plays only the new games")
    },
    limits: "",
    rivals: "\
- solver: dijkstra
  propagation: avg
  depth: [0, 2, 4, 6]  # 0 plays at random
- solver: expectimax
  depth: [1, 2]",
    quick_rivals: "\
- solver: dijkstra
  propagation: avg
  depth: [0, 2, 4]  # 0 plays at random",
    sized_rivals: "\
- solver: dijkstra
  propagation: avg
  depth: [0, 2, 4]  # 0 plays at random
- solver: optimal",
};

const SEED: u64 = 0;
/// A slow bot plays only the start of the test game.
const GAME_TIME: Duration = Duration::from_secs(3);
const PYTHON_ADVICE: &str = "The function is given four lists of four tile values, with 0 for an \
    empty cell. `--set board=exponents`, `--set board=onehot` and `--set numpy=true` change that. \
    A parameter without a default that is called `legal` gets the legal moves as letters; \
    `legal_actions` gets them as numbers, under `--set actions=URDL` or another order.";

/// Neither 4 nor 16, so that a mix-up of axes shows.
const TEST_BATCH: usize = 7;
const BATCH_ADVICE: &str = "With `batch`, the function is given an N × 4 × 4 NumPy array, and \
    returns N moves. A parameter without a default that is called `legal` gets an N × 4 mask of the \
    legal moves.";

impl Evaluable for Game2048 {
    const EVALUATION: Evaluation = EVALUATION;

    fn examine(variant: &Variant<Self>, first: &Setup, cancel: &Cancel) -> Examination {
        let program = variant.program.clone().expect("a bot is a program");
        let mut examination = Examination::default();
        if variant.spec.is_self_reported(&Self) {
            return examination;
        }
        let mut examiner = Examiner {
            bot: MoveByMove::new(program, &variant.spec.options),
            start: Start::new(variant.spec.limits, cancel),
            size: first.size,
        };
        examination.fault = examiner.examine(&mut examination).err();
        examination
    }
}

struct Examiner<'a> {
    bot: MoveByMove,
    start: Start<'a>,
    size: BoardSize,
}

impl Examiner<'_> {
    fn setup(&self, seed: u64) -> Setup {
        Setup {
            seed,
            size: self.size,
        }
    }

    /// Fails only if the bot does so both on the test boards and in a game.
    fn examine(&mut self, examination: &mut Examination) -> Result<(), String> {
        let first_board = line_of_tiles(Game::of(self.setup(SEED)).board());
        self.bot.program.check_flushing(&first_board, self.start)?;
        self.try_a_batch()?;
        let mut game = self.play();
        let complaint = match self.probe() {
            Ok(Some(order)) => {
                (self.bot.actions, examination.actions) = (Some(order), Some(order));
                external::release();
                game = self.play();
                None
            }
            Ok(None) => None,
            Err(complaint) => Some(complaint),
        };
        match (game, complaint) {
            (Err(_), Some(complaint)) => return Err(complaint),
            (Err(failure), None) => examination
                .warnings
                .push(format!("It failed in a test game: {failure}")),
            (Ok(()), complaint) => examination.warnings.extend(complaint),
        }
        Ok(())
    }

    /// The other checks ask about one board at a time.
    fn try_a_batch(&self) -> Result<(), String> {
        let Some(size) = self.bot.batch else {
            return Ok(());
        };
        let positions =
            || (0..size.min(TEST_BATCH)).map(|seed| (Game::of(self.setup(seed as u64)).board(), 0));
        let talk = |dialogue: &mut Dialogue| BatchReply::ask(dialogue, positions());
        let (reply, observed) = self.bot.program.converse(0, self.start, talk);
        let explain = |stop| format!("{}\n{BATCH_ADVICE}", describe_failure(stop, observed));
        reply.map(drop).map_err(explain)
    }

    /// Plays the test game, or as much of it as fits its time.
    fn play(&self) -> Result<(), String> {
        let first_move = std::cell::OnceCell::new();
        let goes_on = |played: &Playthrough| {
            played.actions.is_empty() || first_move.get_or_init(Instant::now).elapsed() < GAME_TIME
        };
        let (game, observed) = self.bot.play(self.setup(SEED), self.start, goes_on);
        game.ending.map_err(|stop| describe_failure(stop, observed))
    }

    /// Gives the order of its actions if it needs one, or says what is wrong.
    fn probe(&self) -> Result<Option<ActionOrder>, String> {
        let boards = forced_boards(self.size);
        let probes = self.ask_about(&boards)?;
        match Diagnosis::of(&probes, self.bot.actions) {
            Diagnosis::Fine => Ok(None),
            // A function that goes by its mask fits whichever order the mask is given in.
            Diagnosis::Needs(_) if self.bot.batch.is_some() => Err(NO_ORDER.into()),
            Diagnosis::Needs(order) => Ok(Some(order)),
            Diagnosis::Misread(advice) => Err(advice),
            Diagnosis::Wrong { .. } if self.bot.on_illegal != OnIllegal::Invalid => Ok(None),
            Diagnosis::Wrong { count, first } => Err(format!(
                "It makes illegal moves, which change nothing on the board: on {count} of {} test \
                 boards, such as `{}` on {}. Choose among the legal moves, or let it play on with \
                 `--set illegal_moves=random`.",
                boards.len(),
                probes[first].answer,
                boards[first]
            )),
        }
    }

    fn ask_about(&self, boards: &[Board]) -> Result<Vec<Probe<'static>>, String> {
        // What a digit means is still to be found out.
        let reader = MoveByMove {
            actions: Some(ActionOrder(Direction::ALL)),
            ..self.bot.clone()
        };
        let (probes, observed) = self.bot.program.converse(0, self.start, |dialogue| {
            let probe = |&board: &Board| {
                let answer = reader.ask(dialogue, board, 0)?.answer;
                reader.direction(&answer, dialogue.answers())?;
                let accepts = move |moves: &[Direction]| {
                    moves.iter().all(|&each| board.slide(each).is_some())
                };
                Ok(Probe {
                    answer,
                    accepts: Box::new(accepts),
                })
            };
            boards.iter().map(probe).collect::<Result<Vec<_>, Stop>>()
        });
        let has_been_called = self.bot.program.is_python && observed.startup_seconds.is_some();
        probes.map_err(|stop| match stop {
            Stop::Error(_) if has_been_called && self.bot.batch.is_none() => {
                format!("{}\n{PYTHON_ADVICE}", describe_failure(stop, observed))
            }
            _ => describe_failure(stop, observed),
        })
    }
}

/// Boards on which just one move is legal, up to three for each direction.
fn forced_boards(size: BoardSize) -> Vec<Board> {
    let mut boards = Vec::new();
    for empty_lines in 1..=3 {
        for direction in Direction::ALL {
            let mut board = Board::sized(size, []);
            for (line, cells) in LINES[direction as usize].into_iter().enumerate() {
                let own = cells
                    .into_iter()
                    .filter(|cell| size.cells().any(|own| own == *cell));
                for (step, cell) in own.skip(empty_lines).enumerate() {
                    // No two neighbours are equal.
                    board.exponents[cell] = (1 + line + step) as u8;
                }
            }
            if board.max_tile() == 0 {
                continue;
            }
            debug_assert!(board.legal_moves().eq([direction]));
            boards.push(board);
        }
    }
    boards
}
