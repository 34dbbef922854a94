//! `harness bisect`.

use serde_json::{Value as Json, json};

use super::Passed;
use super::console::{self, note, say};
use super::inquiry::{self, Common};
use crate::experiment::{BisectQuestion, BisectRecord, Candidate, Conclusion, Inquiry};
use crate::report::bisect::{candidates, finding};
use crate::{Error, Result, Solvers};

#[derive(clap::Args)]
pub struct Bisect {
    #[command(flatten)]
    common: Common,
    /// An older commit, at which all was well
    good: String,
    /// A newer one, which is worse
    bad: String,
    /// What has become worse: score, seconds, cpu_seconds, metric_NAME or another such column
    #[arg(long, value_name = "COLUMN", default_value = "score")]
    measure: String,
    /// Which way is better, for a metric
    #[arg(long, ignore_case = true, value_parser = ["higher", "lower"])]
    better: Option<String>,
    /// The program's label, where the experiment has several
    #[arg(long, value_name = "LABEL")]
    variant: Option<String>,
}

pub fn bisect(args: Bisect, solvers: &Solvers) -> Result<Passed> {
    let commits = args
        .common
        .repository()?
        .path_between(&args.good, &args.bad);
    let question = Inquiry::Bisect(BisectQuestion {
        commits: commits.map_err(Error::Input)?.into(),
        variant: args.variant,
        measure: args.measure,
        higher_is_better: args.better.map(|way| way.eq_ignore_ascii_case("higher")),
    });
    let answered = inquiry::run(&args.common, &question, "bisect", solvers)?;
    let section = answered.results.by_game().next();
    let Some(Conclusion::Bisect(record)) = section.and_then(|own| own.spec.conclusion.as_ref())
    else {
        unreachable!("a bisection has one section")
    };
    if let Some(cause) = &record.obstacle {
        return Err(Error::Input(format!(
            "there is nothing to bisect, since {cause}"
        )));
    }
    for cause in record.skipped.values() {
        note(format!("Skipped: {cause}"));
    }
    let trials = answered.results.rows().count();
    if args.common.json {
        console::say_json(&to_json(record, trials))?;
        return Ok(true);
    }
    say(finding(record, trials).text())?;
    if record.candidates.len() > 1 {
        console::print(format!("\n{}\n", candidates(record).text()))?;
    }
    answered.say_folders()?;
    Ok(true)
}

fn to_json(record: &BisectRecord, trials: usize) -> Json {
    let each =
        |value: fn(&Candidate) -> Json| record.candidates.iter().map(value).collect::<Json>();
    json!({
        "commit": record.culprit().map(|own| &own.commit.hash),
        "candidates": each(|own| own.commit.hash.as_str().into()),
        "probabilities": each(|own| own.probability.into()),
        "ends": record.ends,
        "loss": record.loss,
        "skipped": record.skipped.keys().collect::<Vec<_>>(),
        "trials": trials,
    })
}
