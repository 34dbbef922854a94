//! The section that says why trials failed.

use std::collections::{BTreeMap, BTreeSet};

use super::Table;
use super::page::Page;
use crate::Outcome;
use crate::analysis::{Group, Scored};
use crate::games::game2048::standings::Standing;
use crate::games::slider::standings::Standings;
use crate::words::grouped;

pub fn add(page: &mut Page, games: &[Standing], puzzles: &Standings) {
    let failures = Vec::from_iter(
        games
            .iter()
            .flat_map(|one| failures(&one.group))
            .chain(puzzles.groups.iter().flat_map(failures)),
    );
    if !failures.is_empty() {
        page.section("Failures");
        let table = Table::of(&failures)
            .text("Variant", |failure| failure.variant.clone())
            .text("Outcome", |failure| failure.outcome)
            .number("Trials", |failure| grouped(failure.trials))
            .text("For example", |failure| failure.subject.clone())
            .text("Reason", |failure| failure.detail.clone());
        page.table(
            "Reasons",
            "Up to three reasons are shown for each variant and outcome. The table's `detail` column has them all.",
            table.build(),
        );
    }
}

/// Trials of one variant that failed for one reason.
struct Failure {
    variant: String,
    outcome: Outcome,
    trials: usize,
    subject: String,
    detail: String,
}

fn failures<R: Scored>(group: &Group<R>) -> Vec<Failure> {
    const REASONS: usize = 3;
    let explained = || {
        group
            .rows
            .iter()
            .filter_map(|row| Some((row, row.detail.as_deref()?)))
    };
    let mut found = Vec::new();
    for outcome in BTreeSet::from_iter(explained().map(|(row, _)| row.outcome)) {
        let mut reasons = BTreeMap::<&str, (usize, &R)>::new();
        for (row, detail) in explained().filter(|(row, _)| row.outcome == outcome) {
            reasons.entry(detail).or_insert((0, &row.game)).0 += 1;
        }
        let mut reasons = Vec::from_iter(reasons);
        reasons.sort_by_key(|&(_, (trials, _))| std::cmp::Reverse(trials));
        found.extend(
            reasons
                .into_iter()
                .take(REASONS)
                .map(|(detail, (trials, record))| Failure {
                    variant: group.label().into(),
                    outcome,
                    trials,
                    subject: record.subject(),
                    detail: abridged(detail),
                }),
        );
    }
    found
}

/// The start of a long text, which has the reason, and its end, which has the last words on stderr.
fn abridged(detail: &str) -> String {
    const KEPT: usize = 300;
    let (start, end) = (
        detail.floor_char_boundary(KEPT),
        detail.floor_char_boundary(detail.len().saturating_sub(KEPT)),
    );
    let text = if start < end {
        format!("{} … {}", &detail[..start], &detail[end..])
    } else {
        detail.into()
    };
    text.replace('\n', " ¶ ")
}
