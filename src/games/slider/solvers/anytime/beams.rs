//! Beam searches that end as soon as one of the endings takes a state to the goal.

use super::guide::Guide;
use crate::games::slider::solvers::bidirectional::{Crew, Endings, Finish, Frontier};
use crate::games::slider::solvers::distances::Distances;
use crate::games::slider::solvers::space::{Axis, Space};
use crate::games::slider::solvers::state::State;
use crate::games::slider::solvers::tree::Node;
use crate::{Context, Direction, Stop};

/// The long endings grow until they pass one of these.
const MOST_ROW_BLOCKS: usize = 64;
const MOST_BYTES: usize = 24_000_000;
const LONGEST_ENDING: usize = 32;
/// For following up the matches of a layer.
const STEPS_PER_NODE: usize = 100;
/// One in so many of the states kept is made to seem worse, which drives a beam out of a dead end.
const DISCOURAGED: usize = 100;

pub struct Beams<'a, S> {
    space: &'a Space<S>,
    distances: Distances,
    guide: Guide,
    /// Long ones widen the target. On a crowded board they match too much to be followed up, so
    /// those of one move are tried too.
    endings: [Endings; 2],
}

/// Lower is more promising.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    by_pairs: u32,
    by_tiles: u32,
    node: Node,
}

/// How a beam ended.
pub enum BeamEnd {
    Found(Vec<Direction>),
    /// A wider one may do better.
    Missed,
    /// It dropped no state, so no solution is short enough.
    Exhausted,
}

impl<'a, S: State> Beams<'a, S> {
    pub fn new(space: &'a Space<S>, context: &Context) -> Self {
        let mut long = Endings::new(space);
        while (1..MOST_ROW_BLOCKS).contains(&long.row_length())
            && long.lengthening_bytes(space) < MOST_BYTES
            && long.length() < LONGEST_ENDING
        {
            long.lengthen(space);
        }
        Self {
            space,
            distances: Distances::new(space),
            guide: Guide::new(space, context),
            endings: [Endings::new(space), long],
        }
    }

    /// Looks for a solution of at most `longest` moves, keeping `width` states for each axis.
    pub fn search(
        &mut self,
        width: usize,
        longest: usize,
        context: &mut Context,
    ) -> Result<BeamEnd, Stop> {
        let mut frontier = Frontier::new(self.space);
        let mut kept = [vec![0], vec![0]];
        let mut has_dropped = false;
        while frontier.depth() < longest && kept.iter().any(|nodes| !nodes.is_empty()) {
            context.check()?;
            let moves_left = longest - frontier.depth();
            let finish =
                |axis: Axis| self.finish(&frontier, axis, &kept[axis], moves_left, context);
            if let Some(moves) = finish(0).or_else(|| finish(1)) {
                return Ok(BeamEnd::Found(moves));
            }
            frontier.advance_only(self.space, &kept, 0, Crew::ALONE, context)?;
            kept = [0, 1].map(|axis| {
                let mut ranks = self.ranks(&frontier, axis, moves_left - 1);
                if ranks.len() > width {
                    has_dropped = true;
                    ranks.select_nth_unstable(width);
                    ranks.truncate(width);
                }
                ranks.sort_unstable();
                let ranked: Vec<_> = ranks.iter().map(|rank| rank.node).collect();
                let (first, layer) = frontier.layer(axis);
                for &node in ranked.iter().step_by(DISCOURAGED) {
                    self.guide
                        .discourage(self.space, layer[(node - first) as usize], axis);
                }
                ranked
            });
        }
        Ok(if has_dropped {
            BeamEnd::Missed
        } else {
            BeamEnd::Exhausted
        })
    }

    fn finish(
        &self,
        frontier: &Frontier<S>,
        axis: Axis,
        nodes: &[Node],
        moves_left: usize,
        context: &Context,
    ) -> Option<Vec<Direction>> {
        let (first, layer) = frontier.layer(axis);
        let states: Vec<_> = nodes
            .iter()
            .map(|&node| layer[(node - first) as usize])
            .collect();
        let is_usable =
            |endings: &&Endings| endings.start_along(axis) && endings.length() <= moves_left;
        let finish = |endings: &Endings| {
            let mut steps = 1024 + STEPS_PER_NODE * states.len();
            let finish =
                endings.finish(self.space, &states, axis, &mut steps, Crew::ALONE, context);
            finish.ok()?
        };
        let Finish { index, moves } = self.endings.iter().filter(is_usable).find_map(finish)?;
        Some([frontier.path(axis, nodes[index]), moves].concat())
    }

    /// Of the nodes of the newest layer that may get home in time.
    fn ranks(&self, frontier: &Frontier<S>, axis: Axis, moves_left: usize) -> Vec<Rank> {
        let (first, layer) = frontier.layer(axis);
        let rank = |(node, &state): (Node, &S)| {
            self.distances
                .largest(state)
                .filter(|&least| least as usize <= moves_left)?;
            Some(Rank {
                by_pairs: self.guide.estimate(self.space, state, axis),
                by_tiles: self.distances.sum(state)?,
                node,
            })
        };
        (first..).zip(layer).filter_map(rank).collect()
    }
}
