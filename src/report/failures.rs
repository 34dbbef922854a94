//! The section that says why trials failed.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Table;
use super::page::Page;
use crate::analysis::Group;
use crate::domain::{Outcome, Row};
use crate::words::grouped;

const MOST_REASONS: usize = 3;
/// The reasons of several lines that are shown in full.
const MOST_LISTINGS: usize = 100;
const NOTE: &str = "Up to three reasons are shown for each variant and outcome. \
    The table's `detail` column has them all.";

/// Trials of one variant that failed for one reason.
struct Failure<'a> {
    group: &'a Group<'a>,
    first: &'a Row,
    detail: &'a str,
    trials: usize,
}

pub fn add(page: &mut Page, groups: &[Group]) {
    let failures = Vec::from_iter(groups.iter().flat_map(commonest_failures));
    if failures.is_empty() {
        return;
    }
    let table = Table::of(&failures)
        .text("Variant", |failure| failure.group.label())
        .text("Outcome", |failure| failure.first.outcome)
        .number("Trials", |failure| grouped(failure.trials))
        .text("For example", |failure| {
            failure.group.game.input_name(failure.first)
        })
        .text("Reason", |failure| headline(failure.detail));
    page.section("Failures");
    page.table("Reasons", NOTE, table.build());
    let has_more = |failure: &&Failure| headline(failure.detail) != failure.detail;
    for (index, failure) in failures
        .iter()
        .filter(has_more)
        .take(MOST_LISTINGS)
        .enumerate()
    {
        let Failure {
            group,
            first,
            detail,
            ..
        } = failure;
        let title = format!("{}, {}", group.label(), group.game.input_name(first));
        page.listing(&title, detail, index > 0);
    }
}

fn commonest_failures<'a>(group: &'a Group) -> Vec<Failure<'a>> {
    let mut by_outcome = BTreeMap::<Outcome, BTreeMap<&str, Failure>>::new();
    for &row in group.rows.iter().filter(|row| !row.outcome.is_success()) {
        let Some(detail) = row.detail.as_deref() else {
            continue;
        };
        let by_reason = by_outcome.entry(row.outcome).or_default();
        let failure = Failure {
            group,
            first: row,
            detail,
            trials: 0,
        };
        by_reason
            .entry(detail.lines().next().unwrap_or_default())
            .or_insert(failure)
            .trials += 1;
    }
    let mut commonest = Vec::new();
    for by_reason in by_outcome.into_values() {
        let mut failures = Vec::from_iter(by_reason.into_values());
        failures.sort_by_key(|failure| Reverse(failure.trials));
        commonest.extend(failures.into_iter().take(MOST_REASONS));
    }
    commonest
}

/// The start of the first line, which has the reason. Later ones have a traceback or stderr.
fn headline(detail: &str) -> String {
    const KEPT: usize = 400;
    let line = detail.lines().next().unwrap_or_default();
    match line.floor_char_boundary(KEPT) {
        end if end < line.len() => format!("{} …", &line[..end]),
        _ => line.into(),
    }
}
