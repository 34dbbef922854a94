//! A search node in every lane, and running totals of the nodes seen.

use crate::Direction;
use crate::games::game2048::lanes::{Boards, Vector, Words};
use crate::games::game2048::solvers::path_hash::PathHashes;

#[derive(Clone, Copy)]
pub struct Nodes<V> {
    pub boards: Boards<V>,
    pub hashes: PathHashes<V>,
    /// In point units, and 0 where the lane is not alive.
    pub scores: Words<V>,
    /// The mask of the lanes whose path is legal. Near the leaves it is cheapest to carry the
    /// others along.
    pub alive: V,
}

impl<V: Vector> Nodes<V> {
    /// Writes every node's child in one direction to `children`.
    #[inline(always)]
    pub fn step(&self, direction: Direction, spawns: bool, children: &mut Self) {
        let (illegal, points) = self.boards.slide(direction, &mut children.boards);
        children.alive = self.alive.unless(illegal);
        children.scores = self.scores.add(points).only(children.alive);
        if spawns {
            children.hashes = self.hashes.child(direction);
            children
                .hashes
                .spawn(&mut children.boards, V::splat(u8::MAX));
        }
    }
}

/// A tally for each lane, in point units. Scores must be below 2^14, and there must be fewer than
/// 2^16 nodes.
#[derive(Clone, Copy)]
pub struct Totals<V> {
    pub inner: Words<V>,
    pub leaves: Words<V>,
    pub best: Words<V>,
    pub total_low: Words<V>,
    pub total_high: Words<V>,
}

impl<V: Vector> Totals<V> {
    #[inline(always)]
    pub fn new() -> Self {
        let zero = Words::splat(0);
        Self {
            inner: zero,
            leaves: zero,
            best: zero,
            total_low: zero,
            total_high: zero,
        }
    }

    /// Counts nodes above the depth limit.
    #[inline(always)]
    pub fn add_inner(&mut self, nodes: &Nodes<V>) {
        self.inner = self.inner.add(Words::widen(nodes.alive.and(V::splat(1))));
        self.add_scores(nodes.scores, nodes.scores);
    }

    /// Counts the children of `parents` as leaves. Their boards are never needed: only legality and
    /// points.
    #[inline(always)]
    pub fn add_leaves_of(&mut self, parents: &Nodes<V>) {
        let vertical = parents.boards.preview(Direction::Up);
        let horizontal = parents.boards.preview(Direction::Left);
        let illegal = vertical.illegal[0]
            .add(vertical.illegal[1])
            .add(horizontal.illegal[0])
            .add(horizontal.illegal[1]);
        let children = Words::widen(V::splat(4).add(illegal).and(parents.alive));
        self.leaves = self.leaves.add(children);
        // An axis that scores has two legal moves, and an illegal move scores nothing.
        let points = vertical.points.add(horizontal.points).only(parents.alive);
        let best = parents
            .scores
            .add(vertical.points.max(horizontal.points).only(parents.alive));
        self.add_scores(
            best,
            parents.scores.multiply(children)[0].add(points).add(points),
        );
    }

    #[inline(always)]
    fn add_scores(&mut self, best: Words<V>, sum: Words<V>) {
        self.best = self.best.max(best);
        self.total_low = self.total_low.add(sum);
        let no_carry = self.total_low.max(sum).equals(self.total_low);
        self.total_high = self.total_high.add(no_carry).add(Words::splat(1));
    }
}
