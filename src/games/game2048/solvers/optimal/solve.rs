//! Solving a small board.
//!
//! A move keeps the sum of the tiles, and a new tile raises it by 2 or 4. So the boards fall into
//! layers by their sum. One pass up finds those that a game can reach, and one pass down values them.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::grid::Grid;
use super::{CHANCE_OF_FOUR, Solution, UNITS_PER_POINT, VALUE_BITS};
use crate::games::game2048::rules::BoardSize;

/// The exact values of one layer's afterstates.
type Layer = FxHashMap<u64, f64>;

/// On all cores, with a bar where stderr is a terminal.
pub fn with_progress(size: BoardSize) -> Solution {
    let style = ProgressStyle::with_template("{bar:28} {percent:>3}% {msg}");
    let bar = ProgressBar::new(2 * layer_count(size) as u64)
        .with_style(style.expect("the template is valid"))
        .with_message(format!("solving the {size} board, which is done once"))
        .with_finish(ProgressFinish::AndClear);
    // The caller may be one of rayon's threads, whose other work may wait for this very solution.
    let in_own_pool = || {
        let pool = rayon::ThreadPoolBuilder::new().build();
        pool.expect("threads can be started")
            .install(|| solve(size, &|| bar.inc(1)))
    };
    std::thread::scope(|scope| {
        scope
            .spawn(in_own_pool)
            .join()
            .expect("solving does not panic")
    })
}

/// The fullest board holds each tile from 4 up once.
fn layer_count(size: BoardSize) -> usize {
    2 << size.cell_count()
}

/// `tick` is called twice for each layer.
pub fn solve(size: BoardSize, tick: &(dyn Fn() + Sync)) -> Solution {
    let grid = Grid::new(size);
    let mut layers: Vec<Vec<u64>> = Vec::new();
    let mut state_count = 0;
    for half_sum in 0..layer_count(size) {
        let states = states_of(grid, half_sum, &layers);
        state_count += states.len() as u64;
        layers.push(afterstates_of(grid, &states));
        tick();
    }

    let (mut after_two, mut after_four) = (Layer::default(), Layer::default());
    let mut optimum = 0.0;
    for (half_sum, layer) in layers.iter_mut().enumerate().rev() {
        let value = |&word: &u64| mean_over_spawns(grid, word, &after_two, &after_four);
        let values: Vec<f64> = layer.par_iter().map(value).collect();
        let exact: Layer = layer.iter().copied().zip(values.iter().copied()).collect();
        for (entry, value) in layer.iter_mut().zip(values) {
            *entry = grid.key(*entry) << VALUE_BITS | (value * UNITS_PER_POINT).round() as u64;
        }
        for start in starts(grid).filter(|start| start.half_sum == half_sum) {
            optimum += start.chance * best_move(grid, start.word, &exact);
        }
        after_four = std::mem::replace(&mut after_two, exact);
        tick();
    }
    Solution {
        size,
        optimum,
        state_count,
        layers,
    }
}

/// A game's first board.
struct Start {
    word: u64,
    half_sum: usize,
    chance: f64,
}

fn starts(grid: Grid) -> impl Iterator<Item = Start> {
    let with_new_tile = move |from: Start| {
        let cells = grid.empty_cells(from.word);
        let chance = from.chance / cells.len() as f64;
        cells.flat_map(move |two| {
            [(1, 1.0 - CHANCE_OF_FOUR), (2, CHANCE_OF_FOUR)].map(|(exponent, share)| Start {
                word: from.word | (two * exponent),
                half_sum: from.half_sum + exponent as usize,
                chance: chance * share,
            })
        })
    };
    let empty = Start {
        word: 0,
        half_sum: 0,
        chance: 1.0,
    };
    with_new_tile(empty).flat_map(with_new_tile)
}

/// `lower` has the afterstates of all layers below.
fn states_of(grid: Grid, half_sum: usize, lower: &[Vec<u64>]) -> Vec<u64> {
    let first = starts(grid).filter(|start| start.half_sum == half_sum);
    let mut states: Vec<u64> = first.map(|start| grid.canonical(start.word)).collect();
    // A 2 has the exponent 1, and raises the half sum by 1. For a 4, both are 2.
    for (exponent, layer) in (1..=2).zip(lower.iter().rev()) {
        let spawns = |&word: &u64| {
            grid.empty_cells(word)
                .map(move |two| grid.canonical(word | (two * exponent)))
        };
        states.par_extend(layer.par_iter().flat_map_iter(spawns));
    }
    distinct(states)
}

fn afterstates_of(grid: Grid, states: &[u64]) -> Vec<u64> {
    let add_moves = |mut found: Vec<u64>, &word: &u64| {
        grid.for_each_move(word, |after, _| found.push(after));
        found
    };
    let parts: Vec<Vec<u64>> = states.par_iter().fold(Vec::new, add_moves).collect();
    distinct(parts.concat())
}

/// Sorted, in no more memory than they need.
fn distinct(mut words: Vec<u64>) -> Vec<u64> {
    words.par_sort_unstable();
    words.dedup();
    words.to_vec()
}

fn mean_over_spawns(grid: Grid, word: u64, after_two: &Layer, after_four: &Layer) -> f64 {
    let mut total = 0.0;
    for two in grid.empty_cells(word) {
        total += (1.0 - CHANCE_OF_FOUR) * best_move(grid, word | two, after_two);
        total += CHANCE_OF_FOUR * best_move(grid, word | two << 1, after_four);
    }
    total / grid.empty_cells(word).len() as f64
}

/// The value of a state, given its layer's afterstates. It is 0 if the game is over.
#[inline(always)]
fn best_move(grid: Grid, word: u64, layer: &Layer) -> f64 {
    let mut best = 0.0f64;
    grid.for_each_move(word, |after, points| {
        best = best.max(f64::from(points) + layer[&after])
    });
    best
}
