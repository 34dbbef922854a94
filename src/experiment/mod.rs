//! A YAML file becomes a checked list of trials: each variant on each seed or puzzle.

mod entry;
mod plan;
mod sections;
mod settings;
mod sweep;
mod yaml;

use std::path::Path;

pub use plan::{Plan, Resolved, Variant, VariantSpec};

use self::yaml::Document;
use crate::domain::{Game2048, Slider};
use crate::files::{self, MIB};
use crate::{Result, Solvers};

/// An experiment file, read and checked, with its puzzles loaded and its solvers ready.
pub struct Experiment {
    pub(crate) resolved: Resolved,
    /// A game that the file leaves out has an empty plan.
    pub(crate) game2048: Plan<Game2048>,
    pub(crate) slider: Plan<Slider>,
}

impl Experiment {
    /// Reads an experiment whose solvers are among `solvers`.
    pub fn load(path: impl AsRef<Path>, solvers: &Solvers) -> Result<Self> {
        let path = path.as_ref();
        let document = Document::parse(files::read_text(path, MIB)?, path)?;
        sections::read(document.root(), path, solvers).map_err(|fault| document.explain(fault))
    }
}
