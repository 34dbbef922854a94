//! The exact chance that a game ends soon.
//!
//! A move's risk at some horizon is the chance that the game ends within so many spawns, if that
//! move is played and the safest play follows.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use super::Board;
use crate::Direction;

pub const DEFAULT_HORIZON: u8 = 6;
/// Each step further takes several times as long.
pub const MAX_HORIZON: u8 = 8;
/// A blunder's risk exceeds the safest move's by more than this.
const BLUNDER_MARGIN: f64 = 0.05;
/// Keeps rounding from pushing a gap of just the margin over it.
const ROUNDING: f64 = 1e-12;
/// A cache this large is emptied, since a game never returns to an earlier board.
const MOST_CACHED: usize = 1 << 18;
/// The rough search settles for a move with no more risk than this.
const GOOD_ENOUGH: f64 = 0.03;

/// A move that was clearly riskier than another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blunder {
    pub risk: f64,
    pub safest: Direction,
    pub safest_risk: f64,
}

pub struct Risks {
    pub horizon: u8,
    exact: Search,
    /// Gives an upper bound, which clears most moves of being blunders at a fraction of the cost.
    rough: Search,
}

#[derive(Default)]
struct Search {
    good_enough: f64,
    /// The boards that have been slid in every direction.
    work: u64,
    known: HashMap<u128, f64, BuildHasherDefault<FoldedProduct>>,
}

impl Risks {
    pub fn new(horizon: u8) -> Self {
        debug_assert!((1..=MAX_HORIZON).contains(&horizon));
        let rough = Search {
            good_enough: GOOD_ENOUGH,
            ..Search::default()
        };
        Self {
            horizon,
            exact: Search::default(),
            rough,
        }
    }

    /// A measure of the time taken so far, which is the same on any machine.
    pub fn work(&self) -> u64 {
        self.exact.work + self.rough.work
    }

    /// `None` for an illegal move.
    pub fn of_move(&mut self, board: Board, direction: Direction) -> Option<f64> {
        self.exact.of_move(board, direction, self.horizon)
    }

    /// Of equally safe moves, it names the first of U, D, L, R.
    pub fn blunder(&mut self, board: Board, played: Direction) -> Option<Blunder> {
        let is_risky = |&risk: &f64| risk > BLUNDER_MARGIN;
        self.rough
            .of_move(board, played, self.horizon)
            .filter(is_risky)?;
        let risk = self.of_move(board, played).filter(is_risky)?;
        let mut blunder = Blunder {
            risk,
            safest: played,
            safest_risk: risk,
        };
        for direction in Direction::ALL {
            if let Some(other) = self.of_move(board, direction)
                && other < blunder.safest_risk - ROUNDING
            {
                (blunder.safest, blunder.safest_risk) = (direction, other);
            }
        }
        (risk - blunder.safest_risk > BLUNDER_MARGIN + ROUNDING).then_some(blunder)
    }
}

impl Search {
    fn of_move(&mut self, board: Board, direction: Direction, horizon: u8) -> Option<f64> {
        if self.known.len() > MOST_CACHED {
            self.known.clear();
        }
        let (slid, _) = board.slide(direction)?;
        Some(self.before_spawn(slid, horizon.into()))
    }

    fn before_spawn(&mut self, board: Board, spawns: u32) -> f64 {
        let empty = board.empty_cells();
        if empty > spawns {
            return 0.0;
        }
        // No exponent needs its byte's top bits, so the number of spawns fits there.
        let marks = u128::from(spawns & 7) << 5 | u128::from(spawns >> 3) << 13;
        let key = u128::from_le_bytes(board.exponents) | marks;
        if let Some(&risk) = self.known.get(&key) {
            return risk;
        }
        let mut total = 0.0;
        for rank in 0..empty {
            total += 0.9 * self.of_safest(board.with_spawn(rank, false), spawns - 1);
            total += 0.1 * self.of_safest(board.with_spawn(rank, true), spawns - 1);
        }
        let risk = total / f64::from(empty);
        self.known.insert(key, risk);
        risk
    }

