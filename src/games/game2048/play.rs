//! Whole games between the rules and a player, several at a time where the player gains from that.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::Rng;

use super::rules::game::{Stream, below};
use super::{Board, Game, Solver};
use crate::search::{Counters, Stopwatch, Times};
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
}

impl Appraisal {
    /// The appraisal in which the highest values are best.
    pub fn of(values: [Option<f64>; 4], counters: Counters) -> Self {
        let highest = values
            .into_iter()
            .flatten()
            .max_by(f64::total_cmp)
            .map(f64::to_bits);
        let is_best =
            |index: usize| values[index].is_some() && values[index].map(f64::to_bits) == highest;
        Self {
            values,
            best: (0..4).map(|index| u8::from(is_best(index)) << index).sum(),
            counters: Some(counters),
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
    fn seats(&self) -> usize {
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
            values: [None; 4],
            best: 1 << direction as u8,
            counters: context.counters.take(),
        })
    }
}

/// A game with the streams and the running totals of whoever plays it.
pub struct Seat {
    pub game: Game,
    pub actions: Vec<Direction>,
    pub counters: Option<Counters>,
    pub times: Times,
    tie_breaks: ChaCha8Rng,
    keys: ChaCha8Rng,
    /// Work done since time was last shared out.
    unpaid: u64,
}

impl Seat {
    pub fn new(seed: u64) -> Self {
        Self {
            game: Game::new(seed),
            actions: Vec::new(),
            counters: None,
            times: Times::default(),
            tie_breaks: Stream::TieBreaks.of(seed),
            keys: Stream::SearchKeys.of(seed),
            unpaid: 0,
        }
    }

    /// Plays one move of a game that is not over.
    pub fn step(&mut self, player: &mut dyn Player, context: &mut Context) -> Result<(), Stop> {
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

    #[inline]
    fn follow(&mut self, appraisal: &Appraisal) -> Result<(), Stop> {
        if let Some(counters) = appraisal.counters {
            *self.counters.get_or_insert_default() += counters;
            self.unpaid += counters.expanded;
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

/// Plays the game of every seed, and hands each to `done` as it ends, with its index and how it ended.
pub fn play_all(
    player: &mut dyn Player,
    seeds: &[u64],
    context: &mut Context,
    done: &mut dyn FnMut(usize, Seat, Result<(), Stop>),
) {
    let mut waiting = seeds
        .iter()
        .enumerate()
        .map(|(index, &seed)| (index, Seat::new(seed)));
    let mut seats: Vec<(usize, Seat)> = waiting.by_ref().take(player.seats()).collect();
    while !seats.is_empty() {
        let stopwatch = Stopwatch::start();
        let ending = play_until_one_ends(player, &mut seats, context);
        share_time(stopwatch.elapsed(), &mut seats);
        for (index, seat) in seats.extract_if(.., |(_, seat)| {
            ending.is_err() || seat.game.board().is_dead()
        }) {
            done(index, seat, ending.clone());
        }
        seats.extend(waiting.by_ref().take(player.seats() - seats.len()));
    }
}

fn play_until_one_ends(
    player: &mut dyn Player,
    seats: &mut [(usize, Seat)],
    context: &mut Context,
) -> Result<(), Stop> {
    let mut positions = Vec::with_capacity(seats.len());
    let mut appraisals = vec![Appraisal::default(); seats.len()];
    let mut ended = false;
    while !ended {
        context.check()?;
        positions.clear();
        positions.extend(seats.iter_mut().map(|(_, seat)| seat.position()));
        player.appraise_all(&positions, &mut appraisals, context)?;
        for ((_, seat), appraisal) in seats.iter_mut().zip(&appraisals) {
            seat.follow(appraisal)?;
            ended |= seat.game.board().is_dead();
        }
    }
    Ok(())
}

/// Shares out time in proportion to nodes, and equally where none were counted.
fn share_time(times: Times, seats: &mut [(usize, Seat)]) {
    let total: u64 = seats.iter().map(|(_, seat)| seat.unpaid.max(1)).sum();
    for (_, seat) in seats {
        let share = std::mem::take(&mut seat.unpaid).max(1) as f64 / total as f64;
        seat.times.wall += share * times.wall;
        seat.times.cpu += share * times.cpu;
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
