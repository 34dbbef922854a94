//! The commands that read stored results: `report`, `export`, `verify` and `bench-report`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::console::{self, note, say};
use super::events::{self, Event};
use super::{Passed, allocator, args, interrupt};
use crate::analysis::benchmarks::{self, Benchmark};
use crate::analysis::find_game;
use crate::privacy::without_home;
use crate::report::{Length, Overview};
use crate::store::{self, StoredResults};
use crate::words::{counted, grouped};
use crate::{Error, Result, Solvers, files, report};

pub fn open(folder: &Path, solvers: &Solvers) -> Result<StoredResults> {
    allocator::return_freed_memory();
    let results = StoredResults::read(folder, &solvers.domains())?;
    warn_of_unfinished_run(&results)?;
    Ok(results)
}

/// The same, but an unfinished run's rows so far take the place of the tables.
pub fn open_newest(folder: &Path, solvers: &Solvers) -> Result<StoredResults> {
    match solvers.read_partial(folder)? {
        Some(partial) if partial.rows().next().is_some() => {
            for damage in &partial.unfit_rows {
                note(format!("warning: {damage}"));
            }
            Ok(partial)
        }
        _ => open(folder, solvers),
    }
}

fn warn_of_unfinished_run(results: &StoredResults) -> Result<()> {
    if results.has_unfinished_run()? {
        note(format!(
            "warning: {} also holds an unfinished run, whose rows `harness run` has yet to merge",
            results.folder.display()
        ));
    }
    Ok(())
}

pub fn report(args: args::Report, solvers: &Solvers) -> Result<Passed> {
    interrupt::catch(Some(Duration::ZERO), None)?;
    let results = open_newest(&args.results, solvers)?;
    let default = || files::folder_named("report", &results.manifest.experiment.name);
    let folder = args.report.unwrap_or_else(default);
    let length = if args.brief {
        Length::Brief
    } else {
        Length::Full
    };
    say_report(
        solvers.write_report(&results, &folder, length)?,
        &results,
        &folder,
    )?;
    Ok(true)
}

#[derive(clap::Args)]
pub struct Export {
    results: PathBuf,
    game: String,
    #[arg(long)]
    output: PathBuf,
}

pub fn export(args: Export, solvers: &Solvers) -> Result<Passed> {
    let results = open_newest(&args.results, solvers)?;
    let game = find_game(&args.game, &solvers.domains())?;
    let lacks_it = || {
        Error::in_file(
            &args.results,
            format!("it has no `{}` section", game.info().key),
        )
    };
    let table = results.of_game(game).ok_or_else(lacks_it)?.table;
    store::export(&args.output, vec![Ok(table.frame())])?;
    Ok(true)
}

pub fn say_report(overview: Overview, results: &StoredResults, folder: &Path) -> Result<()> {
    if events::are_wanted() {
        let event = Event::Reported {
            results: &results.folder.to_string_lossy(),
            report: &folder.to_string_lossy(),
            overview: &overview,
            text: &overview.text(),
            faults: results.faults(),
        };
        event.send();
        return Ok(());
    }
    console::print(overview.text())?;
    say(format!("Results: {}", shown(&results.folder)))?;
    say_page(folder)
}

pub fn say_page(folder: &Path) -> Result<()> {
    say(format!("Report:  {}", shown(&folder.join("index.html"))))
}

/// A cluster's jobs print into the results folder, which holds no home path.
pub fn shown(path: &Path) -> String {
    without_home(&path.to_string_lossy()).into()
}

pub fn verify(args: args::Verify, solvers: &Solvers) -> Result<Passed> {
    interrupt::catch(Some(Duration::ZERO), None)?;
    let results = StoredResults::read_as_found(&args.results, &solvers.domains())?;
    warn_of_unfinished_run(&results)?;
    let verification = solvers.verify(&results, args.sample)?;
    for difference in &verification.differences {
        say(difference)?;
    }
    say(format!(
        "{} verified, {} found, {} not checked",
        counted(verification.confirmed, "row"),
        counted(verification.differences.len(), "difference"),
        grouped(verification.unchecked.values().sum::<usize>())
    ))?;
    for (reason, count) in &verification.unchecked {
        say(format!("  {} not checked: {reason}", grouped(count)))?;
    }
    Ok(verification.differences.is_empty())
}

pub fn bench_report(args: args::BenchReport) -> Result<Passed> {
    let baseline = args.baseline.as_deref();
    let all = benchmarks::load(&benchmarks::home(), baseline)?;
    let table = report::benchmarks::write(&all, baseline, &args.report)?;
    console::print(table + "\n")?;
    say_page(&args.report)?;
    Ok(!all.iter().any(Benchmark::has_regressed))
}
