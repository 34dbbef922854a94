//! A search from both ends: states forward, and strings of moves backward.
//!
//! Searching backward state by state drowns in states that the start never leads to. So the
//! backward half lists the possible [`endings`] of a solution, each with a loose bound on where the
//! tiles may stand before it. Each round lengthens the cheaper half by one move, matches the
//! [`frontier`] against the endings, and follows up the matches. The rounds try every total length
//! in turn, so the first solution is a shortest one.
//!
//! On a crowded board the bounds may admit nearly every state, and following up matches would take
//! for ever. So that work has an allowance. Past it the endings are cut back, and the search goes
//! on forward. The total length then falls back to ones that were tried, and rises again move by
//! move.

mod block;
mod children;
mod crew;
mod endings;
mod frontier;
mod leads;
mod lengthening;
mod packing;
mod processor;
mod sets;
mod sieve;
#[cfg(test)]
mod tests;

pub(super) use self::crew::Crew;
pub(super) use self::endings::Endings;
pub(super) use self::frontier::Frontier;
pub(super) use self::leads::Finish;
use self::leads::{LONGEST_ENDING, OutOfSteps};
use super::space::Space;
use super::state::State;
use super::tree::Node;
use super::{Strategy, state_limit};
use crate::games::slider::Answer;
use crate::{Context, Description, Direction, Stop};

/// Growing the frontier by one node takes about as long as lengthening so many bytes of sets.
const BYTES_LENGTHENED_PER_NODE: usize = 64;
/// With colours every node is matched against whole rows. Past so many blocks, that costs more than
/// another move saves.
const LONGEST_ROW_WITH_COLOURS: usize = 128;
/// Following up matches may take so many steps in all, for each state of a `states` limit.
const STEPS_PER_STATE: u64 = 2;
/// And so many without a limit, which takes some seconds.
const DEFAULT_STEPS: u64 = 32_000_000;

/// The steps that following up matches may take before the endings are cut back.
const STEPS: Allowance = Allowance {
    free: 1024,
    per_node: 64,
};
/// The steps in one round, by the nodes that it matched, up to which longer endings are worth
/// having. Past that they rule out too little.
const STEPS_OF_SHARP_ENDINGS: Allowance = Allowance {
    free: 1024,
    per_node: 1,
};
/// The work that longer endings may cost, in nodes: for building them, and for matching again.
const LENGTHENING: Allowance = Allowance {
    free: 2048,
    per_node: 16,
};

/// Keeps the backward half's work in proportion to the nodes of the frontier.
struct Allowance {
    free: usize,
    per_node: usize,
}

impl Allowance {
    fn with(&self, nodes: usize) -> usize {
        self.free + self.per_node * nodes
    }
}

pub fn description() -> Description {
    Description::new(
        "bidirectional",
        "meets forward states with backward move strings; shortest solutions, fastest",
    )
    .version(4)
}

pub struct Bidirectional;

impl Strategy for Bidirectional {
    fn search<S: State>(&self, space: &Space<S>, context: &mut Context) -> Result<Answer, Stop> {
        let mut proof = Proof::default();
        prove(space, &mut proof, context)?;
        Ok(proof.shortest.map_or(Answer::Unsolvable, Answer::Solved))
    }

    fn is_optimal(&self) -> bool {
        true
    }
}

/// What is known of a puzzle.
#[derive(Default)]
pub struct Proof {
    /// No solution has fewer moves.
    pub lower_bound: usize,
    /// So far.
    pub shortest: Option<Vec<Direction>>,
}

/// Goes on until the shortest solution is known, or that there is none. If it is stopped before,
/// the bound holds what it has ruled out.
pub fn prove<S: State>(
    space: &Space<S>,
    proof: &mut Proof,
    context: &mut Context,
) -> Result<(), Stop> {
    let most_steps = context.state_limit().map(|states| STEPS_PER_STATE * states);
    let mut search = Search {
        space,
        frontier: Frontier::new(space),
        endings: Endings::new(space),
        crew: Crew::new(context.limits.threads.unwrap_or(1)),
        longest_allowed: LONGEST_ENDING,
        latest_steps: 0,
        steps_taken: 0,
        steps_within_limit: most_steps.unwrap_or(DEFAULT_STEPS) as usize,
        lengthening_work: 0,
    };
    let known = proof.shortest.as_ref().map_or(usize::MAX, Vec::len);
    while search.frontier.width() > 0 && search.endings.row_length() > 0 {
        let length = search.frontier.depth() + search.endings.length();
        match search.meet(context)? {
            Ok(Some(moves)) => {
                proof.shortest = Some(moves);
                break;
            }
            Ok(None) => {
                proof.lower_bound = proof.lower_bound.max(length + 1);
                if proof.lower_bound >= known {
                    break;
                }
                search.extend(context)?;
            }
            Err(OutOfSteps) => search.cut_back(),
        }
    }
    Ok(())
}

