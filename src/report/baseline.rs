//! Each program against the baseline: a verdict, a table and a plot.

use super::comparison::{difference, interval};
use super::findings::listed;
use super::numbers::{number, or_unknown, p_value, range, signed};
use super::page::Finding;
use super::plot::{Axis, Spread, Spreads};
use super::{Chapter, Table};
use crate::analysis::{Agreement, Audit, Comparison, Ranking, Verdict};
use crate::experiment::Baseline;
use crate::stats::Margin;
use crate::words::{counted, grouped, joined};

const NOTE: &str = "The p-values are corrected by Holm's method over this program's cells; the \
    intervals are not.";

pub fn add(chapter: &mut Chapter, baseline: &Baseline, ranking: &Ranking) {
    let info = ranking.groups[0].game.info();
    let audits = Audit::all(baseline, ranking);
    let findings: Vec<_> = audits
        .iter()
        .map(|audit| finding(audit, &baseline.name))
        .collect();
    chapter
        .terminal_findings
        .extend(findings.iter().map(Finding::text));
    chapter.findings.splice(
        ..0,
        overview(&audits, &baseline.name)
            .into_iter()
            .chain(findings),
    );
    chapter
        .body
        .section(&format!("{}: against {}", info.title, baseline.name));
    for (number, audit) in (1..).zip(&audits) {
        chapter
            .against_baseline
            .insert(audit.name.clone(), audit.agreement());
        let stem = format!("{}-baseline-{number}", info.key);
        chapter
            .body
            .main_table(&stem, &audit.name, NOTE, table(audit));
        let file = format!("{stem}.svg");
        let figure = plot(audit, &baseline.name)
            .figure(&file, "Each cell's difference, with its 95% interval.");
        chapter.body.figures(figure);
    }
}

/// The verdicts counted, where there are several.
fn overview(audits: &[Audit], baseline: &str) -> Option<Finding> {
    let (mut counts, mut reason) = (Vec::new(), String::new());
    for (agreement, of_one, of_several) in [
        (Agreement::Matches, "matches", "match"),
        (Agreement::Differs, "differs", "differ"),
        (Agreement::Undecided, "is undecided", "are undecided"),
    ] {
        let alike = audits.iter().filter(|audit| audit.agreement() == agreement);
        let names: Vec<_> = alike.map(|audit| audit.name.clone()).collect();
        let verb = if names.len() == 1 { of_one } else { of_several };
        if !names.is_empty() {
            counts.push(format!("{} {verb}", names.len()));
            reason += &format!("{} {verb}. ", listed(names));
        }
    }
    let (programs, counts) = (audits.len(), joined(counts, "and"));
    let headline = format!("Of {programs} programs checked against {baseline}, {counts}.");
    (programs > 1).then(|| Finding::new(headline, reason))
}

fn finding(audit: &Audit, baseline: &str) -> Finding {
    let Audit { name, margin, .. } = audit;
    let agreement = audit.agreement();
    let headline = match agreement {
        Agreement::Matches => format!("{name} matches {baseline}, within {margin}."),
        Agreement::Differs => format!("{name} differs from {baseline}."),
        Agreement::Undecided => format!("Whether {name} matches {baseline} is undecided."),
    };
    let cells = counted(audit.cells.len(), "cell");
    let mut reason = match audit.differing().count() {
        0 => format!("Of its {cells}, none clearly differs."),
        count => {
            let labels = listed(audit.differing().map(with_size));
            format!("It does so clearly in {count} of {cells}: {labels}.")
        }
    };
    let mut details = String::new();
    if let Some(pooled) = audit.pooled {
        let show = |gap: f64| match margin {
            Margin::Percent(_) => signed(100.0 * gap.exp_m1()) + "%",
            Margin::Units(_) => signed(gap),
        };
        details += &format!(
            "Pooled, it scores {} (95% interval {}).",
            show(pooled.mean),
            range(pooled.interval, show)
        );
    }
    reason += match agreement {
        Agreement::Undecided if audit.has_gaps() => {
            " Some cells have unfinished trials, or too few."
        }
        Agreement::Undecided if audit.pooled.is_none() => {
            " A ratio needs means above 0, so give \
            a margin in the score's own units."
        }
        Agreement::Undecided => {
            " That is not shown to be within the margin; more runs would narrow it."
        }
        _ => "",
    };
    if let Some(size) = audit
        .blind_spot()
        .filter(|_| agreement != Agreement::Differs)
    {
        let size = match size {
            Margin::Percent(percent) => number(percent) + "%",
            Margin::Units(units) => number(units),
        };
        reason += &format!(" A fault of up to {size} in one cell could have gone unseen.");
    }
    if audit.unmatched > 0 {
        let unmatched = counted(audit.unmatched, "variant");
        reason += &format!(" The baseline has nothing to compare with {unmatched} of it.");
    }
    Finding::new(headline, reason).with_details(details)
}

/// A cell's label, and how it differs.
fn with_size(cell: &Comparison) -> String {
    let how = match cell.success_verdict() {
        Verdict::Worse => "fails more".into(),
        Verdict::Better => "fails less".into(),
        _ => difference(cell),
    };
    format!("{} ({how})", cell.labels.b)
}

fn table(audit: &Audit) -> Table {
    let differing: Vec<_> = audit.differing().map(|cell| &cell.labels.b).collect();
    let verdict = |cell: &Comparison| match cell.p_value() {
        _ if differing.contains(&&cell.labels.b) => "differs",
        Some(_) => "no clear difference",
        None => "untested",
    };
    Table::of(&audit.cells)
        .text("Variant", |cell| &cell.labels.b)
        .number("Unfinished", |cell| grouped(cell.unfinished.b))
        .number("Its mean", |cell| {
            or_unknown(cell.means, |means| number(means.b))
        })
        .number("The baseline's mean", |cell| {
            or_unknown(cell.means, |means| number(means.a))
        })
        .number("Mean difference", difference)
        .number("95% interval", interval)
        .number("Corrected p", |cell| or_unknown(cell.p_value(), p_value))
        .text("Verdict", verdict)
        .build()
}

fn plot(audit: &Audit, baseline: &str) -> Spreads {
    let spread = |cell: &Comparison| {
        let (difference, mean) = (cell.difference?, cell.means?.a.abs());
        let show = |gap: f64| match audit.margin {
            Margin::Units(_) => gap,
            Margin::Percent(_) => 100.0 * gap / mean,
        };
        let centre = show(difference.mean);
        let interval = difference.interval.map(|ends| ends.map(show));
        centre
            .is_finite()
            .then(|| Spread::point(&cell.labels.b, centre, interval))
    };
    Spreads {
        title: format!("{} against {baseline}", audit.name),
        x: Axis::linear(if audit.margin.is_relative() {
            "Difference, %"
        } else {
            "Difference"
        }),
        rows: audit.cells.iter().filter_map(spread).collect(),
    }
}
