//! Following many moves quickly, for the recipe's random walks.

use rustc_hash::FxHashMap;

use super::space::Space;
use super::state::Wide;
use crate::Direction;
use crate::games::slider::{Cell, Puzzle};

/// Where the tiles are in the earliest of a walk's least visited states, leaving out the first
/// `warm_up`. Each tile must have a colour of its own.
pub fn least_visited(puzzle: &Puzzle, walk: &[Direction], warm_up: usize) -> Vec<Cell> {
    let space = Space::<Wide>::new(puzzle);
    let mut state = space.start;
    let step = |&direction: &Direction| {
        let (axis, side) = (direction as usize / 2, direction as usize % 2);
        state = space.slide(state, axis)[side];
        state
    };
    let trail: Vec<_> = walk.iter().map(step).collect();
    let states = trail[warm_up..]
        .iter()
        .map(|state| &state.0[..space.tiles()]);

    let mut visits = FxHashMap::<&[u32], usize>::default();
    visits.reserve(walk.len());
    for state in states.clone() {
        *visits.entry(state).or_default() += 1;
    }
    let rarest = states.min_by_key(|state| visits[state]);
    let to_cell = |&number: &u32| Cell {
        row: number as usize / puzzle.cols,
        col: number as usize % puzzle.cols,
    };
    let rarest = rarest.expect("the walk outlasts its warm-up");
    rarest.iter().map(to_cell).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;
    use crate::games::slider::rules::puzzle::tests::puzzles;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn it_agrees_with_the_plain_rules(
            puzzle in puzzles(),
            walk in prop::collection::vec(select(&Direction::ALL[..]), 4..40),
        ) {
            let mut tiles = puzzle.sources.clone();
            let mut trail = Vec::new();
            for &direction in &walk {
                puzzle.slide(&mut tiles, direction);
                trail.push(tiles.clone());
            }
            let trail = &trail[3..];
            let visits = |state: &&Vec<Cell>| trail.iter().filter(|other| other == state).count();
            let expected = trail.iter().min_by_key(visits).unwrap();
            prop_assert_eq!(&least_visited(&puzzle, &walk, 3), expected);
        }
    }
}
