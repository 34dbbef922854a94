//! The children of the frontier's nodes, made for a batch at once.

use std::array::from_fn;

use super::processor::on_this_processor;
use crate::games::slider::Puzzle;
use crate::games::slider::solvers::space::{Axis, Lanes, Space};
use crate::games::slider::solvers::state::State;

/// Enough to fill vectors.
pub const BATCH: usize = 16;

/// One tile's cell in each state of a batch.
type Cells = [i32; BATCH];

/// For each side along `axis`, what the first `count` states become: the state that stands for
/// each, once it has moved there.
pub fn children<S: State>(
    space: &Space<S>,
    states: &[S; BATCH],
    count: usize,
    axis: Axis,
) -> [[S; BATCH]; 2] {
    if space.has_colours || count < BATCH / 4 {
        return one_by_one(space, &states[..count], axis);
    }
    on_this_processor(
        #[inline(always)]
        || on_vectors(space, states, axis),
    )
}

fn one_by_one<S: State>(space: &Space<S>, states: &[S], axis: Axis) -> [[S; BATCH]; 2] {
    let mut children = [[S::default(); BATCH]; 2];
    for (place, &state) in states.iter().enumerate() {
        for (side, slid) in space.slide(state, axis).into_iter().enumerate() {
            children[side][place] = space.slide(slid, 1 - axis)[0];
        }
    }
    children
}

#[inline(always)]
fn on_vectors<S: State>(space: &Space<S>, states: &[S; BATCH], axis: Axis) -> [[S; BATCH]; 2] {
    let mut low = [[0; BATCH]; Puzzle::MAX_TILES];
    let (mut high, mut slid) = (low, low);
    let tiles = space.tiles();
    for (tile, cells) in low.iter_mut().enumerate().take(tiles) {
        *cells = from_fn(|place| states[place].cell(tile) as i32);
    }
    // A node stands at the low side already.
    slide::<1>(&space.lanes[axis], &low[..tiles], &mut high[..tiles]);
    let mut children = [[S::default(); BATCH]; 2];
    for (before, children) in [&low, &high].into_iter().zip(&mut children) {
        slide::<0>(&space.lanes[1 - axis], &before[..tiles], &mut slid[..tiles]);
        for (tile, cells) in slid[..tiles].iter().enumerate() {
            for (child, &cell) in children.iter_mut().zip(cells) {
                child.place(tile, cell as u32);
            }
        }
    }
    children
}

/// Each tile stops one cell short of the wall for every tile ahead of it in its lane.
#[inline(always)]
fn slide<const SIDE: usize>(lanes: &Lanes, before: &[Cells], after: &mut [Cells]) {
    let mut walls = [[0; BATCH]; Puzzle::MAX_TILES];
    for (walls, cells) in walls.iter_mut().zip(before) {
        for (wall, &cell) in walls.iter_mut().zip(cells) {
            *wall = lanes.by_cell[cell as usize].ends[SIDE] as i32;
        }
    }
    let back = if SIDE == 0 {
        lanes.stride as i32
    } else {
        -(lanes.stride as i32)
    };
    for tile in 0..before.len() {
        let mut stops = walls[tile];
        for other in 0..before.len() {
            for place in 0..BATCH {
                let (own, others) = (before[tile][place], before[other][place]);
                let is_ahead = if SIDE == 0 {
                    others < own
                } else {
                    others > own
                };
                let is_in_the_way = is_ahead & (walls[other][place] == walls[tile][place]);
                stops[place] += back & -i32::from(is_in_the_way);
            }
        }
        after[tile] = stops;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::games::slider::rules::puzzle::tests::puzzles;
    use crate::games::slider::solvers::state::Wide;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn a_batch_has_the_children_of_its_states(puzzle in puzzles(), sides: [[bool; 2]; BATCH], axis in 0..2usize) {
            let space = Space::<Wide>::new(&puzzle);
            let mut state = space.start;
            let states = sides.map(|[first, second]| {
                state = space.slide(state, axis)[usize::from(first)];
                state = space.slide(state, 1 - axis)[usize::from(second)];
                space.slide(state, axis)[0]
            });
            prop_assert!(children(&space, &states, BATCH, axis) == one_by_one(&space, &states, axis));
        }
    }
}
