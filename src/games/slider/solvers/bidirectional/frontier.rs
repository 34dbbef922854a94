//! The forward half: a breadth-first search over states that are about to move along a known axis.
//!
//! Where a move takes the tiles depends only on each tile's lane and its order within that lane.
//! States that agree on those are one node here, stood for by the state after the move towards the
//! low side. That leaves well under half the nodes of a plain search.

use std::array::from_fn;
use std::ops::Range;

use super::children::{BATCH, children};
use super::crew::Crew;
use crate::games::slider::solvers::space::{Axis, Space, direction};
use crate::games::slider::solvers::state::State;
use crate::games::slider::solvers::state_limit;
use crate::games::slider::solvers::tree::{Link, Node, Tree};
use crate::{Context, Direction, Stop};

/// The most nodes of a tree that are expanded between two looks at the limits.
const LARGEST_WAVE: usize = 8192;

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
        crew: &Crew,
        context: &mut Context,
    ) -> Result<(), Stop> {
        let all = self.layers.clone().map(Vec::from_iter);
        self.advance_only(space, &all, also_held, crew, context)
    }

    /// The same, from just some nodes of the newest layer.
    pub fn advance_only(
        &mut self,
        space: &Space<S>,
        nodes: &[Vec<Node>; 2],
        also_held: usize,
        crew: &Crew,
        context: &mut Context,
    ) -> Result<(), Stop> {
        let mut waiting = nodes.each_ref().map(Vec::as_slice);
        while waiting.iter().any(|nodes| !nodes.is_empty()) {
            context.check()?;
            let room = state_limit::<S>(context).checked_sub(self.len() + also_held);
            // A node of each tree may add four in all.
            let wave = (room.ok_or(Stop::StateLimit)? / 4).clamp(1, LARGEST_WAVE);
            let parents = waiting.map(|nodes| &nodes[..wave.min(nodes.len())]);
            waiting = [0, 1].map(|axis| &waiting[axis][parents[axis].len()..]);
            self.expand(space, parents, crew);
            let expanded = (parents[0].len() + parents[1].len()) as u64;
            context.count(2 * expanded, expanded);
        }
        self.layers = [0, 1].map(|axis| self.layers[axis].end..self.trees[axis].len() as Node);
        self.depth += 1;
        Ok(())
    }

    /// Adds the children of some nodes of each tree to the other tree.
    fn expand(&mut self, space: &Space<S>, parents: [&[Node]; 2], crew: &Crew) {
        let crew = crew.for_nodes(parents[0].len());
        let children = crew.map([1, 0], |axis| {
            children_of(space, &self.trees[axis], parents[axis], axis)
        });
        crew.map(self.trees.iter_mut().zip(children), |(tree, children)| {
            tree.insert_all(&children)
        });
    }
}

fn children_of<S: State>(
    space: &Space<S>,
    tree: &Tree<S>,
    parents: &[Node],
    axis: Axis,
) -> Vec<(S, Link)> {
    let mut all = Vec::with_capacity(2 * parents.len());
    for batch in parents.chunks(BATCH) {
        let states = from_fn(|place| tree.state(batch[place.min(batch.len() - 1)]));
        let children = children(space, &states, batch.len(), axis);
        for (place, &node) in batch.iter().enumerate() {
            let link = |side| Link::new(node, direction(axis, side));
            all.extend([0, 1].map(|side| (children[side][place], link(side))));
        }
    }
    all
}
