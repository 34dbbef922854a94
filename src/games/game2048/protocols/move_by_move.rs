//! A program that answers each board with a move.

use std::fmt::Write;
use std::sync::Arc;

use serde::Serialize;

use super::batches::{BATCH, BatchReply, Batches};
use crate::domain::{AttemptOf, Engine, Options, one_by_one};
use crate::experiment::{ProgramKey, choice};
use crate::external::reply::{self, Reply, STRAY_ADVICE};
use crate::external::{Dialogue, Life, Observed, Program, Start, json_line};
use crate::games::game2048::play::{Appraisal, Playthrough};
use crate::games::game2048::rules::BoardSize;
use crate::games::game2048::rules::game::{Setup, program_seed};
use crate::games::game2048::{Board, Game2048, engine};
use crate::search::{ActionOrder, Limits};
use crate::words::excerpt;
use crate::{Cancel, Direction, Stop};

pub const ILLEGAL_MOVES: ProgramKey = ProgramKey::new("illegal_moves", |node, key| {
    choice(node, key, &["invalid", "retry", "random"])
});
/// Under `retry`, on one board.
const MOST_TRIES: u64 = 100;

/// What follows an illegal move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnIllegal {
    Invalid,
    /// The program is asked again.
    Retry,
    /// A random legal move is played for it.
    Random,
}

#[derive(Clone)]
pub struct MoveByMove {
    pub program: Arc<Program>,
    pub actions: Option<ActionOrder>,
    pub on_illegal: OnIllegal,
    /// Set if it takes batches of up to so many boards. A game that it plays alone is a batch of one.
    pub batch: Option<usize>,
}

/// A game as far as it got.
pub struct BotGame {
    pub played: Playthrough,
    pub ending: Result<(), Stop>,
    answers: u64,
    illegal_moves: u64,
    /// Those of its illegal moves that were answers to the present board.
    illegal_in_a_row: u64,
}

impl BotGame {
    pub fn new(setup: Setup) -> Self {
        Self {
            played: Playthrough::new(setup),
            ending: Ok(()),
            answers: 0,
            illegal_moves: 0,
            illegal_in_a_row: 0,
        }
    }

    pub fn goes_on(&self) -> bool {
        self.ending.is_ok() && !self.played.is_over()
    }
}

impl MoveByMove {
    pub fn new(program: Arc<Program>, options: &Options) -> Self {
        Self {
            program,
            actions: ProgramKey::ACTIONS
                .get(options)
                .and_then(|order| order.parse().ok()),
            on_illegal: match ILLEGAL_MOVES.get(options) {
                Some("retry") => OnIllegal::Retry,
                Some(_) => OnIllegal::Random,
                None => OnIllegal::Invalid,
            },
            batch: BATCH.get(options).and_then(|size| size.parse().ok()),
        }
    }

    pub fn engine(program: Arc<Program>, options: &Options) -> Arc<dyn Engine<Game2048>> {
        let bot = Self::new(program, options);
        match bot.batch {
            Some(size) => Arc::new(Batches { bot, size }),
            None => {
                one_by_one(move |&setup: &Setup, limits, cancel| bot.attempt(setup, limits, cancel))
            }
        }
    }

    /// Plays one game alone. `None` if it is cancelled.
    pub(super) fn attempt(
        &self,
        setup: Setup,
        limits: Limits,
        cancel: &Cancel,
    ) -> Option<AttemptOf<Game2048>> {
        let (game, observed) = self.play(setup, Start::new(limits, cancel), |_| true);
        self.attempt_of(game, observed)
    }

    pub(super) fn attempt_of(
        &self,
        game: BotGame,
        observed: Observed,
    ) -> Option<AttemptOf<Game2048>> {
        let mut attempt = engine::attempt(&game.played, game.ending, true)?;
        if self.on_illegal != OnIllegal::Invalid {
            let count = game.illegal_moves as f64;
            attempt
                .extras
                .metrics
                .insert(ILLEGAL_MOVES.name.into(), count);
        }
        Some(attempt.observed(observed))
    }

