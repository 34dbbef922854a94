//! Comparisons in a report's sentences and tables.

use std::ops::RangeInclusive;

use super::Table;
use super::numbers::{self, or_unknown, p_clause, p_value, range, signed};
use super::page::Page;
use super::table::Builder;
use crate::analysis::{Comparison, Contrary, Ranking, Sides, Untested, Verdict};
use crate::stats::Interval;
use crate::words::{counted, grouped};

pub const A_AND_B: Sides<&str> = Sides { a: "A", b: "B" };

/// What the differences are of.
pub fn measured(comparison: &Comparison) -> String {
    let name = &comparison.measure.name;
    match comparison.measure.par() {
        Some(par) => par.to_string(),
        None if comparison.is_relative => format!("relative {name}"),
        None => name.to_string(),
    }
}

/// The difference's interval and p-value, in brackets. Without a test it is empty.
pub fn support(comparison: &Comparison) -> String {
    let Some(p) = comparison.p_value() else {
        return String::new();
    };
    let corrected = if comparison.is_corrected {
        "corrected "
    } else {
        ""
    };
    let test = if comparison.has_replicates() {
        ", by replicates"
    } else if comparison.is_paired {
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
    range(ends.map(|(low, high)| Interval { low, high }), signed)
}

pub fn difference(comparison: &Comparison) -> String {
    or_unknown(comparison.mean_difference(), signed)
}

/// Why a comparison is untested, to follow `since`.
pub fn reason_untested(comparison: &Comparison) -> String {
    let (unit, trial) = (comparison.unit, comparison.game.trial);
    match comparison.why_untested() {
        Some(Untested::NothingShared) => {
            format!("no {unit} has a {} from both", comparison.measure.name)
        }
        Some(Untested::DifferentCheckers) => "their scores come from different checkers".into(),
        Some(Untested::SuspectScores) => {
            "a score of 0 may mean a wrong answer; set the key failed_score".into()
        }
        Some(Untested::Disagreement) => "their answers disagree".into(),
        Some(Untested::Unfinished) => format!("unfinished {trial}s would decide it"),
        _ if comparison.replicates.a == 1 || comparison.replicates.b == 1 => {
            "one replicate is too few".into()
        }
        Some(Untested::TooFew) | None => format!("one {unit} is too few"),
    }
}

/// A sentence on what speaks against the side that is ahead, if anything does.
pub fn both_ways(comparison: &Comparison, names: Sides<&str>) -> String {
    let (Some(contrary), None) = (comparison.contrary(), comparison.why_untested()) else {
        return String::new();
    };
    let is_b_ahead = comparison.is_b_ahead() == Some(true);
    let (ahead, behind) = if is_b_ahead {
        (names.b, names.a)
    } else {
        (names.a, names.b)
    };
    let (record, unit) = (comparison.record.unwrap_or_default(), comparison.unit);
    let but = match contrary {
        Contrary::LosesMore => {
            let (wins, all) = (
                record.wins.max(record.losses),
                counted(comparison.n.a, unit),
            );
            format!("{behind} is ahead on {} of {all}", grouped(wins))
        }
        Contrary::FailsMore => format!("it fails on more {unit}s than {behind}"),
        Contrary::LosesWhereShared => {
            format!("{behind} is ahead on the {unit}s that the test counts")
        }
    };
    format!(" The evidence points both ways: {ahead} is ahead overall, but {but}.")
}

/// How large a difference that is not clear may still be, and what would settle it, as a sentence.
pub fn outlook(comparison: &Comparison) -> String {
    let is_open = comparison.verdict() == Verdict::NoClearDifference && !comparison.is_identical;
    let size = match (
        comparison.possible_share(),
        comparison.possible_difference(),
    ) {
        (_, None | Some(0.0)) => return String::new(),
        _ if !is_open => return String::new(),
        (Some(share), _) => numbers::percent_at_most(share),
        (None, Some(difference)) => numbers::number(difference),
    };
    let advice = if comparison.has_replicates() {
        "; it takes more replicates to settle that".into()
    } else if !comparison.is_objective || comparison.is_sequential {
        String::new()
    } else if comparison.unit == comparison.game.trial && comparison.game.input.seed.is_some() {
        "; with more runs, the key “until: { best_within: 2% }” plays on until it is decided".into()
    } else {
        format!("; it takes more {}s to settle that", comparison.unit)
    };
    format!(" A difference of up to {size} is still possible{advice}.")
}

/// `equal within ±14%`, if each interval holds 0, and nothing that is left of it is large.
pub fn likeness<'a>(comparisons: impl IntoIterator<Item = &'a Comparison>) -> Option<String> {
    const WIDEST: f64 = 0.25;
    let mut widest: f64 = 0.0;
    for comparison in comparisons {
        let is_open = comparison.verdict() == Verdict::NoClearDifference
            && comparison.interval()?.contains(&0.0)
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
        .number("Corrected p", |item| {
            or_unknown(of(item).p_value(), p_value)
        })
        .text("Verdict", |item| verdict(of(item), names))
}

/// As in `5 and 5 replicates`, or `5 replicates of B` where only that side has any.
pub fn replicate_counts(comparison: &Comparison) -> String {
    match comparison.replicates {
        Sides { a: 0, b } => counted(b, "replicate") + " of B",
        Sides { a, b: 0 } => counted(a, "replicate") + " of A",
        Sides { a, b } => format!("{} and {}", grouped(a), counted(b, "replicate")),
    }
}

fn sample_size(comparison: &Comparison) -> String {
    let Sides { a, b } = comparison.n.map(grouped);
    if comparison.has_replicates() {
        replicate_counts(comparison)
    } else if comparison.is_paired {
        a
    } else {
        format!("{a} and {b}, unpaired")
    }
}

/// A row for each comparison. Where only one side succeeded on some cases, it also counts those.
pub fn pairs(comparisons: &[Comparison]) -> Table {
    let Some(first) = comparisons.first() else {
        return Table::default();
    };
    let mut table = Table::of(comparisons)
        .text("A", |pair| &pair.labels.a)
        .text("B", |pair| &pair.labels.b);
    if comparisons
        .iter()
        .any(|pair| pair.only_succeeded != Sides::default())
    {
        let heading = |side: &str| format!("Only {side} {}", first.game.success);
        table = table
            .number(&heading("A"), |pair| grouped(pair.only_succeeded.a))
            .number(&heading("B"), |pair| grouped(pair.only_succeeded.b));
    }
    let heading = match first.measure.par() {
        Some(par) => format!("{par} in seconds, B − A"),
        None => format!("Mean {}, B − A", measured(first)),
    };
    test_columns(table, &heading, A_AND_B, |pair| pair)
        .number(&format!("B's speed per {}", first.game.trial), |pair| {
            or_unknown(pair.total_time, numbers::speed_in_full)
        })
        .build()
}

pub fn add_all_pairs(page: &mut Page, ranking: &Ranking) {
    const NOTE: &str = "B ranks above A, and differences and speeds are B against A. The p-values \
        are corrected by Holm's method over all these pairs; the intervals are not.";
    page.folded_table(
        "All pairs",
        NOTE,
        pairs(&ranking.all_pairs(&ranking.best_first())),
    );
}
