//! `harness run`.

use std::collections::BTreeSet;
use std::path::Path;

use super::console::{self, note, say};
use super::events::{self, Event};
use super::progress::{self, Meter};
use super::{Passed, allocator, args, inspect, interrupt};
use crate::experiment::{FILE_LIMIT, Flags};
use crate::report::{Length, Table, numbers};
use crate::runner::{Plans, Rounds, Runner, Shard};
use crate::words::{counted, grouped};
use crate::{Error, Result, RunOptions, Solvers, files};

pub const RESUME_ADVICE: &str =
    "Interrupted. Finished trials are stored; run the same command again to resume.";

/// Large tables, datasets and builds take a while.
pub fn load(path: &Path, solvers: &Solvers, flags: Flags) -> Result<Plans> {
    const LOADING: &str = "Reading, generating or building what the experiment needs…";
    progress::if_slow(LOADING, || solvers.load(path, flags))
}

/// It counts as the file `experiment` in the current folder.
fn load_from_stdin(solvers: &Solvers, flags: Flags) -> Result<Plans> {
    let path = Path::new("experiment");
    let text = files::read_text_from(std::io::stdin(), FILE_LIMIT);
    let text = text.map_err(|cause| Error::in_file(path, cause))?;
    Plans::parse(text, path, &solvers.readers(), flags)
}

pub fn run(args: args::Run, solvers: &Solvers) -> Result<Passed> {
    let cancel = interrupt::catch(Some(interrupt::GRACE), Some(farewell(&args)))?;
    let flags = Flags {
        runs: args.runs,
        is_built: args.submission.is_some(),
        ..Flags::default()
    };
    let experiment = match args.experiment == Path::new("-") {
        true => load_from_stdin(solvers, flags)?,
        false => load(&args.experiment, solvers, flags)?,
    };
    let options = RunOptions {
        results: args.folders.results,
        jobs: args.jobs,
        fresh: args.fresh,
        retry: args.retry,
        reuse: args.reuse,
        submission: args.submission,
        cancel,
    };
    if args.dry_run {
        dry_run(&Rounds::read(&experiment, &options, args.shard)?)?;
        return Ok(true);
    }
    let default = || files::folder_named("report", &experiment.name);
    let report_folder = args.folders.report.unwrap_or_else(default);
    if args.shard.is_none() {
        solvers.check_report_folder(&report_folder)?;
    }
    let (runner, faults) = compute(&experiment, &options, args.shard)?;
    if let Some(shard) = args.shard {
        say_shard_is_stored(shard, &runner)?;
        return Ok(faults == 0);
    }
    let results = runner.write_tables()?;
    let printed = solvers.write_report(&results, &report_folder, Length::Full)?;
    inspect::say_report(printed, &results, &report_folder)?;
    Ok(results.faults() == 0)
}

/// Computes what is missing. With the runner comes the number of trials whose solver is at fault.
pub fn compute<'a>(
    experiment: &'a Plans,
    options: &'a RunOptions,
    shard: Option<Shard>,
) -> Result<(Runner<'a>, usize)> {
    let warnings: BTreeSet<&str> = experiment
        .plans
        .iter()
        .flat_map(|plan| plan.warnings())
        .collect();
    for warning in warnings {
        note(format!("warning: {warning}"));
    }
    let mut runner = Runner::start(experiment, options, shard)?;
    let results = &runner.rounds.folder().to_string_lossy();
    Event::Started { results }.send();
    announce(&runner.rounds);
    let reused_faults = runner.rounds.counts().invalid;
    let mut meter = Meter::new();
    if meter.is_drawn() {
        runner.tell_standings();
    }
    let new_faults = runner.compute(&mut |progress| meter.show_trials(progress))?;
    allocator::return_freed_memory();
    Ok((runner, reused_faults + new_faults))
}

pub fn say_shard_is_stored(shard: Shard, runner: &Runner) -> Result<()> {
    let folder = inspect::shown(runner.rounds.folder());
    say(if runner.rounds.is_adaptive() {
        format!(
            "Shard {shard} of this round is stored in {folder}. Once all its shards are, run them \
             again for the next round."
        )
    } else {
        format!(
            "Shard {shard} is stored in {folder}. Run the experiment without --shard to merge and \
             report."
        )
    })
}

