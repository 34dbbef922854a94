//! `harness slider solve`.

use std::path::PathBuf;
use std::sync::Arc;

use crate::cli::args::{key_and_value, threads};
use crate::cli::console::{self, note, say};
use crate::cli::progress::Meter;
use crate::cli::{Passed, interrupt};
use crate::domain::{Outcome, RowOf};
use crate::experiment::draft::named_variant;
use crate::experiment::{Trials, Variant};
use crate::games::slider::dataset::{self, NamedPuzzle};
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
    /// A solver such as 'astar(weight=2)', FILE.py:FUNCTION, or a command such as ./bot [default:
    /// bidirectional, and anytime where a proof is out of reach]
    #[arg(long, value_name = "VARIANT")]
    solver: Option<String>,
    /// One of a bot's keys, as in an experiment file
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value, requires = "solver")]
    set: Vec<(String, String)>,
    /// The time for each puzzle
    #[arg(long, value_name = "N", value_parser = seconds)]
    seconds: Option<f64>,
    /// Where the CSV goes [default: stdout]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Threads to use; with far fewer puzzles, several share each one [default: one for each core]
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
    let jobs = runner::thread_count(args.jobs);
    let variant = |text: &str, puzzles: usize| {
        let limits = Limits {
            seconds: args.seconds,
            threads: jobs.checked_div(puzzles).filter(|&each| each > 1),
            ..Limits::default()
        };
        named_variant(text, &args.set, limits, &solvers.slider)
            .map_err(|cause| Error::Input(format!("--solver: {cause}")))
    };
    // The fallback starts with a try at a proof, and shares out a puzzle's time by itself.
    let default = if args.seconds.is_some() {
        FALLBACK
    } else {
        PROVER
    };
    let solver = args.solver.as_deref().unwrap_or(default);
    // A mistyped solver is refused before a large dataset is read.
    variant(solver, jobs)?;
    if let Some(output) = &args.output {
        super::check_output(output, &args.dataset)?;
    }
    let puzzles: Vec<_> = dataset::load(&args.dataset)?
        .into_iter()
        .map(Arc::new)
        .collect();
    let options = RunOptions {
        jobs: args.jobs,
        cancel,
        ..RunOptions::default()
    };

    let first = variant(solver, puzzles.len())?;
    let mut rows = try_all(first, puzzles.iter(), &options)?;
    let unproven: Vec<_> = (0..rows.len())
        .filter(|&index| rows[index].outcome == Outcome::StateLimit)
        .collect();
    if args.solver.is_none() && args.seconds.is_none() && !unproven.is_empty() {
        let count = counted(unproven.len(), "puzzle");
        note(format!(
            "No proof fits in memory for {count}, so {FALLBACK} takes over."
        ));
        let rest = unproven.iter().map(|&index| &puzzles[index]);
        for (&index, row) in
            unproven
                .iter()
                .zip(try_all(variant(FALLBACK, unproven.len())?, rest, &options)?)
        {
            rows[index] = row;
        }
    }

    name_doubtful(&rows);
    let games = rows.iter().map(|row| &row.game);
    let csv = submission::render(
        games.map(|game| (&*game.filename, game.moves.as_deref().unwrap_or_default())),
    );
    if let Some(output) = &args.output {
        files::write(output, csv)?;
        say(format!("{} Wrote {}", summary(&rows), output.display()))?;
    } else if console::print(csv)? {
        note(summary(&rows));
    }
    Ok(!rows.iter().any(|row| row.outcome.is_fault()))
}

/// The puzzles are sorted by name, and so are the rows.
fn try_all<'a>(
    variant: Arc<Variant<Slider>>,
    puzzles: impl Iterator<Item = &'a Arc<NamedPuzzle>>,
    options: &RunOptions,
) -> Result<Vec<RowOf<Slider>>> {
    let trials = Trials {
        variant,
        inputs: puzzles.cloned().collect(),
    };
    let mut meter = Meter::new();
    let mut rows = runner::compute(&trials, options, &mut |progress| {
        meter.show_trials(progress)
    })?;
    rows.sort_by(|a, b| a.game.filename.cmp(&b.game.filename));
    Ok(rows)
}

/// Names the puzzles without an answer, and the answers that were left without their proof.
fn name_doubtful(rows: &[RowOf<Slider>]) {
    let bound = |row: &RowOf<Slider>| {
        row.metric(LOWER_BOUND)
            .map(|moves| format!("; at least {moves} are needed"))
    };
    for row in rows
        .iter()
        .filter(|row| !row.outcome.is_success())
        .take(MOST_NAMED)
    {
        note(format!("{}: {}", row.game.filename, row.outcome));
    }
    let unproven = rows.iter().filter(|row| !row.game.optimal);
    let described = unproven.filter_map(|row| Some((row, row.game.length?, bound(row)?)));
    for (row, length, bound) in described.take(MOST_NAMED) {
        note(format!(
            "{}: {length} moves, not proven shortest{bound}",
            row.game.filename
        ));
    }
}

fn summary(rows: &[RowOf<Slider>]) -> String {
    let lengths = || rows.iter().map(|row| row.game.length);
    format!(
        "Solved {} of {}, for a score of {}. Proven shortest: {}.",
        grouped(lengths().flatten().count()),
        counted(rows.len(), "puzzle"),
        grouped(scoring::score(lengths(), scoring::DEFAULT_PENALTY)),
        grouped(rows.iter().filter(|row| row.game.optimal).count())
    )
}