    /// The roomiest move is tried first, since the search can stop at one that is good enough.
    fn of_safest(&mut self, board: Board, spawns: u32) -> f64 {
        self.work += 1;
        let moves = board.slide_all();
        let mut room = moves.map(|slid| slid.map_or(0, |(slid, _)| slid.empty_cells()));
        let mut least: f64 = 1.0;
        while least > self.good_enough {
            let roomiest = (0..4)
                .max_by_key(|&index| room[index])
                .expect("there are four");
            let (Some((slid, _)), 1..) = (moves[roomiest], room[roomiest]) else {
                break;
            };
            room[roomiest] = 0;
            least = least.min(self.before_spawn(slid, spawns));
        }
        least
    }
}

/// A hash of one `u128`, several times as quick as the standard one.
#[derive(Default)]
struct FoldedProduct(u64);

impl Hasher for FoldedProduct {
    fn write_u128(&mut self, key: u128) {
        let (low, high) = (
            key as u64 ^ 0x9e37_79b9_7f4a_7c15,
            (key >> 64) as u64 ^ 0xc2b2_ae3d_27d4_eb4f,
        );
        let product = u128::from(low) * u128::from(high);
        self.0 = product as u64 ^ (product >> 64) as u64;
    }

    fn write(&mut self, _: &[u8]) {
        unreachable!("the keys are `u128`s")
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn plain_risk(board: Board, direction: Direction, spawns: u8) -> Option<f64> {
        let (slid, _) = board.slide(direction)?;
        if spawns == 0 {
            return Some(0.0);
        }
        let empty: Vec<_> = (0..16).filter(|&cell| slid.exponents[cell] == 0).collect();
        let mut total = 0.0;
        for &cell in &empty {
            for (exponent, chance) in [(1, 0.9), (2, 0.1)] {
                let mut next = slid;
                next.exponents[cell] = exponent;
                let risks = Direction::ALL.map(|reply| plain_risk(next, reply, spawns - 1));
                total += chance * risks.into_iter().flatten().fold(1.0, f64::min);
            }
        }
        Some(total / empty.len() as f64)
    }

    /// In thousandths, for U, D, L and R.
    fn risks(board: &str, horizon: u8) -> [Option<i32>; 4] {
        let risk = |direction| Risks::new(horizon).of_move(board.parse().unwrap(), direction);
        Direction::ALL.map(|direction| Some((1000.0 * risk(direction)?).round() as i32))
    }

    #[test]
    fn the_worked_examples_come_out() {
        let open = "16,2,0,4/16,4,2,4/64,16,8,2/128,32,16,4";
        assert_eq!(risks(open, 4), [0, 0, 90, 0].map(Some));
        assert_eq!(risks(open, 1), [Some(0); 4]);
        let full = "16,2,8,2/16,4,2,4/64,16,8,2/128,32,16,4";
        for horizon in [1, 4] {
            assert_eq!(risks(full, horizon), [Some(1000), Some(100), None, None]);
        }
        let blunder = |played| Risks::new(4).blunder(full.parse().unwrap(), played);
        assert_eq!(blunder(Direction::Up).unwrap().safest, Direction::Down);
        assert_eq!(blunder(Direction::Down), None);
    }

    proptest! {
        #![proptest_config(seeded(150))]

        #[test]
        fn pruning_and_the_cache_change_no_risk(exponents in prop::array::uniform16(0..9u8)) {
            let board = Board { exponents };
            // One cache serves all horizons.
            let mut risks = Risks::new(1);
            for horizon in 1..=3 {
                risks.horizon = horizon;
                for direction in Direction::ALL {
                    let fast = risks.of_move(board, direction).unwrap_or(-1.0);
                    let plain = plain_risk(board, direction, horizon).unwrap_or(-1.0);
                    prop_assert!((fast - plain).abs() < 1e-12, "{fast} and {plain}");
                }
                let plain = Direction::ALL.map(|direction| plain_risk(board, direction, horizon));
                let least = plain.into_iter().flatten().fold(1.0, f64::min);
                for played in board.legal_moves() {
                    let is_blunder = plain[played as usize].unwrap() - least > 0.050_000_001;
                    prop_assert_eq!(risks.blunder(board, played).is_some(), is_blunder);
                }
            }
        }
    }
}
