//! Following up matches.
//!
//! The sets are loose, so a state that they admit may lead nowhere. It is moved on for as long as
//! the shorter endings admit the result, and only those are tried that continue an ending that
//! matched. Many states move at once, so that their cache misses overlap.

use super::sets::Sets;
use crate::games::slider::solvers::space::{Axis, Space, direction};
use crate::games::slider::solvers::state::State;
use crate::{Context, Direction};

/// A lead has room to note so many moves.
pub const LONGEST_ENDING: usize = u64::BITS as usize;
/// About how many matches move at once.
const BATCH: usize = 512;

/// Following up matches has taken all the steps or time that it was allowed.
#[derive(Debug)]
pub struct OutOfSteps;

/// A state that an ending takes to the goal.
pub struct Finish {
    /// Its place among those that were tried.
    pub index: usize,
    pub moves: Vec<Direction>,
}

/// A state on the way to the goal, if the sets are right.
#[derive(Clone, Copy, Default)]
struct Lead<S> {
    state: S,
    /// The place of the state that it started from.
    index: u32,
    /// A bit for the side of each move since then, the latest lowest.
    sides: u64,
}

impl<S: State> Lead<S> {
    #[inline(always)]
    fn children(self, space: &Space<S>, axis: Axis) -> [Self; 2] {
        let states = space.slide(self.state, axis);
        [0, 1].map(|side| Self {
            state: states[side],
            index: self.index,
            sides: self.sides << 1 | side as u64,
        })
    }
}

/// A lead, by its place, and a block of endings.
#[derive(Clone, Copy, PartialEq)]
struct Match {
    lead: u32,
    block: u32,
}

/// Leads that have made the same number of moves.
#[derive(Default)]
pub struct Leads<S> {
    leads: Vec<Lead<S>>,
    /// In the order of their leads.
    matches: Vec<Match>,
    /// How many of them are followed up.
    done: usize,
}

impl<S: State> Leads<S> {
    /// Adds a state, with the blocks of the longest endings that admit it.
    #[inline(always)]
    pub fn add(&mut self, state: S, index: u32, blocks: impl Iterator<Item = u32>) {
        let lead = self.leads.len() as u32;
        self.leads.push(Lead {
            state,
            index,
            sides: 0,
        });
        self.matches
            .extend(blocks.map(|block| Match { lead, block }));
    }

    /// Follows them up, depth first by batches. They start along `axis`. A step is one lead's move.
    #[inline(always)]
    pub fn follow(
        self,
        space: &Space<S>,
        by_length: &[[Sets; 2]],
        axis: Axis,
        steps_left: &mut usize,
        context: &Context,
    ) -> Result<Option<Finish>, OutOfSteps> {
        let length = by_length.len();
        let axis_after = |moves: usize| (axis + moves) % 2;
        let sets_after = |moves: usize| &by_length[length - 1 - moves][axis_after(moves)];
        // For each number of moves made.
        let mut stack = vec![self];
        while let Some(moves) = stack.len().checked_sub(1) {
            let here = &mut stack[moves];
            let Some((leads, matches)) = here.next_batch() else {
                stack.pop();
                continue;
            };
            *steps_left = steps_left.checked_sub(leads.len()).ok_or(OutOfSteps)?;
            context.check().or(Err(OutOfSteps))?;
            let mut children = Vec::with_capacity(2 * leads.len());
            for lead in leads {
                children.extend(lead.children(space, axis_after(moves)));
            }
            if moves + 1 < length {
                let shorter = sets_after(moves + 1);
                let tries = continuations(matches, sets_after(moves), shorter);
                stack.push(Self::admitted(space, &children, tries, shorter));
            } else if let Some(last) = children.iter().find(|lead| lead.state == space.goal) {
                let side = |made: usize| (last.sides >> (length - 1 - made)) as usize % 2;
                let moves = (0..length).map(|made| direction(axis_after(made), side(made)));
                return Ok(Some(Finish {
                    index: last.index as usize,
                    moves: moves.collect(),
                }));
            }
        }
        Ok(None)
    }

    /// Some more leads, with all their matches.
    #[inline(always)]
    fn next_batch(&mut self) -> Option<(&[Lead<S>], &[Match])> {
        let waiting = &self.matches[self.done..];
        let first = waiting.first()?.lead;
        let last = waiting[BATCH.min(waiting.len()) - 1].lead;
        let count = waiting.partition_point(|other| other.lead <= last);
        self.done += count;
        Some((
            &self.leads[first as usize..=last as usize],
            &waiting[..count],
        ))
    }

    /// The tries that succeed, and their leads.
    #[inline(always)]
    fn admitted(space: &Space<S>, leads: &[Lead<S>], mut tries: Vec<Match>, sets: &Sets) -> Self {
        // No loop here branches on a result, which could not be predicted.
        let matcher = sets.matcher(space);
        let mut succeeds = vec![false; tries.len()];
        for (succeeds, tried) in succeeds.iter_mut().zip(&tries) {
            let state = leads[tried.lead as usize].state;
            *succeeds = matcher.admitting(state, tried.block as usize).has_any();
        }
        let mut count = 0;
        for (place, succeeds) in succeeds.into_iter().enumerate() {
            tries[count] = tries[place];
            count += usize::from(succeeds);
        }
        tries.truncate(count);

        let mut kept = vec![Lead::default(); count.min(leads.len())];
        let (mut count, mut previous) = (0, u32::MAX);
        for found in &mut tries {
            count += usize::from(found.lead != previous);
            previous = found.lead;
            kept[count - 1] = leads[found.lead as usize];
            found.lead = count as u32 - 1;
        }
        kept.truncate(count);
        Self {
            leads: kept,
            matches: tries,
            done: 0,
        }
    }
}

/// The blocks of the shorter endings to try on each child of a batch's leads.
#[inline(always)]
fn continuations(matches: &[Match], sets: &Sets, shorter: &Sets) -> Vec<Match> {
    let mut tries = Vec::with_capacity(3 * matches.len());
    let first_lead = matches[0].lead;
    let mut previous = None;
    for parent in matches {
        for origin in sets.origins[parent.block as usize].clone() {
            let side = usize::from(origin >= shorter.row_length);
            let next = Match {
                lead: 2 * (parent.lead - first_lead) + side as u32,
                block: (origin - side * shorter.row_length) as u32,
            };
            // Neighbouring blocks may share an origin.
            if previous.replace(next) != Some(next) {
                tries.push(next);
            }
        }
    }
    tries
}
