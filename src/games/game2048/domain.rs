//! 2048 as the harness sees it: a trial is the game of one seed.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::domain::columns::{Column, columns};
use crate::domain::{Attempt, Done, Engine, Entry, Game, Outcome, Record, Row, Solvers};
use crate::external::{Bot, Program, Protocol, SelfPlayer};
use crate::games::game2048::play::{Chooser, Player, Seat, play_all};
use crate::search::{Limits, Times, Value};
use crate::{Cancel, Context, Direction, Params, Stop};

pub struct Game2048;

/// The columns that only the 2048 table has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Game2048Record {
    /// The variant's `depth`, if it has one.
    pub depth: Option<u64>,
    /// The variant's `propagation`, if it has one.
    pub propagation: Option<Arc<str>>,
    /// The game's seed.
    pub seed: u64,
    /// The score reached, also where the game ended early.
    pub score: u64,
    /// The largest tile's value.
    pub max_tile: u64,
    /// The number of moves played, unless the program played by itself.
    pub moves: Option<u64>,
    /// The moves' letters, unless the seed alone replays the game.
    pub actions: Option<Arc<str>>,
}

impl Record for Game2048Record {
    fn columns() -> Vec<Column<Row<Self>>> {
        columns!(Row<Self>, in game: depth, propagation, seed, score, max_tile, moves, actions)
    }

    fn order(&self) -> impl Ord {
        self.seed
    }

    fn subject(&self) -> String {
        format!("seed {}", self.seed)
    }

    fn describe(&mut self, params: &Params) {
        self.propagation = params
            .0
            .get("propagation")
            .map(|value| value.to_string().to_lowercase().into());
        self.depth = match params.0.get("depth") {
            Some(&Value::Integer(depth)) => depth.try_into().ok(),
            _ => None,
        };
    }
}

impl Game for Game2048 {
    const NAME: &str = "game2048";
    const TITLE: &str = "2048";
    const TRIAL: &str = "game";
    const PROTOCOLS: &[Protocol] = &[Protocol::Boards, Protocol::OutputTxt];

    type Input = u64;
    type Record = Game2048Record;

    fn contents(seed: &u64) -> impl AsRef<[u8]> {
        seed.to_le_bytes()
    }

    fn effort(_: &u64) -> f64 {
        1.0
    }

    fn identify(record: &mut Game2048Record, &seed: &u64) {
        record.seed = seed;
    }

    fn entries(solvers: &Solvers) -> &[Entry<Self>] {
        &solvers.game2048
    }

    fn external(program: Program) -> Arc<dyn Engine<Self>> {
        match program.protocol {
            Protocol::OutputTxt => Arc::new(SelfPlayer::new(program)),
            _ => Arc::new(program),
        }
    }
}

/// A solver that runs inside this process.
pub(crate) struct InProcess {
    pub make: Box<dyn Fn() -> Box<dyn Player> + Send + Sync>,
    /// Set where the harness could not play the game again from its seed alone.
    pub stores_actions: bool,
}

impl Engine<Game2048> for InProcess {
    fn run(&self, seeds: &[u64], limits: Limits, cancel: &Cancel, done: Done<Game2048>) {
        play_all(
            &mut *(self.make)(),
            seeds,
            &mut Context::new(limits, cancel),
            &mut |index, seat, ending| {
                attempt(&seat, ending, self.stores_actions)
                    .into_iter()
                    .for_each(|attempt| done(index, attempt));
            },
        );
    }

    /// Several games for each seat, so that the seats stay taken as games end.
    fn batch(&self) -> usize {
        match (self.stores_actions, || (self.make)().seats()) {
            (false, seats) if seats() > 1 => 4 * seats(),
            _ => 1,
        }
    }
}

impl Engine<Game2048> for Program {
    fn run(&self, seeds: &[u64], limits: Limits, cancel: &Cancel, done: Done<Game2048>) {
        for (index, &seed) in seeds.iter().enumerate() {
            let mut context = Context::new(limits, cancel);
            let (mut bot, mut played) = (Chooser(Bot::new(self, seed)), None);
            play_all(&mut bot, &[seed], &mut context, &mut |_, seat, ending| {
                played = attempt(&seat, ending, true)
            });
            let seen = bot.0.finish();
            played
                .map(|attempt| attempt.observed(seen))
                .into_iter()
                .for_each(|attempt| done(index, attempt));
        }
    }
}

impl Engine<Game2048> for SelfPlayer {
    fn run(&self, seeds: &[u64], limits: Limits, cancel: &Cancel, done: Done<Game2048>) {
        for (index, &seed) in seeds.iter().enumerate() {
            let (ending, seen) = self.play(seed, limits, cancel);
            let output = ending.clone().unwrap_or_default();
            let record = Game2048Record {
                score: output.score,
                max_tile: output.max_tile,
                ..Default::default()
            };
            if let Some(attempt) = Attempt::new(
                ending.map(|_| Outcome::Finished),
                None,
                Times::default(),
                record,
            ) {
                let mut attempt = Attempt {
                    generated: output.generated,
                    expanded: output.expanded,
                    ..attempt.observed(seen)
                };
                attempt.times.wall = output.seconds.unwrap_or(attempt.times.wall);
                done(index, attempt);
            }
        }
    }

    fn is_indivisible(&self) -> bool {
        self.seeds_from_clock()
    }
}

fn attempt(
    seat: &Seat,
    ending: Result<(), Stop>,
    stores_actions: bool,
) -> Option<Attempt<Game2048Record>> {
    let record = Game2048Record {
        score: seat.game.score(),
        max_tile: seat.game.board().max_tile().into(),
        moves: Some(seat.game.moves()),
        actions: stores_actions.then(|| Direction::spell(&seat.actions).into()),
        ..Default::default()
    };
    Attempt::new(
        ending.map(|()| Outcome::Finished),
        seat.counters,
        seat.times,
        record,
    )
}
