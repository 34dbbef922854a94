//! Lower bounds on the moves that each tile still needs.
//!
//! A tile's distance when it slides alone is no lower bound, because other tiles can stop it early.
//! With `k` tiles it may stop up to `k - 1` cells short of the wall, and its distance under that
//! looser rule is one.

use super::space::Space;
use super::state::State;

const UNREACHABLE: u32 = u32::MAX / 32;

pub struct Distances {
    cells: usize,
    /// For each tile, the distance from every cell to the nearest destination of its colour.
    table: Vec<u32>,
}

impl Distances {
    pub fn new<S: State>(space: &Space<S>) -> Self {
        let cells = space.lanes[0].by_cell.len();
        let mut table = vec![UNREACHABLE; space.tiles() * cells];
        for (tile, distances) in table.chunks_mut(cells).enumerate() {
            let destinations = space.alike[tile]
                .clone()
                .map(|alike| space.goal.cell(alike) as usize);
            spread(space, destinations.collect(), distances);
        }
        Self { cells, table }
    }

    /// The largest distance: never more than the moves needed, and changed by at most 1 in a move.
    /// `None` if some tile can never get home.
    #[inline(always)]
    pub fn largest<S: State>(&self, state: S) -> Option<u32> {
        Some(self.each(state).fold(0, u32::max)).filter(|&largest| largest < UNREACHABLE)
    }

    /// The sum of the distances: a better guide, but no lower bound, since one move shifts all
    /// tiles.
    #[inline(always)]
    pub fn sum<S: State>(&self, state: S) -> Option<u32> {
        Some(self.each(state).sum()).filter(|&sum| sum < UNREACHABLE)
    }

    #[inline(always)]
    fn each<S: State>(&self, state: S) -> impl Iterator<Item = u32> {
        let tiles = S::TILES.unwrap_or_else(|| self.table.len() / self.cells);
        (0..tiles).map(move |tile| self.table[tile * self.cells + state.cell(tile) as usize])
    }
}

/// Searches breadth first, backward from some destinations.
fn spread<S: State>(space: &Space<S>, mut queue: Vec<usize>, distances: &mut [u32]) {
    for &destination in &queue {
        distances[destination] = 0;
    }
    let mut next = 0;
    while let Some(&stop) = queue.get(next) {
        next += 1;
        for lanes in &space.lanes {
            let lane = lanes.by_cell[stop];
            let is_near = |&side: &usize| {
                lane.ends[side].abs_diff(stop as u32) < space.tiles() as u32 * lanes.stride
            };
            for side in (0..2).filter(is_near) {
                for cell in lanes.cells(lane, 1 - side).take_while(|&cell| cell != stop) {
                    if distances[cell] == UNREACHABLE {
                        distances[cell] = distances[stop] + 1;
                        queue.push(cell);
                    }
                }
            }
        }
    }
}
