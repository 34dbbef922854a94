//! `harness import`: a table that another tool has measured becomes the rows of a `tasks` section.

mod columns;
mod trials;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use self::columns::{Columns, INSTANCE, VARIANT};
use self::trials::Trial;
use super::settings::{InstanceSource, TaskSettings};
use super::{Tasks, features};
use crate::collection::file_name;
use crate::domain::{Domain, Par, RowOf};
use crate::experiment::{Captions, ExperimentSpec, MAX_VARIANTS, SectionSpec, Seeds, VariantSpec};
use crate::search::{Clock, Limits};
use crate::sheet::Sheet;
use crate::store::foreign::{self, IMPORTED};
use crate::words::{excerpt, grouped};
use crate::{Error, Result};

pub struct Request<'a> {
    pub table: &'a Path,
    pub objective: &'a str,
    pub maximize: bool,
    /// The time limit, in seconds.
    pub limit: Option<f64>,
    pub features: Option<&'a Path>,
    pub group_by: &'a [String],
}

pub struct Imported {
    pub experiment: ExperimentSpec,
    /// Sorted as a table is.
    pub rows: Vec<RowOf<Tasks>>,
    pub instances: usize,
    pub notes: Vec<String>,
}

/// `name` becomes the experiment's.
pub fn read(request: &Request, name: String) -> Result<Imported> {
    let sheet = match request
        .table
        .extension()
        .unwrap_or_default()
        .eq_ignore_ascii_case("parquet")
    {
        true => foreign::read_parquet(request.table)?,
        false => Sheet::read(request.table, &[VARIANT, INSTANCE])?,
    };
    let columns = Columns::of(&sheet, request.objective)?;
    let trials = trials::read(&sheet, &columns)?;
    let instances: BTreeSet<&str> = trials.iter().map(|trial| trial.instance).collect();

    let mut settings = TaskSettings::new(request.objective, request.maximize);
    settings.par = par(request, &sheet, &columns)?;
    if settings.par.is_none() && !request.maximize {
        trials::check_time_outs(&trials, &sheet, &columns)?;
    }
    settings.instances = Some(InstanceSource {
        path: file_name(request.table),
        count: instances.len() as u64,
    });
    let cases = trials.chunk_by(|a, b| (a.variant, a.instance) == (b.variant, b.instance));
    settings.seeds = Seeds {
        seed: trials[0].seed,
        runs: cases.map(<[_]>::len).max().unwrap_or(1) as u64,
    };
    let mut notes: Vec<String> = columns.note.clone().into_iter().collect();
    if let Some(path) = request.features {
        let subjects = features::Subjects {
            names: instances.iter().copied().map(Arc::from).collect(),
            ..Default::default()
        };
        let (found, warnings) = features::read(path, subjects)?;
        settings.features = Arc::new(found);
        notes.extend(warnings);
    }
    for feature in request.group_by {
        let (name, _) = settings.features.find(feature).map_err(Error::Input)?;
        settings.group_by.push(name.into());
    }

    let variants = variants(&trials, &settings);
    if variants.len() as u64 > MAX_VARIANTS {
        let cause = format!(
            "has more variants than the limit of {}",
            grouped(MAX_VARIANTS)
        );
        return Err(Error::in_file(request.table, cause));
    }
    let rows = (0..)
        .zip(&trials)
        .map(|(number, trial)| trial.row(number, &columns, &settings));
    let rows = rows.collect();
    let Ok(serde_json::Value::Object(settings)) = serde_json::to_value(settings) else {
        unreachable!("a struct serialises as an object")
    };
    let section = SectionSpec {
        settings,
        variants,
        baseline: None,
        conclusion: None,
    };
    let experiment = ExperimentSpec {
        name,
        report: Captions::default(),
        sections: BTreeMap::from([(Tasks.info().key.into(), Some(section))]),
    };
    Ok(Imported {
        experiment,
        rows,
        instances: instances.len(),
        notes,
    })
}

/// `None` unless the objective is a time.
fn par(request: &Request, sheet: &Sheet, columns: &Columns) -> Result<Option<Par>> {
    let name = excerpt(request.objective);
    let is_surely_time = Clock::named(request.objective).is_some();
    match request.limit {
        Some(_) if request.maximize || !may_be_seconds(request.objective) => {
            return Err(Error::Input(format!(
                "--limit is for a time in seconds that is minimised; leave it out for `{name}`, or \
                 give the times in a column `seconds`"
            )));
        }
        None if request.maximize || !is_surely_time => return Ok(None),
        _ => {}
    }
    for (row, value) in sheet.rows.iter().zip(&columns.objective) {
        let cause = match (value, request.limit) {
            (Some(..0.0), _) => format!("`{name}` is below 0; leave it empty for a failed trial"),
            (None, None) => {
                "this trial failed, and PAR-2 needs the time limit; give --limit".into()
            }
            _ => continue,
        };
        return Err(sheet.fault(row.line, cause));
    }
    // Where nothing failed, any limit above the times gives the same figures.
    let longest = columns
        .objective
        .iter()
        .flatten()
        .fold(0.0, |a: f64, &b| a.max(b));
    Ok(Some(Par {
        factor: Par::USUAL_FACTOR,
        limit: request.limit.unwrap_or(longest.floor() + 1.0),
    }))
}

/// `wall` and `CPU time (s)` may, but `cost` and `time_ms` may not.
fn may_be_seconds(heading: &str) -> bool {
    const OF_TIME: [&str; 7] = ["time", "sec", "(s)", "wall", "cpu", "elapsed", "duration"];
    const OTHER_UNITS: [&str; 8] = ["ms", "us", "µs", "ns", "min", "minutes", "h", "hours"];
    const FRACTIONS: [&str; 4] = ["milli", "micro", "nano", "msec"];
    let heading = heading.to_lowercase();
    let mut words = heading.split(|letter: char| !letter.is_alphabetic());
    OF_TIME.iter().any(|part| heading.contains(part))
        && !FRACTIONS.iter().any(|part| heading.contains(part))
        && !words.any(|word| OTHER_UNITS.contains(&word))
}

fn variants(trials: &[Trial], settings: &TaskSettings) -> Vec<VariantSpec> {
    let clock = Clock::named(&settings.objective).unwrap_or(Clock::Wall);
    let spec = |own: &[Trial]| VariantSpec {
        label: own[0].variant.into(),
        name: own[0].variant.into(),
        solver: IMPORTED.into(),
        limits: Limits::default().with(clock, settings.par.map(|par| par.limit)),
        trials: Some(own.len() as u64).filter(|&count| count != settings.input_count()),
        ..VariantSpec::default()
    };
    trials
        .chunk_by(|a, b| a.variant == b.variant)
        .map(spec)
        .collect()
}
