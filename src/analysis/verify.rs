//! Checking stored rows against the rules, with nothing but the results folder at hand.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use super::{Group, Scored};
use crate::domain::{Game2048Record, Outcome, Row, SliderRecord};
use crate::{Result, Results};

#[derive(Debug, Default)]
pub struct Audit {
    pub confirmed: usize,
    /// A line for each row that differs, or variant whose rows are not all there.
    pub differences: Vec<String>,
    /// How many rows could not be checked, by reason.
    pub unchecked: BTreeMap<&'static str, usize>,
}

pub enum Check {
    Confirmed,
    Differs(String),
    Impossible(&'static str),
}

impl From<Result<(), String>> for Check {
    fn from(result: Result<(), String>) -> Self {
        result.map_or_else(Self::Differs, |()| Self::Confirmed)
    }
}

impl Audit {
    /// Checks every slider row, and all 2048 games or a sample of them.
    pub fn of(results: &Results, sample: Option<usize>) -> Result<Self> {
        let mut audit = Self::default();
        let experiment = &results.manifest.experiment;
        if let Some(spec) = &experiment.game2048 {
            audit.check_labels::<Game2048Record>(results, spec.runs);
            audit.games(results, sample);
        }
        if let Some(spec) = &experiment.slider {
            audit.check_labels::<SliderRecord>(results, spec.puzzles);
            audit.solutions(results)?;
        }
        Ok(audit)
    }

    /// Holds the table against the manifest: each variant has a row for each trial, and each row names it rightly.
    fn check_labels<R: Scored>(&mut self, results: &Results, expected: u64) {
        let specs = R::table(results).0;
        let mut absent = BTreeSet::from_iter(specs.iter().map(|spec| &*spec.label));
        for Group { spec, mut rows, .. } in Group::<R>::all(results) {
            let (label, params, found) = (&spec.label, spec.params.json(), rows.len());
            let expected = if absent.remove(&**label) { expected } else { 0 };
            for row in &rows {
                let mut described = row.game.clone();
                described.describe(&spec.params);
                if row.solver != spec.solver || *row.params != params || described != row.game {
                    self.record(
                        row,
                        Check::Differs(
                            "its solver or parameters are not those of its variant".into(),
                        ),
                    );
                } else if row.outcome == Outcome::TimeLimit && spec.limits.seconds.is_none() {
                    self.record(
                        row,
                        Check::Differs(
                            "it ran out of time, but its variant has no time limit".into(),
                        ),
                    );
                }
            }
            rows.sort_by(|a, b| a.game.order().cmp(&b.game.order()));
            rows.dedup_by(|a, b| a.game.order() == b.game.order());
            if found as u64 != expected || rows.len() != found {
                let distinct = rows.len();
                self.differences.push(format!(
                    "{label}: has {found} rows for {distinct} trials, but the experiment has {expected}"
                ));
            }
        }
        self.differences.extend(
            absent
                .into_iter()
                .map(|label| format!("{label}: has no rows")),
        );
    }

    pub fn record<R: Scored>(&mut self, row: &Row<R>, check: Check) {
        match check {
            Check::Confirmed => self.confirmed += 1,
            Check::Differs(how) => {
                self.differences
                    .push(format!("{}, {}: {how}", row.variant, row.game.subject()))
            }
            Check::Impossible(reason) => *self.unchecked.entry(reason).or_default() += 1,
        }
    }
}

pub fn same<T: PartialEq + Debug>(
    column: &str,
    stored: Option<T>,
    found: Option<T>,
) -> Result<(), String> {
    let show = |value: &Option<T>| {
        value
            .as_ref()
            .map_or("null".into(), |value| format!("{value:?}"))
    };
    if stored == found {
        Ok(())
    } else {
        Err(format!(
            "`{column}` is {}, but replaying gives {}",
            show(&stored),
            show(&found)
        ))
    }
}
