//! The search as the assignment words it: a priority queue of nodes, highest score first.

use std::collections::BinaryHeap;

use super::Tree;
use super::tally::Tallies;
use crate::games::game2048::Board;
use crate::games::game2048::play::Position;
use crate::games::game2048::solvers::path_hash::PathHash;
use crate::{Context, Direction, Stop};

#[derive(Clone, Copy)]
struct Node {
    board: Board,
    hash: PathHash,
    depth: u8,
    /// The move that the node's path starts with; the root has none.
    first: Option<Direction>,
}

/// The tree must be at least one move deep.
pub fn search(position: Position, tree: Tree, context: &Context) -> Result<Tallies, Stop> {
    debug_assert!(tree.depth > 0);
    let mut tallies = Tallies::default();
    let mut queue = Queue::default();
    let root = Node {
        board: position.board,
        hash: PathHash::root(position.key),
        depth: 0,
        first: None,
    };
    queue.push(0, Some(root));

    // 1. Pop the node with the highest score. If it is shallower than the limit, apply all four
    // moves.
    while let Some((score, node)) = queue.pop() {
        let Some(node) = node else { continue };
        if node.depth + 4 == tree.depth {
            context.check()?;
        }
        for (direction, slid) in Direction::ALL.into_iter().zip(&node.board.slide_all()) {
            // 2. Drop a child whose board did not change.
            let Some((board, points)) = *slid else {
                continue;
            };
            let score = score + points;
            let depth = node.depth + 1;
            let first = node.first.unwrap_or(direction);

            // 3. Propagate the child's score to the first move of its path.
            let tally = &mut tallies[first as usize];
            tally.best = tally.best.max(score);
            tally.total += u64::from(score);

            // 4. Queue it, with its new tile. Nothing looks at a leaf's board, so a leaf is queued
            // without one.
            if depth < tree.depth {
                let hash = node.hash.child(direction);
                let board = if tree.spawns {
                    hash.spawn(board)
                } else {
                    board
                };
                queue.push(
                    score,
                    Some(Node {
                        board,
                        hash,
                        depth,
                        first: Some(first),
                    }),
                );
                tally.inner += 1;
            } else {
                queue.push(score, None);
                tally.leaves += 1;
            }
        }
    }
    Ok(tallies)
}

/// A priority queue of scored nodes, `None` being a leaf. Among equal scores, leaves and then new
/// nodes come first, which keeps it short.
#[derive(Default)]
struct Queue {
    /// Each entry is a score above a place in `nodes`, so that one comparison orders two of them.
    heap: BinaryHeap<u64>,
    nodes: Vec<Node>,
}

impl Queue {
    const LEAF: u32 = u32::MAX;

    #[inline(always)]
    fn push(&mut self, score: u32, node: Option<Node>) {
        let place = if node.is_some() {
            self.nodes.len() as u32
        } else {
            Self::LEAF
        };
        self.nodes.extend(node);
        self.heap.push(u64::from(score) << 32 | u64::from(place));
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<(u32, Option<Node>)> {
        let entry = self.heap.pop()?;
        Some((
            (entry >> 32) as u32,
            self.nodes.get(entry as u32 as usize).copied(),
        ))
    }
}
