//! The section that says why trials failed.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Table;
use super::page::{Link, Page};
use crate::analysis::Group;
use crate::domain::{Outcome, StoredRow};
use crate::words::{grouped, joined, with_quotes};

const CSV_FILE: &str = "failures.csv";
/// For each variant and outcome. Rarer causes share one row.
const MOST_CAUSES: usize = 5;
/// The reasons of several lines that are shown in full.
const MOST_LISTINGS: usize = 50;
const NOTE: &str = "Reasons that differ only in their numbers or moves count as one cause, and the \
    first trial's is shown.";

/// Trials of one variant that failed for one cause.
struct FailedTrials<'a> {
    group: &'a Group<'a>,
    rows: Vec<StoredRow<'a>>,
    /// The first row's, in full.
    reason: &'a str,
}

pub fn add(page: &mut Page, groups: &[Group]) {
    let failing = groups.iter().filter(|group| group.failed() > 0);
    let mut failures: Vec<_> = failing.flat_map(by_cause).collect();
    if failures.is_empty() {
        return;
    }
    // A long table is cut short, and these matter most.
    failures.sort_by_key(|failure| !failure.rows[0].outcome().is_fault());
    let table = Table::of(&failures)
        .text("Variant", |failure| failure.group.label())
        .text("Outcome", |failure| failure.rows[0].outcome())
        .number("Trials", |failure| grouped(failure.rows.len()))
        .text("Which", FailedTrials::examples)
        .text("Reason", |failure| with_quotes(&headline(failure.reason)));
    page.section("Failures");
    page.table("Every failed trial, by cause", NOTE, table.build());
    let has_more = |failure: &&FailedTrials| headline(failure.reason) != failure.reason;
    for (index, failure) in failures
        .iter()
        .filter(has_more)
        .take(MOST_LISTINGS)
        .enumerate()
    {
        let title = format!(
            "{}, {}",
            failure.group.label(),
            failure.input(failure.rows[0])
        );
        page.listing(&title, failure.reason, index > 0);
    }
    page.attach(CSV_FILE, every_trial(&failures).csv());
    page.links([Link {
        file: CSV_FILE,
        about: "each failed trial by name, with its own reason",
    }]);
}

impl FailedTrials<'_> {
    fn input(&self, row: StoredRow) -> String {
        self.group.trial_name(row)
    }

    fn examples(&self) -> String {
        const MOST_NAMED: usize = 3;
        let named = self
            .rows
            .iter()
            .take(MOST_NAMED)
            .map(|&row| self.input(row));
        let others = self.rows.len().saturating_sub(MOST_NAMED);
        let rest = (others > 0).then(|| format!("{} more", grouped(others)));
        joined(named.chain(rest), "and")
    }
}

/// The commonest first.
fn by_cause<'a>(group: &'a Group) -> Vec<FailedTrials<'a>> {
    let mut by_outcome = BTreeMap::<Outcome, BTreeMap<String, Vec<StoredRow>>>::new();
    for &row in group.rows.iter().filter(|row| row.is_failure()) {
        let causes = by_outcome.entry(row.outcome()).or_default();
        causes.entry(cause(reason(row))).or_default().push(row);
    }
    let mut failures = Vec::new();
    for causes in by_outcome.into_values() {
        let mut common: Vec<_> = causes.into_values().collect();
        common.sort_by_key(|rows| Reverse(rows.len()));
        let rare = common.split_off(MOST_CAUSES.min(common.len())).concat();
        let failure = |rows: Vec<StoredRow<'a>>| FailedTrials {
            group,
            reason: reason(rows[0]),
            rows,
        };
        failures.extend(common.into_iter().map(failure));
        if !rare.is_empty() {
            failures.push(FailedTrials {
                group,
                rows: rare,
                reason: "other causes",
            });
        }
    }
    failures
}

fn reason(row: StoredRow<'_>) -> &str {
    row.detail().unwrap_or(match row.outcome() {
        Outcome::TimeLimit => "it ran out of time",
        Outcome::MemoryLimit => "it ran out of memory",
        Outcome::StateLimit => "it reached the limit on states",
        Outcome::GaveUp => "it gave up",
        Outcome::TooLong => "its solution has more moves than the rules allow",
        _ => "",
    })
}

/// A reason's first line, less what varies from trial to trial: numbers and single letters. An
/// exit code or a signal stays.
fn cause(reason: &str) -> String {
    let line = headline(reason);
    let words = line.split(|letter: char| !letter.is_alphanumeric());
    let (mut cause, mut previous) = (String::new(), "");
    for word in words.filter(|word| !word.is_empty()) {
        let varies = word.len() == 1 || word.starts_with(|first: char| first.is_ascii_digit());
        if !varies || matches!(previous, "code" | "signal" | "status") {
            cause.extend([word, " "]);
        }
        previous = word;
    }
    cause
}

fn every_trial(failures: &[FailedTrials]) -> Table {
    let mut trials = Vec::new();
    for failure in failures {
        trials.extend(failure.rows.iter().map(|&row| (failure, row)));
    }
    Table::of(&trials)
        .text("game", |(failure, _)| failure.group.game.info().key)
        .text("variant", |&(failure, row)| failure.group.label_of(row))
        .text("input", |(_, row)| row.input_name())
        .text("outcome", |(_, row)| row.outcome())
        .text("reason", |&(_, row)| headline(reason(row)))
        .build()
}

/// The start of the first line, which has the reason. Later ones have a traceback or stderr.
fn headline(reason: &str) -> String {
    const KEPT: usize = 400;
    let line = reason.lines().next().unwrap_or_default();
    match line.floor_char_boundary(KEPT) {
        end if end < line.len() => format!("{} …", &line[..end]),
        _ => line.into(),
    }
}
