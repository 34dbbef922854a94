//! Whether `max` or `avg` propagation is better, depth by depth.

use crate::analysis::{Comparison, Ranking, Sides, Verdict, adjust};
use crate::games::game2048::figures::{Family, Figures};
use crate::report::comparison::{likeness, support, test_columns, winner};
use crate::report::findings::{MOST_LISTED, listed};
use crate::report::numbers::{or_unknown, signed};
use crate::report::page::Finding;
use crate::report::{Chapter, Table};
use crate::words::grouped;

const NAMES: Sides<&str> = Sides { a: "max", b: "avg" };

struct AtDepth {
    depth: Option<u64>,
    comparison: Comparison,
}

/// Adds a finding and a table for each solver that was tried with both.
pub fn add_findings<'a>(chapter: &mut Chapter, ranking: &Ranking, figures: &'a [Figures<'a>]) {
    let solvers = Family::all(figures, &["depth", "propagation"]);
    let compared = solvers
        .iter()
        .map(|family| (&family.label, compare(ranking, family)));
    for (label, depths) in compared
        .filter(|(_, depths)| !depths.is_empty())
        .take(MOST_LISTED)
    {
        chapter.findings.push(finding(label, &depths));
        let title = format!("Max against avg: {label}");
        chapter
            .finding_tables
            .folded_table(&title, "", table(&depths));
    }
}

/// `None` unless the family has both at some depth.
pub fn finding_for(ranking: &Ranking, family: &Family) -> Option<Finding> {
    let depths = compare(ranking, family);
    (!depths.is_empty()).then(|| finding(&family.label, &depths))
}

fn compare(ranking: &Ranking, family: &Family) -> Vec<AtDepth> {
    let mut depths = Vec::new();
    let mut comparisons = Vec::new();
    for members in family.members.chunk_by(|a, b| a.depth() == b.depth()) {
        let find = |name| {
            members
                .iter()
                .find(|member| member.propagation() == Some(name))
        };
        if let Sides {
            a: Some(max),
            b: Some(avg),
        } = NAMES.map(find)
        {
            depths.push(max.depth());
            comparisons.push(ranking.compare(max.group, avg.group));
        }
    }
    let both = depths.into_iter().zip(adjust(comparisons));
    both.map(|(depth, comparison)| AtDepth { depth, comparison })
        .collect()
}

/// The clear differences make the headline, and the other depths the reason.
fn finding(label: &str, all: &[AtDepth]) -> Finding {
    let those = |verdict: Verdict, is_identical: bool| {
        let is_meant = |at: &&AtDepth| {
            at.comparison.verdict() == verdict && at.comparison.is_identical == is_identical
        };
        let matching: Vec<_> = all.iter().filter(is_meant).collect();
        let words = match verdict {
            _ if is_identical => "they are identical".into(),
            Verdict::NoClearDifference => {
                let alike = likeness(matching.iter().map(|at| &at.comparison));
                alike.map_or("there is no clear difference".into(), |alike| {
                    format!("they are {alike}")
                })
            }
            Verdict::Untested => "they are untested".into(),
            _ => winner(verdict, NAMES),
        };
        (!matching.is_empty()).then(|| words + &depth_clause(&matching))
    };
    let clauses = [
        those(Verdict::Better, false),
        those(Verdict::Worse, false),
        those(Verdict::NoClearDifference, false),
        those(Verdict::Untested, false),
        those(Verdict::NoClearDifference, true),
        those(Verdict::Untested, true),
    ];
    let in_headline = clauses[..2].iter().flatten().count().max(1);
    let clauses: Vec<_> = clauses.into_iter().flatten().collect();
    let (headline, others) = clauses.split_at(in_headline);
    let reason = match others {
        [] => String::new(),
        _ => format!("Otherwise, {}.", others.join("; ")),
    };
    let headline = format!("Max or avg, for {label}: {}.", headline.join("; "));
    Finding::new(headline, reason).with_details(widest_gap(all))
}

fn widest_gap(all: &[AtDepth]) -> String {
    let gap = |at: &AtDepth| at.comparison.mean_difference().unwrap_or(0.0);
    let decided = all.iter().filter(|at| at.comparison.p_value().is_some());
    let widest = decided.max_by(|a, b| gap(a).abs().total_cmp(&gap(b).abs()));
    let Some(widest) = widest else {
        return String::new();
    };
    format!(
        "The widest gap in mean score, avg − max, is {}{}{}.",
        signed(gap(widest)),
        depth_clause(&[widest]),
        support(&widest.comparison)
    )
}

fn depth_clause(some: &[&AtDepth]) -> String {
    let depths: Vec<_> = some.iter().filter_map(|at| at.depth).collect();
    match depths[..] {
        [] => String::new(),
        [only] => format!(" at depth {only}"),
        _ => format!(" at depths {}", listed(depths.iter().map(u64::to_string))),
    }
}

fn table(all: &[AtDepth]) -> Table {
    let table = Table::of(all).number("Depth", |at| or_unknown(at.depth, grouped));
    test_columns(table, "Mean score, avg − max", NAMES, |at| &at.comparison).build()
}
