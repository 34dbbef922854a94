//! Whole games between the rules and a player, several at a time where the player gains from that.

use std::time::{Duration, Instant};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::Rng;
use serde::Serialize;

use super::rules::game::{Setup, Stream, below};
use super::{Board, Game, Solver};
use crate::search::{Counters, Metrics, Stopwatch, Times};
use crate::{Context, Direction, Stop};

/// A board with a legal move, and the random word that a search of it may use.
#[derive(Clone, Copy, Debug)]
pub struct Position {
    pub board: Board,
    pub key: u64,
}

/// What a player makes of a position. Arrays are indexed by direction.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Appraisal {
    /// `None` for an illegal move.
    pub values: [Option<f64>; 4],
    /// A bit for each of the moves that tie for best.
    pub best: u8,
    pub counters: Option<Counters>,
    /// Set by a player that has more than one way to find its values.
    pub source: Option<Source>,
}

/// Where an appraisal's values come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Table,
    Search,
}

impl Appraisal {
    /// The appraisal in which the highest values are best.
    pub fn of(values: [Option<f64>; 4], counters: Counters) -> Self {
        let highest = values.into_iter().flatten().max_by(f64::total_cmp);
        let is_highest = |value: f64| Some(value.to_bits()) == highest.map(f64::to_bits);
        let bit = |index: usize| u8::from(values[index].is_some_and(is_highest)) << index;
        Self {
            values,
            best: (0..4).map(bit).sum(),
            counters: Some(counters),
            source: None,
        }
    }

    /// The appraisal that gives no values, and in which some moves are equally good.
    pub fn among(moves: impl IntoIterator<Item = Direction>) -> Self {
        Self {
            best: moves.into_iter().map(|best| 1 << best as u8).sum(),
            ..Self::default()
        }
    }

    /// One of the best moves, chosen by a random word.
    #[inline]
    pub fn choice(&self, word: u32) -> Option<Direction> {
        let skipped = below(self.best.count_ones(), word);
        let rest = (0..skipped).fold(self.best, |rest, _| rest & (rest - 1));
        Direction::ALL.get(rest.trailing_zeros() as usize).copied()
    }
}

/// A solver as the game loop sees it.
pub trait Player {
    fn appraise(&mut self, position: Position, context: &mut Context) -> Result<Appraisal, Stop>;

    /// Appraises the positions of several games, with the results that each would get alone.
    fn appraise_all(
        &mut self,
        all: &[Position],
        out: &mut [Appraisal],
        context: &mut Context,
    ) -> Result<(), Stop> {
        for (&position, appraisal) in all.iter().zip(out) {
            *appraisal = self.appraise(position, context)?;
        }
        Ok(())
    }

    /// How many games it pays to play at once.
    fn games_at_once(&self) -> usize {
        1
    }
}

/// A [`Solver`], which names a move but no values, as a player.
pub struct Chooser<S>(pub S);

impl<S: Solver> Player for Chooser<S> {
    fn appraise(&mut self, position: Position, context: &mut Context) -> Result<Appraisal, Stop> {
        context.key = position.key;
        let direction = self.0.choose(position.board, context)?;
        Ok(Appraisal {
            counters: context.counters.take(),
            ..Appraisal::among([direction])
        })
    }
}

/// A game with the streams and the running totals of whoever plays it.
pub struct Playthrough {
    pub setup: Setup,
    pub game: Game,
    pub actions: Vec<Direction>,
    pub counters: Option<Counters>,
    pub metrics: Metrics,
    pub times: Times,
    /// In seconds. `None` where moves are not timed one by one.
    pub slowest_move: Option<f64>,
    tie_breaks: ChaCha8Rng,
    keys: ChaCha8Rng,
    /// Nodes expanded since time was last shared out.
    untimed_nodes: u64,
}

impl Playthrough {
    pub fn new(setup: impl Into<Setup>) -> Self {
        let setup @ Setup { seed, .. } = setup.into();
        Self {
            setup,
            game: Game::of(setup),
            actions: Vec::new(),
            counters: None,
            metrics: Metrics::default(),
            times: Times::default(),
            slowest_move: None,
            tie_breaks: Stream::TieBreaks.of(seed),
            keys: Stream::SearchKeys.of(seed),
            untimed_nodes: 0,
        }
    }

    #[inline]
    pub fn is_over(&self) -> bool {
        self.game.board().is_dead()
    }

    /// Plays one move.
    pub fn step(&mut self, player: &mut dyn Player, context: &mut Context) -> Result<(), Stop> {
        debug_assert!(!self.is_over());
        context.check()?;
        let appraisal = player.appraise(self.position(), context)?;
        self.follow(&appraisal)
    }

    #[inline]
    fn position(&mut self) -> Position {
        Position {
            board: self.game.board(),
            key: self.keys.next_u64(),
        }
    }

