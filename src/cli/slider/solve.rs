//! `harness slider solve`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::cli::args::threads;
use crate::cli::console::{self, note, say};
use crate::cli::progress::Meter;
use crate::cli::{Passed, interrupt};
use crate::domain::{Input, Label, Outcome, Row};
use crate::experiment::{Trials, Variant};
use crate::games::slider::dataset::{self, NamedPuzzle};
use crate::games::slider::record::{self, FILENAME, LENGTH, OPTIMAL};
use crate::games::slider::solvers::LOWER_BOUND;
use crate::games::slider::{Slider, scoring, submission};
use crate::search::Limits;
use crate::words::{counted, grouped};
use crate::{Error, Result, RunOptions, Solvers, files, runner};

/// The unsolved puzzles that are named, and likewise the unproven answers.
const MOST_NAMED: usize = 100;
const PROVER: &str = "bidirectional";
const FALLBACK: &str = "anytime";

#[derive(clap::Args)]
pub struct Solve {
    /// A folder, a zip or one puzzle file
    dataset: PathBuf,
    /// The solver, such as 'astar(weight=2)' [default: bidirectional, and anytime where a proof is
    /// out of reach]
    #[arg(long, value_name = "VARIANT")]
    solver: Option<String>,
    /// The time for each puzzle
    #[arg(long, value_name = "N", value_parser = seconds)]
    seconds: Option<f64>,
    /// Where the CSV goes [default: stdout]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Threads to use [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = threads())]
    jobs: Option<usize>,
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    let seconds = text
        .parse()
        .ok()
        .filter(|seconds| (0.001..=1e9).contains(seconds));
    seconds.ok_or("give a number of seconds, from 0.001 up")
}

pub fn solve(args: Solve, solvers: &Solvers) -> Result<Passed> {
    let farewell = "Interrupted. No submission was written.";
    let cancel = interrupt::catch(Some(interrupt::GRACE), Some(farewell))?;
    let limits = Limits {
        seconds: args.seconds,
        ..Limits::default()
    };
    let variant = |label: &str| {
        variant_of(label, limits, solvers)
            .map_err(|cause| Error::Input(format!("--solver: {cause}")))
    };
    // The fallback starts with a try at a proof, and shares out a puzzle's time by itself.
    let default = if args.seconds.is_some() {
        FALLBACK
    } else {
        PROVER
    };
    let first = variant(args.solver.as_deref().unwrap_or(default))?;
    if let Some(output) = &args.output {
        super::check_output(output, &args.dataset)?;
    }
    let puzzles = Vec::from_iter(dataset::load(&args.dataset)?.into_iter().map(Arc::new));
    let options = RunOptions {
        jobs: args.jobs,
        cancel,
        ..RunOptions::default()
    };

    let mut rows = try_all(first, puzzles.iter(), &options)?;
    let unproven =
        Vec::from_iter((0..rows.len()).filter(|&index| rows[index].outcome == Outcome::StateLimit));
    if args.solver.is_none() && args.seconds.is_none() && !unproven.is_empty() {
        let count = counted(unproven.len(), "puzzle");
        note(format!(
            "No proof fits in memory for {count}, so {FALLBACK} takes over."
        ));
        let rest = unproven.iter().map(|&index| &puzzles[index]);
        for (&index, row) in unproven
            .iter()
            .zip(try_all(variant(FALLBACK)?, rest, &options)?)
        {
            rows[index] = row;
        }
    }

    name_doubtful(&rows);
    let csv = submission::render(rows.iter().map(record::submitted));
    if let Some(output) = &args.output {
        files::write(output, csv)?;
        say(format!("{} Wrote {}", summary(&rows), output.display()))?;
    } else if console::print(csv)? {
        note(summary(&rows));
    }
    Ok(!rows.iter().any(|row| row.outcome.is_fault()))
}

fn variant_of(label: &str, limits: Limits, solvers: &Solvers) -> Result<Variant, String> {
    let label: Label = label.parse()?;
    let solver = solvers.find(&Slider, &label.name)?;
    Variant::of_solver(&Slider, solver, &label, limits, Path::new(""))
}

/// The puzzles are sorted by name, and so are the rows.
fn try_all<'a>(
    variant: Variant,
    puzzles: impl Iterator<Item = &'a Arc<NamedPuzzle>>,
    options: &RunOptions,
) -> Result<Vec<Row>> {
    let trials = Trials {
        variant: Arc::new(variant),
        inputs: puzzles
            .map(|named| Arc::clone(named) as Arc<dyn Input>)
            .collect(),
    };
    let mut meter = Meter::new();
    runner::compute(trials, options, &mut |progress| meter.show_trials(progress))
}

/// Names the puzzles without an answer, and the answers that were left without their proof.
fn name_doubtful(rows: &[Row]) {
    let bound = |row: &Row| {
        row.metric(LOWER_BOUND)
            .map(|moves| format!("; at least {moves} are needed"))
    };
    for row in rows
        .iter()
        .filter(|row| !row.outcome.is_success())
        .take(MOST_NAMED)
    {
        note(format!("{}: {}", row.get(FILENAME), row.outcome));
    }
    let unproven = rows.iter().filter(|row| !row.get(OPTIMAL));
    let described = unproven.filter_map(|row| Some((row, row.get(LENGTH)?, bound(row)?)));
    for (row, length, bound) in described.take(MOST_NAMED) {
        note(format!(
            "{}: {length} moves, not proven shortest{bound}",
            row.get(FILENAME)
        ));
    }
}

fn summary(rows: &[Row]) -> String {
    let lengths = || rows.iter().map(|row| row.get(LENGTH));
    format!(
        "Solved {} of {}, for a score of {}. Proven shortest: {}.",
        grouped(lengths().flatten().count()),
        counted(rows.len(), "puzzle"),
        grouped(scoring::score(lengths(), scoring::DEFAULT_PENALTY)),
        grouped(rows.iter().filter(|row| row.get(OPTIMAL)).count())
    )
}
