//! `harness slider`.

mod generate;
mod play;
mod score;
mod serve;
mod solve;

use std::path::Path;

use clap::Parser;

use crate::cli::{Passed, setup};
use crate::games::slider::dataset;
use crate::{Error, Result, Solvers};

/// Generate, solve, score and play Tile-Slider puzzles
#[derive(Parser)]
#[command(name = "slider")]
#[command(after_help = "Example:\n  harness slider solve dataset.zip --output submission.csv")]
pub enum Command {
    /// Write puzzles from the challenge's seeded recipe, or harder ones
    #[command(
        after_help = "Example:\n  harness slider generate dataset --count 100\n  \
        harness slider generate hard --count 40 --size 40 --density 0.2 --tiles 6,8 --colours 2"
    )]
    Generate(generate::Generate),
    /// Solve a dataset and write the challenge's CSV
    #[command(after_help = "Example:\n  harness slider solve dataset.zip --output submission.csv")]
    Solve(solve::Solve),
    /// Let a solver play as an outside program: a puzzle on stdin, and its moves on stdout
    #[command(after_help = "Example:\n  harness slider serve astar < dataset/0001.txt")]
    Serve(serve::Serve),
    /// Replay a submission, list its faults and give its score
    #[command(after_help = "Example:\n  harness slider score dataset.zip submission.csv")]
    Score(score::Score),
    /// Play a puzzle, or show the steps of some moves
    #[command(after_help = "Example:\n  harness slider play dataset/0001.txt ULDR --svg steps.svg")]
    Play(play::Play),
}

impl Command {
    pub fn run(self, solvers: &Solvers) -> Result<Passed> {
        match self {
            Self::Generate(args) => generate::generate(args).map(|()| true),
            Self::Solve(args) => solve::solve(args, solvers),
            Self::Serve(args) => serve::serve(args, &solvers.slider).map(|()| true),
            Self::Score(args) => score::score(args),
            Self::Play(args) => play::play(args).map(|()| true),
        }
    }
}

/// Fails if writing `output` would destroy `input`, or cannot work.
fn check_output(output: &Path, input: &Path) -> Result<()> {
    setup::check_new_file(output, true, "")?;
    let (Ok(real_output), Ok(real_input)) = (output.canonicalize(), input.canonicalize()) else {
        return Ok(());
    };
    let is_among_puzzles =
        real_output.starts_with(&real_input) && dataset::may_be_puzzle(&real_output);
    if real_output == real_input || is_among_puzzles {
        return Err(Error::in_file(
            output,
            "is also the input; name another file",
        ));
    }
    Ok(())
}
