use std::collections::BTreeSet;

use super::block::Block;
use super::lengthening::{lengthened, of_last_move, unpacked_bytes};
use super::processor::on_this_processor;
use super::sets::Sets;
use super::sieve::{Sieve, state_order, tile_order};
use super::*;
use crate::games::slider::recipe::{self, Recipe};
use crate::games::slider::solvers::space::Axis;
use crate::games::slider::solvers::state::Wide;

/// For each tile, the lanes that it may start in.
type PlainEnding = Vec<BTreeSet<usize>>;

/// Puts one move before an ending, lane by lane and cell by cell.
fn preceded(ending: &PlainEnding, space: &Space<Wide>, axis: Axis, side: usize) -> PlainEnding {
    let (lanes, crossing) = (&space.lanes[axis], &space.lanes[1 - axis]);
    let mut longer = vec![BTreeSet::new(); space.tiles()];
    for &lane in &lanes.list {
        let mut before: Option<Vec<usize>> = None;
        for cell in lanes.cells(lane, side).take(space.tiles()) {
            let goes_on =
                |&tile: &usize| ending[tile].contains(&(crossing.by_cell[cell].index as usize));
            let is_supported = |tile: &usize| {
                let has_other = |others: &Vec<usize>| others.iter().any(|other| other != tile);
                before.as_ref().is_none_or(has_other)
            };
            let here: Vec<usize> = (0..space.tiles())
                .filter(is_supported)
                .filter(goes_on)
                .collect();
            for &tile in &here {
                longer[tile].insert(lane.index as usize);
            }
            before = Some(here);
        }
    }
    longer
}

fn unpacked(sets: &Sets, space: &Space<Wide>) -> Vec<PlainEnding> {
    let matcher = sets.matcher(space);
    let ending = |number: usize| -> PlainEnding {
        let has = |lane: usize, tile: usize| {
            let words: &[u64] = bytemuck::cast_slice(matcher.row(lane, tile));
            words[number / 64] >> (number % 64) & 1 == 1
        };
        let lanes = 0..space.lanes[sets.axis].list.len();
        let set = |tile| lanes.clone().filter(|&lane| has(lane, tile)).collect();
        (0..space.tiles()).map(set).collect()
    };
    let all = (0..sets.row_length * Block::BITS).map(ending);
    all.filter(|sets| sets.iter().any(|set| !set.is_empty()))
        .collect()
}

#[test]
fn lengthening_gives_the_sets_that_plain_loops_give() {
    let recipe = Recipe {
        sizes: vec![6, 12],
        ..Recipe::default()
    };
    let mut most = 0;
    for named in recipe.generate(12, 5) {
        let space = Space::<Wide>::new(&named.puzzle);
        for last in 0..2 {
            let mut sets = of_last_move(&space, last);
            let mut plain = unpacked(&sets, &space);
            for _ in 0..11 {
                let portable = lengthened(&sets, &space);
                sets = on_this_processor(
                    #[inline(always)]
                    || lengthened(&sets, &space),
                );
                let after = |side| plain.iter().map(move |ending| (ending, side));
                plain = after(0)
                    .chain(after(1))
                    .map(|(ending, side)| preceded(ending, &space, sets.axis, side))
                    .filter(|sets| sets.iter().all(|set| !set.is_empty()))
                    .collect();
                assert!(sets == portable);
                assert!(unpacked(&sets, &space) == plain, "{}", named.puzzle);
                most = most.max(plain.len());
            }
        }
    }
    assert!(most > 2 * Block::BITS, "{most}");
}

#[test]
fn a_sieve_finds_the_blocks_that_whole_rows_give() {
    let mut answers = [0; 2];
    for named in recipe::generate(12, 5) {
        let space = Space::<Wide>::new(&named.puzzle);
        let mut frontier = Frontier::new(&space);
        for _ in 0..12 {
            let advanced = frontier.advance(&space, 0, Crew::ALONE, &mut Context::default());
            advanced.unwrap();
        }
        for last in 0..2 {
            let longer = |sets, _| lengthened(&sets, &space);
            let sets = (0..15).fold(of_last_move(&space, last), longer);
            if sets.row_length < 2 {
                continue;
            }
            let (matcher, (_, states)) = (sets.matcher(&space), frontier.layer(sets.axis));
            let tiles = tile_order(matcher, states);
            let mut order = state_order(matcher, &tiles, states);
            let mut sieve = Sieve::new(matcher, &tiles);
            for state in order.iter().map(|&place| states[place as usize]) {
                let admits = |&block: &u32| {
                    let endings = matcher.admitting_with_colours(state, block as usize);
                    assert_eq!(endings, matcher.admitting(state, block as usize));
                    endings.has_any()
                };
                let expected: Vec<u32> = (0..sets.row_length as u32).filter(admits).collect();
                assert_eq!(sieve.admitting(state), expected);
                answers[usize::from(expected.is_empty())] += 1;
            }
            order.sort_unstable();
            assert!(order.into_iter().eq(0..states.len() as u32));
        }
    }
    assert!(answers.iter().all(|&count| count > 100), "{answers:?}");
}

#[test]
fn more_threads_give_the_same_answers_and_counts() {
    let recipe = Recipe {
        sizes: vec![20],
        tiles: vec![6],
        ..Recipe::default()
    };
    let mut endings = BTreeSet::new();
    for named in recipe.generate(12, 2) {
        let space = Space::<Wide>::new(&named.puzzle);
        let [alone, together] = [1, 3].map(|threads| {
            let mut context = Context::default();
            (context.limits.states, context.limits.threads) = (Some(100_000), Some(threads));
            (Bidirectional.search(&space, &mut context), context.counters)
        });
        assert_eq!(alone, together);
        if alone.1.is_some_and(|counters| counters.expanded > 30_000) {
            endings.insert(alone.0.is_ok());
        }
    }
    assert_eq!(endings.len(), 2, "large searches both end and are stopped");
}

#[test]
fn sparse_sets_take_no_more_memory_than_is_counted() {
    let recipe = Recipe {
        sizes: vec![100],
        tiles: vec![16],
        ..Recipe::default()
    };
    let mut largest = 0;
    for named in recipe.generate(2, 1) {
        let space = Space::<Wide>::new(&named.puzzle);
        for last in 0..2 {
            let mut sets = of_last_move(&space, last);
            for _ in 0..10 {
                let unpacked = unpacked_bytes(&sets, &space);
                sets = lengthened(&sets, &space);
                let taken = sets.blocks.capacity() * size_of::<Block>();
                assert!(taken <= sets.bytes() && taken <= unpacked);
                largest = largest.max(taken);
            }
        }
    }
    assert!(largest > 0);
}