struct Search<'a, S> {
    space: &'a Space<S>,
    frontier: Frontier<S>,
    endings: Endings,
    crew: Crew,
    /// For the endings.
    longest_allowed: usize,
    /// In following up the latest round's matches.
    latest_steps: usize,
    /// The same since the endings were last cut back.
    steps_taken: usize,
    /// The steps that are still allowed in all.
    steps_within_limit: usize,
    lengthening_work: usize,
}

type Meeting = Result<Option<Vec<Direction>>, OutOfSteps>;

impl<S: State> Search<'_, S> {
    /// Matches the frontier against the endings.
    fn meet(&mut self, context: &mut Context) -> Result<Meeting, Stop> {
        let allowed = self.steps_allowed();
        let mut steps_left = allowed;
        let meeting = self.first_meeting(&mut steps_left, context);
        if meeting.is_err() {
            context.check()?;
        }
        let steps = allowed - steps_left;
        self.latest_steps = steps;
        self.steps_taken += steps;
        self.steps_within_limit = self.steps_within_limit.saturating_sub(steps);
        context.count(2 * steps as u64, steps as u64);
        Ok(meeting)
    }

    fn first_meeting(&self, steps_left: &mut usize, context: &Context) -> Meeting {
        let (space, endings) = (self.space, &self.endings);
        for axis in (0..2).filter(|&axis| endings.start_along(axis)) {
            let (first, layer) = self.frontier.layer(axis);
            let finish = endings.finish(space, layer, axis, steps_left, &self.crew, context)?;
            if let Some(Finish { index, moves }) = finish {
                let opening = self.frontier.path(axis, first + index as Node);
                return Ok(Some([opening, moves].concat()));
            }
        }
        Ok(None)
    }

    fn steps_allowed(&self) -> usize {
        // An ending of one move takes one step a node, and there is no shorter one to fall back on.
        if self.endings.length() == 1 {
            return usize::MAX;
        }
        let left = STEPS
            .with(self.frontier.len())
            .saturating_sub(self.steps_taken);
        left.min(self.steps_within_limit)
    }

    /// Lengthens the cheaper half by one move, or else the one that has room.
    fn extend(&mut self, context: &mut Context) -> Result<(), Stop> {
        let (nodes, width) = (self.frontier.len(), self.frontier.width());
        let bytes = self.endings.lengthening_bytes(self.space);
        let held = S::states_in(self.endings.held_bytes());
        let room = state_limit::<S>(context).saturating_sub(nodes + held);
        // For a moment, the new sets are held both unpacked and packed.
        let may_lengthen = self.may_lengthen() && S::states_in(2 * bytes) <= room;
        let may_advance = 2 * width <= room;
        let is_lengthening_cheaper = bytes < BYTES_LENGTHENED_PER_NODE * width
            && self.latest_steps < STEPS_OF_SHARP_ENDINGS.with(width);
        if may_lengthen && (is_lengthening_cheaper || !may_advance) {
            self.lengthening_work += bytes / BYTES_LENGTHENED_PER_NODE + width;
            self.endings.lengthen(self.space);
            return Ok(());
        }
        self.frontier.advance(self.space, held, &self.crew, context)
    }

    fn may_lengthen(&self) -> bool {
        self.endings.length() < self.longest_allowed
            && (!self.space.has_colours || self.endings.row_length() < LONGEST_ROW_WITH_COLOURS)
            && self.lengthening_work < LENGTHENING.with(self.frontier.len())
    }

    fn cut_back(&mut self) {
        self.longest_allowed = (self.endings.length() / 2).max(1);
        self.endings.shorten_to(self.longest_allowed);
        self.steps_taken = 0;
    }
}
