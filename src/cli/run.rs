//! `harness run`.

use std::collections::BTreeSet;

use super::console::{self, note, say};
use super::progress::Meter;
use super::{Passed, args, inspect, interrupt};
use crate::domain::Game;
use crate::experiment::{Plan, Variant, VariantSpec};
use crate::report::{self, Table};
use crate::runner::{Census, Session, Survey};
use crate::words::{counted, grouped};
use crate::{Experiment, Result, RunOptions, Solvers, external};

pub fn run(args: args::Run, solvers: &Solvers) -> Result<Passed> {
    let again = if args.fresh {
        "the command again, without --fresh,"
    } else {
        "the same command again"
    };
    let farewell = format!("Interrupted. Finished trials are stored; run {again} to resume.");
    let cancel = interrupt::catch(Some(interrupt::GRACE), Some(&farewell))?;
    let experiment = Experiment::load(&args.experiment, solvers)?;
    let options = RunOptions {
        results: args.folders.results,
        jobs: args.jobs,
        fresh: args.fresh,
        retry: args.retry,
        cancel,
    };
    if args.dry_run {
        return dry_run(&Survey::new(&experiment, &options, args.shard)?).map(|()| true);
    }
    let report_folder = args
        .folders
        .report
        .unwrap_or_else(|| experiment.resolved.folder_in("report"));
    if args.shard.is_none() {
        report::check_folder(&report_folder)?;
    }

    experiment
        .resolved
        .variants()
        .flat_map(doubts)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .for_each(note);
    let mut session = Session::start(&experiment, &options, args.shard)?;
    let census = session.survey.census();
    announce(&session.survey);
    let mut meter = Meter::new();
    let faults = census.invalid + session.compute(&mut |progress| meter.show_trials(progress))?;
    drop(meter);
    if let Some(shard) = args.shard {
        say(format!(
            "Shard {shard} is stored in {}. Run the experiment without --shard to merge and report.",
            session.survey.folder.display()
        ))?;
        return Ok(faults == 0);
    }
    let results = session.merge()?;
    inspect::write_report(&results, &report_folder)?;
    Ok(results.faults() == 0)
}

/// What is likely, but not surely, a mistake in an outside program's entry.
fn doubts(spec: &VariantSpec) -> Vec<String> {
    if &*spec.solver != external::SOLVER {
        return Vec::new();
    }
    let (name, command) = (&spec.name, spec.params.text("command"));
    let is_unused = |key: &&String| {
        !["command", "protocol"].contains(&key.as_str()) && !command.contains(&format!("{{{key}}}"))
    };
    let unused = spec
        .params
        .0
        .keys()
        .filter(is_unused)
        .map(|key| format!("warning: the command of {name} does not use {{{key}}}"));
    let blind = format!(
        "warning: no file of {name} is watched, so its edits go unnoticed; list its files under `inputs`"
    );
    unused
        .chain(spec.watched.is_empty().then_some(blind))
        .collect()
}

fn tally(census: Census) -> String {
    format!(
        "{}: {} stored, {} left",
        counted(census.trials, "trial"),
        grouped(census.stored()),
        grouped(census.left)
    )
}

/// Says what is reused, and on what grounds.
fn announce(survey: &Survey) {
    const MOST_NAMED: usize = 30;
    let census = survey.census();
    note(tally(census));
    if census.timed_out > 0 {
        note(format!(
            "Reusing {}; --retry computes those again.",
            counted(census.timed_out, "time_limit row")
        ));
    }
    fn watched<'a, G: Game>(
        plan: &'a Plan<G>,
        census: &'a [Census],
    ) -> impl Iterator<Item = &'a str> {
        let reused = plan
            .variants
            .iter()
            .zip(census)
            .filter(|(_, census)| census.stored() > 0);
        reused
            .flat_map(|(variant, _)| &variant.spec.watched)
            .map(|file| file.path.as_str())
    }
    let (games, puzzles) = (&survey.game2048, &survey.slider);
    let files = BTreeSet::from_iter(
        watched(games.plan, &games.census).chain(watched(puzzles.plan, &puzzles.census)),
    );
    if !files.is_empty() {
        let more = (files.len() > MOST_NAMED).then(|| {
            format!(
                " and {} more, listed in the manifest",
                files.len() - MOST_NAMED
            )
        });
        let named = Vec::from_iter(files.into_iter().take(MOST_NAMED)).join(", ");
        note(format!(
            "Reusing rows whose watched files are unchanged: {named}{}",
            more.unwrap_or_default()
        ));
    }
}

fn dry_run(survey: &Survey) -> Result<()> {
    fn table<G: Game>(plan: &Plan<G>, census: &[Census]) -> String {
        let rows: Vec<(&Variant<G>, &Census)> = plan.variants.iter().zip(census).collect();
        let table = Table::of(&rows)
            .text(&format!("{} variant", G::TITLE), |row| {
                row.0.spec.label.clone()
            })
            .number("Trials", |row| grouped(row.1.trials))
            .number("Stored", |row| grouped(row.1.stored()))
            .number("Left", |row| grouped(row.1.left))
            .text("Limits", |row| row.0.spec.limits);
        if rows.is_empty() {
            String::new()
        } else {
            table.build().text() + "\n"
        }
    }
    console::print(
        table(survey.game2048.plan, &survey.game2048.census)
            + &table(survey.slider.plan, &survey.slider.census),
    )?;
    say(tally(survey.census()))
}
