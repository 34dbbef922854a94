//! An estimate of how far a state is from the goal, from what each pair of its tiles would need.
//!
//! All tiles make the same moves, so what is hard is to bring them home together. A pair's distance
//! shows some of that, where single tiles' distances show none. A tile may stop short of a wall, as
//! if another were in its way, but at a price. So the estimate is no bound.

use std::array::from_fn;

use crate::Context;
use crate::games::slider::Puzzle;
use crate::games::slider::solvers::space::{Axis, Space};
use crate::games::slider::solvers::state::State;

const MOVE_PRICE: u8 = 2;
/// For each tile that would have to be in the way.
const HELPER_PRICE: u8 = 3;
const MOST_HELPERS: usize = 2;
const FAR: u8 = u8::MAX;
/// All pairs move by the same rules, so one vector works out the distances of this many.
const PAIRS: usize = 32;
/// With more bytes than this in its tables, there is no guide.
const MOST_BYTES: usize = 100 << 20;

type Distances = [u8; PAIRS];

/// Where a move along a lane may leave a tile: on each side, the crossing lanes from the wall on.
type Stops = [Vec<usize>; 2];

struct DistanceTable {
    pairs: Vec<[usize; 2]>,
    /// For each axis that the tiles move along next, by the first tile's lane and the second's.
    distances: [Vec<Distances>; 2],
}

pub struct Guide {
    tables: Vec<DistanceTable>,
}

impl Guide {
    /// If time runs out, it knows only of the states that are near the goal.
    pub fn new<S: State>(space: &Space<S>, context: &Context) -> Self {
        let with_earlier = |second| (0..second).map(move |first| [first, second]);
        let pairs: Vec<_> = (0..space.tiles()).flat_map(with_earlier).collect();
        let per_table: usize = space
            .lanes
            .iter()
            .map(|lanes| PAIRS * lanes.list.len().pow(2))
            .sum();
        let affordable = pairs.chunks(PAIRS).take(MOST_BYTES / per_table);
        let mut tables: Vec<_> = affordable
            .map(|pairs| DistanceTable::at_goal(space, pairs))
            .collect();
        let stops = [0, 1].map(|axis| stops(space, axis));
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) && context.check().is_ok() {
            for table in &mut tables {
                has_changed |= table.look_further(0, &stops) | table.look_further(1, &stops);
            }
        }
        Self { tables }
    }

    /// For a state that moves along `axis` next.
    #[inline]
    pub fn estimate<S: State>(&self, space: &Space<S>, state: S, axis: Axis) -> u32 {
        let count = space.lanes[axis].list.len();
        let mut lanes = [0; Puzzle::MAX_TILES];
        for (tile, lane) in lanes.iter_mut().enumerate().take(space.tiles()) {
            *lane = space.lane(state, tile, axis);
        }
        let mut total = 0;
        for table in &self.tables {
            for (pair, &[first, second]) in table.pairs.iter().enumerate() {
                total +=
                    u32::from(table.distances[axis][lanes[first] * count + lanes[second]][pair]);
            }
        }
        total
    }

    /// Makes the pairs of a state seem further away, so that a search stops coming back to them.
    pub fn discourage<S: State>(&mut self, space: &Space<S>, state: S, axis: Axis) {
        let count = space.lanes[axis].list.len();
        for table in &mut self.tables {
            for (pair, tiles) in table.pairs.iter().enumerate() {
                let [first, second] = tiles.map(|tile| space.lane(state, tile, axis));
                let distance = &mut table.distances[axis][first * count + second][pair];
                *distance = distance.saturating_add(1);
            }
        }
    }
}

fn stops<S: State>(space: &Space<S>, axis: Axis) -> Vec<Stops> {
    let (lanes, crossing) = (&space.lanes[axis], &space.lanes[1 - axis]);
    let on_side = |lane, side| {
        let cells = lanes
            .cells(lane, side)
            .take(space.tiles().min(MOST_HELPERS + 1));
        cells
            .map(|cell| crossing.by_cell[cell].index as usize)
            .collect()
    };
    lanes
        .list
        .iter()
        .map(|&lane| [on_side(lane, 0), on_side(lane, 1)])
        .collect()
}

impl DistanceTable {
    /// It knows only of the last move.
    fn at_goal<S: State>(space: &Space<S>, pairs: &[[usize; 2]]) -> Self {
        let distances = [0, 1].map(|axis| {
            let count = space.lanes[axis].list.len();
            let mut distances = vec![[FAR; PAIRS]; count * count];
            if !space.slide(space.goal, axis).contains(&space.goal) {
                return distances;
            }
            let lane = |tile| space.lane(space.goal, tile, axis);
            for (pair, &[first, second]) in pairs.iter().enumerate() {
                for a in space.alike[first].clone() {
                    for b in space.alike[second].clone().filter(|&b| b != a) {
                        distances[lane(a) * count + lane(b)][pair] = 0;
                    }
                }
            }
            distances
        });
        Self {
            pairs: pairs.into(),
            distances,
        }
    }

    /// Lowers the distances before a move along `axis` by those after it. Returns whether any fell.
    fn look_further(&mut self, axis: Axis, stops: &[Vec<Stops>; 2]) -> bool {
        let [before, after] = self
            .distances
            .get_disjoint_mut([axis, 1 - axis])
            .expect("there are two axes");
        let (lanes, count) = (&stops[axis], stops[1 - axis].len());
        let mut has_changed = false;
        let mut after_first = vec![[FAR; PAIRS]; count];
        for (first, row) in lanes.iter().zip(before.chunks_mut(lanes.len())) {
            for side in 0..2 {
                after_first.fill([FAR; PAIRS]);
                for (helpers, &stop) in (0..).zip(&first[side]) {
                    for (least, known) in after_first.iter_mut().zip(&after[stop * count..]) {
                        lower(least, known, MOVE_PRICE + HELPER_PRICE * helpers);
                    }
                }
                for (second, distances) in lanes.iter().zip(&mut *row) {
                    let mut least = *distances;
                    if std::ptr::eq(first, second) {
                        lower_for_one_lane(&mut least, &first[side], after, count);
                    } else {
                        for (helpers, &stop) in (0..).zip(&second[side]) {
                            lower(&mut least, &after_first[stop], HELPER_PRICE * helpers);
                        }
                    }
                    has_changed |= least != *distances;
                    *distances = least;
                }
            }
        }
        has_changed
    }
}

/// In one lane, the tile in front helps the other, and they cannot stop on one cell.
fn lower_for_one_lane(least: &mut Distances, stops: &[usize], after: &[Distances], count: usize) {
    for (first_place, &first) in (0u8..).zip(stops) {
        for (second_place, &second) in (0..).zip(stops).filter(|&(place, _)| place != first_place) {
            let helpers = first_place.max(second_place) - 1;
            lower(
                least,
                &after[first * count + second],
                MOVE_PRICE + HELPER_PRICE * helpers,
            );
        }
    }
}

#[inline(always)]
fn lower(least: &mut Distances, others: &Distances, price: u8) {
    *least = from_fn(|pair| least[pair].min(others[pair].saturating_add(price)));
}
