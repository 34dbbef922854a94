//! The commands that help to get started: `init`, `solvers` and `completions`.

use std::path::{Path, PathBuf};

use super::console::{self, say};
use super::{Passed, args};
use crate::library::Listed;
use crate::report::Table;
use crate::{Error, Param, Result, Solvers, external, files};

const SWEEP: &str = include_str!("../../experiments/sweep.yaml");
const STARTER_HEADER: &str = "\
# Run this with `harness run`, and see what it would do with `--dry-run`.
# `harness solvers` lists the solvers and their parameters. Any section may be left out.
";

/// Fails if `path` exists and may not be replaced.
pub fn check_new_file(path: &Path, force: bool, cure: &str) -> Result<()> {
    if path.is_dir() {
        return Err(Error::in_file(path, "is a folder; name a file"));
    }
    if path.symlink_metadata().is_ok() && !force {
        return Err(Error::in_file(path, format!("already exists; {cure}")));
    }
    Ok(())
}

#[derive(clap::Args)]
pub struct Init {
    /// The file to write
    #[arg(default_value = "experiment.yaml")]
    file: PathBuf,
    /// Write the full sweep in place of the starter
    #[arg(long)]
    sweep: bool,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

pub fn init(args: Init, solvers: &Solvers) -> Result<Passed> {
    check_new_file(&args.file, args.force, "--force replaces it")?;
    let mut parts = vec![STARTER_HEADER];
    parts.extend(solvers.each(|listed| listed.starter));
    let starter = parts.join("\n");
    files::write(&args.file, if args.sweep { SWEEP } else { &starter })?;
    let name = args.file.display().to_string();
    let quoted = shlex::try_quote(&name).unwrap_or_default();
    say(format!("Wrote {name}. Run it with: harness run {quoted}"))?;
    Ok(true)
}

pub fn solvers(solvers: &Solvers) -> Result<Passed> {
    console::print(solvers.each(list_solvers).join("\n"))?;
    Ok(true)
}

fn list_solvers(listed: Listed) -> String {
    let mut rows = Vec::new();
    for solver in listed.catalogue.descriptions() {
        rows.push((format!("  {}", solver.name), solver.about.clone()));
        for param in &solver.params {
            rows.push((format!("    {}", param.name), describe(param)));
        }
    }
    let protocols = (listed.protocols)();
    if !protocols.is_empty() {
        let keys = "`command`, `args` and `protocol`";
        let about = format!("your own program: {keys} ({})", protocols.join(" or "));
        rows.push((format!("  {}", external::SOLVER), about));
    }
    if listed.takes_python {
        let about = "your own Python function: `function`, `args` and `python`";
        rows.push((format!("  {}", external::PYTHON), about.into()));
    }
    Table::of_pairs([listed.game.info().key, ""], &rows).text()
}

fn describe(param: &Param) -> String {
    let values = match &param.default {
        Some(default) => format!("{} (default {default})", param.allowed_in_words()),
        None => format!("{} (required)", param.allowed_in_words()),
    };
    match param.about.as_str() {
        "" => values,
        about => format!("{about}: {values}"),
    }
}

pub fn completions(args: args::Completions, solvers: &Solvers) -> Result<Passed> {
    let mut script = Vec::new();
    clap_complete::generate(
        args.shell,
        &mut args::interface(solvers),
        "harness",
        &mut script,
    );
    console::print(script)?;
    Ok(true)
}
