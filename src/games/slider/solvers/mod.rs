//! The built-in Tile-Slider solvers.

mod anytime;
mod batch;
mod beam;
mod best_first;
mod bfs;
mod bidirectional;
mod distances;
mod idastar;
mod packed;
mod space;
mod state;
#[cfg(test)]
mod tests;
mod tree;
pub mod walk;

pub use self::anytime::LOWER_BOUND;
use self::packed::{PACKED_CELLS, Packed};
use self::space::Space;
use self::state::{Short, State, Wide};
use super::{Answer, Puzzle, Solver};
use crate::search::Limits;
use crate::{Cancel, Context, Description, Params, Stop};

/// The most that a `states` limit may be: a node's link to its parent has 30 bits.
pub const MAX_STATES: u64 = 1_000_000_000;

pub type Make = fn(&Params) -> Box<dyn Solver>;

pub fn all() -> Vec<(Description, Make)> {
    vec![
        (bfs::description(), |_| solver(bfs::Bfs)),
        (best_first::astar_description(), |params| {
            solver(best_first::BestFirst::astar(params))
        }),
        (idastar::description(), |_| solver(idastar::IdaStar)),
        (best_first::greedy_description(), |_| {
            solver(best_first::BestFirst::Greedy)
        }),
        (beam::description(), |params| {
            solver(beam::Beam::new(params))
        }),
        (bidirectional::description(), |_| {
            solver(bidirectional::Bidirectional)
        }),
        (anytime::description(), |_| {
            solver(anytime::Anytime::default())
        }),
    ]
}

/// The shortest solution or a proof that there is none, where a small search finds either.
pub fn try_briefly(puzzle: &Puzzle, cancel: &Cancel) -> Result<Answer, Stop> {
    let limits = Limits {
        states: Some(200_000),
        ..Limits::default()
    };
    Fitted(bidirectional::Bidirectional).solve(puzzle, &mut Context::new(limits, cancel))
}

/// A search, written once for every way of holding a state.
trait Strategy {
    /// The start is not the goal.
    fn search<S: State>(&self, space: &Space<S>, context: &mut Context) -> Result<Answer, Stop>;

    fn is_optimal(&self) -> bool;
}

fn solver(strategy: impl Strategy + 'static) -> Box<dyn Solver> {
    Box::new(Fitted(strategy))
}

/// Runs a strategy on the smallest state that fits each puzzle.
struct Fitted<T>(T);

impl<T: Strategy> Solver for Fitted<T> {
    fn solve(&mut self, puzzle: &Puzzle, context: &mut Context) -> Result<Answer, Stop> {
        // A search that needs no node still reports its counts.
        context.count(0, 0);
        match puzzle.sources.len() {
            _ if puzzle.is_solved_by(&[]) => Ok(Answer::Solved(Vec::new())),
            6..=Short::MAX_TILES if puzzle.free.len() <= Short::MAX_CELLS => {
                self.0.search(&Space::<Short>::new(puzzle), context)
            }
            _ if puzzle.free.len() > PACKED_CELLS => {
                self.0.search(&Space::<Wide>::new(puzzle), context)
            }
            2 => self.0.search(&Space::<Packed<2>>::new(puzzle), context),
            3 => self.0.search(&Space::<Packed<3>>::new(puzzle), context),
            4 => self.0.search(&Space::<Packed<4>>::new(puzzle), context),
            5 => self.0.search(&Space::<Packed<5>>::new(puzzle), context),
            _ => self.0.search(&Space::<Wide>::new(puzzle), context),
        }
    }

    fn is_optimal(&self) -> bool {
        self.0.is_optimal()
    }
}

/// The most states that a search may hold.
#[inline]
fn state_limit<S: State>(context: &Context) -> usize {
    context.state_limit().unwrap_or(S::DEFAULT_LIMIT) as usize
}

/// Fails once a search that holds `states` has passed a limit.
#[inline]
fn within_limits<S: State>(states: usize, context: &Context) -> Result<(), Stop> {
    if states > state_limit::<S>(context) {
        return Err(Stop::StateLimit);
    }
    let expanded = context.counters.map_or(0, |counters| counters.expanded);
    if expanded.is_multiple_of(1024) {
        context.check()
    } else {
        Ok(())
    }
}
