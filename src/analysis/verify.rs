//! Checking stored rows against the rules, with nothing but the results folder at hand.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use super::Group;
use crate::Result;
use crate::domain::{Domain, Outcome, StoredRow};
use crate::store::{GameResults, StoredResults};

/// A game whose rows can be checked against its rules.
pub trait Verifiable: Domain {
    /// Checks each row, by way of [`Verification::record`]. With `sample`, it may replay only that many.
    fn verify(
        &self,
        results: GameResults,
        sample: Option<usize>,
        verification: &mut Verification,
    ) -> Result<()>;
}

/// What replaying some results showed.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Verification {
    /// How many rows came out as stored.
    pub confirmed: usize,
    /// A line for each row that differs, and each variant whose rows are not all there or cannot
    /// be played again.
    pub differences: Vec<String>,
    /// How many rows could not be checked, by reason.
    pub unchecked: BTreeMap<&'static str, usize>,
}

/// What replaying one row showed.
pub enum Check {
    Confirmed,
    Differs(String),
    /// There is nothing in the row to check.
    Impossible(&'static str),
    /// There is, but not without a solver that cannot be started.
    Unplayable(String),
}

impl From<Result<(), String>> for Check {
    fn from(result: Result<(), String>) -> Self {
        result.map_or_else(Self::Differs, |()| Self::Confirmed)
    }
}

impl Verification {
    pub(crate) fn of(
        results: &StoredResults,
        games: &[&'static dyn Verifiable],
        sample: Option<usize>,
    ) -> Result<Self> {
        let mut verification = Self {
            differences: results.unfit_rows.clone(),
            ..Self::default()
        };
        for &game in games {
            if let Some(section) = results.of_game(game) {
                verification.check_against_manifest(section);
                game.verify(section, sample, &mut verification)?;
            }
        }
        Ok(verification)
    }

    pub(crate) fn record(&mut self, results: GameResults, row: StoredRow, check: Check) {
        let mut differ = |how: &str| {
            let input = row.input_name();
            self.differences
                .push(format!("{}, {input}: {how}", row.variant()));
        };
        match check {
            Check::Differs(how) => differ(&how),
            _ if results.has_changed(row) => differ("the row has changed since it was stored"),
            Check::Confirmed => self.confirmed += 1,
            Check::Impossible(reason) => *self.unchecked.entry(reason).or_default() += 1,
            Check::Unplayable(reason) => {
                *self
                    .unchecked
                    .entry("their solver cannot be started")
                    .or_default() += 1;
                let complaint = format!("{}: cannot be played again: {reason}", row.variant());
                if self.differences.last() != Some(&complaint) {
                    self.differences.push(complaint);
                }
            }
        }
    }

    /// Each variant must have a row for each of its trials, and each row must name it rightly.
    fn check_against_manifest(&mut self, results: GameResults) {
        let input_count = results.input_count();
        let mut absent: BTreeSet<_> = results
            .spec
            .variants
            .iter()
            .map(|spec| &*spec.label)
            .collect();
        for group in Group::all(results) {
            let is_in_manifest = absent.remove(group.label());
            let expected = if is_in_manifest {
                group.spec.row_count(input_count)
            } else {
                0
            };
            self.check_names(results, &group);
            self.check_row_count(&group, expected);
        }
        for label in absent {
            self.differences.push(format!("{label}: has no rows"));
        }
    }

    fn check_names(&mut self, results: GameResults, group: &Group) {
        let spec = &group.spec;
        let mut params: BTreeSet<String> = spec
            .replicates
            .iter()
            .map(|own| own.params.to_string())
            .collect();
        params.extend((!spec.is_pooled()).then(|| spec.params.json()));
        // Even without a limit, an outside program is cut off if it hangs.
        let can_run_out_of_time = spec.limits.has_clock() || spec.is_external();
        for &row in group.rows.iter() {
            let how = if row.solver() != &*spec.solver || !params.contains(row.params()) {
                "its solver or parameters are not those of its variant"
            } else if row.outcome() == Outcome::TimeLimit && !can_run_out_of_time {
                "it ran out of time, but its variant has no time limit"
            } else {
                continue;
            };
            self.record(results, row, Check::Differs(how.into()));
        }
    }

    fn check_row_count(&mut self, group: &Group, expected: u64) {
        let rows = group.rows.len();
        let trials = group
            .rows
            .iter()
            .map(|row| row.key())
            .collect::<BTreeSet<_>>()
            .len();
        if rows as u64 != expected || trials != rows {
            self.differences.push(format!(
                "{}: has {rows} rows for {trials} trials, but the experiment has {expected}",
                group.label()
            ));
        }
    }
}

/// Fails, naming the column, unless a stored value is the one that replaying gives.
pub fn same<T: PartialEq + Debug>(
    column: &str,
    stored: Option<T>,
    found: Option<T>,
) -> Result<(), String> {
    if stored == found {
        return Ok(());
    }
    let show = |value: Option<T>| value.map_or("null".into(), |value| format!("{value:?}"));
    Err(format!(
        "`{column}` is {}, but replaying gives {}",
        show(stored),
        show(found)
    ))
}
