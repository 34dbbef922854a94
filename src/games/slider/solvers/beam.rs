//! Beam search: breadth first, keeping only the most promising states of each layer.

use super::distances::Distances;
use super::space::{Space, axes_after, direction};
use super::state::State;
use super::tree::{Link, Node, Tree};
use super::{MAX_STATES, Strategy, within_limits};
use crate::games::slider::Answer;
use crate::{Context, Description, Param, Params, Stop};

pub fn description() -> Description {
    Description::new(
        "beam",
        "breadth first, keeping the states whose tiles are, in sum, nearest home",
    )
    .version(1)
    .param(Param::integer("width", 1000, 1..=MAX_STATES as i64).about("states kept in each layer"))
}

pub struct Beam {
    width: usize,
}

impl Beam {
    pub fn new(params: &Params) -> Self {
        Self {
            width: params.integer("width") as usize,
        }
    }
}

impl Strategy for Beam {
    fn search<S: State>(&self, space: &Space<S>, context: &mut Context) -> Result<Answer, Stop> {
        let distances = Distances::new(space);
        let mut tree = Tree::new(space.start);
        // Each node of a layer comes after its distance, so older nodes win ties.
        let (mut layer, mut next): (Vec<(u32, Node)>, _) = (vec![(0, 0)], Vec::new());
        let mut dropped_any = false;
        while !layer.is_empty() {
            for (_, node) in layer.drain(..) {
                within_limits::<S>(tree.len(), context)?;
                let axes = axes_after(tree.link(node).map(Link::direction));
                context.count(2 * axes.len() as u64, 1);
                for axis in axes {
                    for (side, child) in space.slide(tree.state(node), axis).into_iter().enumerate()
                    {
                        let Some(distance) = distances.sum(child) else {
                            continue;
                        };
                        match tree.insert(child, Link::new(node, direction(axis, side))) {
                            (added, _) if child == space.goal => {
                                return Ok(Answer::Solved(tree.path(added)));
                            }
                            (added, true) => next.push((distance, added)),
                            (_, false) => {}
                        }
                    }
                }
            }
            if next.len() > self.width {
                let (_, &mut first_dropped, _) = next.clone().select_nth_unstable(self.width);
                next.retain(|&candidate| candidate < first_dropped);
                dropped_any = true;
            }
            std::mem::swap(&mut layer, &mut next);
        }
        Ok(if dropped_any {
            Answer::GaveUp
        } else {
            Answer::Unsolvable
        })
    }

    fn is_optimal(&self) -> bool {
        false
    }
}
