//! Beam search: breadth first, keeping only the most promising states of each layer.

use super::batch::{BATCH, add_children};
use super::distances::Distances;
use super::space::{Space, direction};
use super::state::State;
use super::tree::{Link, Node, Tree};
use super::{MAX_STATES, Strategy, within_limits};
use crate::games::slider::Answer;
use crate::{Context, Description, Param, Params, Stop};

pub fn description() -> Description {
    Description::new(
        "beam",
        "breadth first, keeping the states whose tiles are, in sum, nearest home",
    )
    .version(1)
    .param(Param::integer("width", 1000, 1..=MAX_STATES as i64).about("states kept in each layer"))
}

pub struct Beam {
    width: usize,
}

impl Beam {
    pub fn new(params: &Params) -> Self {
        Self {
            width: params.integer("width") as usize,
        }
    }
}

/// A distance and then a node, in one word. So the nearest sorts first, and the oldest wins a tie.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate(u64);

impl Candidate {
    fn new(distance: u32, node: Node) -> Self {
        Self(u64::from(distance) << 32 | u64::from(node))
    }

    fn node(self) -> Node {
        self.0 as Node
    }
}

impl Strategy for Beam {
    fn search<S: State>(&self, space: &Space<S>, context: &mut Context) -> Result<Answer, Stop> {
        let distances = Distances::new(space);
        let mut tree = Tree::new(space.start);
        let mut layer = vec![Candidate::new(0, 0)];
        let mut next = Vec::new();
        let mut batch = Vec::with_capacity(BATCH);
        let mut dropped_any = false;
        while !layer.is_empty() {
            for candidates in layer.chunks(BATCH) {
                for candidate in candidates {
                    add_children(&mut batch, candidate.node(), &tree, space);
                }
                for siblings in batch.drain(..) {
                    if siblings.are_first_of_parent() {
                        within_limits::<S>(tree.len(), context)?;
                        context.count(siblings.moves_of_parent(), 1);
                    }
                    for (side, child) in siblings.states.into_iter().enumerate() {
                        let Some(distance) = distances.sum(child) else {
                            continue;
                        };
                        let link = Link::new(siblings.parent, direction(siblings.axis, side));
                        match tree.insert(child, link) {
                            (added, _) if child == space.goal => {
                                return Ok(Answer::Solved(tree.path(added)));
                            }
                            (added, true) => next.push(Candidate::new(distance, added)),
                            (_, false) => {}
                        }
                    }
                }
            }
            // The selection shuffles one copy, and the other keeps the order of arrival.
            layer.clone_from(&next);
            if next.len() > self.width {
                let (_, &mut first_dropped, _) = next.select_nth_unstable(self.width);
                layer.retain(|&candidate| candidate < first_dropped);
                dropped_any = true;
            }
            next.clear();
        }
        Ok(if dropped_any {
            Answer::GaveUp
        } else {
            Answer::Unsolvable
        })
    }

    fn is_optimal(&self) -> bool {
        false
    }
}
