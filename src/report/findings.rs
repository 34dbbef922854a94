//! The findings section, and phrases that the findings of every game use.

use std::mem;

use super::Chapter;
use super::page::{Answer, Block, Finding, Page};
use crate::analysis::{Group, identical_sets};
use crate::words::joined;

/// The solvers that get findings of their own, and the names that one sentence lists.
pub const MOST_LISTED: usize = 6;

pub(super) const METHOD: &str = "A difference is clear when its p-value, corrected by Holm's method within \
    its question, is below 0.05. Intervals are at 95%, and not corrected.";

/// Moves the chapters' findings onto the page, after the cautions that come first.
pub(super) fn add(page: &mut Page, cautions: &[String], chapters: &mut [Chapter]) {
    page.section("Findings");
    page.cautions(cautions);
    let (mut answers, mut others) = (Vec::new(), Vec::new());
    for chapter in &mut *chapters {
        let mut findings = mem::take(&mut chapter.findings).into_iter();
        let picture = chapter.picture.take();
        answers.extend(findings.next().map(|finding| Answer { finding, picture }));
        others.extend(findings);
    }
    page.blocks.push(Block::Answers(answers));
    page.findings(others);
    let scopes: Vec<_> = chapters.iter().map(|chapter| &*chapter.scope).collect();
    page.paragraph(scopes.join(" "));
    page.blocks.push(Block::Footnote(METHOD.into()));
    for chapter in chapters {
        page.append(mem::take(&mut chapter.finding_tables));
    }
}

/// `a, b and c`, with a long list cut short.
pub fn listed(names: impl IntoIterator<Item = String>) -> String {
    listed_with(names, "and")
}

pub fn listed_with(names: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    let mut names: Vec<_> = names.into_iter().collect();
    if names.len() > MOST_LISTED + 1 {
        let others = names.drain(MOST_LISTED..).count();
        names.push(format!("{others} more"));
    }
    joined(names, conjunction)
}

/// Names the variants that did the very same, unless all did, which the answer says.
pub(super) fn identical(groups: &[Group]) -> Option<Finding> {
    let sets = identical_sets(groups);
    let count: usize = sets.iter().map(Vec::len).sum();
    let names = |set: &Vec<&Group>| listed(set.iter().map(|group| group.label().into()));
    let shown = sets
        .iter()
        .take(MOST_LISTED)
        .map(names)
        .collect::<Vec<_>>()
        .join("; ");
    let info = groups[0].game.info();
    let headline = match &sets[..] {
        [] => return None,
        [_] if count == groups.len() => return None,
        [_] => format!("{}: {count} variants are identical.", info.title),
        _ => format!(
            "{}: there are {} sets of identical variants.",
            info.title,
            sets.len()
        ),
    };
    let reason = format!("These did the very same in each {}: {shown}.", info.trial);
    Some(Finding::new(headline, reason))
}
