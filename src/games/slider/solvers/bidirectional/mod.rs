//! A search from both ends: states forward, and strings of moves backward.
//!
//! Searching backward state by state drowns in states that the start never leads to. So the
//! backward half lists the possible [`endings`] of a solution, each with a loose bound on where the
//! tiles may stand before it. Each round lengthens the cheaper half by one move, matches the
//! [`frontier`] against the endings, and follows up the matches. The rounds try every total length
//! in turn, so the first solution is a shortest one.

mod endings;
mod frontier;

use self::endings::Endings;
use self::frontier::Frontier;
use super::space::Space;
use super::state::State;
use super::{Strategy, within_limits};
use crate::games::slider::Answer;
use crate::{Context, Description, Stop};

/// Growing the frontier by one node takes about as long as working out this many words of the
/// endings' tables.
const WORDS_BUILT_PER_NODE: usize = 4;
/// Rows longer than this cost more, in matching every node against them, than another move saves.
const WORDS_MATCHED_PER_NODE: usize = 256;
/// The words of the endings' tables that count as one state towards the limit.
const WORDS_PER_STATE: usize = 4;

pub fn description() -> Description {
    Description::new(
        "bidirectional",
        "meets forward states with backward move strings; shortest solutions, fastest",
    )
    .version(1)
}

pub struct Bidirectional;

impl Strategy for Bidirectional {
    fn search<S: State>(&self, space: &Space<S>, context: &mut Context) -> Result<Answer, Stop> {
        let mut frontier = Frontier::new(space);
        let mut endings = Endings::new(space);
        while frontier.width() > 0 && endings.row_words() > 0 {
            for (index, (axis, node, state)) in frontier.nodes().enumerate() {
                if index.is_multiple_of(256) {
                    context.check()?;
                }
                if let Some(ending) = endings.finish(space, state, axis, context) {
                    return Ok(Answer::Solved([frontier.path(axis, node), ending].concat()));
                }
            }
            // Lengthening adds tables of twice the newest ones' size, and for a moment a copy
            // without their gaps.
            let when_lengthening = frontier.len()
                + (endings.held_words() + 4 * endings.newest_words()) / WORDS_PER_STATE;
            let is_cheaper = endings.newest_words() < WORDS_BUILT_PER_NODE * frontier.width()
                && endings.row_words() < WORDS_MATCHED_PER_NODE;
            if is_cheaper && within_limits::<S>(when_lengthening, context).is_ok() {
                endings.lengthen(space);
            } else {
                frontier.advance(space, endings.held_words() / WORDS_PER_STATE, context)?;
            }
        }
        Ok(Answer::Unsolvable)
    }

    fn is_optimal(&self) -> bool {
        true
    }
}
