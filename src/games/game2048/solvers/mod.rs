//! The built-in 2048 solvers.

pub mod dijkstra;
mod expectimax;
mod lookahead;
mod montecarlo;
mod nibbles;
pub mod ntuple;
mod path_hash;

use std::path::Path;

use super::play::Player;
use crate::domain::Label;

use crate::{Description, Params};

/// A variant that is ready to play.
pub struct Prepared {
    pub make: Box<dyn Fn() -> Box<dyn Player> + Send + Sync>,
    /// The path and hash of a file that the variant has read. Without one, its games follow from their seeds alone.
    pub file: Option<(String, String)>,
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
    ]
}

/// The built-in player that a label stands for.
pub fn player(label: &Label) -> Result<(Box<dyn Player>, Params), String> {
    let all = all();
    let (description, prepare) =
        &all[Description::position(all.iter().map(|(known, _)| known), &label.name, "2048")?];
    let params = description.resolve(&label.params)?;
    Ok(((prepare(&params, Path::new(""))?.make)(), params))
}
