//! The seeded recipe behind the challenge's dataset.
//!
//! Every draw is made as Python's `random` module makes it, because the organisers' generator is
//! written in Python.

use std::collections::HashMap;

use rand_mt::Mt;

use super::dataset::NamedPuzzle;
use super::{Cell, Puzzle};
use crate::Direction;

pub const DEFAULT_COUNT: usize = 2000;
pub const DEFAULT_SEED: u64 = 56;
/// About as many as fit the limit on a dataset's size.
pub const MAX_COUNT: usize = 1_000_000;

const WALK: usize = 400;
/// The first states of the walk, which are too near the start to be destinations.
const WARM_UP: usize = 100;

/// The first `count` puzzles of a seed, named `0001.txt` onward.
pub fn generate(count: usize, seed: u64) -> impl Iterator<Item = NamedPuzzle> {
    let key = [seed as u32, (seed >> 32) as u32];
    let mut random = Random(Mt::new_with_key(key.into_iter().take(if key[1] == 0 {
        1
    } else {
        2
    })));
    (1..=count).map(move |number| NamedPuzzle::new(format!("{number:04}.txt"), random.puzzle()))
}

struct Random(Mt);

impl Random {
    fn puzzle(&mut self) -> Puzzle {
        const SIDES: [(usize, f64); 3] = [(6, 10.0), (20, 50.0), (40, 40.0)];
        let (rows, cols) = (self.pick(&SIDES), self.pick(&SIDES));
        let density = self.pick(&[(0.2, 20.0), (0.3, 50.0), (0.4, 30.0)]);
        let free: Vec<bool> = (0..rows * cols).map(|_| self.unit() >= density).collect();
        let tiles = self.pick(&[(2, 10.0), (3, 30.0), (4, 40.0), (5, 20.0)]);
        if free.iter().filter(|&&free| free).count() < tiles {
            return self.puzzle();
        }
        let mut puzzle = Puzzle {
            rows,
            cols,
            free,
            sources: Vec::new(),
            destinations: Vec::new(),
        };
        while puzzle.sources.len() < tiles {
            let cell = Cell {
                row: self.below(rows),
                col: self.below(cols),
            };
            if puzzle.is_free(cell) && !puzzle.sources.contains(&cell) {
                puzzle.sources.push(cell);
            }
        }
        // The organisers' generator spends one draw here.
        self.below(1);
        puzzle.destinations = self.least_visited(&puzzle);
        puzzle
    }

    /// The earliest of the least visited states on a random walk.
    fn least_visited(&mut self, puzzle: &Puzzle) -> Vec<Cell> {
        let (mut tiles, mut last) = (puzzle.sources.clone(), None);
        let mut trail = Vec::with_capacity(WALK * tiles.len());
        while trail.len() < WALK * tiles.len() {
            let direction = Direction::ALL[self.below(4)];
            if last.replace(direction) != Some(direction) {
                puzzle.slide(&mut tiles, direction);
                trail.extend_from_slice(&tiles);
            }
        }
        let states = trail.chunks(tiles.len()).skip(WARM_UP);
        let mut visits = HashMap::<&[Cell], (usize, usize)>::with_capacity(WALK);
        for (step, state) in states.enumerate() {
            visits.entry(state).or_insert((0, step)).0 += 1;
        }
        let rarest = visits
            .into_iter()
            .min_by_key(|&(_, count_and_first_step)| count_and_first_step);
        rarest.expect("the walk outlasts its warm-up").0.to_vec()
    }

    fn unit(&mut self) -> f64 {
        let (high, low) = (
            u64::from(self.0.next_u32() >> 5),
            u64::from(self.0.next_u32() >> 6),
        );
        (high << 26 | low) as f64 / (1u64 << 53) as f64
    }

    fn below(&mut self, count: usize) -> usize {
        loop {
            let drawn = (self.0.next_u32() >> (31 - count.ilog2())) as usize;
            if drawn < count {
                return drawn;
            }
        }
    }

    /// One of some options, whose weights add up to 100.
    fn pick<T: Copy>(&mut self, options: &[(T, f64)]) -> T {
        let (target, mut total) = (100.0 * self.unit(), 0.0);
        let reached = options.iter().find(|(_, weight)| {
            total += weight;
            total > target
        });
        reached.unwrap_or(&options[options.len() - 1]).0
    }
}
