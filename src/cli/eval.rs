//! `harness eval`.

use std::path::Path;

use super::console::{self, note, say};
use super::{Passed, args, generated, inspect, interrupt, run};
use crate::analysis::{Group, Ranking};
use crate::domain::Domain;
use crate::experiment::draft::Draft;
use crate::experiment::evaluation::Examiner;
use crate::report::{Length, placement};
use crate::{Cancel, Error, Result, RunOptions, Solvers, external, files};

pub fn eval(args: args::Eval, solvers: &Solvers) -> Result<Passed> {
    let cancel = interrupt::catch(Some(interrupt::GRACE), Some(run::RESUME_ADVICE))?;
    let (game, examiner) = choose_game(args.game.as_deref(), solvers);
    let mut draft = Draft::new(game, examiner.evaluation(), &args.bot, &args.set, args.runs)?;
    let default = || files::folder_named("report", &draft.name());
    let report_folder = args.folders.report.clone().unwrap_or_else(default);
    solvers.check_report_folder(&report_folder)?;
    if !examine(&mut draft, examiner, &cancel)? {
        return Ok(false);
    }

    let experiment = draft.read(&solvers.readers())?;
    let file = generated::save(Path::new(""), &draft.name(), "eval", &draft.text())?;
    let options = RunOptions {
        results: args.folders.results.clone(),
        jobs: args.jobs,
        cancel,
        ..RunOptions::default()
    };
    let (runner, _) = run::compute(&experiment, &options, None)?;
    let results = runner.write_tables()?;
    let mut printed = solvers.write_report(&results, &report_folder, Length::Full)?;
    let groups: Vec<Group> = results.by_game().flat_map(Group::all).collect();
    printed.tables = placement::text(&Ranking::new(&groups));
    inspect::say_report(printed, &results, &report_folder)?;
    say(format!(
        "To go on, edit {} and run: {}",
        file.display(),
        run_command(&file, &args.folders)
    ))?;
    Ok(results.faults() == 0)
}

/// The first game that takes a bot, unless one is named.
fn choose_game<'a>(
    key: Option<&str>,
    solvers: &'a Solvers,
) -> (&'static dyn Domain, &'a dyn Examiner) {
    let mut games = solvers
        .games()
        .into_iter()
        .filter_map(|listed| Some((listed.game, listed.examiner?)));
    let found =
        games.find(|(game, _)| key.is_none_or(|key| game.info().key.eq_ignore_ascii_case(key)));
    found.expect("clap offers only the games that take a bot")
}

/// Says what is wrong with the bot. Returns whether it can play.
fn examine(draft: &mut Draft, examiner: &dyn Examiner, cancel: &Cancel) -> Result<bool> {
    let announce = |label: &str| note(format!("Trying {label} on a few positions."));
    let examination = examiner.examine(draft, cancel, &announce)?;
    external::release();
    if cancel.is_cancelled() {
        return Err(Error::Interrupted);
    }
    if let Some(order) = examination.actions {
        note(format!(
            "It answers with numbers, which fit only the action order {order} for 0 to 3, so that \
             is used."
        ));
        draft.set("actions", &order.to_string());
    }
    for warning in &examination.warnings {
        console::note_lines(&format!("warning: {warning}"));
    }
    if let Some(fault) = &examination.fault {
        console::note_lines(&format!(
            "error: {} cannot play yet.\n{fault}",
            draft.bot_name()
        ));
        if let Some(advice) = draft.advice() {
            note(advice);
        }
    }
    Ok(examination.fault.is_none())
}

fn run_command(file: &Path, folders: &args::Folders) -> String {
    let mut words = vec!["harness".into(), "run".into(), file.display().to_string()];
    for (flag, folder) in [
        ("--results", &folders.results),
        ("--report", &folders.report),
    ] {
        if let Some(folder) = folder {
            words.extend([flag.into(), folder.display().to_string()]);
        }
    }
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
}
