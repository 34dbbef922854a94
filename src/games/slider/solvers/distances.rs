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
        let mut queue = vec![0; cells + 1];
        for (tile, distances) in table.chunks_mut(cells).enumerate() {
            let destinations = space.alike[tile]
                .clone()
                .map(|alike| space.goal.cell(alike) as usize);
            spread(space, destinations, &mut queue, distances);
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

/// Searches breadth first, backward from some destinations. The queue has room for every cell and
/// one more, so that a cell can be written there before it is known to be new, without a branch.
fn spread<S: State>(
    space: &Space<S>,
    destinations: impl Iterator<Item = usize>,
    queue: &mut [usize],
    distances: &mut [u32],
) {
    let (mut next, mut end) = (0, 0);
    for destination in destinations {
        distances[destination] = 0;
        queue[end] = destination;
        end += 1;
    }
    while next < end {
        let stop = queue[next];
        let distance = distances[stop] + 1;
        next += 1;
        for lanes in &space.lanes {
            let lane = lanes.by_cell[stop];
            let is_near = |side: usize| {
                lane.ends[side].abs_diff(stop as u32) < space.tiles() as u32 * lanes.stride
            };
            // A tile stops here on its way to a near end, so it comes from the other side.
            let first = if is_near(1) {
                lane.ends[0] as usize
            } else {
                stop
            };
            let last = if is_near(0) {
                lane.ends[1] as usize
            } else {
                stop
            };
            let mut cell = first;
            while cell <= last {
                queue[end] = cell;
                end += usize::from(distances[cell] == UNREACHABLE);
                distances[cell] = distances[cell].min(distance);
                cell += lanes.stride as usize;
            }
        }
    }
}
