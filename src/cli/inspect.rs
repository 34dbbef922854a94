//! The commands that read stored results: `report`, `verify` and `bench-report`.

use std::path::Path;
use std::time::Duration;

use super::console::{self, note, say};
use super::{Passed, args, interrupt};
use crate::analysis::benchmarks;
use crate::analysis::verify::Audit;
use crate::words::{counted, grouped};
use crate::{Result, Results, report, runner};

pub fn open(folder: &Path) -> Result<Results> {
    let results = Results::open(folder)?;
    if Results::has_unmerged_rows(folder) {
        note(format!(
            "warning: {} also holds an unfinished run, whose rows `harness run` has yet to merge",
            folder.display()
        ));
    }
    Ok(results)
}

pub fn report(args: args::Report) -> Result<Passed> {
    interrupt::catch(Some(Duration::ZERO), None)?;
    let results = open(&args.results)?;
    let folder = args
        .report
        .unwrap_or_else(|| results.manifest.experiment.folder_in("report"));
    write_report(&results, &folder).map(|()| true)
}

pub fn write_report(results: &Results, folder: &Path) -> Result<()> {
    console::print(report::write(results, folder)?)?;
    say(format!("Results: {}", results.folder.display()))?;
    say_page(folder)
}

fn say_page(folder: &Path) -> Result<()> {
    say(format!("Report:  {}", folder.join("index.html").display()))
}

pub fn verify(args: args::Verify) -> Result<Passed> {
    interrupt::catch(Some(Duration::ZERO), None)?;
    let audit = Audit::of(&open(&args.results)?, args.sample)?;
    audit.differences.iter().try_for_each(say)?;
    let (confirmed, unchecked) = (
        counted(audit.confirmed, "row"),
        grouped(audit.unchecked.values().sum::<usize>()),
    );
    say(format!(
        "{confirmed} verified, {} found, {unchecked} not checked",
        counted(audit.differences.len(), "difference")
    ))?;
    audit.unchecked.iter().try_for_each(|(reason, count)| {
        say(format!("  {} not checked: {reason}", grouped(count)))
    })?;
    Ok(audit.differences.is_empty())
}

pub fn bench_report(args: args::BenchReport) -> Result<Passed> {
    let all = benchmarks::load(&benchmarks::home(), args.baseline.as_deref())?;
    console::print(
        report::benchmarks::write(
            &all,
            args.baseline.as_deref(),
            &runner::processor(),
            &args.report,
        )? + "\n",
    )?;
    say_page(&args.report)?;
    Ok(!all.iter().any(benchmarks::Benchmark::has_regressed))
}
