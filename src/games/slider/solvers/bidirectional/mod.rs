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

mod children;
mod endings;
mod frontier;
mod processor;

mod table;

use self::endings::OutOfSteps;
pub(super) use self::endings::{Endings, Finish};
pub(super) use self::frontier::Frontier;
use super::space::Space;
use super::state::State;
use super::tree::Node;
use super::{Strategy, within_limits};
use crate::games::slider::Answer;
use crate::{Context, Description, Direction, Stop};

/// Growing the frontier by one node takes about as long as working out this many words of the
/// endings' tables.
const WORDS_BUILT_PER_NODE: usize = 8;
/// Rows longer than this cost more, in matching every node against them, than another move saves.
const WORDS_MATCHED_PER_NODE: usize = 256;
/// The same where a state takes more than a word, so that nodes are dearer and fewer fit.
const WORDS_MATCHED_PER_LARGE_NODE: usize = 1024;
/// The words of the endings' tables that count as one state towards the limit.
const WORDS_PER_STATE: usize = 4;

/// The steps that following up matches may take before the endings are cut back.
const STEPS: Allowance = Allowance {
    free: 1024,
    per_node: 16,
};
/// The words that may be built, and the nodes that may be matched again, for longer endings.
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
    .version(3)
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
    let mut search = Search {
        space,
        frontier: Frontier::new(space),
        endings: Endings::new(space),
        longest_allowed: usize::MAX,
        steps_taken: 0,
        steps_within_limit: context.state_limit().unwrap_or(S::DEFAULT_LIMIT) as usize,
        lengthening_work: 0,
    };
    let known = proof.shortest.as_ref().map_or(usize::MAX, Vec::len);
    while search.frontier.width() > 0 && search.endings.row_words() > 0 {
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
    /// For the endings.
    longest_allowed: usize,
    /// In following up matches, since the endings were last cut back.
    steps_taken: usize,
    /// The steps that the `states` limit still allows.
    steps_within_limit: usize,
    lengthening_work: usize,
}

type Meeting = Result<Option<Vec<Direction>>, OutOfSteps>;

impl<S: State> Search<'_, S> {
    /// Matches the frontier against the endings.
    fn meet(&mut self, context: &mut Context) -> Result<Meeting, Stop> {
        let allowed = self.steps_allowed();
        let mut steps_left = allowed;
        let meeting = self.first_meeting(&mut steps_left, context)?;
        let steps = allowed - steps_left;
        self.steps_taken += steps;
        self.steps_within_limit = self.steps_within_limit.saturating_sub(steps);
        context.count(2 * steps as u64, steps as u64);
        Ok(meeting)
    }

    fn first_meeting(&self, steps_left: &mut usize, context: &Context) -> Result<Meeting, Stop> {
        const BETWEEN_CHECKS: usize = 256;
        for axis in (0..2).filter(|&axis| self.endings.start_along(axis)) {
            let (first, layer) = self.frontier.layer(axis);
            for (batch, states) in layer.chunks(BETWEEN_CHECKS).enumerate() {
                context.check()?;
                match self.endings.finish(self.space, states, axis, steps_left) {
                    Ok(None) => {}
                    Ok(Some(Finish { index, moves })) => {
                        let node = first + (batch * BETWEEN_CHECKS + index) as Node;
                        return Ok(Ok(Some([self.frontier.path(axis, node), moves].concat())));
                    }
                    Err(OutOfSteps) => return Ok(Err(OutOfSteps)),
                }
            }
        }
        Ok(Ok(None))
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

    /// Lengthens the cheaper half by one move.
    fn extend(&mut self, context: &mut Context) -> Result<(), Stop> {
        let held = self.endings.held_words() / WORDS_PER_STATE;
        // Lengthening adds tables of twice the newest ones' size, and for a moment a copy without
        // their gaps.
        let added = 4 * self.endings.newest_words() / WORDS_PER_STATE;
        let has_room = || within_limits::<S>(self.frontier.len() + held + added, context).is_ok();
        if self.is_lengthening_cheaper() && has_room() {
            self.lengthening_work += self.endings.newest_words() + self.frontier.width();
            self.endings.lengthen(self.space);
            return Ok(());
        }
        self.frontier.advance(self.space, held, context)
    }

    fn is_lengthening_cheaper(&self) -> bool {
        let longest_row = match S::TILES {
            Some(_) => WORDS_MATCHED_PER_NODE,
            None => WORDS_MATCHED_PER_LARGE_NODE,
        };
        self.endings.length() < self.longest_allowed
            && self.endings.newest_words() < WORDS_BUILT_PER_NODE * self.frontier.width()
            && self.endings.row_words() < longest_row
            && self.lengthening_work < LENGTHENING.with(self.frontier.len())
    }

    fn cut_back(&mut self) {
        self.longest_allowed = (self.endings.length() / 2).max(1);
        self.endings.shorten_to(self.longest_allowed);
        self.steps_taken = 0;
    }
}
