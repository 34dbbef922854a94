//! `harness slider generate`.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;

use crate::cli::args::seeds;
use crate::cli::console::{note, say};
use crate::cli::interrupt;
use crate::games::slider::Puzzle;
use crate::games::slider::recipe::{self, Recipe};
use crate::words::counted;
use crate::{Error, Result, files};

#[derive(clap::Args)]
pub struct Generate {
    /// The folder to write to
    dir: PathBuf,
    /// How many puzzles
    #[arg(long, value_name = "N", default_value_t = recipe::DEFAULT_COUNT)]
    #[arg(value_parser = up_to(recipe::MAX_COUNT))]
    count: usize,
    /// The recipe's seed
    #[arg(long, value_name = "N", default_value_t = recipe::DEFAULT_SEED, value_parser = seeds())]
    seed: u64,
    /// The numbers of rows and of columns to choose from [default: 6, 20 or 40]
    #[arg(long, alias = "sizes", value_name = "N,…", value_delimiter = ',', value_parser = up_to(Puzzle::MAX_SIDE))]
    size: Vec<usize>,
    /// The shares of obstacles [default: 0.2, 0.3 or 0.4]
    #[arg(long, alias = "densities", value_name = "SHARE,…", value_delimiter = ',', value_parser = recipe::density)]
    density: Vec<f64>,
    /// The numbers of tiles [default: 2 to 5]
    #[arg(long, value_name = "N,…", value_delimiter = ',', value_parser = up_to(Puzzle::MAX_TILES))]
    tiles: Vec<usize>,
    /// The numbers of colours [default: one for each tile]
    #[arg(long, alias = "colors", value_name = "N,…", value_delimiter = ',', value_parser = up_to(Puzzle::MAX_TILES))]
    colours: Vec<usize>,
    /// Write into a folder that holds files
    #[arg(long)]
    force: bool,
}

fn up_to(most: usize) -> RangedU64ValueParser<usize> {
    (1..=most as u64).into()
}

pub fn generate(args: Generate) -> Result<()> {
    let Generate {
        dir,
        count,
        seed,
        force,
        ..
    } = args;
    let recipe = Recipe {
        sizes: args.size,
        densities: args.density,
        tiles: args.tiles,
        colours: args.colours,
    };
    recipe.check().map_err(Error::Input)?;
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
    for named in recipe.generate(count, seed) {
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
