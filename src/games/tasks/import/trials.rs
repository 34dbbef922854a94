//! The trials of an imported table.

use std::collections::BTreeSet;

use super::columns::Columns;
use crate::domain::{Attempt, Extras, Outcome, Par, Row, RowOf};
use crate::experiment::{MAX_SEED, MAX_TRIALS};
use crate::games::tasks::Tasks;
use crate::games::tasks::record::TaskRecord;
use crate::games::tasks::settings::TaskSettings;
use crate::search::Metrics;
use crate::sheet::{Sheet, is_missing, plain};
use crate::store::foreign::IMPORTED;
use crate::words::{counted, excerpt, grouped};
use crate::{Error, Result, files};

/// How the words start with which tools say that a trial failed.
const FAILURES: [(Outcome, &[&str]); 5] = [
    (
        Outcome::TimeLimit,
        &["timeout", "timedout", "timelimit", "outoftime", "tle"],
    ),
    (
        Outcome::MemoryLimit,
        &["memout", "memorylimit", "outofmemory", "oom", "mle"],
    ),
    (Outcome::Invalid, &["wrong", "incorrect", "invalid"]),
    (
        Outcome::Error,
        &[
            "error",
            "crash",
            "seg",
            "abort",
            "killed",
            "fail",
            "exception",
        ],
    ),
    (Outcome::GaveUp, &["unknown", "unsolved", "gaveup", "indet"]),
];

pub struct Trial<'a> {
    pub variant: &'a str,
    pub instance: &'a str,
    pub seed: u64,
    answer: Option<&'a str>,
    /// Set if the table says in words that it failed, with those words.
    failure: Option<(Outcome, &'a str)>,
    /// Among the sheet's rows.
    index: usize,
}

/// Sorted by variant, instance and seed. There is at least one, and every variant has every
/// instance.
pub fn read<'a>(sheet: &'a Sheet, columns: &Columns) -> Result<Vec<Trial<'a>>> {
    if !(1..=MAX_TRIALS).contains(&(sheet.rows.len() as u64)) {
        let cause = format!(
            "a table needs from 1 to {} rows below its header",
            grouped(MAX_TRIALS)
        );
        return Err(sheet.fault(sheet.header_line, cause));
    }
    let read_one = |index| Trial::read(sheet, index, columns);
    let mut trials: Vec<Trial> = (0..sheet.rows.len()).map(read_one).collect::<Result<_>>()?;
    trials.sort_by_key(Trial::key);
    if let Some([first, second]) = trials.array_windows().find(|[a, b]| a.key() == b.key()) {
        let cause = format!(
            "line {} has {} on {} too; give each repeat a `seed` of its own",
            sheet.rows[first.index].line,
            excerpt(first.variant),
            excerpt(first.instance)
        );
        return Err(sheet.fault(sheet.rows[second.index].line, cause));
    }
    check_complete(&trials, sheet)?;
    for of_variant in trials.chunk_by_mut(|a, b| a.variant == b.variant) {
        // An empty answer means nothing for a variant that never gives one.
        if of_variant.iter().any(|trial| trial.answer.is_some()) {
            for trial in of_variant.iter_mut().filter(|own| own.answer.is_none()) {
                trial.failure.get_or_insert((Outcome::GaveUp, "no answer"));
            }
        }
    }
    Ok(trials)
}

/// A trial that is missing may have failed, or never have run.
fn check_complete(trials: &[Trial], sheet: &Sheet) -> Result<()> {
    let all: BTreeSet<&str> = trials.iter().map(|trial| trial.instance).collect();
    for of_variant in trials.chunk_by(|a, b| a.variant == b.variant) {
        let own: BTreeSet<&str> = of_variant.iter().map(|trial| trial.instance).collect();
        if let Some(missing) = all.difference(&own).next() {
            return Err(Error::Input(format!(
                "{}: rows of {} are missing for {}, such as {}; add each with an empty objective \
                 if it failed, or take those instances out",
                sheet.file,
                excerpt(of_variant[0].variant),
                counted(all.len() - own.len(), "instance"),
                excerpt(missing),
            )));
        }
    }
    Ok(())
}

/// For a cost that is not known to be a time. A time-out's value may be an anytime solver's best so
/// far, which counts, or the time at which it was stopped, which must not pass for a solution's.
/// Only a column of times beside the objective rules that out.
pub fn check_time_outs(trials: &[Trial], sheet: &Sheet, columns: &Columns) -> Result<()> {
    let is_unclear = |trial: &&Trial| {
        let time = columns.seconds[trial.index].or(columns.cpu_seconds[trial.index]);
        matches!(trial.failure, Some((Outcome::TimeLimit, _)))
            && columns.objective[trial.index].is_some()
            && time.is_none()
    };
    let cause = "this trial ran out of time, and has a value; if that is a time, give --limit, and \
        if it is the best so far, give the times in a column `seconds`";
    match trials.iter().find(is_unclear) {
        Some(trial) => Err(sheet.fault(sheet.rows[trial.index].line, cause)),
        None => Ok(()),
    }
}

