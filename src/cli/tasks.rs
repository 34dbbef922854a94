//! The commands that only tasks have: `answer` and `import`.

use std::path::PathBuf;

use clap::{ArgGroup, Args};

use super::console::{self, note, say};
use super::{Passed, inspect};
use crate::collection::file_name;
use crate::games::tasks::{Tasks, best, import};
use crate::store::foreign;
use crate::words::{counted, grouped};
use crate::{Result, Solvers};

#[derive(Args)]
pub struct Answer {
    /// A results folder
    results: PathBuf,
    /// The instance's name
    instance: String,
}

#[derive(Args)]
#[command(group = ArgGroup::new("objective").required(true))]
pub struct Import {
    /// CSV or parquet, with the columns variant, instance and the objective, which is empty where a
    /// trial failed
    table: PathBuf,
    /// The results folder to make
    #[arg(long, value_name = "DIR")]
    results: PathBuf,
    /// The objective's column, if lower is better
    #[arg(long, alias = "minimise", value_name = "NAME", group = "objective")]
    minimize: Option<String>,
    /// The objective's column, if higher is better
    #[arg(long, alias = "maximise", value_name = "NAME", group = "objective")]
    maximize: Option<String>,
    /// The time limit, where the objective is a time; variants are then ranked by PAR-2
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    limit: Option<f64>,
    /// CSV with the column instance, and any others, such as family, best_known or answer
    #[arg(long, value_name = "FILE")]
    features: Option<PathBuf>,
    /// Have the report give a verdict for each family or range of this feature
    #[arg(
        long,
        value_name = "FEATURE",
        requires = "features",
        value_delimiter = ','
    )]
    group_by: Vec<String>,
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    let seconds = text.parse().ok().filter(|own| (1e-6..=1e9).contains(own));
    seconds.ok_or("write a number of seconds from 0.000001 to 1000000000")
}

pub fn import(args: Import, solvers: &Solvers) -> Result<Passed> {
    let objective = args.minimize.as_ref().or(args.maximize.as_ref());
    let request = import::Request {
        table: &args.table,
        objective: objective.map_or("", |name| name.trim()),
        maximize: args.maximize.is_some(),
        limit: args.limit,
        features: args.features.as_deref(),
        group_by: &args.group_by,
    };
    let whole_path = std::path::absolute(&args.results).unwrap_or_default();
    let imported = import::read(&request, file_name(&whole_path))?;
    for warning in &imported.notes {
        note(format!("warning: {warning}"));
    }
    let rows = &imported.rows;
    foreign::store::<Tasks>(&args.results, &solvers.domains(), imported.experiment, rows)?;
    say(format!(
        "Imported {} of {} on {}; {} failed.",
        counted(rows.len(), "trial"),
        counted(
            rows.chunk_by(|a, b| a.variant == b.variant).count(),
            "variant"
        ),
        counted(imported.instances, "instance"),
        grouped(rows.iter().filter(|row| !row.outcome.is_success()).count())
    ))?;
    say(format!(
        "Results: {}, for `harness report` and `harness compare`",
        inspect::shown(&args.results)
    ))?;
    Ok(true)
}

pub fn answer(args: Answer, solvers: &Solvers) -> Result<Passed> {
    let results = inspect::open_newest(&args.results, solvers)?;
    let best = best::find(&results, &args.instance)?;
    let about = &best.solution.about;
    let answer = about.answer.as_ref().map(|answer| format!("{answer}, "));
    note(format!(
        "{}: {}{} {}, from {} with seed {}",
        about.instance,
        answer.unwrap_or_default(),
        best.objective,
        about.score,
        about.variant,
        about.seed
    ));
    for warning in &best.warnings {
        note(format!("warning: {warning}"));
    }
    console::print(&best.solution.output)?;
    Ok(true)
}
