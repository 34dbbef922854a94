//! The assignment's solver: explore every path up to a depth, and play the first move of the best.
//!
//! The whole tree is visited and a node's new tile depends only on its path, so the order of the
//! visit cannot change the answer. [`best_first`] is the search as the assignment words it, and
//! [`layered`] gives the same tallies fast.

mod best_first;
mod layer;
mod layered;
mod nodes;
mod tally;
#[cfg(test)]
mod tests;

use std::path::Path;

use self::layered::Layered;
use self::tally::Propagation;
use super::Prepared;
use crate::games::game2048::lanes::InstructionSet;
use crate::games::game2048::play::{Appraisal, Player, Position};
use crate::{Context, Description, Param, Params, Stop};

pub const NAME: &str = "dijkstra";
const MAX_DEPTH: i64 = 12;

pub fn description() -> Description {
    Description::new(
        NAME,
        "explores every path up to a depth and plays the first move of the best",
    )
    .version(1)
    .param(
        Param::integer("depth", 3, 0..=MAX_DEPTH).about("moves to look ahead; 0 plays at random"),
    )
    .param(
        Param::choice("propagation", &["max", "avg"])
            .about("values a move by its best node or by their mean"),
    )
    .param(
        Param::choice("spawn", &["sampled", "none"])
            .about("whether a random tile joins each searched board"),
    )
    .param(
        Param::choice("order", &["layered", "best-first"])
            .about("the engine; both play the same games"),
    )
}

pub fn prepare(params: &Params, _: &Path) -> Result<Prepared, String> {
    let (params, instructions) = (params.clone(), InstructionSet::chosen()?);
    Ok(Prepared::new(move || Dijkstra::new(&params, instructions)))
}

/// The tree that is searched below every position.
#[derive(Clone, Copy, Debug)]
struct Tree {
    depth: u8,
    spawns: bool,
}

pub struct Dijkstra {
    tree: Tree,
    propagation: Propagation,
    /// `None` for `order: best-first`.
    layered: Option<Layered>,
}

impl Dijkstra {
    pub fn new(params: &Params, instructions: InstructionSet) -> Self {
        let tree = Tree {
            depth: params.integer("depth") as u8,
            spawns: params.text("spawn") == "sampled",
        };
        Self {
            tree,
            propagation: if params.text("propagation") == "max" {
                Propagation::Max
            } else {
                Propagation::Avg
            },
            layered: (params.text("order") == "layered" && tree.depth > 0)
                .then(|| Layered::new(tree, instructions)),
        }
    }
}

impl Player for Dijkstra {
    fn appraise(&mut self, position: Position, context: &mut Context) -> Result<Appraisal, Stop> {
        let mut appraisal = [Appraisal::default()];
        self.appraise_all(&[position], &mut appraisal, context)?;
        Ok(appraisal[0])
    }

    fn appraise_all(
        &mut self,
        all: &[Position],
        out: &mut [Appraisal],
        context: &mut Context,
    ) -> Result<(), Stop> {
        // The vectors hold only full boards. The games that are played together have one size.
        let mut layered = self.layered.as_mut().filter(|_| !all[0].board.is_small());
        if let Some(layered) = &mut layered {
            layered.search(all, context)?;
        }
        for (index, (&position, appraisal)) in all.iter().zip(out).enumerate() {
            *appraisal = match &layered {
                _ if self.tree.depth == 0 => tally::indifferent(position.board),
                Some(layered) if layered.is_exact_on(position.board) => {
                    tally::appraise(&layered.tallies(index), self.propagation)
                }
                _ => tally::appraise(
                    &best_first::search(position, self.tree, context)?,
                    self.propagation,
                ),
            };
        }
        Ok(())
    }

    /// A shallow tree fills the lanes only together with those of other games.
    fn games_at_once(&self) -> usize {
        match self.tree.depth {
            // These games are so short that a clock on each move would take most of their time.
            0 => 16,
            _ if self.layered.is_none() => 1,
            1..=6 => 16,
            _ => 1,
        }
    }
}
