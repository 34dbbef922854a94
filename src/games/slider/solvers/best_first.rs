//! A*, weighted A* and greedy search: three settings of one loop.

use super::distances::Distances;
use super::space::{Space, axes_after, direction};
use super::state::State;
use super::tree::{Link, Node, Tree};
use super::{Strategy, within_limits};
use crate::games::slider::Answer;
use crate::{Context, Description, Param, Params, Stop};

/// Stands for the depth of a node that has been expanded. No path is shorter, so none reopens it.
const CLOSED: u32 = 0;

pub fn astar_description() -> Description {
    Description::new(
        "astar",
        "A* on the farthest tile's distance; shortest solutions up to weight 1",
    )
    .version(1)
    .param(
        Param::number("weight", 1.0, 0.0..=1000.0)
            .about("how much the distance left counts against moves made"),
    )
}

pub fn greedy_description() -> Description {
    Description::new(
        "greedy",
        "always expands the state whose tiles are, in sum, nearest home",
    )
    .version(1)
}

pub enum BestFirst {
    AStar { weight: f64 },
    Greedy,
}

impl BestFirst {
    pub fn astar(params: &Params) -> Self {
        Self::AStar {
            weight: params.number("weight"),
        }
    }

    /// Lower comes first. `None` for a state that can lead to no solution.
    #[inline(always)]
    fn priority<S: State>(&self, distances: &Distances, state: S, depth: u32) -> Option<u64> {
        match self {
            // Positive floats sort as their bits do.
            Self::AStar { weight } => {
                Some((f64::from(depth) + weight * f64::from(distances.largest(state)?)).to_bits())
            }
            Self::Greedy => distances.sum(state).map(u64::from),
        }
    }
}

impl Strategy for BestFirst {
    fn search<S: State>(&self, space: &Space<S>, context: &mut Context) -> Result<Answer, Stop> {
        let distances = Distances::new(space);
        let mut tree = Tree::new(space.start);
        let mut depths = vec![0];
        let mut open = Buckets::default();
        open.push(0, 0);
        while let Some(node) = open.pop() {
            let state = tree.state(node);
            let depth = std::mem::replace(&mut depths[node as usize], CLOSED);
            if depth == CLOSED && node != 0 {
                continue;
            }
            if state == space.goal {
                return Ok(Answer::Solved(tree.path(node)));
            }
            within_limits::<S>(tree.len(), context)?;
            let axes = axes_after(tree.link(node).map(Link::direction));
            context.count(2 * axes.len() as u64, 1);
            for axis in axes {
                let children = space.slide(state, axis);
                for child in children {
                    tree.expect(child);
                }
                for (side, child) in children.into_iter().enumerate() {
                    let Some(priority) = self.priority(&distances, child, depth + 1) else {
                        continue;
                    };
                    let link = Link::new(node, direction(axis, side));
                    let (found, is_new) = tree.insert(child, link);
                    if is_new {
                        depths.push(depth + 1);
                    } else if depth + 1 < depths[found as usize] {
                        depths[found as usize] = depth + 1;
                        tree.relink(found, link);
                    } else {
                        continue;
                    }
                    open.push(priority, found);
                }
            }
        }
        Ok(Answer::Unsolvable)
    }

    fn is_optimal(&self) -> bool {
        matches!(self, Self::AStar { weight } if *weight <= 1.0)
    }
}

/// A priority queue for few distinct priorities. Among equals the newest node comes first.
#[derive(Default)]
struct Buckets {
    /// None is empty. The lowest priority is last, and a node's children come in near it.
    sorted: Vec<Bucket>,
    /// The lists of buckets that ran empty, to be used again.
    spare: Vec<Vec<Node>>,
}

struct Bucket {
    priority: u64,
    nodes: Vec<Node>,
}

impl Buckets {
    #[inline(always)]
    fn push(&mut self, priority: u64, node: Node) {
        let found = self
            .sorted
            .iter()
            .rposition(|bucket| bucket.priority >= priority);
        match found {
            Some(place) if self.sorted[place].priority == priority => {
                self.sorted[place].nodes.push(node)
            }
            _ => {
                let mut nodes = self.spare.pop().unwrap_or_default();
                nodes.push(node);
                let place = found.map_or(0, |higher| higher + 1);
                self.sorted.insert(place, Bucket { priority, nodes });
            }
        }
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<Node> {
        let node = self.sorted.last_mut()?.nodes.pop();
        if let Some(emptied) = self.sorted.pop_if(|bucket| bucket.nodes.is_empty()) {
            self.spare.push(emptied.nodes);
        }
        node
    }
}
