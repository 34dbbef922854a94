//! `harness tune`.

use std::path::Path;

use serde_json::{Value as Json, json};

use super::console::{self, say};
use super::{Passed, args, generated, inspect, interrupt, run};
use crate::analysis::{Confirmation, Estimate, Group, Ranking};
use crate::experiment::{Flags, Search, TunedParameter, TuningRecord};
use crate::report::Length;
use crate::search::ParamValue;
use crate::{Result, RunOptions, Solvers, files};

pub fn tune(args: args::Tune, solvers: &Solvers) -> Result<Passed> {
    let cancel = interrupt::catch(Some(interrupt::GRACE), Some(run::RESUME_ADVICE))?;
    let search = Search {
        budget: args.budget,
        seed: args.seed,
    };
    let flags = Flags {
        is_built: args.submission.is_some(),
        ..Flags::tuning(Some(search))
    };
    let experiment = run::load(&args.experiment, solvers, flags)?;
    let options = RunOptions {
        results: args.folders.results,
        jobs: args.jobs,
        retry: args.retry,
        reuse: args.reuse,
        submission: args.submission,
        cancel,
        ..RunOptions::default()
    };
    let default = || files::folder_named("report", &experiment.name);
    let report_folder = args.folders.report.unwrap_or_else(default);
    solvers.check_report_folder(&report_folder)?;
    let (runner, _) = run::compute(&experiment, &options, args.shard)?;
    if let Some(shard) = args.shard {
        run::say_shard_is_stored(shard, &runner)?;
        return Ok(true);
    }

    let results = runner.write_tables()?;
    let printed = solvers.write_report(&results, &report_folder, Length::Full)?;
    let mut tunings = results
        .by_game()
        .filter_map(|section| Some((section, section.spec.tuning()?)));
    let (section, tuning) = tunings.next().expect("the experiment has a tuning");
    let groups = Group::reported(section);
    let ranking = Ranking::new(&groups);
    let confirmed = Confirmation::new(tuning, &ranking).expect("the choice has been confirmed");
    let name = format!("{}-tuned", experiment.name);
    let values = confirmed.values().into_iter().collect();
    let text = experiment.with_tuned_values(&name, section.game.info().key, &values);
    // Its paths start from the same folder as the original's.
    let file = generated::save(
        args.experiment.parent().unwrap_or(Path::new("")),
        &name,
        "tune",
        &text,
    )?;
    if args.json {
        console::say_json(&to_json(tuning, &confirmed, &ranking, &file))?;
    } else {
        inspect::say_report(printed, &results, &report_folder)?;
        say(format!("Tuned:   {}", file.display()))?;
    }
    Ok(!confirmed
        .kept()
        .rows
        .iter()
        .any(|row| row.outcome().is_fault()))
}

fn to_json(
    tuning: &TuningRecord,
    confirmed: &Confirmation,
    ranking: &Ranking,
    file: &Path,
) -> Json {
    let tuned = confirmed.kept();
    let typed = |text: &str| match ParamValue::infer(text) {
        ParamValue::Text(text) if text.contains('.') || text.parse::<bool>().is_ok() => {
            text.parse().unwrap_or(Json::String(text))
        }
        value => json!(value),
    };
    let each = |value: &dyn Fn(&TunedParameter) -> Json| {
        Json::Object(
            tuning
                .parameters
                .iter()
                .map(|parameter| (parameter.name.clone(), value(parameter)))
                .collect(),
        )
    };
    let score = Estimate::of(tuned, ranking);
    let interval = score.as_ref().and_then(|score| score.interval);
    json!({
        "best": each(&|parameter| typed(confirmed.value(parameter))),
        "keeps_start": confirmed.keeps_start(),
        "importance": each(&|parameter| parameter.importance.into()),
        "trials": tuning.trials,
        "confirmed": {
            "mean": score.map(|score| score.mean),
            "ci_low": interval.map(|interval| interval.low),
            "ci_high": interval.map(|interval| interval.high),
            "trials": tuned.rows.len(),
            "failed": tuned.failed(),
        },
        "experiment": file.display().to_string(),
    })
}
