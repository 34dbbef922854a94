//! The section that says why trials failed.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Table;
use super::page::Page;
use crate::analysis::Group;
use crate::domain::{Outcome, Row};
use crate::words::grouped;

const MOST_REASONS: usize = 3;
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
        .text("Reason", |failure| abridged(failure.detail));
    page.section("Failures");
    page.table("Reasons", NOTE, table.build());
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
        by_reason.entry(detail).or_insert(failure).trials += 1;
    }
    let mut commonest = Vec::new();
    for by_reason in by_outcome.into_values() {
        let mut failures = Vec::from_iter(by_reason.into_values());
        failures.sort_by_key(|failure| Reverse(failure.trials));
        commonest.extend(failures.into_iter().take(MOST_REASONS));
    }
    commonest
}

/// The start of a long text, which has the reason, and its end, which has the last of stderr.
fn abridged(detail: &str) -> String {
    const KEPT: usize = 300;
    let cut_from = detail.floor_char_boundary(KEPT);
    let cut_to = detail.floor_char_boundary(detail.len().saturating_sub(KEPT));
    let text = if cut_from < cut_to {
        format!("{} … {}", &detail[..cut_from], &detail[cut_to..])
    } else {
        detail.into()
    };
    text.replace('\n', " ¶ ")
}
