//! `harness history`.

use std::path::PathBuf;

use serde_json::{Value as Json, json};

use super::console::{self, note, say};
use super::{Passed, inspect};
use crate::analysis::Comparison;
use crate::analysis::versions::{VersionStanding, Versions};
use crate::report::history::{best_in_words, table};
use crate::{Result, Solvers};

#[derive(clap::Args)]
pub struct History {
    /// A results folder
    results: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn history(args: History, solvers: &Solvers) -> Result<Passed> {
    let results = inspect::open(&args.results, solvers)?;
    let history = results.history();
    for damage in history.damage {
        note(format!("warning: {damage}"));
    }
    let all: Vec<Versions> = history.lines.into_values().map(Versions::new).collect();
    if args.json {
        let mut standings: Vec<VersionStanding> =
            all.iter().flat_map(Versions::standings).collect();
        standings.sort_by_key(|standing| standing.version.results.runs.len());
        console::say_json(&standings.iter().map(to_json).collect::<Json>())?;
        return Ok(true);
    }
    if all.is_empty() {
        say("There are no versions here. Only the outside programs of `harness run` have them.")?;
    }
    for (place, versions) in all.iter().enumerate() {
        let first = &versions.stored[0];
        console::print(if place > 0 { "\n" } else { "" })?;
        say(format!(
            "{}: {}",
            first.results.game.info().title,
            first.spec.label
        ))?;
        console::print(table(&versions.standings()).text())?;
        best_in_words(versions).map(say).transpose()?;
    }
    Ok(true)
}

fn to_json(standing: &VersionStanding) -> Json {
    let VersionStanding {
        version,
        group,
        against_last,
        ..
    } = standing;
    json!({
        "version": version.number,
        "variant": version.spec.label,
        "game": group.game.info().key,
        "commit": version.commit(),
        "uncommitted_changes": version.has_uncommitted_changes(),
        "started": version.run().map(|run| &run.started),
        "trials": group.rows.len(),
        "failed": group.failed(),
        "value": standing.value,
        "verdict": against_last.as_ref().map(Comparison::verdict),
        "p_value": against_last.as_ref().and_then(Comparison::p_value),
    })
}
