//! The forward half: a breadth-first search over states that are about to move along a known axis.
//!
//! Where a move takes the tiles depends only on each tile's lane and its order within that lane.
//! States that agree on those are one node here, stood for by the state after the move towards the
//! low side. That leaves well under half the nodes of a plain search.

use std::ops::Range;

use super::children::{BATCH, children};
use crate::games::slider::solvers::space::{Axis, Space, direction};
use crate::games::slider::solvers::state::State;
use crate::games::slider::solvers::tree::{Link, Node, Tree};
use crate::games::slider::solvers::within_limits;
use crate::{Context, Direction, Stop};

pub struct Frontier<S> {
    /// A tree for each axis. A node's parent is in the other tree.
    trees: [Tree<S>; 2],
    /// The newest layer of each tree.
    layers: [Range<Node>; 2],
    depth: usize,
}

impl<S: State> Frontier<S> {
    pub fn new(space: &Space<S>) -> Self {
        Self {
            trees: [0, 1].map(|axis| Tree::new(space.slide(space.start, axis)[0])),
            layers: [0..1, 0..1],
            depth: 0,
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

    /// The first node of a tree's newest layer, and the states from there on.
    pub fn layer(&self, axis: Axis) -> (Node, &[S]) {
        let first = self.layers[axis].start;
        (first, &self.trees[axis].states()[first as usize..])
    }

    /// The moves from the start to the newest layer.
    pub fn depth(&self) -> usize {
        self.depth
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
        let all = self.layers.clone().map(Vec::from_iter);
        self.advance_only(space, &all, also_held, context)
    }

    /// The same, from just some nodes of the newest layer.
    pub fn advance_only(
        &mut self,
        space: &Space<S>,
        nodes: &[Vec<Node>; 2],
        also_held: usize,
        context: &mut Context,
    ) -> Result<(), Stop> {
        for (axis, nodes) in nodes.iter().enumerate() {
            for batch in nodes.chunks(BATCH) {
                let state =
                    |place: usize| self.trees[axis].state(batch[place.min(batch.len() - 1)]);
                let children = children(space, &std::array::from_fn(state), batch.len(), axis);
                for side in &children {
                    for &child in &side[..batch.len()] {
                        self.trees[1 - axis].expect(child);
                    }
                }
                for (place, &node) in batch.iter().enumerate() {
                    within_limits::<S>(self.len() + also_held, context)?;
                    context.count(2, 1);
                    for (side, children) in children.iter().enumerate() {
                        self.trees[1 - axis]
                            .insert(children[place], Link::new(node, direction(axis, side)));
                    }
                }
            }
        }
        self.layers = [0, 1].map(|axis| self.layers[axis].end..self.trees[axis].len() as Node);
        self.depth += 1;
        Ok(())
    }
}
