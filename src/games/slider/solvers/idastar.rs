//! Iterative-deepening A*: depth-first searches under a rising bound, holding only the current
//! path.

use super::distances::Distances;
use super::space::{Space, axes_after, direction};
use super::state::State;
use super::{Strategy, within_limits};
use crate::games::slider::{Answer, MAX_MOVES};
use crate::{Context, Description, Direction, Stop};

/// Stands for the next bound until a path is cut off.
const NO_BOUND: u32 = u32::MAX;

pub fn description() -> Description {
    Description::new(
        "idastar",
        "iterative-deepening A*; shortest solutions in almost no memory",
    )
    .version(1)
}

pub struct IdaStar;

impl Strategy for IdaStar {
    fn search<S: State>(&self, space: &Space<S>, context: &mut Context) -> Result<Answer, Stop> {
        let distances = Distances::new(space);
        let next_bound = distances.largest(space.start).unwrap_or(NO_BOUND);
        let mut walk = Walk {
            space,
            distances,
            context,
            expanded: 0,
            path: Trail::new(),
            moves: Vec::new(),
            next_bound,
        };
        while walk.next_bound != NO_BOUND {
            let bound = std::mem::replace(&mut walk.next_bound, NO_BOUND);
            if bound as usize > MAX_MOVES {
                return Ok(Answer::GaveUp);
            }
            if walk.reaches_goal(space.start, bound)? {
                return Ok(Answer::Solved(walk.moves));
            }
        }
        // The bound cut off no path, so every path has been tried.
        Ok(Answer::Unsolvable)
    }

    fn is_optimal(&self) -> bool {
        true
    }
}

struct Walk<'a, S> {
    space: &'a Space<S>,
    distances: Distances,
    context: &'a mut Context,
    expanded: usize,
    path: Trail<S>,
    moves: Vec<Direction>,
    /// The lowest estimate that the current bound has cut off.
    next_bound: u32,
}

impl<S: State> Walk<'_, S> {
    fn reaches_goal(&mut self, state: S, bound: u32) -> Result<bool, Stop> {
        if state == self.space.goal {
            return Ok(true);
        }
        self.expanded += 1;
        within_limits::<S>(self.expanded, self.context)?;
        let axes = axes_after(self.moves.last().copied());
        self.context.count(2 * axes.len() as u64, 1);
        self.path.push(state);
        for axis in axes {
            for (side, child) in self.space.slide(state, axis).into_iter().enumerate() {
                let Some(distance) = self.distances.largest(child) else {
                    continue;
                };
                let estimate = self.path.states.len() as u32 + distance;
                // Past the next bound, it would neither be searched nor lower that bound.
                if estimate >= self.next_bound || self.path.contains(child) {
                    continue;
                }
                if estimate > bound {
                    self.next_bound = estimate;
                    continue;
                }
                self.moves.push(direction(axis, side));
                if self.reaches_goal(child, bound)? {
                    return Ok(true);
                }
                self.moves.pop();
            }
        }
        self.path.pop();
        Ok(false)
    }
}

/// The states from the start to the current one.
struct Trail<S> {
    states: Vec<S>,
    /// How many of them have each hash, which spares nearly every look at the states.
    counts: [u16; HASHES],
}

const HASHES: usize = 1024;

impl<S: State> Trail<S> {
    fn new() -> Self {
        Self {
            states: Vec::new(),
            counts: [0; HASHES],
        }
    }

    #[inline(always)]
    fn push(&mut self, state: S) {
        self.counts[Self::slot(state)] += 1;
        self.states.push(state);
    }

    #[inline(always)]
    fn pop(&mut self) {
        if let Some(state) = self.states.pop() {
            self.counts[Self::slot(state)] -= 1;
        }
    }

    #[inline(always)]
    fn contains(&self, state: S) -> bool {
        self.counts[Self::slot(state)] > 0 && self.states.contains(&state)
    }

    #[inline(always)]
    fn slot(state: S) -> usize {
        state.hash() as usize % HASHES
    }
}
