//! The children of several nodes, all made before any is inserted, so that the tree's cache misses
//! overlap.

use super::space::{Axis, Space, axes_after};
use super::state::State;
use super::tree::{Link, Node, Tree};

/// The nodes in a batch.
pub const BATCH: usize = 32;

/// A node's two children along one axis. The root has two of these, and any other node one.
pub struct Siblings<S> {
    pub parent: Node,
    pub axis: Axis,
    pub states: [S; 2],
}

impl<S> Siblings<S> {
    #[inline(always)]
    pub fn are_first_of_parent(&self) -> bool {
        self.parent != 0 || self.axis == 0
    }

    /// The moves that are tried from their parent, along all its axes.
    #[inline(always)]
    pub fn moves_of_parent(&self) -> u64 {
        if self.parent == 0 { 4 } else { 2 }
    }
}

#[inline(always)]
pub fn add_children<S: State>(
    batch: &mut Vec<Siblings<S>>,
    parent: Node,
    tree: &Tree<S>,
    space: &Space<S>,
) {
    for axis in axes_after(tree.link(parent).map(Link::direction)) {
        let states = space.slide(tree.state(parent), axis);
        for state in states {
            tree.expect(state);
        }
        batch.push(Siblings {
            parent,
            axis,
            states,
        });
    }
}
