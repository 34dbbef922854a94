//! `harness replay`.

mod viewer;

use std::io::{self, IsTerminal};
use std::path::Path;
use std::time::Duration;

use super::console::{self, say};
use super::{Passed, args, inspect, interrupt, setup};
use crate::analysis::{Group, find_variant};
use crate::domain::{Key, Row};
use crate::report::replay::{Replay, ReplayOptions, Room};
use crate::store::GameResults;
use crate::words::{counted, excerpt, joined, mean_the_same, nearest};
use crate::{Error, Result, Results, Solvers, files};

pub fn replay(args: args::Replay, solvers: &Solvers) -> Result<Passed> {
    let is_interactive = io::stdin().is_terminal() && io::stdout().is_terminal();
    let is_viewed = is_interactive && args.html.is_none() && !args.json;
    if !is_viewed {
        interrupt::catch(Some(Duration::ZERO), None)?;
    }
    if let Some(file) = &args.html {
        setup::check_new_file(file, true, "")?;
    }
    let results = inspect::open_newest(&args.results, solvers)?;
    let (flag, wanted) = match (args.seed, &args.puzzle) {
        (Some(seed), _) => ("--seed", Key::Seed(seed)),
        (None, name) => (
            "--puzzle",
            Key::Text(name.as_deref().expect("clap wants one of them")),
        ),
    };
    let (section, group) = find_group(&results, &args.variant, flag, solvers)?;
    let row = find_row(&group, wanted).map_err(|cause| Error::in_file(&results.folder, cause))?;
    let options = ReplayOptions {
        horizon: args.horizon,
        judge: args.judge.as_deref(),
        solvers,
    };
    let replay = group.game.replay(section, &group, row, &options)?;

    if let Some(file) = &args.html {
        files::write(file, replay.page())?;
    }
    if args.json {
        console::say_json(&replay.scene.to_json())?;
        return Ok(true);
    }
    match &args.html {
        Some(_) => {}
        None if is_viewed => viewer::view(&replay)?,
        None => print_steps(&replay)?,
    }
    say(format!("{}. {}", replay.title, replay.summary))?;
    for mark in &replay.marks {
        say(&mark.text)?;
    }
    if let Some(file) = &args.html {
        say(format!("Replay:  {}", file.display()))?;
    }
    Ok(true)
}

fn find_group<'a>(
    results: &'a Results,
    label: &'a str,
    flag: &str,
    solvers: &Solvers,
) -> Result<(GameResults<'a>, Group<'a>)> {
    let flag_of = |section: &GameResults| section.game.info().replay_flag;
    let find = |section: GameResults<'a>| {
        Ok((
            section,
            find_variant(section.game, results, label, solvers)?,
        ))
    };
    let asked = results
        .by_game()
        .find(|section| flag_of(section) == Some(flag))
        .map(find);
    let miss = match asked {
        Some(Ok(found)) => return Ok(found),
        Some(Err(miss)) => Some(miss),
        None => None,
    };
    let elsewhere = results.by_game().find_map(|section| find(section).ok());
    let cause = match (elsewhere, miss) {
        (Some((section, _)), _) => {
            format!(
                "`{}` is a variant of {}",
                excerpt(label),
                section.game.info().title
            )
        }
        (None, Some(miss)) => return Err(miss),
        (None, None) => format!("nothing here is replayed by {flag}"),
    };
    let describe = |section: GameResults| {
        Some(format!(
            "{} with {}",
            section.game.info().title,
            flag_of(&section)?
        ))
    };
    let cure = match joined(results.by_game().filter_map(describe), "and") {
        ways if ways.is_empty() => "no moves are stored here, so nothing can be replayed".into(),
        ways => format!("what can be replayed here is {ways}"),
    };
    Err(Error::in_file(&results.folder, format!("{cause}; {cure}")))
}

/// A name may lack its folders, its extension or its leading zeros, if it then fits just one row.
fn find_row<'a>(group: &Group<'a>, wanted: Key) -> Result<&'a Row, String> {
    let name_of = |row: &'a Row| group.game.input_name(row);
    if let Some(row) = group.rows.iter().find(|row| name_of(row) == wanted) {
        return Ok(row);
    }
    let mut names = Vec::from_iter(group.rows.iter().map(|row| name_of(row).to_string()));
    let mut suggestion = String::new();
    if let Key::Text(text) = wanted {
        let fitting =
            Vec::from_iter((0..names.len()).filter(|&index| is_short_for(text, &names[index])));
        if let [only] = fitting[..] {
            return Ok(group.rows[only]);
        }
        let near = fitting.first().map(|&index| &*names[index]);
        if let Some(near) = near.or_else(|| nearest(text, names.iter().map(String::as_str))) {
            suggestion = format!("; did you mean `{near}`?");
        }
    }
    let count = counted(names.len(), group.game.info().trial);
    let (first, last) = (names[0].clone(), names.pop().expect("a group has rows"));
    Err(format!(
        "{} has no row for {}; it has {count}, from {first} to {last}{suggestion}",
        group.label(),
        excerpt(&wanted.to_string())
    ))
}

fn is_short_for(short: &str, name: &str) -> bool {
    let stem = |path| {
        Path::new(path)
            .file_stem()
            .and_then(|stem| stem.to_str())
            .unwrap_or_default()
    };
    mean_the_same(stem(short), stem(name))
}

/// For a pipe or a file. A board that is larger than a large terminal is shown in part.
fn print_steps(replay: &Replay) -> Result<()> {
    const ROOM: Room = Room {
        columns: 100,
        lines: 48,
    };
    for step in 0..=replay.last_step {
        let frame = replay.scene.text(step, ROOM) + &viewer::marks_at(replay, step);
        if !console::print(frame + "\n")? {
            break;
        }
    }
    Ok(())
}
