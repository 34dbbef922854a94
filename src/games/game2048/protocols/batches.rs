//! A Python function that is asked about the boards of many games at once.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use serde::Serialize;

use super::move_by_move::{BotGame, MoveByMove};
use crate::domain::{Done, Engine};
use crate::experiment::{ProgramKey, count};
use crate::external::reply::Reply;
use crate::external::{Dialogue, Observed, Start, json_line};
use crate::games::game2048::rules::game::{Setup, program_seed};
use crate::games::game2048::{Board, Game2048, engine};
use crate::search::{Limits, Times};
use crate::words::{counted, excerpt};
use crate::{Cancel, Stop};

pub const BATCH: ProgramKey = ProgramKey::new("batch", |node, key| {
    Ok(count(Some(node), key, 1..=1 << 16)?.map(|size| size.to_string()))
})
.only_for_python();

/// A process's CPU time costs too much to read after every batch. It is read this often, and the
/// games that have ended wait for their share.
const MEASURE_EVERY: Duration = Duration::from_millis(50);
/// Room for the moves of the largest batch, with metrics.
const REPLY_MB: u64 = 64;

/// `adapter.py` reads it. Small numbers go as letters from `A`, which NumPy decodes in one step.
#[derive(Default, Serialize)]
#[serde(tag = "type", rename = "moves")]
struct BatchMessage {
    count: usize,
    cols: u8,
    /// The exponents of each board's cells.
    boards: String,
    /// For each board, a bit for each legal direction.
    legal: String,
    /// Six hexadecimal digits of each score, the lowest first.
    scores: String,
}

/// The moves for some boards.
pub struct BatchReply(Reply);

impl BatchReply {
    /// Asks about some boards, each with its game's score.
    pub fn ask(
        dialogue: &mut Dialogue,
        positions: impl Iterator<Item = (Board, u64)>,
    ) -> Result<Self, Stop> {
        let letter = |number: u8| char::from(b'A' + number);
        let mut message = BatchMessage::default();
        for (board, score) in positions {
            let legal = board.legal_moves().map(|direction| 1 << direction as u8);
            if message.count == 0 {
                message.cols = board.size().cols;
            }
            message.count += 1;
            message.boards.extend(board.own_exponents().map(letter));
            message.legal.push(letter(legal.sum()));
            let digits = (0..6).map(|place| (score >> (4 * place)) as u8 & 15);
            message.scores.extend(digits.map(letter));
        }
        let reply = Self(dialogue.ask(&json_line(&message))?);
        match reply.answers().count() {
            count if count == message.count => Ok(reply),
            count => Err(Stop::Invalid(format!(
                "a batch of {} got {}, `{}`; return one move for each board",
                counted(message.count, "board"),
                counted(count, "answer"),
                excerpt(&reply.0.answer)
            ))),
        }
    }

    fn answers(&self) -> impl Iterator<Item = &str> {
        self.0.answer.split(' ')
    }

    fn metrics_of(&self, index: usize) -> impl Iterator<Item = (&str, f64)> {
        let lists = self.0.metric_lists.iter();
        lists.filter_map(move |(name, values)| Some((&**name, *values.get(index)?)))
    }

    /// For a batch of one board.
    pub fn into_single(self) -> Reply {
        let metrics = self.metrics_of(0).map(|(name, value)| (name.into(), value));
        Reply {
            metrics: metrics.collect(),
            ..self.0
        }
    }
}

pub struct Batches {
    pub bot: MoveByMove,
    pub size: usize,
}

/// A game in a batch.
struct Lane {
    /// Its place among the engine's inputs.
    index: usize,
    game: BotGame,
    /// The boards that it was asked about since time was last shared out.
    untimed_boards: u32,
    times: Times,
}

/// The games of one job that have no row yet.
struct Games<'a> {
    inputs: &'a [Setup],
    waiting: VecDeque<usize>,
    running: Vec<Lane>,
    /// They wait for their share of the time.
    ended: Vec<Lane>,
}

impl Engine<Game2048> for Batches {
    fn run(&self, inputs: &[Setup], limits: Limits, cancel: &Cancel, done: Done<Game2048>) {
        let mut games = Games {
            inputs,
            waiting: (0..inputs.len()).collect(),
            running: Vec::new(),
            ended: Vec::new(),
        };
        // A limit on time is one game's own, and an isolated game has a process to itself.
        let are_together = inputs.len() > 1 && !limits.has_clock() && self.bot.program.lasts();
        let start = Start {
            stdout_mb: REPLY_MB,
            ..Start::new(limits, cancel)
        };
        engine::build_tables();
        while let Some(&first) = games.waiting.front() {
            let mut failure = None;
            if are_together {
                let talk = |dialogue: &mut Dialogue| self.play(dialogue, &mut games, done);
                let (ending, _) =
                    self.bot
                        .program
                        .converse(program_seed(inputs[first].seed), start, talk);
                failure = ending.err();
            }
            // Any board of a batch may have caused its failure, so its games start again, each alone.
            let unfinished = games.running.drain(..).chain(games.ended.drain(..));
            let mut alone: Vec<usize> = unfinished.map(|lane| lane.index).collect();
            alone.extend(games.waiting.pop_front_if(|_| !are_together));
            for index in alone {
                let Some(mut attempt) = self.bot.attempt(inputs[index], limits, cancel) else {
                    return;
                };
                if let Some(stop) = &failure {
                    attempt.warn(&explain(stop));
                }
                done(index, attempt);
            }
        }
    }

