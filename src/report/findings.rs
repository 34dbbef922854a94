//! The findings section: which questions it answers, and in what order.

use super::page::Page;
use super::{Table, comparison, numbers};
use crate::analysis::compare::Comparison;
use crate::analysis::findings;
use crate::games::game2048::report::findings::{best_depth, best_overall, max_or_avg};
use crate::games::game2048::standings::Standing;
use crate::games::slider::report::findings::{best_strategy, best_submission};
use crate::games::slider::standings::Standings;
use crate::words::grouped;

/// The solvers that get findings of their own, and the names that one sentence lists.
const MOST_LISTED: usize = 6;

pub fn add<'a>(page: &mut Page, games: &'a [Standing<'a>], puzzles: &'a Standings<'a>) {
    let depths = Vec::from_iter(findings::best_depths(games).take(MOST_LISTED));
    let propagations = Vec::from_iter(findings::max_against_avg(games).take(MOST_LISTED));
    // With one solver at several depths, its best depth is the whole answer.
    let is_answered = depths
        .first()
        .is_some_and(|(_, contest)| 1 + contest.rivals.len() == games.len());
    let overall = findings::best_score(games).filter(|_| !is_answered);
    let strategy = findings::best_strategy(puzzles);

    let mut all = Vec::from_iter(
        overall
            .iter()
            .map(|contest| best_overall(contest, !depths.is_empty())),
    );
    let described = overall.map(|contest| contest.leader.group.label());
    all.extend(
        depths
            .iter()
            .map(|(label, contest)| best_depth(label, contest, described)),
    );
    all.extend(propagations.iter().map(max_or_avg));
    all.extend(
        strategy
            .iter()
            .flat_map(|contest| [best_strategy(puzzles, contest), best_submission(puzzles)]),
    );
    page.section("Findings");
    page.findings(all);
    page.paragraph("A difference is clear when its p-value, corrected by Holm's method within its question, is below 0.05. Intervals are not corrected.");

    for one in &propagations {
        let rows = Vec::from_iter(one.depths.iter().zip(&one.comparisons));
        let table =
            Table::of(&rows).number("Depth", |(depth, _)| numbers::or_unknown(**depth, grouped));
        let table =
            comparison::test_columns(table, "Mean score, avg − max", ["max", "avg"], |row| {
                row.1
            });
        page.table(
            &format!("Max against avg: {}", one.label),
            "",
            table.build(),
        );
    }
    if let Some(contest) = strategy {
        let note = "B is the variant with the lowest challenge score. The verdict is on the lengths of the puzzles that both solved.";
        page.folded_table(
            "Tile-Slider: the best against the rest",
            note,
            comparison::pairs(&contest.comparisons, true),
        );
    }
}

/// `a`, `a and b`, `a, b and c`.
pub fn listed(names: impl IntoIterator<Item = String>) -> String {
    let mut names = Vec::from_iter(names);
    if names.len() > MOST_LISTED + 1 {
        let others = names.drain(MOST_LISTED..).count();
        names.push(format!("{others} more"));
    }
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

pub fn time_clause(comparison: &Comparison) -> String {
    comparison
        .time
        .map(|time| format!(", in {} the time", numbers::ratio(time)))
        .unwrap_or_default()
}
