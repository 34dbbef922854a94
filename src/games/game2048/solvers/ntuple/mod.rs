//! A player that has learned what boards are worth: an n-tuple network over the boards just after a
//! move.

mod coherence;
mod curve;
mod features;
mod file;
mod learner;
mod network;
mod self_play;
mod table;
mod training;

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError, Weak};

pub use self::curve::CurvePoint;
use self::features::Features;
pub use self::file::Weights;
use self::file::{Checked, Purpose};
use self::network::Folded;
pub use self::training::{Goal, Training};
use super::lookahead::{Evaluation, Lookahead, NO_MOVE, Pruning};
use super::nibbles::{LARGEST, Moves, Nibbles};
use super::{LoadedFile, Prepared};
use crate::{Description, Param, Params, Result, files};

/// Boards less likely than this, mostly those after a spawned 4, are not searched further. That
/// halves depth 3's work.
const PRUNING: Pruning = Pruning {
    cutoff: 0.04,
    ..Pruning::NONE
};

pub fn description() -> Description {
    Description::new(
        "ntuple",
        "plays by values learned with `harness 2048 train`",
    )
    .version(2)
    .param(
        Param::file("weights")
            .about("the file that training wrote, relative to the experiment file"),
    )
    .param(
        Param::integer("depth", 1, 1..=6)
            .about("moves to look ahead; 1 is greedy on the learned values"),
    )
}

pub fn prepare(params: &Params, folder: &Path) -> Result<Prepared, String> {
    let path = params.text("weights");
    let learned = Learned::shared(&folder.join(path)).map_err(|error| error.to_string())?;
    let file = Some(LoadedFile {
        path: path.into(),
        hash: files::fingerprint(learned.checksum),
    });
    let layers = params.integer("depth") as u32 - 1;
    Ok(Prepared {
        file,
        ..Prepared::new(move || Lookahead::new(Arc::clone(&learned), layers, PRUNING))
    })
}

/// A weights file, ready for play.
struct Learned {
    network: Folded,
    ceiling: u8,
    checksum: blake3::Hash,
}

impl Learned {
    /// Variants that name equal files share one copy in memory.
    fn shared(path: &Path) -> Result<Arc<Self>> {
        static LOADED: Mutex<Vec<Weak<Learned>>> = Mutex::new(Vec::new());
        let file = Checked::open(path)?;
        let checksum = file.checksum;
        let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = loaded
            .iter()
            .filter_map(Weak::upgrade)
            .find(|known| known.checksum == checksum)
        {
            return Ok(known);
        }
        let Weights { network, curve, .. } = file.read(Purpose::Play)?;
        let learned = Arc::new(Self {
            network: network.fold(),
            ceiling: ceiling(&curve),
            checksum,
        });
        loaded.push(Arc::downgrade(&learned));
        Ok(learned)
    }

    /// Never negative, whatever the network says.
    #[inline(always)]
    fn points_to_come(&self, places: &Features) -> f32 {
        self.network.value(places).max(0.0)
    }
}

/// The exponent of the largest tile that training games often made.
///
/// A network undervalues the tile above that, and so puts off making it. With this one shown as
/// half its size, it meets that merge as one that it knows.
fn ceiling(curve: &[CurvePoint]) -> u8 {
    /// Below the 8192 tile, halving was found to cost more than it gains.
    const LOWEST: u8 = 13;
    /// About one game in five makes a tile once the mean score is this share of the points that the
    /// tile takes.
    const SHARE: f64 = 2.0 / 3.0;
    let usual_score = curve
        .iter()
        .map(|point| point.mean_score)
        .fold(0.0, f64::max);
    let is_known =
        |&exponent: &u8| SHARE * f64::from(u32::from(exponent - 1) << exponent) <= usual_score;
    (LOWEST..=LARGEST).rfind(is_known).unwrap_or(LOWEST)
}

impl Evaluation for Arc<Learned> {
    const COUNTS_POINTS: bool = true;

    #[inline(always)]
    fn after_move(&self, board: Nibbles) -> f32 {
        self.points_to_come(&self.network.fetch(board))
    }

    fn dead(&self, _: Nibbles) -> f32 {
        0.0
    }

    fn ceiling(&self) -> u8 {
        self.ceiling
    }

    /// Asks for all moves' weights before it reads any, so that their cache misses overlap.
    #[inline(always)]
    fn best_move(&self, board: Nibbles, moves: &Moves) -> f32 {
        let options = moves
            .all(board)
            .map(|legal| legal.map(|(slid, points)| (self.network.fetch(slid), points)));
        options
            .iter()
            .flatten()
            .map(|(places, points)| points + self.points_to_come(places))
            .fold(NO_MOVE, f32::max)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ceiling_rises_with_the_best_score_in_training() {
        let of = |best: f64| {
            ceiling(&[best, 1000.0].map(|mean_score| CurvePoint {
                games: 1,
                mean_score,
            }))
        };
        assert_eq!(
            [2e4, 1.3e5, 1.5e5, 3.0e5, 3.1e5, 2e6].map(of),
            [13, 13, 14, 14, 15, 15]
        );
    }
}