fn farewell(args: &args::Run) -> &'static str {
    if args.fresh {
        "Interrupted. Finished trials are stored; run the command again, without --fresh, to \
         resume."
    } else {
        RESUME_ADVICE
    }
}

fn in_words(rounds: &Rounds) -> String {
    let counts = rounds.counts();
    let trials = counted(counts.trials, "trial");
    let more = if rounds.is_adaptive() {
        " in this round"
    } else {
        ""
    };
    let (stored, left) = (grouped(counts.stored()), grouped(counts.left));
    format!("{trials}: {stored} stored, {left} left{more}")
}

/// Says what is reused, and on what grounds.
fn announce(rounds: &Rounds) {
    let counts = rounds.counts();
    events::note_step(in_words(rounds));
    explain_losses(rounds);
    for (count, outcome) in [
        (counts.timed_out, "time_limit row"),
        (counts.out_of_memory, "memory_limit row"),
        (counts.invalid, "invalid row"),
    ] {
        if count > 0 {
            note(format!(
                "Reusing {}; --retry computes those again.",
                counted(count, outcome)
            ));
        }
    }
    let reused = rounds
        .variants()
        .into_iter()
        .filter(|counted| counted.counts.stored() > 0);
    let watched = reused.flat_map(|counted| &counted.spec.watched);
    let mut paths: BTreeSet<String> = watched.map(|file| file.path.clone()).collect();
    let grounds = rounds.grounds();
    paths.extend(grounds.unchanged);
    if counts.stored() > 0 && !paths.is_empty() {
        note(format!(
            "Reusing rows whose files are unchanged: {}",
            listed(paths)
        ));
    }
    if !grounds.rewritten.is_empty() {
        note(format!(
            "Not compared, since the program itself rewrites them: {}. After an edit, use --fresh.",
            listed(grounds.rewritten)
        ));
    }
}

/// Says why stored rows are not reused.
pub fn explain_losses(rounds: &Rounds) {
    const WORTH_REUSING: f64 = 60.0;
    for damage in rounds.damage() {
        note(format!("warning: {damage}"));
    }
    let grounds = rounds.grounds();
    if !grounds.changed.is_empty() {
        note(format!(
            "Changed since their rows were stored: {}",
            listed(grounds.changed)
        ));
    }
    if !grounds.edits.is_empty() {
        note(format!(
            "The unfinished run's outside programs start again, since these have changed: {}",
            listed(grounds.edits)
        ));
    }
    if grounds.repeated_seconds > WORTH_REUSING {
        note(format!(
            "Playing {} of outside programs again, which took {}. If nothing that they depend on \
             has changed, --reuse or `reuse: true` keeps their rows.",
            counted(grounds.repeated_trials, "trial"),
            numbers::duration(grounds.repeated_seconds)
        ));
    }
}

fn listed(names: BTreeSet<String>) -> String {
    const MOST_NAMED: usize = 10;
    let unnamed = names.len().saturating_sub(MOST_NAMED);
    let named: Vec<String> = names.into_iter().take(MOST_NAMED).collect();
    match unnamed {
        0 => named.join(", "),
        _ => format!("{} and {} more", named.join(", "), grouped(unnamed)),
    }
}

fn dry_run(rounds: &Rounds) -> Result<()> {
    explain_losses(rounds);
    for variants in rounds
        .variants()
        .chunk_by(|a, b| a.game.info().key == b.game.info().key)
    {
        let heading = format!("{} variant", variants[0].game.info().title);
        let table = Table::of(variants)
            .text(&heading, |row| &row.spec.label)
            .number("Trials", |row| grouped(row.counts.trials))
            .number("Stored", |row| grouped(row.counts.stored()))
            .number("Left", |row| grouped(row.counts.left))
            .text("Limits", |row| numbers::limits(row.spec.limits));
        console::print(table.build().text() + "\n")?;
    }
    say(in_words(rounds))
}
