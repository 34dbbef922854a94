//! `harness run`.

use std::collections::BTreeSet;
use std::path::Path;

use super::console::{self, note, say};
use super::progress::{self, Meter};
use super::{Passed, args, inspect, interrupt};
use crate::experiment::{FIXED_PARAMS, Search, VariantSpec};
use crate::report::{self, Table, numbers};
use crate::runner::{Rounds, Runner, Shard};
use crate::words::{counted, grouped};
use crate::{Experiment, Result, RunOptions, Solvers, external, files};

pub const RESUME_ADVICE: &str =
    "Interrupted. Finished trials are stored; run the same command again to resume.";

/// Large tables and datasets take a while.
pub fn load(path: &Path, solvers: &Solvers, search: Option<Search>) -> Result<Experiment> {
    const LOADING: &str = "Reading or generating what the experiment needs…";
    progress::if_slow(LOADING, || Experiment::load_for(path, solvers, search))
}

pub fn run(args: args::Run, solvers: &Solvers) -> Result<Passed> {
    let cancel = interrupt::catch(Some(interrupt::GRACE), Some(farewell(&args)))?;
    let experiment = load(&args.experiment, solvers, None)?;
    let options = RunOptions {
        results: args.folders.results,
        jobs: args.jobs,
        fresh: args.fresh,
        retry: args.retry,
        cancel,
    };
    if args.dry_run {
        dry_run(&Rounds::read(&experiment, &options, args.shard)?)?;
        return Ok(true);
    }
    let default = || files::folder_named("report", &experiment.name);
    let report_folder = args.folders.report.unwrap_or_else(default);
    if args.shard.is_none() {
        report::check_folder(&report_folder, experiment.games)?;
    }
    let (runner, faults) = compute(&experiment, &options, args.shard)?;
    if let Some(shard) = args.shard {
        say_shard_is_stored(shard, &runner)?;
        return Ok(faults == 0);
    }
    let results = runner.write_tables()?;
    inspect::write_report(&results, &report_folder)?;
    Ok(results.faults() == 0)
}

/// Computes what is missing. With the runner comes the number of trials whose solver is at fault.
pub fn compute<'a>(
    experiment: &'a Experiment,
    options: &'a RunOptions,
    shard: Option<Shard>,
) -> Result<(Runner<'a>, usize)> {
    warn_of_doubts(experiment);
    let mut runner = Runner::start(experiment, options, shard)?;
    announce(&runner.rounds);
    let reused_faults = runner.rounds.counts().invalid;
    let mut meter = Meter::new();
    let new_faults = runner.compute(&mut |progress| meter.show_trials(progress))?;
    Ok((runner, reused_faults + new_faults))
}

pub fn say_shard_is_stored(shard: Shard, runner: &Runner) -> Result<()> {
    let folder = runner.rounds.folder().display();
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

fn warn_of_doubts(experiment: &Experiment) {
    let variants = experiment.plans.iter().flat_map(|plan| &plan.variants);
    let specs = variants.map(|variant| &variant.spec);
    let programs = Vec::from_iter(specs.filter(|spec| spec.is_external()));
    for doubt in BTreeSet::from_iter(programs.iter().copied().flat_map(doubts)) {
        note(format!("warning: {doubt}"));
    }
    if !programs.is_empty() && !external::can_observe() {
        note(
            "warning: programs cannot be observed here, so their files are a guess from the \
             command; list any others under `inputs`",
        );
    }
}

/// What is likely, but not surely, a mistake in an outside program's entry.
fn doubts(spec: &VariantSpec) -> Vec<String> {
    let name = &spec.name;
    let Some(command) = spec.params.get("command") else {
        return Vec::new();
    };
    let variables = String::from_iter(spec.options.values().cloned());
    let command = command.to_string() + &variables;
    let mut doubts = Vec::new();
    for (key, _) in spec.params.iter() {
        let placeholder = format!("{{{key}}}");
        if !FIXED_PARAMS.contains(&key.as_str()) && !command.contains(&placeholder) {
            doubts.push(format!("the command of {name} does not use {placeholder}"));
        }
    }
    doubts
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
    note(in_words(rounds));
    explain_losses(rounds);
    for (count, outcome) in [
        (counts.timed_out, "time_limit row"),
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
        .filter(|counted| counted.counts.stored() > 0);
    let watched = reused.flat_map(|counted| &counted.variant.spec.watched);
    let mut paths = BTreeSet::from_iter(watched.map(|file| file.path.clone()));
    paths.extend(
        rounds
            .file_checks()
            .flat_map(|checks| checks.unchanged.clone()),
    );
    if counts.stored() > 0 && !paths.is_empty() {
        note(format!(
            "Reusing rows whose watched files are unchanged: {}",
            listed(paths)
        ));
    }
    let rewritten = BTreeSet::from_iter(
        rounds
            .file_checks()
            .flat_map(|checks| checks.rewritten.clone()),
    );
    if !rewritten.is_empty() {
        note(format!(
            "Not watched, since the program itself rewrites them: {}. After an edit, use --fresh.",
            listed(rewritten)
        ));
    }
    if rounds.file_checks().any(|checks| checks.has_guess) {
        note("For some rows the files are only a guess; --fresh computes them again.");
    }
}

/// Says why stored rows are not reused.
fn explain_losses(rounds: &Rounds) {
    for damage in rounds.damage() {
        note(format!("warning: {damage}"));
    }
    let changed = rounds.changed_files();
    if !changed.is_empty() {
        note(format!(
            "Changed since their rows were stored: {}",
            listed(changed)
        ));
    }
}

/// The files of installed packages are named only if there are no others.
fn listed(paths: BTreeSet<String>) -> String {
    const MOST_NAMED: usize = 30;
    const MOST_INSTALLED_NAMED: usize = 5;
    let mut paths = Vec::from_iter(paths);
    let is_installed = |path: &String| path.contains("site-packages/");
    paths.sort_by_key(is_installed);
    let own = paths.partition_point(|path| !is_installed(path));
    let named = if own == 0 {
        MOST_INSTALLED_NAMED
    } else {
        own.min(MOST_NAMED)
    };
    let unnamed = paths.len().saturating_sub(named);
    paths.truncate(named);
    match unnamed {
        0 => paths.join(", "),
        _ => format!("{} and {unnamed} more", paths.join(", ")),
    }
}

fn dry_run(rounds: &Rounds) -> Result<()> {
    explain_losses(rounds);
    for game in rounds.games.iter().filter(|game| !game.variants.is_empty()) {
        let heading = format!("{} variant", game.game.info().title);
        let table = Table::of(&game.variants)
            .text(&heading, |row| &row.variant.spec.label)
            .number("Trials", |row| grouped(row.counts.trials))
            .number("Stored", |row| grouped(row.counts.stored()))
            .number("Left", |row| grouped(row.counts.left))
            .text("Limits", |row| numbers::limits(row.variant.spec.limits));
        console::print(table.build().text() + "\n")?;
    }
    say(in_words(rounds))
}
