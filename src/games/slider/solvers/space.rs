//! A puzzle prepared for search: moves by table, both directions of an axis at once.
//!
//! Two moves in a row along one axis equal the second alone, so a shortest solution alternates axes
//! and a node has two children worth making.

use std::ops::Range;

use super::state::State;
use crate::Direction;
use crate::games::slider::{Cell, Puzzle};

/// 0 for U and D, 1 for L and R.
pub type Axis = usize;

/// The move along an axis towards its low cells (side 0) or its high ones (side 1).
#[inline(always)]
pub fn direction(axis: Axis, side: usize) -> Direction {
    Direction::ALL[(2 * axis + side) % 4]
}

/// The axes worth moving along after `last`.
#[inline(always)]
pub fn axes_after(last: Option<Direction>) -> Range<Axis> {
    last.map_or(0..2, |last| 1 - last as usize / 2..2 - last as usize / 2)
}

/// An unbroken run of free cells along an axis. A move along that axis keeps a tile in its lane.
#[derive(Clone, Copy, Default)]
pub struct Lane {
    /// Its lowest and its highest cell.
    pub ends: [u32; 2],
    /// Its place in the list of the axis's lanes.
    pub index: u32,
}

/// The lanes along one axis.
pub struct Lanes {
    /// From a cell to the next along the axis.
    pub stride: u32,
    pub list: Vec<Lane>,
    pub by_cell: Vec<Lane>,
}

/// One of the grid's two dimensions.
#[derive(Clone, Copy)]
struct Steps {
    count: usize,
    stride: usize,
}

impl Lanes {
    /// Steps `along` stay within a line of the grid, and steps `across` lead to the next line.
    fn new(free: &[bool], along: Steps, across: Steps) -> Self {
        let stride = along.stride;
        let (mut list, mut by_cell) = (Vec::new(), vec![Lane::default(); free.len()]);
        for line in 0..across.count {
            let mut places = (0..along.count).map(|place| line * across.stride + place * stride);
            while let Some(low) = places.find(|&cell| free[cell]) {
                let high = places
                    .by_ref()
                    .take_while(|&cell| free[cell])
                    .last()
                    .unwrap_or(low);
                let lane = Lane {
                    ends: [low as u32, high as u32],
                    index: list.len() as u32,
                };
                for cell in (low..high + 1).step_by(stride) {
                    by_cell[cell] = lane;
                }
                list.push(lane);
            }
        }
        Self {
            stride: stride as u32,
            list,
            by_cell,
        }
    }

    /// A lane's cells, starting from the end on `side`.
    #[inline(always)]
    pub fn cells(&self, lane: Lane, side: usize) -> impl Iterator<Item = usize> {
        let step = if side == 0 {
            self.stride
        } else {
            self.stride.wrapping_neg()
        };
        let next =
            move |&cell: &u32| (cell != lane.ends[1 - side]).then(|| cell.wrapping_add(step));
        std::iter::successors(Some(lane.ends[side]), next).map(|cell| cell as usize)
    }
}

pub struct Space<S> {
    pub start: S,
    pub goal: S,
    pub lanes: [Lanes; 2],
    tiles: usize,
    /// For each tile, those of its colour. A state lists them by their cells, so that states which
    /// differ only by swapping them are equal.
    pub alike: Vec<Range<usize>>,
    pub has_colours: bool,
}

impl<S: State> Space<S> {
    pub fn new(puzzle: &Puzzle) -> Self {
        let (rows, cols) = (puzzle.rows, puzzle.cols);
        let state = |cells: &[Cell]| {
            let mut by_colour: Vec<_> = puzzle.colours.iter().zip(cells).collect();
            by_colour.sort();
            let mut state = S::default();
            for (tile, (_, cell)) in by_colour.into_iter().enumerate() {
                state.place(tile, (cell.row * cols + cell.col) as u32);
            }
            state
        };
        let mut colours = puzzle.colours.clone();
        colours.sort();
        let first_from = |colour: usize| colours.partition_point(|&other| other < colour);
        let down = Steps {
            count: rows,
            stride: cols,
        };
        let right = Steps {
            count: cols,
            stride: 1,
        };
        let free: Vec<_> = puzzle.free.iter().collect();
        Self {
            start: state(&puzzle.sources),
            goal: state(&puzzle.destinations),
            lanes: [
                Lanes::new(&free, down, right),
                Lanes::new(&free, right, down),
            ],
            tiles: puzzle.sources.len(),
            alike: colours
                .iter()
                .map(|&colour| first_from(colour)..first_from(colour + 1))
                .collect(),
            has_colours: puzzle.has_colours(),
        }
    }

    #[inline(always)]
    pub fn tiles(&self) -> usize {
        S::TILES.unwrap_or(self.tiles)
    }

    /// The states after each of the two moves along an axis.
    #[inline(always)]
    pub fn slide(&self, state: S, axis: Axis) -> [S; 2] {
        let [low, high] = state.slide(&self.lanes[axis], self.tiles());
        if self.has_colours {
            [self.sorted(low), self.sorted(high)]
        } else {
            [low, high]
        }
    }

    #[inline(never)]
    fn sorted(&self, state: S) -> S {
        let mut sorted = S::default();
        for (tile, alike) in self.alike.iter().enumerate() {
            let cell = state.cell(tile);
            let lower = alike
                .clone()
                .filter(|&other| state.cell(other) < cell)
                .count();
            sorted.place(alike.start + lower, cell);
        }
        sorted
    }

    /// The lane that a tile is in.
    #[inline(always)]
    pub fn lane(&self, state: S, tile: usize, axis: Axis) -> usize {
        self.lanes[axis].by_cell[state.cell(tile) as usize].index as usize
    }
}
