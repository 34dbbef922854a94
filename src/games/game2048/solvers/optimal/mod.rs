//! Perfect play on a small board, by the exact value of every position.

mod file;
mod grid;
mod solve;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use self::grid::Grid;
use super::Prepared;
use crate::games::game2048::Board;
use crate::games::game2048::play::{Appraisal, Player, Position};
use crate::games::game2048::rules::BoardSize;
use crate::search::Counters;
use crate::{Context, Description, Direction, Params, Stop};

pub const NAME: &str = "optimal";

/// An entry has an afterstate's key above its value, which is in units of 2^-14 points. No small
/// board has a value of 2^14, or a key of more than 36 bits.
const VALUE_BITS: u32 = 28;
const UNITS_PER_POINT: f64 = (1 << 14) as f64;

const CHANCE_OF_FOUR: f64 = 0.1;
/// A search of so many boards takes about a second.
const MOST_SEARCHED: usize = 500_000;

type Searched = FxHashMap<Board, f64>;

pub fn description() -> Description {
    Description::new(NAME, "plays a small board perfectly, once it has solved it")
}

pub fn prepare(_: &Params, _: &Path) -> Result<Prepared, String> {
    Ok(Prepared::new(|| Optimal))
}

struct Optimal;

impl Player for Optimal {
    fn appraise(
        &mut self,
        Position { board, .. }: Position,
        _: &mut Context,
    ) -> Result<Appraisal, Stop> {
        let values = Solution::of(board.size()).appraise(board);
        let values = values.ok_or_else(|| {
            Stop::Error(format!(
                "{board} is too far from any board that a game can reach"
            ))
        })?;
        let counters = Counters {
            generated: 4,
            expanded: 1,
        };
        Ok(Appraisal::of(values, counters))
    }
}

/// The points that perfect play is expected to score after each move that any game can make.
///
/// An afterstate is a board just after a move, before its new tile. Boards that are equal but for a
/// symmetry count once.
#[derive(Debug, PartialEq)]
pub struct Solution {
    size: BoardSize,
    /// The mean score of perfect play.
    pub optimum: f64,
    /// The boards on which a player is to move, or has lost.
    pub state_count: u64,
    /// For each sum of the tiles, halved, the entries of its afterstates in order.
    layers: Vec<Vec<u64>>,
}

impl Solution {
    /// From the user's cache, or else it is worked out and put there. `size` must be small.
    pub fn of(size: BoardSize) -> &'static Self {
        static KNOWN: [OnceLock<Solution>; 4] = [const { OnceLock::new() }; 4];
        let place = BoardSize::SMALL.iter().position(|&small| small == size);
        KNOWN[place.expect("only a small board is solved")].get_or_init(|| {
            let path = file::path(size);
            let cached = path.as_deref().and_then(|path| file::read(path, size));
            cached.unwrap_or_else(|| {
                let solution = solve::with_progress(size);
                // Without a cache, the next run only takes a few seconds more.
                let _ = path.map(|path| file::write(&path, &solution));
                solution
            })
        })
    }

    pub fn afterstate_count(&self) -> usize {
        self.layers.iter().map(Vec::len).sum()
    }

    /// For each legal move, its points and all that are expected after it. `None` for a board that
    /// is far from any that a game can reach.
    pub fn appraise(&self, board: Board) -> Option<[Option<f64>; 4]> {
        self.appraise_with(board, &mut Searched::default())
    }

    fn appraise_with(&self, board: Board, searched: &mut Searched) -> Option<[Option<f64>; 4]> {
        let mut values = [None; 4];
        for (value, slid) in values.iter_mut().zip(board.slide_all()) {
            if let Some((after, points)) = slid {
                let to_come = self
                    .look_up(after)
                    .or_else(|| self.search(after, searched))?;
                *value = Some(f64::from(points) + to_come);
            }
        }
        Some(values)
    }

    /// The value of an afterstate that no game reaches, as a user may make one up. It is a plain
    /// expectimax, down to boards that are known or lost.
    fn search(&self, after: Board, searched: &mut Searched) -> Option<f64> {
        if let Some(&value) = searched.get(&after) {
            return Some(value);
        }
        if searched.len() >= MOST_SEARCHED {
            return None;
        }
        let mut total = 0.0;
        for rank in 0..after.empty_cells() {
            for (is_four, chance) in [(false, 1.0 - CHANCE_OF_FOUR), (true, CHANCE_OF_FOUR)] {
                let values = self.appraise_with(after.with_spawn(rank, is_four), searched)?;
                total += chance * values.into_iter().flatten().fold(0.0, f64::max);
            }
        }
        let value = total / f64::from(after.empty_cells());
        searched.insert(after, value);
        Some(value)
    }

    /// What a game's move gave away, with the best move. Of equals, that is the first of U, D, L, R.
    pub fn regret(&self, board: Board, played: Direction) -> (f64, Direction) {
        let values = self.appraise(board).expect("a game has reached it");
        let value = |direction: Direction| values[direction as usize].unwrap_or(f64::MIN);
        let best = Direction::ALL
            .into_iter()
            .min_by(|&a, &b| value(b).total_cmp(&value(a)));
        let best = best.expect("there are four");
        (value(best) - value(played), best)
    }

    /// The points that are still expected on a game's board.
    pub fn value(&self, board: Board) -> f64 {
        let values = self.appraise(board).expect("a game has reached it");
        values.into_iter().flatten().fold(0.0, f64::max)
    }

    fn look_up(&self, board: Board) -> Option<f64> {
        let sum: u32 = board.tiles().iter().sum();
        let layer = self.layers.get(sum as usize / 2)?;
        let grid = Grid::new(self.size);
        let key = grid.key(grid.canonical(Grid::word(board)));
        let place = layer
            .binary_search_by_key(&key, |entry| entry >> VALUE_BITS)
            .ok()?;
        Some((layer[place] % (1 << VALUE_BITS)) as f64 / UNITS_PER_POINT)
    }
}
