//! The search on vectors, for several positions at once.
//!
//! The top of the tree is laid out a layer at a time, with the illegal moves squeezed out, until
//! there are enough nodes to fill vectors. Below it, each vector of nodes walks its subtrees depth
//! first and in step, so the work stays in the first-level cache and memory stays small at any
//! depth.

use super::Tree;
use super::layer::Layer;
use super::nodes::{Nodes, Totals};
use super::tally::Tallies;
use crate::games::game2048::Board;
use crate::games::game2048::lanes::{InstructionSet, Kernel, MAX_WIDTH, POINT_UNIT, Vector};
use crate::games::game2048::play::Position;
use crate::{Context, Direction, Stop};

/// The deepest subtree whose nodes a 16-bit lane can count.
const DEEPEST_WALK: usize = 7;
/// From this depth of subtree up, squeezing out a layer's illegal moves saves more than it costs.
const CHEAPEST_WALK: usize = 3;
/// A layer with this many nodes about fills the second-level cache when it is next laid out.
const LARGEST_LAYER: usize = 4096;
/// Below this many points, the scores of four siblings add up within a 16-bit lane.
const SCORE_LIMIT: u64 = (1 << 14) * POINT_UNIT as u64;

pub struct Layered {
    tree: Tree,
    instructions: InstructionSet,
    layer: Layer,
    next_layer: Layer,
    tallies: Vec<Tallies>,
}

impl Layered {
    /// The tree must be at least one move deep.
    pub fn new(tree: Tree, instructions: InstructionSet) -> Self {
        Self {
            tree,
            instructions,
            layer: Layer::default(),
            next_layer: Layer::default(),
            tallies: Vec::new(),
        }
    }

    pub fn search(&mut self, positions: &[Position], context: &Context) -> Result<(), Stop> {
        debug_assert!(self.tree.depth > 0);
        self.layer.set_roots(positions);
        self.tallies.clear();
        self.tallies.resize(positions.len(), Tallies::default());
        self.instructions.run(Search {
            engine: self,
            context,
        })
    }

    /// What the last search found for one of its positions.
    #[inline]
    pub fn tallies(&self, position: usize) -> Tallies {
        self.tallies[position]
    }

    /// Whether no path from `board` can score more than the lanes hold. It holds until about the
    /// 32768 tile.
    #[inline]
    pub fn is_exact_on(&self, board: Board) -> bool {
        let depth = u64::from(self.tree.depth);
        // No move scores more than the sum of the tiles, and no path more than merging all that can
        // be merged.
        let sum = u64::from(board.tiles().iter().sum::<u32>()) + 4 * depth;
        let all_merged = || {
            (1..=sum.ilog2())
                .map(|bit| (sum & 1 << bit) * u64::from(bit - 1))
                .sum::<u64>()
        };
        depth * sum < SCORE_LIMIT || all_merged() - board.potential() < SCORE_LIMIT
    }

    /// Replaces the layer with the next one down: itself four times over, once for each move.
    #[inline(always)]
    fn descend<V: Vector>(&mut self, from_roots: bool) {
        let len = self.layer.len;
        self.next_layer.resize(4 * len);
        // In this order, the spare lanes at the end of one direction are overwritten by the next.
        for direction in Direction::ALL {
            let offset = direction as usize * len;
            for start in (0..len).step_by(V::WIDTH) {
                let parents = self.layer.load::<V>(start);
                let mut children = parents;
                parents.step(direction, self.tree.spawns, &mut children);
                self.next_layer.store(offset + start, &children);
            }
            let first_move = if from_roots { direction as u16 } else { 0 };
            for (child, parent) in self.next_layer.tallies[offset..][..len]
                .iter_mut()
                .zip(&self.layer.tallies)
            {
                *child = parent + first_move;
            }
        }
        std::mem::swap(&mut self.layer, &mut self.next_layer);
    }

