//! `harness gate`.

use std::path::PathBuf;

use serde_json::{Value as Json, json};

use super::console;
use super::inquiry::{self, Answered, Common};
use super::{Passed, compare};
use crate::analysis::Gated;
use crate::experiment::{GateQuestion, Inquiry};
use crate::report::gate::{markdown, markdown_of_error, nothing_to_test, remarks, text};
use crate::stats::Margin;
use crate::{Error, Result, Solvers, files};

#[derive(clap::Args)]
pub struct Gate {
    #[command(flatten)]
    common: Common,
    /// The commit to set the work tree against, such as origin/main
    #[arg(long, value_name = "REV")]
    base: String,
    /// A loss too small to matter, such as 5% or 200; a percentage holds for the time too
    #[arg(long, value_name = "MARGIN")]
    margin: Option<Margin>,
    /// Write a short comment for a pull request
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
}

pub fn gate(args: Gate, solvers: &Solvers) -> Result<Passed> {
    let experiment = args.common.experiment.canonicalize().ok();
    if let Some(file) = &args.markdown
        && experiment.is_some()
        && file.canonicalize().ok() == experiment
    {
        return Err(Error::in_file(file, "is the experiment; name another file"));
    }
    let played = play(&args, solvers);
    // An earlier gate's comment must not pass for this one's.
    if let (Err(error), Some(file)) = (&played, &args.markdown) {
        files::write(file, markdown_of_error(&error.to_string()))?;
    }
    let (base, answered) = played?;
    let all = Gated::all(&answered.results);
    if let Some(file) = &args.markdown {
        files::write(file, markdown(&all, &args.base))?;
    }
    let (passes, obstacle) = (!all.iter().any(Gated::fails), nothing_to_test(&all));
    if args.common.json {
        console::say_json(&json!({
            "passed": passes && obstacle.is_none(),
            "base": base,
            "trials": answered.results.rows().count(),
            "remarks": remarks(&all, str::to_owned),
            "programs": all.iter().map(to_json).collect::<Json>(),
        }))?;
    } else {
        console::print(text(&all, &args.base))?;
        answered.say_folders()?;
    }
    obstacle.map_or(Ok(passes), |cause| Err(Error::Input(cause)))
}

/// With the results comes the base's hash.
fn play(args: &Gate, solvers: &Solvers) -> Result<(String, Answered)> {
    let base = args.common.repository()?.resolve(&args.base);
    let base = base.map_err(|cause| Error::Input(format!("--base: {cause}")))?;
    let question = Inquiry::Gate(GateQuestion {
        base: args.base.clone(),
        margin: args.margin,
    });
    Ok((
        base,
        inquiry::run(&args.common, &question, "gate", solvers)?,
    ))
}

fn to_json(gated: &Gated) -> Json {
    let mut json = compare::to_json(&gated.comparison);
    let bounds = gated.times.slowdown_bounds;
    json["fails"] = gated.fails().into();
    json["slowdown"] = json!({
        "value": gated.times.slowdown,
        "ci_low": bounds.map(|bounds| bounds.low),
        "ci_high": bounds.map(|bounds| bounds.high),
        "is_clear": gated.times.is_slower,
    });
    json
}
