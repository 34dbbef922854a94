//! The backward half: every string of some length that a solution may end with.
//!
//! For each ending and destination there is a set of lanes: unless a tile starts in one of them,
//! the ending cannot take it there. The [`Sets`] are stored across the endings, so one vector
//! operation lengthens 256 endings, or matches a state against 256.

use super::block::Block;
use super::crew::Crew;
use super::leads::{Finish, Leads, OutOfSteps};
use super::lengthening::{lengthened, of_last_move, unpacked_bytes};
use super::processor::on_this_processor;
use super::sets::{Matcher, Sets};
use super::sieve::{Sieve, state_order, tile_order};
use crate::Context;
use crate::games::slider::solvers::space::{Axis, Space};
use crate::games::slider::solvers::state::State;

/// Rows of fewer blocks are matched whole, which costs less than sorting the states.
const SHORTEST_SIEVED: usize = 6;
/// The states that one thread matches and follows up at a time.
const CHUNK: usize = 2048;

pub struct Endings {
    /// For each length from 1, the sets of the endings that start along each axis.
    by_length: Vec<[Sets; 2]>,
}

impl Endings {
    /// The endings of one move.
    pub fn new<S: State>(space: &Space<S>) -> Self {
        Self {
            by_length: vec![[0, 1].map(|axis| of_last_move(space, axis))],
        }
    }

    fn longest(&self) -> &[Sets; 2] {
        &self.by_length[self.by_length.len() - 1]
    }

    /// The moves in the longest endings.
    pub fn length(&self) -> usize {
        self.by_length.len()
    }

    /// The blocks that a state is matched against, for each tile. With none, no ending is this long
    /// or longer.
    pub fn row_length(&self) -> usize {
        let [vertical, horizontal] = self.longest();
        vertical.row_length.max(horizontal.row_length)
    }

    /// Whether some longest ending starts along an axis.
    pub fn start_along(&self, axis: Axis) -> bool {
        self.longest()[axis].row_length > 0
    }

    /// The memory that lengthening them works through.
    pub fn lengthening_bytes<S: State>(&self, space: &Space<S>) -> usize {
        let bytes = |sets| unpacked_bytes(sets, space);
        self.longest().iter().map(bytes).sum()
    }

    /// The size of all sets.
    pub fn held_bytes(&self) -> usize {
        self.by_length.iter().flatten().map(Sets::bytes).sum()
    }

    pub fn shorten_to(&mut self, length: usize) {
        debug_assert!(length >= 1);
        self.by_length.truncate(length);
    }

    /// Puts both moves of the other axis before every ending.
    pub fn lengthen<S: State>(&mut self, space: &Space<S>) {
        let longer = [0, 1].map(|axis| {
            on_this_processor(
                #[inline(always)]
                || lengthened(&self.longest()[1 - axis], space),
            )
        });
        self.by_length.push(longer);
    }

    /// One of some states from which a longest ending that starts along `axis` leads to the goal.
    pub fn finish<S: State>(
        &self,
        space: &Space<S>,
        states: &[S],
        axis: Axis,
        steps_left: &mut usize,
        crew: &Crew,
        context: &Context,
    ) -> Result<Option<Finish>, OutOfSteps> {
        let matcher = self.longest()[axis].matcher(space);
        let is_sieved = matcher.row_length >= SHORTEST_SIEVED && !space.has_colours;
        let tiles = is_sieved.then(|| tile_order(matcher, states));
        let order = match &tiles {
            Some(tiles) => state_order(matcher, tiles, states),
            None => (0..states.len() as u32).collect(),
        };
        let try_chunk = |places: &[u32], allowed: usize| {
            let mut left = allowed;
            let finish = on_this_processor(
                #[inline(always)]
                || {
                    let leads = match &tiles {
                        Some(tiles) => sieved(Sieve::new(matcher, tiles), states, places),
                        None => matched_whole(matcher, states, places),
                    };
                    leads.follow(space, &self.by_length, axis, &mut left, context)
                },
            );
            Ok((finish?, allowed - left))
        };

        let crew = crew.for_nodes(states.len());
        for wave in order.chunks(crew.appetite() * CHUNK) {
            context.check().or(Err(OutOfSteps))?;
            // The chunks' steps are charged in turn, as if one thread had taken them all.
            let allowed = *steps_left;
            for tried in crew.map(wave.chunks(CHUNK), |chunk| try_chunk(chunk, allowed)) {
                let left = std::mem::take(steps_left);
                let (finish, steps) = tried?;
                *steps_left = left.checked_sub(steps).ok_or(OutOfSteps)?;
                if finish.is_some() {
                    return Ok(finish);
                }
            }
        }
        Ok(None)
    }
}

/// Those of the states at some places that an ending admits.
#[inline(always)]
fn matched_whole<S: State>(matcher: Matcher<S>, states: &[S], places: &[u32]) -> Leads<S> {
    let mut leads = Leads::default();
    for &place in places {
        let state = states[place as usize];
        let mut endings = Block::NONE;
        for block in 0..matcher.row_length {
            endings |= matcher.admitting(state, block);
        }
        if endings.has_any() {
            let admits = |&block: &u32| matcher.admitting(state, block as usize).has_any();
            leads.add(state, place, (0..matcher.row_length as u32).filter(admits));
        }
    }
    leads
}

/// The same through a sieve.
#[inline(always)]
fn sieved<S: State>(mut sieve: Sieve<S>, states: &[S], places: &[u32]) -> Leads<S> {
    // Fetching them all first lets the cache misses overlap.
    let fetched: Vec<S> = places.iter().map(|&place| states[place as usize]).collect();
    let mut leads = Leads::default();
    for (&place, state) in places.iter().zip(fetched) {
        let blocks = sieve.admitting(state);
        if !blocks.is_empty() {
            leads.add(state, place, blocks.iter().copied());
        }
    }
    leads
}
