//! The built-in 2048 solvers.

pub mod dijkstra;
mod expectimax;
mod lookahead;
mod memory;
mod montecarlo;
mod nibbles;
pub mod ntuple;
pub mod optimal;
mod path_hash;
pub mod tablebase;

use std::path::Path;

use super::play::Player;

use crate::{Description, Params};

pub type MakePlayer = Box<dyn Fn() -> Box<dyn Player> + Send + Sync>;

/// A variant that is ready to play.
pub struct Prepared {
    pub make: MakePlayer,
    /// Without one, its games follow from their seeds alone.
    pub file: Option<LoadedFile>,
}

/// A file that a variant has read.
pub struct LoadedFile {
    pub path: String,
    pub hash: String,
}

impl Prepared {
    fn new<P: Player + 'static>(make: impl Fn() -> P + Send + Sync + 'static) -> Self {
        Self {
            make: Box::new(move || Box::new(make())),
            file: None,
        }
    }
}

/// Readies a variant. Paths among its parameters start from the given folder.
pub type Prepare = fn(&Params, &Path) -> Result<Prepared, String>;

pub fn all() -> Vec<(Description, Prepare)> {
    vec![
        (dijkstra::description(), dijkstra::prepare),
        (montecarlo::description(), montecarlo::prepare),
        (expectimax::description(), expectimax::prepare),
        (ntuple::description(), ntuple::prepare),
        (tablebase::description(), tablebase::prepare),
        (optimal::description(), optimal::prepare),
    ]
}
