//! The commands that help to get started: `init`, `solvers` and `completions`.

use std::path::Path;

use clap::CommandFactory;

use super::console::{self, say};
use super::{Passed, args};
use crate::domain::{Game, Game2048, Slider};
use crate::report::Table;
use crate::{Error, Result, Solvers, files};

/// Fails if `path` exists and may not be replaced.
pub fn check_new_file(path: &Path, force: bool, cure: &str) -> Result<()> {
    match path {
        _ if path.is_dir() => Err(Error::in_file(path, "is a folder; name a file")),
        _ if path.symlink_metadata().is_ok() && !force => {
            Err(Error::in_file(path, format!("already exists; {cure}")))
        }
        _ => Ok(()),
    }
}

pub fn init(args: args::Init) -> Result<Passed> {
    check_new_file(&args.file, args.force, "--force replaces it")?;
    files::write(&args.file, include_str!("starter.yaml"))?;
    let name = args.file.display().to_string();
    say(format!(
        "Wrote {name}. Run it with: harness run {}",
        shlex::try_quote(&name).unwrap_or_default()
    ))
    .map(|()| true)
}

pub fn solvers(solvers: &Solvers) -> Result<Passed> {
    fn list<G: Game>(solvers: &Solvers) -> String {
        let mut rows = Vec::new();
        for description in G::entries(solvers).iter().map(|entry| &entry.description) {
            rows.push((format!("  {}", description.name), description.about.clone()));
            for param in &description.params {
                let default = param
                    .default
                    .as_ref()
                    .map_or("required".into(), |value| format!("default {value}"));
                let about = if param.about.is_empty() {
                    String::new()
                } else {
                    format!("{}: ", param.about)
                };
                rows.push((
                    format!("    {}", param.name),
                    format!("{about}{} ({default})", param.allowed()),
                ));
            }
        }
        let protocols =
            Vec::from_iter(G::PROTOCOLS.iter().map(|protocol| protocol.name())).join(" or ");
        rows.push((
            "  external".into(),
            format!("your own program: `command`, `args`, `inputs` and `protocol` ({protocols})"),
        ));
        Table::of(&rows)
            .text(G::NAME, |row| row.0.clone())
            .text("", |row| row.1.clone())
            .build()
            .text()
    }
    console::print(list::<Game2048>(solvers) + "\n" + &list::<Slider>(solvers)).map(|_| true)
}

pub fn completions(args: args::Completions) -> Result<Passed> {
    let mut script = Vec::new();
    clap_complete::generate(
        args.shell,
        &mut args::Arguments::command(),
        "harness",
        &mut script,
    );
    console::print(script).map(|_| true)
}
