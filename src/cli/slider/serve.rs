//! `harness slider serve`.

use std::path::Path;
use std::sync::Arc;

use crate::cli::console::say;
use crate::domain::{Outcome, Registry};
use crate::experiment::{Trials, Variant};
use crate::games::slider::Slider;
use crate::games::slider::dataset::{self, NamedPuzzle};
use crate::search::Limits;
use crate::{Error, Result, RunOptions, runner};

#[derive(clap::Args)]
pub struct Serve {
    /// A solver that `harness solvers` lists, such as 'astar(weight=2)'
    solver: String,
}

pub fn serve(args: Serve, solvers: &Registry<Slider>) -> Result<()> {
    let variant =
        Variant::of_label(&args.solver, Limits::default(), solvers).map_err(Error::Input)?;
    let puzzle = dataset::read_puzzle(Path::new("/dev/stdin"))?;
    let trials = Trials {
        variant: Arc::new(variant),
        inputs: [Arc::new(NamedPuzzle::new("stdin".into(), puzzle))].into(),
    };
    let row = runner::compute(&trials, &RunOptions::default(), &mut |_| {})?.remove(0);
    if let Some(expanded) = row.expanded {
        say(format!("expanded={expanded}"))?;
    }
    match row.outcome {
        Outcome::Solved => say(row.game.moves.as_deref().unwrap_or_default()),
        Outcome::Unsolvable => say("unsolvable"),
        outcome if outcome.is_fault() => Err(Error::Failed(
            row.detail.as_deref().unwrap_or_default().into(),
        )),
        _ => say("gave up"),
    }
}
