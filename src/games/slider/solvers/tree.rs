//! The states that a search has met: each once, in order of arrival, with the move that led to it.

use super::state::State;
use crate::Direction;
use crate::search::prefetch;

/// A node's place in its tree. The root's is 0.
pub type Node = u32;

/// A node's parent and the move from there.
#[derive(Clone, Copy)]
pub struct Link(u32);

impl Link {
    #[inline(always)]
    pub fn new(parent: Node, direction: Direction) -> Self {
        Self(parent << 2 | direction as u32)
    }

    pub fn parent(self) -> Node {
        self.0 >> 2
    }

    pub fn direction(self) -> Direction {
        Direction::ALL[self.0 as usize % 4]
    }
}

pub struct Tree<S> {
    states: Vec<S>,
    links: Vec<Link>,
    /// An open-addressing table, at most half full, of `hash << 32 | node + 1`. A hash's top bits
    /// are its home slot, so growing the table reads and writes it in order and never looks at a
    /// state.
    slots: Vec<u64>,
    /// From a hash to its home slot.
    shift: u32,
}

impl<S: State> Tree<S> {
    pub fn new(root: S) -> Self {
        let mut tree = Self {
            states: Vec::new(),
            links: Vec::new(),
            slots: vec![0; 1 << 10],
            shift: 32 - 10,
        };
        tree.insert(root, Link(0));
        tree
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.states.len()
    }

    #[inline(always)]
    pub fn state(&self, node: Node) -> S {
        self.states[node as usize]
    }

    pub fn states(&self) -> &[S] {
        &self.states
    }

    #[inline(always)]
    pub fn link(&self, node: Node) -> Option<Link> {
        (node != 0).then(|| self.links[node as usize])
    }

    pub fn relink(&mut self, node: Node, link: Link) {
        self.links[node as usize] = link;
    }

    /// The moves from the root to a node.
    pub fn path(&self, node: Node) -> Vec<Direction> {
        let links = std::iter::successors(self.link(node), |link| self.link(link.parent()));
        let mut moves: Vec<Direction> = links.map(Link::direction).collect();
        moves.reverse();
        moves
    }

    /// Readies the table for inserting `state` soon.
    #[inline(always)]
    pub fn expect(&self, state: S) {
        prefetch(&self.slots[(state.hash() >> self.shift) as usize]);
    }

    /// Adds a state unless it is there already. Returns its node, and whether that is new.
    #[inline(always)]
    pub fn insert(&mut self, state: S, link: Link) -> (Node, bool) {
        let hash = state.hash();
        let mut place = (hash >> self.shift) as usize;
        while let slot @ 1.. = self.slots[place] {
            if (slot >> 32) as u32 == hash && self.state(slot as Node - 1) == state {
                return (slot as Node - 1, false);
            }
            place = (place + 1) & (self.slots.len() - 1);
        }
        self.states.push(state);
        self.links.push(link);
        self.slots[place] = u64::from(hash) << 32 | self.len() as u64;
        if 2 * self.len() > self.slots.len() {
            self.grow();
        }
        (self.len() as Node - 1, true)
    }

    #[cold]
    fn grow(&mut self) {
        // While the table is small, quadrupling saves most of the moving and keeps probes short.
        let bits = if self.slots.len() < 1 << 20 { 2 } else { 1 };
        let (len, mut filled) = (self.slots.len() << bits, 0);
        let mut old = std::mem::replace(&mut self.slots, vec![0; len]);
        // Closing the gaps first takes the unpredictable branch out of the second loop.
        for place in 0..old.len() {
            let slot = old[place];
            old[filled] = slot;
            filled += usize::from(slot != 0);
        }
        self.shift -= bits;
        for &slot in &old[..filled] {
            let mut place = (slot >> 32 >> self.shift) as usize;
            while self.slots[place] != 0 {
                place = (place + 1) & (len - 1);
            }
            self.slots[place] = slot;
        }
    }
}
