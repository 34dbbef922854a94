//! `harness slider generate`, `solve` and `score`.

pub mod play;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use crate::cli::console::{self, note, say};
use crate::cli::progress::Meter;
use crate::cli::{Passed, args, interrupt, setup};
use crate::domain::Slider;
use crate::experiment::{Variant, VariantSpec};
use crate::games::slider::{dataset, recipe, scoring, submission};
use crate::words::{counted, grouped};
use crate::{Error, Result, RunOptions, Solvers, files, runner};

pub fn generate(args: args::Generate) -> Result<Passed> {
    if args.dir.exists() && !args.dir.is_dir() {
        return Err(Error::in_file(&args.dir, "is a file; name a folder"));
    }
    let entries = || files::list(&args.dir).map_or(0, |entries| entries.len());
    if entries() > 0 && !args.force {
        return Err(Error::in_file(
            &args.dir,
            "already holds files; --force writes among them",
        ));
    }
    interrupt::catch(Some(Duration::ZERO), None)?;
    recipe::generate(args.count, args.seed).try_for_each(|named| {
        files::write(&args.dir.join(&*named.name), named.puzzle.to_string())
    })?;
    if entries() > args.count {
        note(format!(
            "warning: the folder also holds {} from before",
            counted(entries() - args.count, "other file")
        ));
    }
    say(format!(
        "Wrote {} to {}",
        counted(args.count, "puzzle"),
        args.dir.display()
    ))
    .map(|()| true)
}

pub fn solve(args: args::Solve, solvers: &Solvers) -> Result<Passed> {
    let cancel = interrupt::catch(
        Some(interrupt::GRACE),
        Some("Interrupted. No submission was written."),
    )?;
    let refused = |cause: String| Error::Input(format!("--solver: {cause}"));
    let (entry, params) = solvers.resolve::<Slider>(&args.solver).map_err(refused)?;
    let engine = (entry.prepare)(&params, Path::new(""))
        .map_err(refused)?
        .engine;
    let variant = Variant::new(
        VariantSpec {
            label: args.solver.as_str().into(),
            params,
            ..VariantSpec::default()
        },
        engine,
    );
    if let Some(output) = &args.output {
        check_output(output, &args.dataset)?;
    }
    let puzzles = Vec::from_iter(dataset::load(&args.dataset)?.into_iter().map(Arc::new));

    let mut meter = Meter::new();
    let options = RunOptions {
        jobs: args.jobs,
        cancel,
        ..RunOptions::default()
    };
    let rows = runner::compute(&variant, &puzzles, &options, &mut |progress| {
        meter.show_trials(progress)
    })?;
    drop(meter);
    let csv = submission::render(rows.iter().map(|row| row.game.submitted()));
    let unsolved = Vec::from_iter(rows.iter().filter(|row| !row.outcome.is_success()));
    let score = scoring::score(
        rows.iter().map(|row| row.game.length),
        scoring::DEFAULT_PENALTY,
    );
    let summary = format!(
        "Solved {} of {}, for a score of {}.",
        grouped(rows.len() - unsolved.len()),
        counted(rows.len(), "puzzle"),
        grouped(score)
    );
    unsolved
        .iter()
        .take(20)
        .for_each(|row| note(format!("{}: {}", row.game.filename, row.outcome)));
    match &args.output {
        Some(output) => files::write(output, csv)
            .and_then(|()| say(format!("{summary} Wrote {}", output.display())))?,
        None if console::print(csv)? => note(summary),
        None => {}
    }
    Ok(!unsolved.iter().any(|row| row.outcome.is_fault()))
}

/// Fails if writing `output` would destroy `input`, or cannot work.
pub fn check_output(output: &Path, input: &Path) -> Result<()> {
    setup::check_new_file(output, true, "")?;
    match output.canonicalize().ok().zip(input.canonicalize().ok()) {
        Some((output_path, input))
            if output_path == input
                || output_path.starts_with(&input) && dataset::is_puzzle(&output_path) =>
        {
            Err(Error::in_file(
                output,
                "is also the input; name another file",
            ))
        }
        _ => Ok(()),
    }
}

pub fn score(args: args::Score) -> Result<Passed> {
    let (entries, file) = (
        submission::read(&args.submission)?,
        args.submission.display().to_string(),
    );
    let verdict = scoring::judge(
        &dataset::load(&args.dataset)?,
        &entries,
        args.penalty,
        &file,
    )?;
    if args.json {
        console::say_json(&verdict)?;
    } else {
        for problem in verdict.problems.iter().chain(&verdict.ignored) {
            let line = problem
                .line
                .map(|line| format!(":{line}"))
                .unwrap_or_default();
            say(format!(
                "{file}{line}: {}: {}",
                problem.filename, problem.reason
            ))?;
        }
        say(format!(
            "Solved: {} of {}",
            grouped(verdict.solved),
            counted(verdict.puzzles, "puzzle")
        ))?;
        say(format!("Score:  {}", grouped(verdict.score)))?;
    }
    Ok(verdict.problems.is_empty())
}
