//! `harness eval`.

use std::path::Path;
use std::sync::Arc;

use super::console::{self, note, say};
use super::{Passed, args, generated, inspect, interrupt, run};
use crate::analysis::{Group, Ranking};
use crate::domain::{Domain, Games};
use crate::experiment::Variant;
use crate::experiment::draft::Draft;
use crate::report::{self, placement};
use crate::{Cancel, Error, Result, RunOptions, Solvers, external, files};

pub fn eval(args: args::Eval, solvers: &Solvers) -> Result<Passed> {
    let cancel = interrupt::catch(Some(interrupt::GRACE), Some(run::RESUME_ADVICE))?;
    let game = choose_game(args.game.as_deref(), solvers.games());
    let mut draft = Draft::new(game, &args.bot, &args.set, args.runs)?;
    let default = || files::folder_named("report", &draft.name());
    let report_folder = args.folders.report.clone().unwrap_or_else(default);
    report::check_folder(&report_folder, solvers.games())?;
    if !examine(&mut draft, solvers, &cancel)? {
        return Ok(false);
    }

    let experiment = draft.read(solvers)?;
    let file = generated::save(Path::new(""), &draft.name(), "eval", &draft.text())?;
    let options = RunOptions {
        results: args.folders.results.clone(),
        jobs: args.jobs,
        cancel,
        ..RunOptions::default()
    };
    let (runner, _) = run::compute(&experiment, &options, None)?;
    let results = runner.write_tables()?;
    let mut brief = report::write(&results, &report_folder)?;
    let groups: Vec<Group> = results.by_game().flat_map(Group::all).collect();
    brief.tables = placement::text(&Ranking::new(&groups));
    inspect::say_brief(brief, &results, &report_folder)?;
    say(format!(
        "To go on, edit {} and run: {}",
        file.display(),
        run_command(&file, &args.folders)
    ))?;
    Ok(results.faults() == 0)
}

/// The variant that `harness eval BOT` would play, with `keys` as its `--set`.
pub fn variant_of_bot(
    game: &'static dyn Domain,
    bot: &str,
    keys: &[(String, String)],
    solvers: &Solvers,
) -> Result<Arc<Variant>> {
    let experiment = Draft::new(game, &[bot.into()], keys, 1)?.read(solvers)?;
    Ok(Arc::clone(&experiment.plans[0].variants[0]))
}

fn choose_game(key: Option<&str>, games: Games) -> &'static dyn Domain {
    let is_meant =
        |game: &&&dyn Domain| key.is_none_or(|key| game.info().key.eq_ignore_ascii_case(key));
    *games
        .iter()
        .find(is_meant)
        .expect("the argument is one of the games")
}

/// Says what is wrong with the bot. Returns whether it can play.
fn examine(draft: &mut Draft, solvers: &Solvers, cancel: &Cancel) -> Result<bool> {
    let experiment = draft.read(solvers)?;
    let bot = &experiment.plans[0].variants[0];
    note(format!("Trying {} on a few positions.", bot.spec.label));
    let examination = (draft.evaluation.examine)(bot, cancel);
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
            bot.spec.label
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