    fn batch_size(&self) -> usize {
        usize::MAX
    }

    fn least_batch_size(&self) -> usize {
        // A function in memory has one thread, however many the harness has.
        match self.bot.program.is_in_memory() {
            true => usize::MAX,
            false => self.size,
        }
    }
}

fn explain(failure: &Stop) -> String {
    let cause = failure.to_string();
    let headline = cause.lines().next().unwrap_or_default();
    format!("a batch failed, so its games were played again one at a time ({headline})")
}

impl Batches {
    /// Plays until no game is left, or the program fails.
    fn play(
        &self,
        dialogue: &mut Dialogue,
        games: &mut Games,
        done: Done<Game2048>,
    ) -> Result<(), Stop> {
        let mut measured = Instant::now();
        let mut reported = 0;
        while games.fill(self.size) {
            self.play_moves(dialogue, &mut games.running)?;
            let has_ended = |lane: &mut Lane| !lane.game.goes_on();
            games.ended.extend(games.running.extract_if(.., has_ended));
            let is_last = games.running.is_empty() && games.waiting.is_empty();
            if games.ended.is_empty() || !(is_last || measured.elapsed() >= MEASURE_EVERY) {
                continue;
            }
            let mut observed = dialogue.end_phase()?;
            measured = Instant::now();
            games.share_time(observed.times);
            for lane in games.ended.drain(..) {
                // The start-up and the log go to the first game that ends after them.
                let own = Observed {
                    times: lane.times,
                    startup_seconds: observed
                        .startup_seconds
                        .filter(|_| reported == 0)
                        .or(Some(0.0)),
                    stderr: observed.stderr.take(),
                    earlier_trials: observed.earlier_trials + 1 + reported,
                    ..observed.clone()
                };
                let attempt = self.bot.attempt_of(lane.game, own).ok_or(Stop::Cancelled)?;
                done(lane.index, attempt);
                reported += 1;
            }
        }
        Ok(())
    }

    /// Asks about one batch, and plays its moves.
    fn play_moves(&self, dialogue: &mut Dialogue, lanes: &mut [Lane]) -> Result<(), Stop> {
        let position = |lane: &Lane| (lane.game.played.game.board(), lane.game.played.game.score());
        let reply = match BatchReply::ask(dialogue, lanes.iter().map(position)) {
            Ok(reply) => reply,
            // The wrong number of moves is no one board's doing.
            Err(wrong @ Stop::Invalid(_)) if !dialogue.has_failed() => {
                lanes
                    .iter_mut()
                    .for_each(|lane| lane.game.ending = Err(wrong.clone()));
                lanes.iter_mut().for_each(|lane| lane.untimed_boards += 1);
                return Ok(());
            }
            Err(stop) => return Err(stop),
        };
        for (index, (lane, answer)) in lanes.iter_mut().zip(reply.answers()).enumerate() {
            lane.untimed_boards += 1;
            lane.game.ending = self
                .bot
                .follow(&mut lane.game, answer, reply.metrics_of(index));
        }
        Ok(())
    }
}

impl Games<'_> {
    /// Starts waiting games until the batch is full. Returns whether any is running.
    fn fill(&mut self, size: usize) -> bool {
        let room = (size - self.running.len()).min(self.waiting.len());
        self.running
            .extend(self.waiting.drain(..room).map(|index| Lane {
                index,
                game: BotGame::new(self.inputs[index]),
                untimed_boards: 0,
                times: Times::default(),
            }));
        !self.running.is_empty()
    }

    /// Every board that was asked about gets an equal share.
    fn share_time(&mut self, times: Times) {
        let lanes = self.running.iter().chain(&self.ended);
        let boards: f64 = lanes.map(|lane| f64::from(lane.untimed_boards)).sum();
        for lane in self.running.iter_mut().chain(&mut self.ended) {
            let share = f64::from(std::mem::take(&mut lane.untimed_boards)) / boards;
            lane.times.wall += share * times.wall;
            lane.times.cpu += share * times.cpu;
        }
    }
}
