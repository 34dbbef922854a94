//! What `harness gate` and `harness bisect` share.

use std::path::PathBuf;

use super::console::say;
use super::{args, inspect, interrupt, run};
use crate::experiment::{Flags, Inquiry};
use crate::external::Repository;
use crate::report::Length;
use crate::store::StoredResults;
use crate::{Error, Result, RunOptions, Solvers, files};

#[derive(clap::Args)]
pub struct Common {
    /// The experiment's YAML file
    pub experiment: PathBuf,
    /// Where the rows are stored [default: results/NAME-gate or results/NAME-bisect]
    #[arg(long, value_name = "DIR")]
    results: Option<PathBuf>,
    /// Where the report goes [default: the same under report/]
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// Threads to use [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = args::threads())]
    jobs: Option<usize>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

impl Common {
    /// The one that holds the experiment.
    pub fn repository(&self) -> Result<Repository> {
        let path = &self.experiment;
        path.metadata()
            .map_err(|cause| Error::in_file(path, cause))?;
        Repository::find(files::folder_of(path)).map_err(|cause| Error::in_file(path, cause))
    }
}

pub struct Answered {
    pub results: StoredResults,
    report: PathBuf,
}

impl Answered {
    pub fn say_folders(&self) -> Result<()> {
        say(format!("Results: {}", inspect::shown(&self.results.folder)))?;
        inspect::say_page(&self.report)
    }
}

/// Plays the trials that an inquiry takes, and writes their report. Its folders are named after the
/// experiment and `command`, so that it leaves those of `harness run` as they are.
pub fn run(args: &Common, inquiry: &Inquiry, command: &str, solvers: &Solvers) -> Result<Answered> {
    let cancel = interrupt::catch(Some(interrupt::GRACE), Some(run::RESUME_ADVICE))?;
    let flags = Flags {
        inquiry: Some(inquiry),
        ..Flags::default()
    };
    let mut experiment = run::load(&args.experiment, solvers, flags)?;
    experiment.name = format!("{}-{command}", experiment.name);
    let options = RunOptions {
        results: args.results.clone(),
        jobs: args.jobs,
        cancel,
        ..RunOptions::default()
    };
    let default = || files::folder_named("report", &experiment.name);
    let report = args.report.clone().unwrap_or_else(default);
    solvers.check_report_folder(&report)?;
    let (runner, _) = run::compute(&experiment, &options, None)?;
    let results = runner.write_tables()?;
    solvers.write_report(&results, &report, Length::Full)?;
    Ok(Answered { results, report })
}