    /// Plays one of an appraisal's best moves.
    #[inline]
    pub fn follow(&mut self, appraisal: &Appraisal) -> Result<(), Stop> {
        if let Some(counters) = appraisal.counters {
            *self.counters.get_or_insert_default() += counters;
            self.untimed_nodes += counters.expanded;
        }
        let direction = appraisal
            .choice(self.tie_breaks.next_u32())
            .expect("a live board has a best move");
        if !self.game.play(direction) {
            let (number, board) = (self.game.moves() + 1, self.game.board());
            return Err(Stop::Invalid(format!(
                "move {number} is {direction}, which is illegal on {board}"
            )));
        }
        self.actions.push(direction);
        Ok(())
    }
}

/// Plays one game, with a clock on each move.
pub fn play_timed(
    player: &mut dyn Player,
    setup: Setup,
    context: &mut Context,
) -> (Playthrough, Result<(), Stop>) {
    let mut played = Playthrough::new(setup);
    let mut ending = Ok(());
    let mut slowest = Duration::ZERO;
    let stopwatch = Stopwatch::start();
    let mut asked = Instant::now();
    while ending.is_ok() && !played.is_over() {
        context.start_move(asked);
        let appraisal = player.appraise(played.position(), context);
        // A solver need not look at the clock, but a late move counts for nothing.
        ending = context
            .check()
            .and(appraisal)
            .and_then(|appraisal| played.follow(&appraisal));
        let now = Instant::now();
        slowest = slowest.max(now - asked);
        asked = now;
    }
    played.times = stopwatch.elapsed();
    played.slowest_move = Some(slowest.as_secs_f64());
    played.metrics = std::mem::take(&mut context.metrics);
    (played, ending)
}

/// A game in progress, and its seed's place among those to play.
struct Running {
    index: usize,
    played: Playthrough,
}

/// Receives the index of a seed, its game, and how that ended.
type Ended<'a> = &'a mut dyn FnMut(usize, Playthrough, Result<(), Stop>);

/// Plays the game of every seed, and hands each to `done` as it ends.
pub fn play_all(
    player: &mut dyn Player,
    seeds: &[impl Into<Setup> + Copy],
    context: &mut Context,
    done: Ended,
) {
    let start = |(index, &seed)| Running {
        index,
        played: Playthrough::new(seed),
    };
    let mut waiting = seeds.iter().enumerate().map(start);
    let mut games: Vec<_> = waiting.by_ref().take(player.games_at_once()).collect();
    while !games.is_empty() {
        let stopwatch = Stopwatch::start();
        let ending = play_until_one_ends(player, &mut games, context);
        share_time(stopwatch.elapsed(), &mut games);
        let has_ended = |game: &mut Running| ending.is_err() || game.played.is_over();
        for Running { index, played } in games.extract_if(.., has_ended) {
            done(index, played, ending.clone());
        }
        games.extend(waiting.by_ref().take(player.games_at_once() - games.len()));
    }
}

fn play_until_one_ends(
    player: &mut dyn Player,
    games: &mut [Running],
    context: &mut Context,
) -> Result<(), Stop> {
    let mut positions = Vec::with_capacity(games.len());
    let mut appraisals = vec![Appraisal::default(); games.len()];
    let mut has_one_ended = false;
    while !has_one_ended {
        context.check()?;
        positions.clear();
        positions.extend(games.iter_mut().map(|game| game.played.position()));
        player.appraise_all(&positions, &mut appraisals, context)?;
        for (game, appraisal) in games.iter_mut().zip(&appraisals) {
            game.played.follow(appraisal)?;
            has_one_ended |= game.played.is_over();
        }
    }
    // The last move may have taken too long as well.
    context.check()
}

/// Shares out time in proportion to nodes, and equally where none were counted.
fn share_time(times: Times, games: &mut [Running]) {
    let weight = |played: &Playthrough| played.untimed_nodes.max(1) as f64;
    let total: f64 = games.iter().map(|game| weight(&game.played)).sum();
    for Running { played, .. } in games {
        let share = weight(played) / total;
        played.times.wall += share * times.wall;
        played.times.cpu += share * times.cpu;
        played.untimed_nodes = 0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_are_broken_evenly_among_legal_moves() {
        let appraisal = Appraisal::of([Some(8.0), None, Some(8.0), Some(8.0)], Counters::default());
        let mut chosen = [0; 4];
        for step in 0..3000 {
            chosen[appraisal.choice(u32::MAX / 3000 * step + 5000).unwrap() as usize] += 1;
        }
        assert_eq!(chosen, [1000, 0, 1000, 1000]);
        assert_eq!(
            Appraisal::of([None; 4], Counters::default()).choice(0),
            None
        );
    }
}
