//! `harness replay`.

mod viewer;

use std::io::{self, IsTerminal};
use std::path::Path;
use std::time::Duration;

use super::console::{self, say};
use super::{Passed, args, inspect, interrupt, setup};
use crate::analysis::{Group, find_variant};
use crate::domain::{Key, StoredRow};
use crate::report::replay::{Replay, ReplayOptions, Replayer, Room};
use crate::store::{GameResults, StoredResults};
use crate::words::{counted, excerpt, joined, mean_the_same, nearest};
use crate::{Error, Result, Solvers, files};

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
    let Found {
        section,
        group,
        replayer,
    } = find_group(&results, &args.variant, flag, solvers)?;
    if let Some(first) = group.spec.replicates.first() {
        let (label, first) = (group.label(), &first.label);
        let version = label
            .rfind('@')
            .filter(|&at| !first.starts_with(&label[..=at]));
        let version = version.map_or("", |at| &label[at..]);
        let cause = format!("{label} has replicates; name one, such as `{first}{version}`");
        return Err(Error::in_file(&results.folder, cause));
    }
    let row = find_row(&group, wanted).map_err(|cause| Error::in_file(&results.folder, cause))?;
    let options = ReplayOptions {
        horizon: args.horizon,
        judge: args.judge.as_deref(),
    };
    let replay = replayer.replay(section, &group, row, &options)?;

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

/// A variant that can be replayed.
struct Found<'a> {
    section: GameResults<'a>,
    group: Group<'a>,
    replayer: &'a dyn Replayer,
}

fn find_group<'a>(
    results: &'a StoredResults,
    label: &'a str,
    flag: &str,
    solvers: &'a Solvers,
) -> Result<Found<'a>> {
    let (mut ways, mut miss, mut elsewhere) = (Vec::new(), None, None);
    for listed in solvers.games() {
        let Some(section) = results.of_game(listed.game) else {
            continue;
        };
        let title = listed.game.info().title;
        ways.extend(
            listed
                .replayer
                .map(|replayer| format!("{title} with {}", replayer.flag())),
        );
        let replayer = listed.replayer.filter(|replayer| replayer.flag() == flag);
        match (find_variant(results, label, listed.catalogue), replayer) {
            (Ok(group), Some(replayer)) => {
                return Ok(Found {
                    section,
                    group,
                    replayer,
                });
            }
            (Ok(_), None) => elsewhere = elsewhere.or(Some(title)),
            (Err(error), Some(_)) => miss = Some(error),
            (Err(_), None) => {}
        }
    }
    let cause = match (elsewhere, miss) {
        (Some(title), _) => format!("`{}` is a variant of {title}", excerpt(label)),
        (None, Some(miss)) => return Err(miss),
        (None, None) => format!("nothing here is replayed by {flag}"),
    };
    let cure = match joined(ways, "and") {
        ways if ways.is_empty() => "no moves are stored here, so nothing can be replayed".into(),
        ways => format!("what can be replayed here is {ways}"),
    };
    Err(Error::in_file(&results.folder, format!("{cause}; {cure}")))
}

/// A name may lack its folders, its extension or its leading zeros, if it then fits just one row.
fn find_row<'a>(group: &Group<'a>, wanted: Key) -> Result<StoredRow<'a>, String> {
    if let Some(&row) = group.rows.iter().find(|row| row.input_name() == wanted) {
        return Ok(row);
    }
    let mut names: Vec<_> = group
        .rows
        .iter()
        .map(|row| row.input_name().to_string())
        .collect();
    let mut suggestion = String::new();
    if let Key::Text(text) = wanted {
        let fitting: Vec<_> = (0..names.len())
            .filter(|&index| is_short_for(text, &names[index]))
            .collect();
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
