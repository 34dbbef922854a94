//! A player that has learned what boards are worth: an n-tuple network over the boards just after a move.

mod file;
mod network;
mod table;
mod training;

use std::path::Path;
use std::sync::Arc;

pub use self::file::{CurvePoint, Weights};
use self::network::Features;
pub use self::training::{Goal, train};
use super::Prepared;
use super::lookahead::{Evaluation, Lookahead, NO_MOVE};
use super::nibbles::{LARGEST, Moves, Nibbles};
use crate::{Description, Param, Params};

/// Boards less likely than this, mostly those after a spawned 4, are not searched further. That halves depth 3's work.
const CUTOFF: f32 = 0.04;

pub fn description() -> Description {
    Description::new("ntuple", "plays by values learned with `harness 2048 train`")
        .version(1)
        .param(Param::file("weights").about("the file that training wrote, relative to the experiment file"))
        .param(Param::integer("depth", 1, 1..=6).about("moves to look ahead; 1 is greedy on the learned values"))
}

pub fn prepare(params: &Params, folder: &Path) -> Result<Prepared, String> {
    let (weights, checksum) =
        file::load_shared(&folder.join(params.text("weights"))).map_err(|error| error.to_string())?;
    let layers = params.integer("depth") as u32 - 1;
    let prepared = Prepared::new(move || Lookahead::new(Arc::clone(&weights), layers, CUTOFF));
    Ok(Prepared { file: Some((params.text("weights").into(), checksum.to_hex()[..32].into())), ..prepared })
}

impl Evaluation for Arc<Weights> {
    const COUNTS_POINTS: bool = true;

    #[inline(always)]
    fn after_move(&self, board: Nibbles) -> f32 {
        self.points_to_come(&self.network.fetch(board))
    }

    fn dead(&self, _: Nibbles) -> f32 {
        0.0
    }

    /// A network undervalues the tile that it has seldom made, and so puts off making it. With the largest tile that
    /// it usually makes shown as half its size, it meets that merge as one that it knows.
    fn ceiling(&self) -> u8 {
        /// Below the 8192 tile, halving was found to cost more than it gains.
        const LOWEST: u8 = 13;
        let usual_score = self.curve.iter().map(|point| point.mean_score).fold(0.0, f64::max);
        let is_usual = |&exponent: &u8| f64::from(u32::from(exponent - 1) << exponent) <= usual_score;
        (LOWEST..=LARGEST).rfind(is_usual).unwrap_or(LOWEST)
    }

    /// Asks for all moves' weights before it reads any, so that their cache misses overlap.
    #[inline(always)]
    fn best_move(&self, board: Nibbles, moves: &Moves) -> f32 {
        let options = moves.all(board).map(|legal| legal.map(|(slid, points)| (self.network.fetch(slid), points)));
        options
            .iter()
            .flatten()
            .map(|(features, points)| points + self.points_to_come(features))
            .fold(NO_MOVE, f32::max)
    }
}

impl Weights {
    /// Never negative, whatever the network says.
    #[inline(always)]
    fn points_to_come(&self, features: &Features) -> f32 {
        self.network.value(features).max(0.0)
    }
}
