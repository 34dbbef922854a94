//! Some solution soon, a shorter one with more time, and a bound on how short any can be.
//!
//! A short try at a proof settles most puzzles. For the rest, ever wider [`beams`] find ever shorter
//! solutions, and the search from both ends raises the bound until the two meet.

mod beams;
mod guide;

use std::cell::Cell;

use self::beams::{BeamEnd, Beams};
use super::Strategy;
use super::bidirectional::{self, Proof};
use super::space::Space;
use super::state::State;
use crate::games::slider::{Answer, MAX_MOVES};
use crate::{Context, Description, Direction, Stop};

/// The metric with the fewest moves that it has not ruled out.
pub const LOWER_BOUND: &str = "lower_bound";

const FIRST_PROOF_STATES: u64 = 150_000;
const FIRST_WIDTH: usize = 100;
/// Once there is a solution, wider beams than this wait until the proof has had its turn.
const WIDTH_BEFORE_PROOF: usize = 1000;

pub fn description() -> Description {
    Description::new(
        "anytime",
        "finds some solution soon, shortens it, and proves what it can",
    )
    .version(2)
}

#[derive(Default)]
pub struct Anytime {
    /// Whether the last search left its answer without a proof.
    is_in_doubt: Cell<bool>,
}

impl Strategy for Anytime {
    fn search<S: State>(&self, space: &Space<S>, context: &mut Context) -> Result<Answer, Stop> {
        let mut search = Search {
            space,
            proof: Proof::default(),
            width: FIRST_WIDTH,
            patience: 0,
            is_settled: false,
        };
        let ending = search.run(context);
        let Proof {
            lower_bound,
            shortest,
        } = search.proof;
        self.is_in_doubt.set(!search.is_settled);
        match (shortest, ending) {
            (_, Err(Stop::Cancelled)) => Err(Stop::Cancelled),
            (None, Ok(())) if search.is_settled => Ok(Answer::Unsolvable),
            (None, ending) => {
                context.metric(LOWER_BOUND, lower_bound as f64);
                ending.and(Ok(Answer::GaveUp))
            }
            (Some(moves), _) => {
                let bound = if search.is_settled {
                    moves.len()
                } else {
                    lower_bound
                };
                context.metric(LOWER_BOUND, bound as f64);
                // It was found in time, however long the search took to stop.
                context.stop_clock();
                Ok(Answer::Solved(moves))
            }
        }
    }

    fn is_optimal(&self) -> bool {
        !self.is_in_doubt.get()
    }
}

struct Search<'a, S> {
    space: &'a Space<S>,
    proof: Proof,
    /// Of the next beam.
    width: usize,
    /// The most moves that it looks ahead, while there is no solution. One that has lost its way is
    /// not worth following far.
    patience: usize,
    /// Whether the shortest solution so far is proven shortest, or that there is none.
    is_settled: bool,
}

impl<S: State> Search<'_, S> {
    /// The shares are of the time that is left.
    fn run(&mut self, context: &mut Context) -> Result<(), Stop> {
        let space = self.space;
        context.try_with(0.1, Some(FIRST_PROOF_STATES), |context| self.prove(context))?;
        if self.is_settled {
            return Ok(());
        }
        let beams = context.try_with(0.4, None, |context| Ok(Beams::new(space, context)))?;
        let mut beams = beams.expect("making them cannot fail");
        self.patience = (2 * self.proof.lower_bound + 20).min(MAX_MOVES);
        let has_none = |search: &Self| search.proof.shortest.is_none();
        context.try_with(0.9, None, |context| {
            self.widen(&mut beams, has_none, context)
        })?;
        let is_narrow = |search: &Self| search.width <= WIDTH_BEFORE_PROOF;
        context.try_with(0.2, None, |context| {
            self.widen(&mut beams, is_narrow, context)
        })?;
        context.try_with(1.0, None, |context| self.prove(context))?;
        self.widen(&mut beams, |_| true, context)
    }

    fn prove(&mut self, context: &mut Context) -> Result<(), Stop> {
        if !self.is_settled {
            bidirectional::prove(self.space, &mut self.proof, context)?;
            self.is_settled = true;
        }
        Ok(())
    }

    /// Runs ever wider beams, for as long as `goes_on` says.
    fn widen(
        &mut self,
        beams: &mut Beams<S>,
        goes_on: fn(&Self) -> bool,
        context: &mut Context,
    ) -> Result<(), Stop> {
        while !self.is_settled && goes_on(self) {
            let shorter = self.proof.shortest.as_ref().map(|moves| moves.len() - 1);
            match beams.search(self.width, shorter.unwrap_or(self.patience), context)? {
                BeamEnd::Found(moves) => self.improve(moves),
                BeamEnd::Exhausted if shorter.is_some() => self.is_settled = true,
                BeamEnd::Exhausted if self.patience == MAX_MOVES => return Ok(()),
                BeamEnd::Exhausted => self.patience = (2 * self.patience).min(MAX_MOVES),
                BeamEnd::Missed => self.patience = (self.patience * 21 / 20).min(MAX_MOVES),
            }
            self.width *= 2;
        }
        Ok(())
    }

    fn improve(&mut self, moves: Vec<Direction>) {
        self.is_settled = moves.len() <= self.proof.lower_bound;
        self.proof.shortest = Some(moves);
    }
}
