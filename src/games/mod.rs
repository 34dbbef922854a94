//! A folder for each game, and the one list of them.

pub mod game2048;
pub mod slider;
pub mod tasks;
#[cfg(test)]
pub mod toy;

use std::path::Path;

use crate::domain::Games;
use crate::{Result, Results, Solvers};

pub const ALL: Games = &[
    &game2048::Game2048,
    &slider::Slider,
    &tasks::Tasks,
    #[cfg(test)]
    &toy::Toy,
];

impl Solvers {
    /// The solvers that come with the harness.
    pub fn built_in() -> Self {
        Self::of(ALL)
    }
}

impl Results {
    /// Reads a results folder.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        Self::read(folder.as_ref(), ALL)
    }
}
