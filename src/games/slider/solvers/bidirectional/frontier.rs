//! The forward half: a breadth-first search over states that are about to move along a known axis.
//!
//! Where a move takes the tiles depends only on each tile's lane and its order within that lane.
//! States that agree on those are one node here, stood for by the state after the move towards the
//! low side. That leaves well under half the nodes of a plain search.

use std::ops::Range;

use crate::games::slider::solvers::space::{Axis, Space, direction};
use crate::games::slider::solvers::state::State;
use crate::games::slider::solvers::tree::{Link, Node, Tree};
use crate::games::slider::solvers::within_limits;
use crate::{Context, Direction, Stop};

/// Nodes whose children are all made before any is inserted, so that the table's cache misses
/// overlap.
const BATCH: usize = 32;

pub struct Frontier<S> {
    /// A tree for each axis. A node's parent is in the other tree.
    trees: [Tree<S>; 2],
    /// The newest layer of each tree.
    layers: [Range<Node>; 2],
}

impl<S: State> Frontier<S> {
    pub fn new(space: &Space<S>) -> Self {
        Self {
            trees: [0, 1].map(|axis| Tree::new(space.slide(space.start, axis)[0])),
            layers: [0..1, 0..1],
        }
    }

    /// The nodes held.
    pub fn len(&self) -> usize {
        self.trees[0].len() + self.trees[1].len()
    }

    /// The nodes in the newest layer.
    pub fn width(&self) -> usize {
        self.layers[0].len() + self.layers[1].len()
    }

    pub fn nodes(&self) -> impl Iterator<Item = (Axis, Node, S)> {
        (0..2).flat_map(move |axis| {
            self.layers[axis]
                .clone()
                .map(move |node| (axis, node, self.trees[axis].state(node)))
        })
    }

    /// The moves from the start to a node.
    pub fn path(&self, mut axis: Axis, mut node: Node) -> Vec<Direction> {
        let mut moves = Vec::new();
        while let Some(link) = self.trees[axis].link(node) {
            moves.push(link.direction());
            (axis, node) = (1 - axis, link.parent());
        }
        moves.reverse();
        moves
    }

    /// Adds the next layer. `also_held` is what the search's other tables count for.
    pub fn advance(
        &mut self,
        space: &Space<S>,
        also_held: usize,
        context: &mut Context,
    ) -> Result<(), Stop> {
        let mut batch = Vec::with_capacity(BATCH);
        for axis in 0..2 {
            for first in self.layers[axis].clone().step_by(BATCH) {
                for node in first..self.layers[axis].end.min(first + BATCH as Node) {
                    let [low, high] = space.slide(self.trees[axis].state(node), axis);
                    let children = [
                        space.slide(low, 1 - axis)[0],
                        space.slide(high, 1 - axis)[0],
                    ];
                    children
                        .into_iter()
                        .for_each(|child| self.trees[1 - axis].expect(child));
                    batch.push((node, children));
                }
                for (node, children) in batch.drain(..) {
                    within_limits::<S>(self.len() + also_held, context)?;
                    context.count(2, 1);
                    for (side, child) in children.into_iter().enumerate() {
                        self.trees[1 - axis].insert(child, Link::new(node, direction(axis, side)));
                    }
                }
            }
        }
        self.layers = [0, 1].map(|axis| self.layers[axis].end..self.trees[axis].len() as Node);
        Ok(())
    }
}
