//! The findings section, and phrases that the findings of every game use.

use std::mem;

use super::page::Page;
use super::{Chapter, numbers};
use crate::analysis::Comparison;
use crate::words::joined;

/// The solvers that get findings of their own, and the names that one sentence lists.
pub const MOST_LISTED: usize = 6;

const METHOD: &str = "A difference is clear when its p-value, corrected by Holm's method within \
    its question, is below 0.05. Intervals are not corrected.";

/// Moves the chapters' findings onto the page, after the cautions that come first.
pub(super) fn add(page: &mut Page, cautions: &[String], chapters: &mut [Chapter]) {
    page.section("Findings");
    page.cautions(cautions);
    page.findings(
        chapters
            .iter_mut()
            .flat_map(|chapter| mem::take(&mut chapter.findings)),
    );
    page.paragraph(METHOD);
    for chapter in chapters {
        page.append(mem::take(&mut chapter.finding_tables));
    }
}

/// `a, b and c`, with a long list cut short.
pub fn listed(names: impl IntoIterator<Item = String>) -> String {
    let mut names = Vec::from_iter(names);
    if names.len() > MOST_LISTED + 1 {
        let others = names.drain(MOST_LISTED..).count();
        names.push(format!("{others} more"));
    }
    joined(names, "and")
}

pub fn time_clause(comparison: &Comparison) -> String {
    match comparison.time {
        Some(time) => format!(", in {} the time", numbers::ratio(time)),
        None => String::new(),
    }
}