    /// Plays a seed's game to its end, or for as long as `goes_on` says.
    pub fn play(
        &self,
        setup: Setup,
        start: Start,
        goes_on: impl Fn(&Playthrough) -> bool,
    ) -> (BotGame, Observed) {
        engine::build_tables();
        self.program
            .converse(program_seed(setup.seed), start, |dialogue| {
                let mut game = BotGame::new(setup);
                while game.goes_on() && goes_on(&game.played) {
                    game.ending = self.play_move(dialogue, &mut game);
                }
                game.played.slowest_move = dialogue.slowest_answer();
                game
            })
    }

    fn play_move(&self, dialogue: &mut Dialogue, game: &mut BotGame) -> Result<(), Stop> {
        let reply = self.ask(dialogue, game.played.game.board(), game.played.game.score())?;
        let metrics = reply.metrics.iter().map(|(name, value)| (&**name, *value));
        self.follow(game, &reply.answer, metrics)
    }

    /// Plays an answer. Under `retry`, an illegal one leaves the board as it is, to be asked again.
    pub(super) fn follow<'a>(
        &self,
        game: &mut BotGame,
        answer: &str,
        metrics: impl Iterator<Item = (&'a str, f64)>,
    ) -> Result<(), Stop> {
        game.answers += 1;
        let direction = self.direction(answer, game.answers)?;
        let played = &mut game.played;
        for (name, value) in metrics {
            played.metrics.add(name, value);
        }
        let board = played.game.board();
        if self.on_illegal == OnIllegal::Invalid || board.slide(direction).is_some() {
            game.illegal_in_a_row = 0;
            return played.follow(&Appraisal::among([direction]));
        }
        game.illegal_moves += 1;
        game.illegal_in_a_row += 1;
        match self.on_illegal {
            OnIllegal::Random => played.follow(&Appraisal::among(board.legal_moves())),
            _ if game.illegal_in_a_row < MOST_TRIES => Ok(()),
            _ => Err(Stop::Invalid(format!(
                "{MOST_TRIES} answers in a row were illegal on {board}; `illegal_moves: random` \
                 plays on for a bot that never changes its mind"
            ))),
        }
    }

    pub fn ask(&self, dialogue: &mut Dialogue, board: Board, score: u64) -> Result<Reply, Stop> {
        if self.batch.is_some() {
            return BatchReply::ask(dialogue, [(board, score)].into_iter())
                .map(BatchReply::into_single);
        }
        if self.program.life == Life::OneTrial {
            return dialogue.ask(&line_of_tiles(board));
        }
        let BoardSize { rows, cols } = board.size();
        dialogue.ask(&json_line(&MoveMessage {
            board: board.own_tiles(),
            rows,
            cols,
            score,
            legal: board.legal_moves().map(Direction::letter).collect(),
        }))
    }

    /// What the answer with some number means.
    pub fn direction(&self, answer: &str, number: u64) -> Result<Direction, Stop> {
        ActionOrder::direction(self.actions, answer).ok_or_else(|| {
            let advice = match ActionOrder::digit(answer) {
                Some(_) => ActionOrder::ADVICE,
                None if self.program.is_python => {
                    "return a letter, a word such as `left`, or 0 to 3"
                }
                None if reply::metrics(answer).is_some() => {
                    "a metric goes after its move, on the same line"
                }
                None => STRAY_ADVICE,
            };
            let answer = excerpt(answer);
            Stop::Invalid(format!(
                "answer {number} is `{answer}`, not U, D, L or R; {advice}"
            ))
        })
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "move")]
struct MoveMessage {
    board: Vec<u32>,
    score: u64,
    legal: Vec<char>,
    rows: u8,
    cols: u8,
}

pub fn line_of_tiles(board: Board) -> String {
    let mut line = String::with_capacity(100);
    for tile in board.own_tiles() {
        let _ = write!(line, "{tile} ");
    }
    line.pop();
    line + "\n"
}
