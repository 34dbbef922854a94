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

/// How many states before its turn each one's slot is fetched.
const AHEAD: usize = 16;
const FIRST_BITS: u32 = 11;
/// While the table is small, quadrupling saves most of the moving and keeps probes short.
const QUADRUPLING_BITS: u32 = 19;

pub struct Tree<S> {
    states: Vec<S>,
    links: Vec<Link>,
    /// An open-addressing table, at most half full, of `hash << bits | node + 1`. A hash's top
    /// bits are its home slot, and the rest spare most looks at a state.
    slots: Vec<u32>,
    /// There are 2^`bits` slots.
    bits: u32,
}

impl<S: State> Tree<S> {
    pub fn new(root: S) -> Self {
        let mut tree = Self {
            states: Vec::new(),
            links: Vec::new(),
            slots: vec![0; 1 << FIRST_BITS],
            bits: FIRST_BITS,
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
        prefetch(&self.slots[self.home(state.hash())]);
    }

    #[inline(always)]
    fn home(&self, hash: u32) -> usize {
        (hash >> (u32::BITS - self.bits)) as usize
    }

    /// Adds a state unless it is there already. Returns its node, and whether that is new.
    #[inline(always)]
    pub fn insert(&mut self, state: S, link: Link) -> (Node, bool) {
        let hash = state.hash();
        let tag = hash << self.bits;
        let mut place = self.home(hash);
        while let slot @ 1.. = self.slots[place] {
            // Under another tag, this is past every node.
            let node = (slot ^ tag) - 1;
            if self.states.get(node as usize) == Some(&state) {
                return (node, false);
            }
            place = (place + 1) & (self.slots.len() - 1);
        }
        self.states.push(state);
        self.links.push(link);
        self.slots[place] = tag | self.len() as u32;
        if 2 * self.len() > self.slots.len() {
            self.grow();
        }
        (self.len() as Node - 1, true)
    }

    pub fn insert_all(&mut self, states: &[(S, Link)]) {
        for (place, &(state, link)) in states.iter().enumerate() {
            if let Some(&(later, _)) = states.get(place + AHEAD) {
                self.expect(later);
            }
            self.insert(state, link);
        }
    }

    #[cold]
    fn grow(&mut self) {
        self.bits += if self.bits < QUADRUPLING_BITS { 2 } else { 1 };
        self.slots = vec![0; 1 << self.bits];
        for (node, state) in self.states.iter().enumerate() {
            if let Some(&later) = self.states.get(node + AHEAD) {
                self.expect(later);
            }
            let hash = state.hash();
            let mut place = self.home(hash);
            while self.slots[place] != 0 {
                place = (place + 1) & (self.slots.len() - 1);
            }
            self.slots[place] = hash << self.bits | (node as u32 + 1);
        }
    }
}
