//! The backward half: every string of some length that a solution may end with.
//!
//! For each ending and destination there is a set of lanes: unless a tile starts in one of them,
//! the ending cannot take it there. A [`StateTable`] stores the sets across the endings, so one word
//! operation lengthens 64 endings, or matches a state against 64.

use super::processor::{Processor, Work, on_this_processor};

use super::table::StateTable;
use crate::Direction;
use crate::games::slider::solvers::space::{Axis, Space, direction};
use crate::games::slider::solvers::state::State;

pub struct Endings {
    /// For each length from 1, the sets of the endings that start along each axis.
    by_length: Vec<[StateTable; 2]>,
}

/// Following up matches has taken all the steps that it was allowed.
pub struct OutOfSteps;

/// A state that an ending takes to the goal.
pub struct Finish {
    /// Its place among those that were tried.
    pub index: usize,
    pub moves: Vec<Direction>,
}

impl Endings {
    /// The endings of one move.
    pub fn new<S: State>(space: &Space<S>) -> Self {
        Self {
            by_length: vec![[0, 1].map(|axis| StateTable::of_last_move(space, axis))],
        }
    }

    fn longest(&self) -> &[StateTable; 2] {
        &self.by_length[self.by_length.len() - 1]
    }

    /// The words that a state is matched against, for each tile. With none, no ending is this long
    /// or longer.
    pub fn row_words(&self) -> usize {
        self.longest()[0].row_words.max(self.longest()[1].row_words)
    }

    /// Whether some longest ending starts along an axis.
    pub fn start_along(&self, axis: Axis) -> bool {
        self.longest()[axis].row_words > 0
    }

    /// The size of the longest endings' tables.
    pub fn newest_words(&self) -> usize {
        self.longest().iter().map(StateTable::words).sum()
    }

    /// The size of all tables.
    pub fn held_words(&self) -> usize {
        self.by_length
            .as_flattened()
            .iter()
            .map(StateTable::words)
            .sum()
    }

    /// The first of some states from which a longest ending that starts along `axis` leads to the
    /// goal.
    pub fn finish<S: State>(
        &self,
        space: &Space<S>,
        states: &[S],
        axis: Axis,
        steps_left: &mut usize,
    ) -> Result<Option<Finish>, OutOfSteps> {
        on_this_processor(Finishing {
            endings: self,
            space,
            states,
            axis,
            steps_left,
        })
    }

    /// The moves in the longest endings.
    pub fn length(&self) -> usize {
        self.by_length.len()
    }

    pub fn shorten_to(&mut self, length: usize) {
        debug_assert!(length >= 1);
        self.by_length.truncate(length);
    }

    /// Puts both moves of the other axis before every ending.
    pub fn lengthen<S: State>(&mut self, space: &Space<S>) {
        let longer = [0, 1].map(|axis| {
            on_this_processor(Lengthening {
                after: &self.longest()[1 - axis],
                space,
                axis,
            })
        });
        self.by_length.push(longer);
    }
}

struct Lengthening<'a, S> {
    after: &'a StateTable,
    space: &'a Space<S>,
    axis: Axis,
}

impl<S: State> Work for Lengthening<'_, S> {
    type Output = StateTable;

    #[inline(always)]
    fn run(self, processor: impl Processor) -> StateTable {
        self.after.preceded(self.space, self.axis, processor)
    }
}

struct Finishing<'a, S> {
    endings: &'a Endings,
    space: &'a Space<S>,
    states: &'a [S],
    axis: Axis,
    steps_left: &'a mut usize,
}

/// A state on the way to the goal, if the endings admit it.
struct Lead<S> {
    state: S,
    axis: Axis,
    moves_left: usize,
    /// The move that led to it.
    last: Option<Direction>,
}

impl<S: State> Work for Finishing<'_, S> {
    type Output = Result<Option<Finish>, OutOfSteps>;

    /// The sets are loose, so a state that they admit may lead nowhere. This tries both moves from
    /// it, depth first, for as long as the shorter endings admit the result.
    #[inline(always)]
    fn run(self, _: impl Processor) -> Self::Output {
        let Self {
            endings,
            space,
            states,
            axis,
            steps_left,
        } = self;
        let length = endings.length();
        let (mut leads, mut moves) = (Vec::new(), vec![Direction::Up; length]);
        for (index, &state) in states.iter().enumerate() {
            let mut next = Some(Lead {
                state,
                axis,
                moves_left: length,
                last: None,
            });
            while let Some(Lead {
                state,
                axis,
                moves_left,
                last,
            }) = next.take().or_else(|| leads.pop())
            {
                if let Some(last) = last {
                    moves[length - moves_left - 1] = last;
                }
                if moves_left == 0 && state == space.goal {
                    return Ok(Some(Finish { index, moves }));
                }
                if moves_left > 0
                    && endings.by_length[moves_left - 1][axis].admits(space, state, axis)
                {
                    *steps_left = steps_left.checked_sub(1).ok_or(OutOfSteps)?;
                    let children = space.slide(state, axis);
                    let lead = |side: usize| Lead {
                        state: children[side],
                        axis: 1 - axis,
                        moves_left: moves_left - 1,
                        last: Some(direction(axis, side)),
                    };
                    leads.push(lead(1));
                    next = Some(lead(0));
                }
            }
        }
        Ok(None)
    }
}
