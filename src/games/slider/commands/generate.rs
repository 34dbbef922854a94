//! `harness slider generate`.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;

use crate::cli::args::seeds;
use crate::cli::console::{note, say};
use crate::cli::interrupt;
use crate::games::slider::recipe;
use crate::words::counted;
use crate::{Error, Result, files};

#[derive(clap::Args)]
pub struct Generate {
    /// The folder to write to
    dir: PathBuf,
    /// How many puzzles
    #[arg(long, value_name = "N", default_value_t = recipe::DEFAULT_COUNT)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::from(1..=recipe::MAX_COUNT as u64))]
    count: usize,
    /// The recipe's seed
    #[arg(long, value_name = "N", default_value_t = recipe::DEFAULT_SEED, value_parser = seeds())]
    seed: u64,
    /// Write into a folder that holds files
    #[arg(long)]
    force: bool,
}

pub fn generate(args: Generate) -> Result<()> {
    let Generate {
        dir,
        count,
        seed,
        force,
    } = args;
    if dir.exists() && !dir.is_dir() {
        return Err(Error::in_file(&dir, "is a file; name a folder"));
    }
    let file_count = || files::list(&dir).map_or(0, |entries| entries.len());
    if file_count() > 0 && !force {
        return Err(Error::in_file(
            &dir,
            "already holds files; --force writes among them",
        ));
    }
    interrupt::catch(Some(Duration::ZERO), None)?;
    for named in recipe::generate(count, seed) {
        files::write(&dir.join(&*named.name), named.puzzle.to_string())?;
    }
    if file_count() > count {
        let others = counted(file_count() - count, "other file");
        note(format!(
            "warning: the folder also holds {others} from before"
        ));
    }
    say(format!(
        "Wrote {} to {}",
        counted(count, "puzzle"),
        dir.display()
    ))
}
