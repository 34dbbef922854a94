//! Comparisons in words and tables.

use super::Table;
use super::numbers::{self, UNKNOWN, number, or_unknown, p_clause, p_value, range, signed};
use super::table::Builder;
use crate::analysis::compare::{Comparison, Verdict};
use crate::words::{counted, grouped};

pub const ALL_PAIRS_NOTE: &str = "Differences and ratios are B against A. The p-values are corrected by Holm's method over all these pairs; the intervals are not.";

/// The difference's interval and p-value, in brackets. Without a test it is empty.
pub fn support(comparison: &Comparison) -> String {
    let Some((difference, p)) = comparison.difference.zip(comparison.p_value) else {
        return String::new();
    };
    let test = if comparison.paired {
        ""
    } else {
        ", Welch's test"
    };
    let corrected = if comparison.is_corrected {
        "corrected "
    } else {
        ""
    };
    format!(
        " (95% interval {}, {corrected}{}{test})",
        range(difference.interval, signed),
        p_clause(p)
    )
}

/// How many trials it would take to settle a difference that is not clear, as a sentence.
pub fn outlook(comparison: &Comparison, trial: &str) -> String {
    let needed = comparison
        .difference
        .and_then(|difference| difference.runs_needed);
    let alone = if comparison.is_corrected {
        " in a test of these two alone"
    } else {
        ""
    };
    match needed.filter(|_| comparison.verdict() == Verdict::NoClearDifference) {
        Some(needed) => {
            format!(
                " About {} would show a difference of this size{alone}, at 80% power.",
                counted(needed as usize, trial)
            )
        }
        None => String::new(),
    }
}

/// Which of two is better, by the names given to A and B.
pub fn winner(verdict: Verdict, [a, b]: [&str; 2]) -> String {
    match verdict {
        Verdict::Better => format!("{b} is better"),
        Verdict::Worse => format!("{a} is better"),
        Verdict::NoClearDifference => "no clear difference".into(),
        Verdict::Untested => "too few trials".into(),
    }
}

/// Adds the columns of a test to a table with a row for each comparison.
pub fn test_columns<'s, T>(
    table: Builder<'s, T>,
    heading: &str,
    names: [&str; 2],
    of: impl Fn(&T) -> &Comparison,
) -> Builder<'s, T> {
    let n = |one: &Comparison| {
        if one.paired {
            grouped(one.n[0])
        } else {
            format!("{} and {}, unpaired", grouped(one.n[0]), grouped(one.n[1]))
        }
    };
    table
        .number("n", |item| n(of(item)))
        .number(heading, |item| {
            or_unknown(of(item).difference, |difference| signed(difference.mean))
        })
        .number("95% interval", |item| {
            range(
                of(item)
                    .difference
                    .and_then(|difference| difference.interval),
                signed,
            )
        })
        .number("Corrected p", |item| or_unknown(of(item).p_value, p_value))
        .text("Verdict", |item| winner(of(item).verdict(), names))
}

/// A row for each comparison. For the slider it also says who solved what.
pub fn pairs(comparisons: &[Comparison], with_success: bool) -> Table {
    let mut table = Table::of(comparisons)
        .text("A", |one| one.a.clone())
        .text("B", |one| one.b.clone());
    if with_success {
        table = table
            .number("Only A solved", |one| grouped(one.only_succeeded[0]))
            .number("Only B solved", |one| grouped(one.only_succeeded[1]))
            .number("McNemar p", |one| or_unknown(one.success_p_value, p_value));
    }
    let heading = format!(
        "Mean {}, B − A",
        comparisons.first().map_or("", |one| one.measure)
    );
    test_columns(table, &heading, ["A", "B"], |one| one)
        .number("Time, B / A", |one| or_unknown(one.time, numbers::ratio))
        .build()
}

/// One comparison for a terminal: a sentence and a small table.
pub fn text(comparison: &Comparison, trial: &str, with_success: bool) -> String {
    let Comparison {
        measure,
        n,
        record: [wins, ties, losses],
        only_succeeded: [only_a, only_b],
        ..
    } = comparison;
    let unit = if *measure == "time" { " s" } else { "" };
    let mean = or_unknown(comparison.difference, |difference| {
        signed(difference.mean) + unit
    });
    let figures = format!("on average, B − A is {mean}{}.", support(comparison));
    let sentence = match comparison.verdict() {
        _ if comparison.difference.is_none() => {
            format!("Nothing to compare: no {trial} has a {measure} from both.")
        }
        Verdict::Better => format!("B is better than A in {measure}: {figures}"),
        Verdict::Worse => format!("B is worse than A in {measure}: {figures}"),
        Verdict::NoClearDifference => {
            format!(
                "There is no clear difference in {measure}: {figures}{}",
                outlook(comparison, trial)
            )
        }
        Verdict::Untested => format!("One {trial} is too few for a test: {figures}"),
    };
    let verb = if with_success { "solves" } else { "finishes" };
    let success = match comparison.success_verdict() {
        Verdict::Better => format!("B {verb} clearly more {trial}s than A. "),
        Verdict::Worse => format!("B {verb} clearly fewer {trial}s than A. "),
        _ => String::new(),
    };
    let mut rows = vec![
        match comparison.paired {
            true => (
                "paired t-test",
                format!(
                    "{}{}",
                    counted(n[0], trial),
                    if with_success {
                        " that both solved"
                    } else {
                        ""
                    }
                ),
            ),
            false => (
                "Welch's test",
                format!(
                    "{} and {}, which cannot be paired",
                    grouped(n[0]),
                    counted(n[1], trial)
                ),
            ),
        },
        (
            "means of A and B",
            or_unknown(comparison.means, |[a, b]| {
                format!("{}{unit} and {}{unit}", number(a), number(b))
            }),
        ),
        ("difference, B − A", mean),
        (
            "95% interval",
            range(
                comparison
                    .difference
                    .and_then(|difference| difference.interval),
                signed,
            ),
        ),
        ("p-value", or_unknown(comparison.p_value, p_value)),
        (
            "B's wins, ties, losses",
            if comparison.paired {
                format!("{wins}, {ties}, {losses}")
            } else {
                UNKNOWN.into()
            },
        ),
        ("nodes, B / A", or_unknown(comparison.nodes, numbers::ratio)),
        ("time, B / A", or_unknown(comparison.time, numbers::ratio)),
    ];
    if let Some(p) = comparison
        .success_p_value
        .filter(|_| with_success || only_a + only_b > 0)
    {
        let verdict = winner(comparison.success_verdict(), ["A", "B"]);
        let heading = if with_success {
            "solved by only A, only B"
        } else {
            "finished by only A, only B"
        };
        rows.push((
            heading,
            format!(
                "{only_a}, {only_b} (exact McNemar test, {}: {verdict})",
                p_clause(p)
            ),
        ));
    }
    let sides = Table::of(&[&comparison.b])
        .text("A:", |_| "B:")
        .text(&comparison.a, |&label| label)
        .build();
    format!(
        "{}\n{success}{sentence}\n{}",
        sides.text(),
        Table::of(&rows)
            .text("", |row| row.0)
            .text("", |row| row.1.clone())
            .build()
            .text()
    )
}
