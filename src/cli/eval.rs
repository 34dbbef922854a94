//! `harness eval`.

use std::path::Path;

use super::console::{self, note, say};
use super::{Passed, args, events, generated, inspect, interrupt, run};
use crate::analysis::{Group, Ranking};
use crate::domain::Domain;
use crate::experiment::draft::Draft;
use crate::experiment::evaluation::Examiner;
use crate::games::game2048::rules::BoardSize;
use crate::report::{Length, placement};
use crate::{Cancel, Error, Result, RunOptions, Solvers, external, files};

#[derive(clap::Args)]
pub struct Eval {
    /// FILE.py:FUNCTION, or a command
    #[arg(required = true)]
    bot: Vec<String>,
    /// The game [default: the first of the possible values]
    #[arg(long, ignore_case = true)]
    game: Option<String>,
    /// The games or puzzles to play
    #[arg(long, value_name = "N", default_value_t = 100)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    runs: u64,
    /// The first game's seed, from which the others count up; or the seed of the puzzles
    #[arg(long, value_name = "N", value_parser = args::seeds())]
    seed: Option<u64>,
    /// A small 2048 board: 2x2, 2x3, 2x4 or 3x3
    #[arg(long)]
    size: Option<BoardSize>,
    /// One of the bot's keys, as in an experiment file
    #[arg(long, value_name = "KEY=VALUE", value_parser = args::key_and_value)]
    set: Vec<(String, String)>,
    /// The built-in players to place it among
    #[arg(long, default_value = "all")]
    rivals: Rivals,
    #[command(flatten)]
    folders: args::Folders,
    /// Threads to use [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = args::threads())]
    jobs: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Rivals {
    None,
    Quick,
    All,
}

pub fn eval(args: Eval, solvers: &Solvers) -> Result<Passed> {
    let cancel = interrupt::catch(Some(interrupt::GRACE), Some(run::RESUME_ADVICE))?;
    let (game, examiner) = choose_game(args.game.as_deref(), solvers);
    let mut evaluation = examiner.evaluation();
    evaluation.rivals = match args.rivals {
        Rivals::None => "",
        _ if args.size.is_some_and(BoardSize::is_small) => evaluation.sized_rivals,
        Rivals::Quick => evaluation.quick_rivals,
        Rivals::All => evaluation.rivals,
    };
    let mut draft = Draft::new(game, evaluation, &args.bot, &args.set, args.runs)?;
    (draft.seed, draft.size) = (args.seed, args.size.map(|size| size.to_string()));
    let default = || files::folder_named("report", &draft.name());
    let report_folder = args.folders.report.clone().unwrap_or_else(default);
    solvers.check_report_folder(&report_folder)?;
    if !examine(&mut draft, examiner, &cancel)? {
        return Ok(false);
    }

    let experiment = draft.read(&solvers.readers())?;
    // The Python module's user goes on with a dict.
    let save = || generated::save(Path::new(""), &draft.name(), "eval", &draft.text());
    let file = (!events::are_wanted()).then(save).transpose()?;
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
    if args.rivals != Rivals::None {
        printed.tables = placement::text(&Ranking::new(&groups));
    }
    inspect::say_report(printed, &results, &report_folder)?;
    if let Some(file) = file {
        let command = run_command(&file, &args.folders);
        say(format!(
            "To go on, edit {} and run: {command}",
            file.display()
        ))?;
    }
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
    let announce = |label: &str| events::note_step(format!("Trying {label} on a few positions."));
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
