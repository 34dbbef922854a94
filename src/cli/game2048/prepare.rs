//! `harness 2048 prepare`.

use std::path::PathBuf;

use crate::cli::args::threads;
use crate::cli::console::{note, say};
use crate::cli::interrupt;
use crate::cli::progress::Meter;
use crate::games::game2048::solvers::tablebase::{self, Format, Progress, Size};
use crate::words::grouped;
use crate::{Error, Result, runner};

#[derive(clap::Args)]
pub struct Prepare {
    /// The file of tables; an unfinished one is completed
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Larger tables play better
    #[arg(long, default_value = "small")]
    size: Size,
    /// Threads to use [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = threads())]
    jobs: Option<usize>,
}

pub fn prepare(args: Prepare) -> Result<()> {
    const FAREWELL: &str = "Interrupted. The work so far is saved; run the same command to resume.";
    let cancel = interrupt::catch(Some(interrupt::GRACE), Some(FAREWELL))?;
    let threads = rayon::ThreadPoolBuilder::new()
        .num_threads(runner::thread_count(args.jobs))
        .build()
        .map_err(|cause| Error::Failed(format!("cannot start threads: {cause}")))?;
    let mut meter = Meter::new();
    let watch = move |progress: &Progress| show(&mut meter, progress);
    let write = || tablebase::write_tables(&args.output, args.size, &cancel, watch);
    let contents = threads.install(write)?;
    if contents.format != Format::NEWEST {
        note("This file has an older format. One under a new name gives better play.");
    }
    say(format!(
        "Tables: {} ({} boards)",
        args.output.display(),
        grouped(contents.board_count())
    ))
}

/// The share is of the work that this run has to do.
fn show(meter: &mut Meter, progress: &Progress) {
    let solved = progress.boards - progress.reused_boards;
    let share = solved as f64 / (progress.total_boards - progress.reused_boards).max(1) as f64;
    let tile = progress.formation.target_tile();
    let locked = progress.formation.locked_count();
    meter.show(share, &format!("making {tile} beside {locked} large tiles"));
}
