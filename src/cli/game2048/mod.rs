//! `harness 2048`, and the `2048` program.

pub mod assignment;
mod hint;
mod moves;
mod prepare;
mod serve;
mod solve;
mod train;

use clap::Parser;

use crate::cli::Passed;
use crate::{Result, Solvers};

/// Get a hint for a 2048 board, list stored moves, or train or prepare a player
#[derive(Parser)]
#[command(name = "2048")]
#[command(after_help = "Example:\n  harness 2048 hint 2,4,0,0/0,0,0,0/0,8,0,0/0,0,0,2")]
pub enum Command {
    /// Show each move's value and risk on a board, and the choice
    #[command(after_help = "Example:\n  \
        harness 2048 hint 2,4,0,0/0,0,0,0/0,8,0,0/0,0,0,2 --solver 'expectimax(depth=3)'")]
    Hint(hint::Hint),
    /// Write stored games as a table, with a row for each move
    #[command(after_help = "Example:\n  harness 2048 moves results/bot bot --output moves.parquet")]
    Moves(moves::Moves),
    /// Let a solver play as an outside program: a board a line on stdin, and its move on stdout
    #[command(after_help = "Example:\n  harness eval \"harness 2048 serve 'expectimax(depth=2)'\"")]
    Serve(serve::Serve),
    /// Solve a small board, and say what perfect play scores on it
    #[command(after_help = "Example:\n  harness 2048 solve 3x3")]
    Solve(solve::Solve),
    /// Learn weights for the ntuple solver by self-play
    #[command(after_help = "Example:\n  harness 2048 train --output ntuple.weights --seconds 60")]
    Train(train::Train),
    /// Work out the tables for the tablebase solver
    #[command(after_help = "Example:\n  harness 2048 prepare --output 2048.tables")]
    Prepare(prepare::Prepare),
}

impl Command {
    pub fn run(self, solvers: &Solvers) -> Result<Passed> {
        match self {
            Self::Hint(args) => hint::hint(args, solvers)?,
            Self::Moves(args) => moves::moves(args, solvers)?,
            Self::Serve(args) => serve::serve(args, &solvers.game2048)?,
            Self::Solve(args) => solve::solve(args)?,
            Self::Train(args) => train::train(args)?,
            Self::Prepare(args) => prepare::prepare(args)?,
        }
        Ok(true)
    }
}
