//! Comparisons in a report's sentences and tables.

use std::ops::RangeInclusive;

use super::Table;
use super::numbers::{self, or_unknown, p_clause, p_value, range, signed};
use super::page::Page;
use super::table::Builder;
use crate::analysis::{Comparison, Group, Sides, Verdict, all_pairs};
use crate::domain::Failure;
use crate::stats::Interval;
use crate::words::grouped;

pub const A_AND_B: Sides<&str> = Sides { a: "A", b: "B" };

/// The difference's interval and p-value, in brackets. Without a test it is empty.
pub fn support(comparison: &Comparison) -> String {
    let Some(p) = comparison.p_value else {
        return String::new();
    };
    let corrected = if comparison.is_corrected {
        "corrected "
    } else {
        ""
    };
    let test = if comparison.is_paired {
        ""
    } else {
        ", Welch's test"
    };
    format!(
        " (95% interval {}, {corrected}{}{test})",
        interval(comparison),
        p_clause(p)
    )
}

pub fn interval(comparison: &Comparison) -> String {
    let ends = comparison.interval().map(RangeInclusive::into_inner);
    range(ends.map(|(low, high)| Interval { low, high }), |end| {
        gap(comparison, end)
    })
}

pub fn difference(comparison: &Comparison) -> String {
    or_unknown(comparison.mean_difference(), |mean| gap(comparison, mean))
}

/// A difference of logarithms shows as the change from A.
fn gap(comparison: &Comparison, difference: f64) -> String {
    if comparison.is_log {
        signed(100.0 * difference.exp_m1()) + "%"
    } else {
        signed(difference)
    }
}

/// How large a difference that is not clear may still be, as a sentence.
pub fn outlook(comparison: &Comparison) -> String {
    const ADVICE: &str =
        "; `until: { best_within: 2% }` in the experiment plays on until it is decided";
    let is_open = comparison.verdict() == Verdict::NoClearDifference && !comparison.is_identical;
    let size = match (
        comparison.possible_share(),
        comparison.possible_difference(),
    ) {
        (_, None | Some(0.0)) => return String::new(),
        _ if !is_open => return String::new(),
        (Some(share), _) => numbers::percent_at_most(share),
        (None, Some(log)) if comparison.is_log => numbers::percent_at_most(log.exp_m1()),
        (None, Some(difference)) => numbers::number(difference),
    };
    let is_advised = comparison.is_score && !comparison.is_sequential;
    let advice = if is_advised { ADVICE } else { "" };
    format!(" A difference of up to {size} is still possible{advice}.")
}

/// `equal within ±14%`, if no difference is clear, and none that is left is large.
pub fn likeness<'a>(comparisons: impl IntoIterator<Item = &'a Comparison>) -> Option<String> {
    const WIDEST: f64 = 0.25;
    let mut widest: f64 = 0.0;
    for comparison in comparisons {
        let is_open = comparison.verdict() == Verdict::NoClearDifference
            && comparison.only_succeeded == Sides::default();
        widest = widest.max(comparison.possible_share().filter(|_| is_open)?);
    }
    match widest {
        0.0 => Some("equal in every trial".into()),
        ..=WIDEST => Some(format!(
            "equal within ±{}",
            numbers::percent_at_most(widest)
        )),
        _ => None,
    }
}

/// A comparison's verdict in a few words, by the names given to A and B.
pub fn verdict(comparison: &Comparison, names: Sides<&str>) -> String {
    if comparison.is_identical {
        return "identical".into();
    }
    if let Some(verdict) = comparison.verdict_by_solving() {
        return winner(verdict, names) + ": it solves more";
    }
    let is_open = matches!(
        comparison.verdict(),
        Verdict::NoClearDifference | Verdict::Untested
    );
    if let (true, Failure::HasNoScore, clear @ (Verdict::Better | Verdict::Worse)) = (
        is_open,
        comparison.game.failure,
        comparison.success_verdict(),
    ) {
        return winner(clear, names) + ": it fails less";
    }
    likeness([comparison]).unwrap_or_else(|| winner(comparison.verdict(), names))
}

/// Which of two is better, by the names given to A and B.
pub fn winner(verdict: Verdict, names: Sides<&str>) -> String {
    match verdict {
        Verdict::Better => format!("{} is better", names.b),
        Verdict::Worse => format!("{} is better", names.a),
        Verdict::Higher => format!("{} is higher", names.b),
        Verdict::Lower => format!("{} is higher", names.a),
        Verdict::Equivalent => "equivalent".into(),
        Verdict::NoClearDifference => "no clear difference".into(),
        Verdict::Untested => "untested".into(),
    }
}

/// Adds the columns of a test to a table with a row for each comparison.
pub fn test_columns<'a, T>(
    table: Builder<'a, T>,
    heading: &str,
    names: Sides<&str>,
    of: impl Fn(&'a T) -> &'a Comparison,
) -> Builder<'a, T> {
    table
        .number("n", |item| sample_size(of(item)))
        .number(heading, |item| difference(of(item)))
        .number("95% interval", |item| interval(of(item)))
        .number("Corrected p", |item| or_unknown(of(item).p_value, p_value))
        .text("Verdict", |item| verdict(of(item), names))
}

fn sample_size(comparison: &Comparison) -> String {
    let Sides { a, b } = comparison.n.map(grouped);
    if comparison.is_paired {
        a
    } else {
        format!("{a} and {b}, unpaired")
    }
}

/// A row for each comparison. Where trials are solved or not, it also says who solved what.
pub fn pairs(comparisons: &[Comparison]) -> Table {
    let Some(first) = comparisons.first() else {
        return Table::default();
    };
    let mut table = Table::of(comparisons)
        .text("A", |pair| &pair.labels.a)
        .text("B", |pair| &pair.labels.b);
    let has_failures = |pair: &Comparison| pair.unfinished != Sides::default();
    let headings = match first.game.failure {
        Failure::IsUnsolved => Some(["Only A solved", "Only B solved"]),
        Failure::HasNoScore if comparisons.iter().any(has_failures) => {
            Some(["B failed more", "A failed more"])
        }
        _ => None,
    };
    if let Some([only_a, only_b]) = headings {
        table = table
            .number(only_a, |pair| grouped(pair.only_succeeded.a))
            .number(only_b, |pair| grouped(pair.only_succeeded.b))
            .number("McNemar p", |pair| {
                or_unknown(pair.success_p_value, p_value)
            });
    }
    let heading = format!("Mean {}, B − A", first.measured);
    test_columns(table, &heading, A_AND_B, |pair| pair)
        .number("B's speed", |pair| {
            or_unknown(pair.time, numbers::speed_in_full)
        })
        .build()
}

pub fn add_all_pairs(page: &mut Page, groups: &[Group]) {
    const NOTE: &str = "Differences and speeds are B against A. The p-values are corrected by \
        Holm's method over all these pairs; the intervals are not.";
    page.folded_table("All pairs", NOTE, pairs(&all_pairs(groups)));
}
