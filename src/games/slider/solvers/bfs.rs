//! Breadth-first search.

use super::batch::{BATCH, add_children};
use super::space::{Space, direction};
use super::state::State;
use super::tree::{Link, Node, Tree};
use super::{Strategy, within_limits};
use crate::games::slider::Answer;
use crate::{Context, Description, Stop};

pub fn description() -> Description {
    Description::new("bfs", "breadth-first search; shortest solutions").version(1)
}

pub struct Bfs;

impl Strategy for Bfs {
    fn search<S: State>(&self, space: &Space<S>, context: &mut Context) -> Result<Answer, Stop> {
        let mut tree = Tree::new(space.start);
        let mut batch = Vec::with_capacity(BATCH);
        let mut next = 0;
        // The tree lists its nodes in order of arrival, so it is also the queue.
        while next < tree.len() {
            let nodes = next..tree.len().min(next + BATCH);
            next = nodes.end;
            for node in nodes {
                add_children(&mut batch, node as Node, &tree, space);
            }
            for siblings in batch.drain(..) {
                within_limits::<S>(tree.len(), context)?;
                context.count(2, siblings.are_first_of_parent().into());
                for (side, child) in siblings.states.into_iter().enumerate() {
                    let link = Link::new(siblings.parent, direction(siblings.axis, side));
                    let (added, _) = tree.insert(child, link);
                    if child == space.goal {
                        return Ok(Answer::Solved(tree.path(added)));
                    }
                }
            }
        }
        Ok(Answer::Unsolvable)
    }

    fn is_optimal(&self) -> bool {
        true
    }
}
