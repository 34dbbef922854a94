//! A gate's verdict in words, for a terminal, a report or a pull request.

use super::Table;
use super::comparison::{A_AND_B, difference, interval, measured, reason_untested, verdict};
use super::findings::listed;
use super::markdown::{code_span, render_table_with};
use super::numbers::{UNKNOWN, or_unknown, percent, range};
use super::page::Finding;
use crate::analysis::{Comparison, Gated, LARGE_SHARE, Sides, Verdict};
use crate::privacy::without_home;
use crate::words::{capitalised, counted, grouped, printable, without_output};

const BASE_AND_NEW: Sides<&str> = Sides {
    a: "the base",
    b: "the change",
};

/// Why B fails against A, each as a clause. `quote` is applied to users' text.
pub fn regressions(comparison: &Comparison, names: Sides<&str>, quote: Quote) -> Vec<String> {
    let Sides { a, b } = names;
    if comparison.is_disqualified.b {
        return vec![format!("{b} is disqualified, since it gave a wrong answer")];
    }
    let (unit, measure) = (comparison.unit, quote(&comparison.measure.name));
    let mut reasons = Vec::new();
    if comparison.is_loss_beyond_margin() {
        let by = comparison
            .margin
            .map(|check| format!(", by more than {}", check.margin));
        let by = by.unwrap_or_default();
        reasons.push(format!(
            "{b}'s {measure} is significantly worse than {a}'s{by}"
        ));
    }
    if !comparison.large_losses.is_empty() {
        reasons.push(format!(
            "on {}, {b}'s {measure} is clearly worse than {a}'s, by {}% or more: {}",
            counted(comparison.large_losses.len(), unit),
            100.0 * LARGE_SHARE,
            quote(&listed(comparison.large_losses.clone()))
        ));
    }
    if let Some(example) = comparison.lost.first() {
        let (lost, example) = (counted(comparison.lost.len(), unit), quote(example));
        reasons.push(format!(
            "{b} fails or lacks {lost} that {a} completed, such as {example}"
        ));
    }
    reasons
}

pub type Quote = fn(&str) -> String;

/// The same of A and B, as plain text.
pub fn plain_regressions(comparison: &Comparison) -> Vec<String> {
    regressions(comparison, A_AND_B, str::to_owned)
}

/// Why a gate can neither pass nor fail, if that is so.
pub fn nothing_to_test(all: &[Gated]) -> Option<String> {
    let reason = |gated: &Gated| match gated.comparison.verdict() {
        _ if gated.is_base_broken => Some(format!(
            "{} fails every trial; it may need a file that is not committed",
            gated.times.base
        )),
        Verdict::Untested => Some(reason_untested(&gated.comparison)),
        _ => None,
    };
    let reason = all.iter().find_map(reason)?;
    (!all.iter().any(Gated::fails)).then(|| format!("the gate has nothing to test, since {reason}"))
}

fn headline(all: &[Gated], base: &str) -> String {
    match nothing_to_test(all) {
        Some(_) => format!("The gate cannot judge the change against {base}."),
        None if all.iter().any(Gated::fails) => format!("The gate fails against {base}."),
        None => format!("The gate passes against {base}."),
    }
}

/// A sentence for each reason to fail, and for each slowdown that is excused.
pub fn remarks(all: &[Gated], quote: Quote) -> Vec<String> {
    let mut sentences = Vec::new();
    for gated in all {
        let mut clauses = regressions(&gated.comparison, BASE_AND_NEW, quote);
        if clauses.is_empty() && gated.times.is_worse {
            clauses.push("the change is clearly worse than the base".into());
        }
        if gated.times.is_slower {
            let by = or_unknown(gated.times.slowdown, percent);
            clauses.push(match gated.is_too_slow() {
                true => format!("the change takes {by} longer, with no clearly better score"),
                false => format!("the change takes {by} longer, which its better score excuses"),
            });
        }
        let label = quote(&gated.times.new);
        sentences.extend(clauses.iter().map(|clause| format!("{label}: {clause}.")));
    }
    sentences
}

fn signed_percent(share: f64) -> String {
    format!("{:+.1}%", 100.0 * share).replace('-', "−")
}

fn table(all: &[Gated], quote: Quote) -> Table {
    let with_bounds = |value: String, bounds: String| match &*bounds {
        UNKNOWN => value,
        _ => format!("{value} ({bounds})"),
    };
    Table::of(all)
        .text("Program", |own| quote(&own.times.new))
        .number("Cases", |own| grouped(own.comparison.n.b))
        .text("Objective", |own| quote(&measured(&own.comparison)))
        .number("Difference", |own| {
            with_bounds(difference(&own.comparison), interval(&own.comparison))
        })
        .text("Verdict", |own| verdict(&own.comparison, BASE_AND_NEW))
        .number("Time", |own| {
            let bounds = range(own.times.slowdown_bounds, signed_percent);
            with_bounds(or_unknown(own.times.slowdown, signed_percent), bounds)
        })
        .build()
}

/// `None` for the results of any other command.
pub fn finding(all: &[Gated]) -> Option<Finding> {
    let reason = remarks(all, str::to_owned).join(" ");
    (!all.is_empty()).then(|| Finding::new(headline(all, "its base"), reason))
}

pub fn text(all: &[Gated], base: &str) -> String {
    let lines = [vec![headline(all, base)], remarks(all, str::to_owned)].concat();
    let lines: String = lines.iter().map(|line| printable(line) + "\n").collect();
    format!("{}\n{lines}", table(all, str::to_owned).text())
}

/// The comment of a gate that could not be played. `error` may go on with a build's output.
pub fn markdown_of_error(error: &str) -> String {
    let sentence = without_output(error);
    format!(
        "**The gate could not run.**\n\n{}\n",
        code_span(&without_home(sentence))
    )
}

/// Users' text is in code spans, where a code host makes no link or mention of it.
pub fn markdown(all: &[Gated], base: &str) -> String {
    let mut parts = vec![format!("**{}**", headline(all, &code_span(base)))];
    let reason = nothing_to_test(all).map(|cause| code_span(&capitalised(&cause)));
    let remarks = remarks(all, code_span).into_iter().chain(reason);
    let list: String = remarks.map(|sentence| format!("- {sentence}\n")).collect();
    parts.extend((!list.is_empty()).then(|| list.trim_end().into()));
    parts.push(render_table_with(&table(all, code_span), |cell| {
        cell.replace('|', "\\|")
    }));
    parts.push("Figures are the change less the base, with their confidence intervals.".into());
    parts.join("\n\n") + "\n"
}
