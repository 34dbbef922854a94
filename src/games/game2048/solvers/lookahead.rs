//! Expectimax search over any evaluation: the best of the moves, and the mean over the spawns.

use super::nibbles::{CHANCE_OF_FOUR, LARGEST, MOVES, Moves, Nibbles};
use crate::games::game2048::play::{Appraisal, Player, Position};
use crate::search::{Counters, SPREAD};
use crate::{Context, Direction, Stop};

const CACHE_BITS: u32 = 15;
/// With this many empty cells or fewer, a 4 can end the game, however rare it is.
const CROWDED: usize = 2;
/// The value of the best move where there is none.
pub const NO_MOVE: f32 = f32::NEG_INFINITY;

/// What boards are worth. Boards that differ by a rotation or reflection must be worth the same.
pub trait Evaluation {
    /// Whether a move's points add to the value of the board that it leads to.
    const COUNTS_POINTS: bool;

    /// A board just after a move, before its spawn.
    fn after_move(&self, board: Nibbles) -> f32;
    /// A board without a legal move.
    fn dead(&self, board: Nibbles) -> f32;

    /// The lowest exponent that the evaluation is not trusted with at the root of a search.
    fn ceiling(&self) -> u8 {
        LARGEST
    }

    /// The value of the best move, or [`NO_MOVE`]. Nearly all of a search's time is spent here.
    #[inline(always)]
    fn best_move(&self, board: Nibbles, moves: &Moves) -> f32 {
        let value = |(slid, points): (Nibbles, f32)| {
            self.after_move(slid) + if Self::COUNTS_POINTS { points } else { 0.0 }
        };
        moves
            .all(board)
            .into_iter()
            .flatten()
            .map(value)
            .fold(NO_MOVE, f32::max)
    }
}

/// What a search leaves out.
#[derive(Clone, Copy)]
pub struct Pruning {
    /// A board that is less likely than this is evaluated, not searched.
    pub cutoff: f32,
    /// A 4 that is less likely than this is not spawned at all, unless the board is crowded.
    pub rare_four: f32,
    /// A later move is not searched if the evaluation puts it further than this behind the best
    /// one.
    pub margin: f32,
}

impl Pruning {
    pub const NONE: Self = Self {
        cutoff: 0.0,
        rare_four: 0.0,
        margin: f32::INFINITY,
    };
}

/// A value found during one move's search.
#[derive(Clone, Copy, Default)]
struct Cached {
    board: Nibbles,
    /// The number of the search and the layers left, so that no older or shallower search answers.
    stamp: u32,
    value: f32,
}

pub struct Lookahead<E> {
    evaluation: E,
    /// Rounds of a spawn and a move that follow the first move.
    layers: u32,
    pruning: Pruning,
    moves: &'static Moves,
    cache: Vec<Cached>,
    searches: u32,
    counters: Counters,
}

impl<E: Evaluation> Lookahead<E> {
    pub fn new(evaluation: E, layers: u32, pruning: Pruning) -> Self {
        let cache = vec![Cached::default(); if layers > 1 { 1 << CACHE_BITS } else { 0 }];
        Self {
            evaluation,
            layers,
            pruning,
            moves: &MOVES,
            cache,
            searches: 0,
            counters: Counters::default(),
        }
    }

    #[inline(always)]
    fn move_value(
        &mut self,
        (board, points): (Nibbles, f32),
        layers: u32,
        chance: f32,
        context: &Context,
    ) -> f32 {
        let value = if layers == 0 {
            self.evaluation.after_move(board)
        } else {
            self.cached_mean(board, layers, chance, context)
        };
        if E::COUNTS_POINTS {
            points + value
        } else {
            value
        }
    }

    fn cached_mean(&mut self, board: Nibbles, layers: u32, chance: f32, context: &Context) -> f32 {
        let stamp = self.searches << 4 | layers;
        let slot = (board.0.wrapping_mul(SPREAD) >> (64 - CACHE_BITS)) as usize;
        if let Some(cached) = self
            .cache
            .get(slot)
            .filter(|cached| cached.board == board && cached.stamp == stamp)
        {
            return cached.value;
        }
        // A stopped search unwinds with any value, since `appraise` then throws its result away.
        if layers >= 3 && context.check().is_err() {
            return 0.0;
        }
        let value = self.mean_over_spawns(board, layers, chance, context);
        if let Some(cached) = self.cache.get_mut(slot) {
            *cached = Cached {
                board,
                stamp,
                value,
            };
        }
        value
    }

    #[inline(always)]
    fn mean_over_spawns(
        &mut self,
        board: Nibbles,
        layers: u32,
        chance: f32,
        context: &Context,
    ) -> f32 {
        let cells = board.empty_cells().len();
        let (count, mut total) = (cells as f32, 0.0);
        let spawns: &[(u32, f32)] =
            if cells > CROWDED && chance * CHANCE_OF_FOUR / count < self.pruning.rare_four {
                &[(0, 1.0)]
            } else {
                &[(0, 1.0 - CHANCE_OF_FOUR), (1, CHANCE_OF_FOUR)]
            };
        let expanded = (spawns.len() * cells) as u64;
        self.counters += Counters {
            generated: 4 * expanded,
            expanded,
        };
        for &(shift, share) in spawns {
            let chance = chance * share / count;
            let is_last = layers == 1 || chance < self.pruning.cutoff;
            for two in board.empty_cells() {
                let spawned = Nibbles(board.0 | two << shift);
                let best = if is_last {
                    self.evaluation.best_move(spawned, self.moves)
                } else {
                    self.best_searched(spawned, layers - 1, chance, context)
                };
                total += share
                    * if best == NO_MOVE {
                        self.evaluation.dead(spawned)
                    } else {
                        best
                    };
            }
        }
        total / count
    }

