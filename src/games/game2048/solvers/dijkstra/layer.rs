//! All the nodes of one depth, stored field by field so that any stretch of them loads into
//! vectors.

use std::ops::Range;

use super::nodes::Nodes;
use crate::games::game2048::lanes::{Boards, MAX_WIDTH, Vector, Words};
use crate::games::game2048::play::Position;
use crate::games::game2048::solvers::path_hash::{PathHash, PathHashes};

#[derive(Default)]
pub struct Layer {
    pub len: usize,
    cells: [Vec<u8>; 16],
    places: Vec<u16>,
    sizes: Vec<u16>,
    pub scores: Vec<u16>,
    pub alive: Vec<u8>,
    /// The index of the tally that each node adds to: four times its position's, plus its first
    /// move's.
    pub tallies: Vec<u16>,
    /// Scratch space for [`compact`](Self::compact).
    holes: Vec<u32>,
    movers: Vec<u32>,
}

impl Layer {
    /// Makes room for `len` nodes, and for a vector that starts at the last of them.
    pub fn resize(&mut self, len: usize) {
        self.len = len;
        let room = len + MAX_WIDTH;
        if room > self.alive.len() {
            for bytes in self.cells.iter_mut().chain([&mut self.alive]) {
                bytes.resize(room, 0);
            }
            for words in [
                &mut self.places,
                &mut self.sizes,
                &mut self.scores,
                &mut self.tallies,
            ] {
                words.resize(room, 0);
            }
        }
    }

    pub fn set_roots(&mut self, positions: &[Position]) {
        self.resize(positions.len());
        for (cell, lanes) in self.cells.iter_mut().enumerate() {
            for (lane, position) in lanes.iter_mut().zip(positions) {
                *lane = position.board.exponents[cell];
            }
        }
        for (lane, position) in positions.iter().enumerate() {
            PathHash {
                place: self.places[lane],
                size: self.sizes[lane],
            } = PathHash::root(position.key);
            self.tallies[lane] = 4 * lane as u16;
        }
        self.scores[..self.len].fill(0);
        self.alive[..self.len].fill(u8::MAX);
    }

    /// Drops the nodes that are not alive. Those are few, so the last nodes move into their places,
    /// and the rest stay where they are.
    pub fn compact(&mut self) {
        fn fill<T: Copy>(field: &mut [T], holes: &[u32], movers: &[u32]) {
            for (&hole, &mover) in holes.iter().zip(movers) {
                field[hole as usize] = field[mover as usize];
            }
        }
        let alive = &self.alive[..self.len];
        self.len = alive.iter().filter(|&&mask| mask != 0).count();
        let holes = lanes_with(0, alive, 0..self.len, &mut self.holes);
        let movers = lanes_with(u8::MAX, alive, self.len..alive.len(), &mut self.movers);
        for bytes in &mut self.cells {
            fill(bytes, holes, movers);
        }
        for words in [
            &mut self.places,
            &mut self.sizes,
            &mut self.scores,
            &mut self.tallies,
        ] {
            fill(words, holes, movers);
        }
        self.alive[..self.len].fill(u8::MAX);
    }

    /// The nodes from `start` on. Lanes past the layer's end hold anything.
    #[inline(always)]
    pub fn load<V: Vector>(&self, start: usize) -> Nodes<V> {
        debug_assert!(start <= self.len);
        Nodes {
            boards: Boards::load(&self.cells, start),
            hashes: PathHashes {
                place: Words::load(&self.places[start..]),
                size: Words::load(&self.sizes[start..]),
            },
            scores: Words::load(&self.scores[start..]),
            alive: V::load(&self.alive[start..]),
        }
    }

    #[inline(always)]
    pub fn store<V: Vector>(&mut self, start: usize, nodes: &Nodes<V>) {
        nodes.boards.store(&mut self.cells, start);
        nodes.hashes.place.store(&mut self.places[start..]);
        nodes.hashes.size.store(&mut self.sizes[start..]);
        nodes.scores.store(&mut self.scores[start..]);
        nodes.alive.store(&mut self.alive[start..]);
    }
}

/// Lists the lanes that hold `wanted`, with no branch to mispredict.
fn lanes_with<'a>(
    wanted: u8,
    masks: &[u8],
    lanes: Range<usize>,
    room: &'a mut Vec<u32>,
) -> &'a [u32] {
    room.resize(room.len().max(lanes.len()), 0);
    let mut count = 0;
    for (lane, &mask) in lanes.clone().zip(&masks[lanes]) {
        room[count] = lane as u32;
        count += usize::from(mask == wanted);
    }
    &room[..count]
}
