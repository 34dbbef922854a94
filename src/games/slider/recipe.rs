//! The seeded recipe behind the challenge's dataset.
//!
//! Every draw is made as Python's `random` module makes it, because the organisers' generator is
//! written in Python.

use bit_vec::BitVec;
use rand_mt::Mt;
use rayon::prelude::*;

use super::dataset::NamedPuzzle;
use super::solvers::walk;
use super::{Cell, Puzzle};
use crate::Direction;
use crate::words::{counted, excerpt, joined};

pub const DEFAULT_COUNT: usize = 2000;
pub const DEFAULT_SEED: u64 = 56;
/// About as many as fit the limit on a dataset's size.
pub const MAX_COUNT: usize = 1_000_000;

const MAX_DENSITY: f64 = 0.9;

// The challenge's choices, each with its weight out of 100.
const SIZES: [(usize, f64); 3] = [(6, 10.0), (20, 50.0), (40, 40.0)];
const DENSITIES: [(f64, f64); 3] = [(0.2, 20.0), (0.3, 50.0), (0.4, 30.0)];
const TILES: [(usize, f64); 4] = [(2, 10.0), (3, 30.0), (4, 40.0), (5, 20.0)];

const WALK: usize = 400;
/// The first states of the walk, which are too near the start to be destinations.
const WARM_UP: usize = 100;
/// The puzzles that are drawn, one by one, before all cores finish them.
const BATCH: usize = 1024;

/// The choices for each puzzle. They are equally likely, and an empty list keeps the challenge's.
#[derive(Clone, Default)]
pub struct Recipe {
    /// Rows and columns are drawn apart.
    pub sizes: Vec<usize>,
    /// The share of the cells that are obstacles.
    pub densities: Vec<f64>,
    pub tiles: Vec<usize>,
    /// The tiles take so many colours in turn.
    pub colours: Vec<usize>,
}

/// The first `count` of the challenge's puzzles of a seed.
pub fn generate(count: usize, seed: u64) -> impl Iterator<Item = NamedPuzzle> {
    Recipe::default().generate(count, seed)
}

/// Reads `0.2` or `20%`.
pub fn density(text: &str) -> Result<f64, String> {
    let share = match text.trim().strip_suffix('%') {
        Some(percent) => percent.trim().parse().map(|percent: f64| percent / 100.0),
        None => text.trim().parse(),
    };
    share
        .ok()
        .filter(|share| (0.0..=MAX_DENSITY).contains(share))
        .ok_or_else(|| {
            format!(
                "a density is a share from 0 to {MAX_DENSITY}, such as 0.2 or 20%, not `{}`",
                excerpt(text)
            )
        })
}

impl Recipe {
    /// Fails if some of its boards would seldom have room for their tiles.
    pub fn check(&self) -> Result<(), String> {
        let side = *self.sizes.iter().min().unwrap_or(&SIZES[0].0);
        let density = self
            .densities
            .iter()
            .copied()
            .reduce(f64::max)
            .unwrap_or(DENSITIES[2].0);
        let tiles = *self.tiles.iter().max().unwrap_or(&TILES[3].0);
        let free = (side * side) as f64 * (1.0 - density);
        if free < tiles as f64 {
            return Err(format!(
                "a {side} × {side} board with a density of {density} has about {free:.1} free cells, \
                 too few for {}",
                counted(tiles, "tile")
            ));
        }
        Ok(())
    }

    /// In words, where it is not the challenge's.
    pub fn changes(&self) -> Vec<String> {
        fn list<T: ToString>(name: &str, values: &[T]) -> Option<String> {
            let values = joined(values.iter().map(T::to_string), "or");
            (!values.is_empty()).then(|| format!("{name} {values}"))
        }
        let all = [
            list("size", &self.sizes),
            list("density", &self.densities),
            list("tiles", &self.tiles),
            list("colours", &self.colours),
        ];
        all.into_iter().flatten().collect()
    }

    /// The first `count` puzzles of a seed, named `0001.txt` onward.
    pub fn generate(self, count: usize, seed: u64) -> impl Iterator<Item = NamedPuzzle> {
        let words = [seed as u32, (seed >> 32) as u32];
        let key = if words[1] == 0 { &words[..1] } else { &words };
        let mut random = Random(Mt::new_with_key(key.iter().copied()));
        (0..count).step_by(BATCH).flat_map(move |first| {
            let numbers = first + 1..=count.min(first + BATCH);
            let drafts: Vec<_> = numbers
                .map(|number| (number, random.draft(&self)))
                .collect();
            let finish = |(number, draft): (usize, Draft)| {
                NamedPuzzle::new(format!("{number:04}.txt"), draft.finish())
            };
            drafts.into_par_iter().map(finish).collect::<Vec<_>>()
        })
    }
}

/// All that is drawn for one puzzle.
struct Draft {
    /// Without destinations, and with a colour for each tile.
    puzzle: Puzzle,
    walk: Vec<Direction>,
    colours: usize,
}

impl Draft {
    fn finish(self) -> Puzzle {
        let tiles = 0..self.puzzle.sources.len();
        Puzzle {
            destinations: walk::least_visited(&self.puzzle, &self.walk, WARM_UP),
            colours: tiles.map(|tile| tile % self.colours).collect(),
            ..self.puzzle
        }
    }
}

struct Random(Mt);

impl Random {
    fn draft(&mut self, recipe: &Recipe) -> Draft {
        let (rows, cols) = (
            self.choose(&recipe.sizes, &SIZES),
            self.choose(&recipe.sizes, &SIZES),
        );
        let density = self.choose(&recipe.densities, &DENSITIES);
        let free: BitVec = (0..rows * cols).map(|_| self.unit() >= density).collect();
        let tiles = self.choose(&recipe.tiles, &TILES);
        if free.count_ones() < tiles as u64 {
            return self.draft(recipe);
        }
        let mut puzzle = Puzzle {
            rows,
            cols,
            free,
            sources: Vec::new(),
            destinations: Vec::new(),
            colours: (0..tiles).collect(),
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
        let walk = self.walk();
        let colours = match recipe.colours[..] {
            [] => tiles,
            // Nothing is drawn, so the boards are those without colours.
            [only] => only,
            ref choices => choices[self.below(choices.len())],
        };
        Draft {
            puzzle,
            walk,
            colours,
        }
    }

    /// Random moves, none the same as the one before.
    fn walk(&mut self) -> Vec<Direction> {
        let mut walk = Vec::with_capacity(WALK);
        while walk.len() < WALK {
            let direction = Direction::ALL[self.below(4)];
            if walk.last() != Some(&direction) {
                walk.push(direction);
            }
        }
        walk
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

    fn choose<T: Copy>(&mut self, asked_for: &[T], usual: &[(T, f64)]) -> T {
        match asked_for.len() {
            0 => self.pick(usual),
            count => asked_for[(self.unit() * count as f64) as usize],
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