fn failure_in(status: &str) -> Option<(Outcome, &str)> {
    let word = plain(status);
    let says = |starts: &[&str]| starts.iter().any(|start| word.starts_with(start));
    let (outcome, _) = FAILURES.iter().find(|(_, starts)| says(starts))?;
    Some((*outcome, status))
}

impl<'a> Trial<'a> {
    fn read(sheet: &'a Sheet, index: usize, columns: &Columns) -> Result<Self> {
        let row = &sheet.rows[index];
        let name = |column: usize| match sheet.cell(row, column)? {
            "" => Err(sheet.fault(
                row.line,
                format!("`{}` is empty", excerpt(&sheet.headings[column])),
            )),
            name if name.contains(char::is_control) => {
                Err(sheet.fault(row.line, "a name holds a control character"))
            }
            name => Ok(name),
        };
        let statuses = columns.statuses.iter().map(|&own| sheet.cell(row, own));
        let statuses: Vec<&str> = statuses.collect::<Result<_>>()?;
        let optional =
            |column: Option<usize>| column.map(|column| sheet.cell(row, column)).transpose();
        let seed = optional(columns.seed)?
            .filter(|cell| !cell.is_empty())
            .unwrap_or("1");
        // pandas writes whole numbers so in a column that has a gap.
        let number = seed.strip_suffix(".0").unwrap_or(seed).parse().ok();
        let no_seed = || {
            format!(
                "the seed `{}` is no whole number from 0 to {MAX_SEED}",
                excerpt(seed)
            )
        };
        Ok(Self {
            variant: name(columns.variant)?,
            instance: name(columns.instance)?,
            seed: number
                .filter(|&seed| seed <= MAX_SEED)
                .ok_or_else(|| sheet.fault(row.line, no_seed()))?,
            answer: optional(columns.answer)?
                .filter(|cell| !is_missing(cell) && failure_in(cell).is_none()),
            failure: statuses.into_iter().find_map(failure_in),
            index,
        })
    }

    fn key(&self) -> (&'a str, &'a str, u64) {
        (self.variant, self.instance, self.seed)
    }

    /// How it ended, and why if it failed.
    fn ending(&self, value: Option<f64>, settings: &TaskSettings) -> (Outcome, Option<String>) {
        let is_late = |par: Par| value.is_none_or(|seconds| seconds >= par.limit);
        let is_time_out = settings.par.is_some_and(is_late);
        match (self.failure, value) {
            (None | Some((Outcome::GaveUp, _)), _) if is_time_out => (Outcome::TimeLimit, None),
            // An anytime solver reaches its limit, and still has a value.
            (Some((Outcome::TimeLimit, _)), Some(_)) if settings.par.is_none() => {
                (Outcome::Finished, None)
            }
            (Some((outcome, words)), _) => {
                (outcome, Some(format!("the table says: {}", excerpt(words))))
            }
            (None, None) => (
                Outcome::GaveUp,
                Some("the table has no value for it".into()),
            ),
            (None, Some(_)) => {
                let refute = |answer| settings.features.refute(self.instance, answer);
                match self.answer.and_then(refute) {
                    Some(refutation) => (Outcome::Invalid, Some(refutation)),
                    None => (Outcome::Finished, None),
                }
            }
        }
    }

    /// `number` tells it from the table's other trials.
    pub fn row(&self, number: u64, columns: &Columns, settings: &TaskSettings) -> RowOf<Tasks> {
        let value = columns.objective[self.index];
        let (outcome, detail) = self.ending(value, settings);
        let mut metrics = Metrics::default();
        for (name, values) in &columns.metrics {
            if let Some(value) = values[self.index] {
                metrics.add(name, value);
            }
        }
        let attempt = Attempt {
            outcome,
            detail,
            ..Attempt::<()>::default()
        }
        .reporting(&metrics);
        let (wall, cpu) = (columns.seconds[self.index], columns.cpu_seconds[self.index]);
        let time = settings
            .par
            .map_or(0.0, |par| value.unwrap_or(par.limit).min(par.limit));
        let extras = Extras {
            peak_memory_mb: columns.peak_memory_mb[self.index],
            ..attempt.extras
        };
        let has_answered = matches!(outcome, Outcome::Finished | Outcome::Invalid);
        Row {
            trial: u128::from(number).into(),
            batch: Some(number),
            variant: self.variant.into(),
            solver: IMPORTED.into(),
            params: "{}".into(),
            outcome,
            detail: attempt.detail.map(Into::into),
            generated: attempt.generated,
            expanded: attempt.expanded,
            seconds: wall.or(cpu).unwrap_or(time),
            cpu_seconds: cpu.or(wall).unwrap_or(time),
            extras: extras.shared(),
            game: TaskRecord {
                instance: Some(self.instance.into()),
                instance_hash: Some(
                    files::fingerprint(blake3::hash(self.instance.as_bytes())).into(),
                ),
                seed: self.seed,
                score: value.filter(|_| outcome == Outcome::Finished),
                answer: self.answer.filter(|_| has_answered).map(Into::into),
                trace: None,
            },
            ..Row::default()
        }
    }
}
