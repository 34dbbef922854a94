//! `harness 2048 serve`.

use std::hash::BuildHasher;
use std::io;

use rustc_hash::FxBuildHasher;

use crate::cli::console;
use crate::domain::Registry;
use crate::experiment::Variant;
use crate::games::game2048::play::Position;
use crate::games::game2048::{Board, Game2048, engine};
use crate::search::Limits;
use crate::{Context, Error, Result};

#[derive(clap::Args)]
pub struct Serve {
    /// A solver that `harness solvers` lists, such as 'expectimax(depth=3)'
    solver: String,
}

pub fn serve(args: Serve, solvers: &Registry<Game2048>) -> Result<()> {
    let variant =
        Variant::of_label(&args.solver, Limits::default(), solvers).map_err(Error::Input)?;
    let mut player = engine::player(&*variant.engine);
    for line in io::stdin().lines() {
        let line = line.map_err(|cause| Error::Input(format!("stdin: {cause}")))?;
        let board = Board::parse_any_size(&line)?;
        engine::check_size(&variant.spec, board.size()).map_err(Error::Input)?;
        // Ties are broken by the board, so that a game repeats.
        let key = FxBuildHasher.hash_one(board.tiles());
        let appraisal = player.appraise(Position { board, key }, &mut Context::default());
        let appraisal = appraisal.map_err(|stop| Error::Failed(stop.to_string()))?;
        let direction = appraisal.choice((key >> 32) as u32);
        let direction =
            direction.ok_or_else(|| Error::Input(format!("no move is legal on {board}")))?;
        console::say(direction.letter().to_string())?;
    }
    Ok(())
}
