//! `harness 2048 moves`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use crate::analysis::find_variant;
use crate::cli::console::say;
use crate::cli::{args, inspect, interrupt, setup};
use crate::games::game2048::adviser::Adviser;
use crate::games::game2048::moves;
use crate::words::counted;
use crate::{Error, Result, Solvers, store};

#[derive(clap::Args)]
pub struct Moves {
    /// A results folder
    results: PathBuf,
    /// A variant's label
    variant: String,
    /// The parquet file to write
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    /// The games to take [default: all]
    #[arg(long, value_name = "N", value_delimiter = ',', value_parser = args::seeds())]
    seed: Vec<u64>,
    /// Add what this solver, FILE.py:FUNCTION or command makes of each board
    #[arg(long, value_name = "VARIANT")]
    judge: Option<String>,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

pub fn moves(args: Moves, solvers: &Solvers) -> Result<()> {
    interrupt::catch(Some(Duration::ZERO), None)?;
    setup::check_new_file(&args.output, args.force, "--force replaces it")?;
    let results = inspect::open_newest(&args.results, solvers)?;
    let group = find_variant(&results, &args.variant, &solvers.game2048)?;
    let stored: BTreeSet<u64> = group
        .rows
        .iter()
        .filter_map(|row| row.input_seed())
        .collect();
    let wanted: BTreeSet<u64> = args.seed.into_iter().collect();
    if let (Some(seed), Some(first), Some(last)) = (
        wanted.difference(&stored).next(),
        stored.first(),
        stored.last(),
    ) {
        let cause = format!(
            "{} has no game with seed {seed}; its seeds are from {first} to {last}",
            group.label()
        );
        return Err(Error::in_file(&results.folder, cause));
    }
    let mut rows = group.rows.to_vec();
    rows.retain(|row| {
        wanted.is_empty() || row.input_seed().is_some_and(|seed| wanted.contains(&seed))
    });

    let adviser = |judge: &String| Adviser::new("--judge", judge, &[], &solvers.game2048);
    let judge = args.judge.as_ref().map(adviser).transpose()?;
    store::export(&args.output, moves::frames(&group, &rows, judge.as_ref())?)?;
    say(format!(
        "Wrote the moves of {} to {}.",
        counted(rows.len(), "game"),
        args.output.display()
    ))
}
