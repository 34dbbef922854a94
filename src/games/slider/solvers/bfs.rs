//! Breadth-first search.

use super::space::{Space, axes_after, direction};
use super::state::State;
use super::tree::{Link, Node, Tree};
use super::{Strategy, within_limits};
use crate::games::slider::Answer;
use crate::{Context, Description, Stop};

/// Nodes whose children are all made before any is inserted, so that the table's cache misses
/// overlap.
const BATCH: usize = 32;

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
            for node in nodes.map(|node| node as Node) {
                for axis in axes_after(tree.link(node).map(Link::direction)) {
                    let children = space.slide(tree.state(node), axis);
                    for child in children {
                        tree.expect(child);
                    }
                    batch.push((node, axis, children));
                }
            }
            for (node, axis, children) in batch.drain(..) {
                within_limits::<S>(tree.len(), context)?;
                // The root alone comes twice, once for each axis.
                context.count(2, u64::from(node != 0 || axis == 0));
                for (side, child) in children.into_iter().enumerate() {
                    let (added, _) = tree.insert(child, Link::new(node, direction(axis, side)));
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