    #[inline(always)]
    fn tally_layer(&mut self, is_last: bool) {
        let layer = &self.layer;
        for ((alive, &score), &index) in layer.alive[..layer.len]
            .iter()
            .zip(&layer.scores)
            .zip(&layer.tallies)
        {
            let tally = &mut self.tallies.as_flattened_mut()[usize::from(index)];
            let score = u32::from(score) * POINT_UNIT;
            let count = if is_last {
                &mut tally.leaves
            } else {
                &mut tally.inner
            };
            *count += u32::from(alive & 1);
            tally.best = tally.best.max(score);
            tally.total += u64::from(score);
        }
    }

    /// Adds the totals of the layer's lanes from `start` on.
    #[inline(always)]
    fn tally_lanes<V: Vector>(&mut self, start: usize, totals: &Totals<V>) {
        let [mut inner, mut leaves, mut best, mut low, mut high] = [[0; MAX_WIDTH]; 5];
        totals.inner.store(&mut inner);
        totals.leaves.store(&mut leaves);
        totals.best.store(&mut best);
        totals.total_low.store(&mut low);
        totals.total_high.store(&mut high);
        for (lane, &index) in (0..V::WIDTH).zip(&self.layer.tallies[start..self.layer.len]) {
            let tally = &mut self.tallies.as_flattened_mut()[usize::from(index)];
            tally.inner += u32::from(inner[lane]);
            tally.leaves += u32::from(leaves[lane]);
            tally.best = tally.best.max(u32::from(best[lane]) * POINT_UNIT);
            tally.total +=
                (u64::from(high[lane]) << 16 | u64::from(low[lane])) * u64::from(POINT_UNIT);
        }
    }
}

struct Search<'a> {
    engine: &'a mut Layered,
    context: &'a Context,
}

impl Kernel for Search<'_> {
    type Output = Result<(), Stop>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Result<(), Stop> {
        let Self { engine, context } = self;
        let mut remaining = usize::from(engine.tree.depth);
        loop {
            engine.descend::<V>(remaining == usize::from(engine.tree.depth));
            remaining -= 1;
            if remaining >= CHEAPEST_WALK {
                engine.layer.compact();
            }
            let len = engine.layer.len;
            match remaining {
                0 => {
                    engine.tally_layer(true);
                    return Ok(());
                }
                1 => break,
                ..=CHEAPEST_WALK if fills_vectors::<V>(len) => break,
                ..=DEEPEST_WALK if len >= LARGEST_LAYER => break,
                _ => engine.tally_layer(false),
            }
        }
        let mut path = [engine.layer.load::<V>(0); DEEPEST_WALK];
        for start in (0..engine.layer.len).step_by(V::WIDTH) {
            context.check()?;
            path[0] = engine.layer.load(start);
            let totals = walk(&mut path[..remaining], engine.tree.spawns);
            engine.tally_lanes(start, &totals);
        }
        Ok(())
    }
}

/// Whether so few lanes would be idle that laying out another layer would cost more than they do.
#[inline(always)]
fn fills_vectors<V: Vector>(nodes: usize) -> bool {
    3 * nodes >= 2 * nodes.next_multiple_of(V::WIDTH)
}

/// Totals `path[0]` and the nodes up to `path.len()` moves below it. The rest of `path` is the
/// walk's stack.
#[inline(always)]
fn walk<V: Vector>(path: &mut [Nodes<V>], spawns: bool) -> Totals<V> {
    debug_assert!((1..=DEEPEST_WALK).contains(&path.len()));
    let mut totals = Totals::new();
    totals.add_inner(&path[0]);
    let mut tried = [0; DEEPEST_WALK];
    let mut level = 0;
    loop {
        if level + 1 == path.len() {
            totals.add_leaves_of(&path[level]);
        } else if let Some(&direction) = Direction::ALL.get(tried[level]) {
            tried[level] += 1;
            let (above, below) = path.split_at_mut(level + 1);
            above[level].step(direction, spawns, &mut below[0]);
            if below[0].alive.any() {
                totals.add_inner(&below[0]);
                level += 1;
                tried[level] = 0;
            }
            continue;
        }
        if level == 0 {
            return totals;
        }
        level -= 1;
    }
}
