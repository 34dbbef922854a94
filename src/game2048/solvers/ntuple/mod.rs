//! A player that has learned what boards are worth: an n-tuple network over the boards just after a move.

mod file;
mod network;
mod table;
mod training;

use std::path::Path;
use std::sync::Arc;

pub use self::file::{CurvePoint, Weights};
use self::network::Network;
pub use self::training::{Goal, train};
use super::Prepared;
use super::lookahead::{Evaluation, Lookahead};
use super::nibbles::Nibbles;
use crate::{Description, Param, Params};

pub fn description() -> Description {
    Description::new("ntuple", "plays by values learned with `harness 2048 train`")
        .version(1)
        .param(Param::file("weights").about("the file that training wrote, relative to the experiment file"))
        .param(Param::integer("depth", 1, 1..=6).about("moves to look ahead; 1 is greedy on the learned values"))
}

pub fn prepare(params: &Params, folder: &Path) -> Result<Prepared, String> {
    let (network, checksum) =
        file::load_shared(&folder.join(params.text("weights"))).map_err(|error| error.to_string())?;
    let layers = params.integer("depth") as u32 - 1;
    let prepared = Prepared::new(move || Lookahead::new(Arc::clone(&network), layers, 0.0));
    Ok(Prepared { file: Some((params.text("weights").into(), checksum.to_hex()[..32].into())), ..prepared })
}

impl Evaluation for Arc<Network> {
    const COUNTS_POINTS: bool = true;

    /// The points still to come, which are never negative, whatever the network says.
    #[inline(always)]
    fn after_move(&self, board: Nibbles) -> f32 {
        self.value(&network::features(board)).max(0.0)
    }

    fn dead(&self, _: Nibbles) -> f32 {
        0.0
    }
}
