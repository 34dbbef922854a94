//! `harness slider solve`.

use std::path::PathBuf;
use std::sync::Arc;

use crate::cli::args::threads;
use crate::cli::console::{self, note, say};
use crate::cli::progress::Meter;
use crate::cli::{Passed, interrupt};
use crate::domain::{Input, Row};
use crate::experiment::{Trials, Variant};
use crate::games::slider::record::{self, FILENAME, LENGTH};
use crate::games::slider::{Slider, dataset, scoring, submission};
use crate::words::{counted, grouped};
use crate::{Error, Result, RunOptions, Solvers, files, runner};

/// The unsolved puzzles that are named.
const MOST_NAMED: usize = 20;

#[derive(clap::Args)]
pub struct Solve {
    /// A folder, a zip or one puzzle file
    dataset: PathBuf,
    /// The solver, such as 'astar(weight=2)'
    #[arg(long, value_name = "VARIANT", default_value = "bidirectional")]
    solver: String,
    /// Where the CSV goes [default: stdout]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Threads to use [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = threads())]
    jobs: Option<usize>,
}

pub fn solve(args: Solve, solvers: &Solvers) -> Result<Passed> {
    let farewell = "Interrupted. No submission was written.";
    let cancel = interrupt::catch(Some(interrupt::GRACE), Some(farewell))?;
    let variant = Variant::of_label(&Slider, &args.solver, solvers)
        .map_err(|cause| Error::Input(format!("--solver: {cause}")))?;
    if let Some(output) = &args.output {
        super::check_output(output, &args.dataset)?;
    }
    let puzzles = dataset::load(&args.dataset)?.into_iter();
    let trials = Trials {
        variant: Arc::new(variant),
        inputs: puzzles
            .map(|named| Arc::new(named) as Arc<dyn Input>)
            .collect(),
    };

    let options = RunOptions {
        jobs: args.jobs,
        cancel,
        ..RunOptions::default()
    };
    let mut meter = Meter::new();
    let rows = runner::compute(trials, &options, &mut |progress| {
        meter.show_trials(progress)
    })?;
    drop(meter);

    let unsolved = rows.iter().filter(|row| !row.outcome.is_success());
    for row in unsolved.take(MOST_NAMED) {
        note(format!("{}: {}", row.get(FILENAME), row.outcome));
    }
    let csv = submission::render(rows.iter().map(record::submitted));
    if let Some(output) = &args.output {
        files::write(output, csv)?;
        say(format!("{} Wrote {}", summary(&rows), output.display()))?;
    } else if console::print(csv)? {
        note(summary(&rows));
    }
    Ok(!rows.iter().any(|row| row.outcome.is_fault()))
}

fn summary(rows: &[Row]) -> String {
    let lengths = || rows.iter().map(|row| row.get(LENGTH));
    format!(
        "Solved {} of {}, for a score of {}.",
        grouped(lengths().flatten().count()),
        counted(rows.len(), "puzzle"),
        grouped(scoring::score(lengths(), scoring::DEFAULT_PENALTY))
    )
}