    fn best_searched(
        &mut self,
        board: Nibbles,
        layers: u32,
        chance: f32,
        context: &Context,
    ) -> f32 {
        let mut options = self.moves.all(board);
        if self.pruning.margin.is_finite() {
            let glances = options.map(|legal| {
                legal.map_or(NO_MOVE, |legal| self.move_value(legal, 0, chance, context))
            });
            let bar = glances.into_iter().fold(NO_MOVE, f32::max) - self.pruning.margin;
            options = std::array::from_fn(|index| options[index].filter(|_| glances[index] >= bar));
        }
        options
            .into_iter()
            .flatten()
            .map(|kept| self.move_value(kept, layers, chance, context))
            .fold(NO_MOVE, f32::max)
    }
}

impl<E: Evaluation> Player for Lookahead<E> {
    fn appraise(&mut self, position: Position, context: &mut Context) -> Result<Appraisal, Stop> {
        self.searches += 1;
        self.counters = Counters {
            generated: 4,
            expanded: 1,
        };
        let mut values = self
            .moves
            .all(Nibbles::below(position.board, self.evaluation.ceiling()))
            .map(|legal| {
                legal.map(|legal| f64::from(self.move_value(legal, self.layers, 1.0, context)))
            });
        // Four bits cannot tell 16 different tiles apart, so on such a board the rules have the
        // last word.
        if position.board.max_exponent() > LARGEST {
            for (value, direction) in values.iter_mut().zip(Direction::ALL) {
                *value = position.board.slide(direction).and(*value);
            }
        }
        context.check()?;
        Ok(Appraisal::of(values, self.counters))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;
    use crate::games::game2048::Board;
    use crate::games::game2048::rules::board::tests::boards;
    use crate::testing::seeded;

    struct Room;

    impl Evaluation for Room {
        const COUNTS_POINTS: bool = true;

        fn after_move(&self, board: Nibbles) -> f32 {
            10.0 * board.empty_cells().len() as f32
        }

        fn dead(&self, _: Nibbles) -> f32 {
            -100.0
        }
    }

    /// The same search on the plain rules, without a cache. It takes every 4 for rare, or none.
    fn plain(board: Board, direction: Direction, layers: u32, pruning: Pruning) -> Option<f64> {
        let (slid, points) = board.slide(direction)?;
        let reply = |rank, four| {
            let value = |next, layers| plain(slid.with_spawn(rank, four), next, layers, pruning);
            let best_glance = Direction::ALL
                .into_iter()
                .filter_map(|next| value(next, 0))
                .fold(f64::MIN, f64::max);
            let is_close =
                |&next: &Direction| value(next, 0) >= Some(best_glance - f64::from(pruning.margin));
            let values = Direction::ALL
                .into_iter()
                .filter(is_close)
                .filter_map(|next| value(next, layers - 1));
            values.reduce(f64::max).unwrap_or(-100.0)
        };
        let cells = slid.empty_cells();
        let four = if pruning.rare_four > 0.0 && cells > 2 {
            0.0
        } else {
            0.1
        };
        let total = || {
            (0..cells)
                .map(|rank| (1.0 - four) * reply(rank, false) + four * reply(rank, true))
                .sum::<f64>()
        };
        Some(
            f64::from(points)
                + if layers == 0 {
                    10.0 * f64::from(cells)
                } else {
                    total() / f64::from(cells)
                },
        )
    }

    proptest! {
        #![proptest_config(seeded(120))]

        #[test]
        fn the_cached_search_equals_the_plain_one(
            board in boards(),
            layers in 0..4u32,
            rare_four in select(&[0.0, 1.0]),
            margin in select(&[0.0, 15.0, f32::INFINITY]),
        ) {
            let board = Board { exponents: board.exponents.map(|exponent| exponent % 10) };
            let layers = if board.empty_cells() > 2 { layers.min(2) } else { layers };
            let pruning = Pruning { cutoff: 0.0, rare_four, margin };
            let mut player = Lookahead::new(Room, layers, pruning);
            let position = Position { board, key: 0 };
            let found = player.appraise(position, &mut Context::default()).unwrap();
            for (direction, found) in Direction::ALL.into_iter().zip(found.values) {
                let expected = plain(board, direction, layers, pruning);
                prop_assert_eq!(found.is_some(), expected.is_some());
                let gap = found.unwrap_or(0.0) - expected.unwrap_or(0.0);
                prop_assert!(gap.abs() < 0.05, "{:?} {:?}", found, expected);
            }
        }
    }
}
