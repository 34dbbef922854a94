//! The benchmark report.

use std::path::Path;

use super::Table;
use super::folder::Folder;
use super::numbers::{self, count, duration, or_unknown, range};
use super::page::{Finding, Page};
use super::plot::{Axis, Figure, Spread, Spreads};
use super::table::Builder;
use crate::Result;
use crate::analysis::benchmarks::{Benchmark, NOISE_MARGIN};
use crate::words::{counted, printable};

const LEDGER: &str = ".bench-report-files";

/// Writes the report, and returns its table for a terminal. The benchmarks are by group, slowest
/// first.
pub fn write(
    all: &[Benchmark],
    baseline: Option<&str>,
    processor: &str,
    folder: &Path,
) -> Result<String> {
    let groups: Vec<_> = all.chunk_by(|a, b| a.group == b.group).collect();
    let mut page = Page::default();
    page.paragraph(format!(
        "Criterion's newest results, each for one iteration on one thread, with 95% intervals. \
         This page was drawn on {processor}."
    ));
    let mut findings: Vec<_> = baseline
        .map(|name| against_baseline(all, name))
        .into_iter()
        .collect();
    findings.extend(groups.iter().copied().filter_map(fastest));
    page.section("Findings");
    page.findings(findings);

    page.section("Results");
    let mut figures = Vec::new();
    for (number, group) in (1..).zip(groups) {
        page.table(&group[0].group, "", changes(speeds(group), baseline));
        figures.extend(plot(group, &format!("bench-{number}.svg")));
    }
    page.section("Plots");
    page.figures(figures);
    Folder::open(folder, LEDGER)?.replace_with(&super::rendering::render("Benchmarks", page)?)?;

    let names = Table::of(all).text("Benchmark", |bench| {
        format!("{}/{}", bench.group, bench.name)
    });
    Ok(changes(timings(names), baseline).text())
}

fn speeds(group: &[Benchmark]) -> Builder<'_, Benchmark> {
    let slowest = &group[0];
    let speed = |bench: &Benchmark| {
        if bench.name == slowest.name {
            "1×".into()
        } else {
            numbers::ratio(slowest.timing.over(bench.timing))
        }
    };
    let names = Table::of(group).text("Benchmark", |bench| &bench.name);
    timings(names).number("Speed over the slowest", speed)
}

fn plot(group: &[Benchmark], file: &str) -> Option<Figure> {
    let spread = |bench: &Benchmark| {
        Spread::point(
            &bench.name,
            bench.timing.seconds,
            Some(bench.timing.interval),
        )
    };
    let plot = Spreads {
        title: group[0].group.clone(),
        x: Axis::log_time("Time"),
        rows: group.iter().map(spread).collect(),
    };
    plot.figure(file, "Whiskers are 95% intervals. Further left is faster.")
}

fn timings(table: Builder<Benchmark>) -> Builder<Benchmark> {
    let rate = |bench: &Benchmark| Some(bench.nodes? as f64 / bench.timing.seconds);
    table
        .number("Time", |bench| duration(bench.timing.seconds))
        .number("95% interval", |bench| {
            range(Some(bench.timing.interval), duration)
        })
        .number("Nodes/s", |bench| or_unknown(rate(bench), count))
}

fn changes(table: Builder<Benchmark>, baseline: Option<&str>) -> Table {
    let Some(name) = baseline else {
        return table.build();
    };
    let verdict = |bench: &Benchmark| match bench.baseline {
        None => "not in the baseline",
        Some(_) if bench.has_regressed() => "regression",
        Some(_) if bench.has_improved() => "faster",
        Some(_) => "no clear change",
    };
    let heading = format!("Time over `{}`", printable(name));
    table
        .number(&heading, |bench| or_unknown(bench.change(), numbers::ratio))
        .text("Change", verdict)
        .build()
}

fn against_baseline(all: &[Benchmark], name: &str) -> Finding {
    let slower = all.iter().filter(|bench| bench.has_regressed()).count();
    let faster = all.iter().filter(|bench| bench.has_improved()).count();
    let headline = format!(
        "Against the baseline {name}: {} and {}.",
        counted(slower, "clear regression"),
        counted(faster, "clear gain")
    );
    let reason = format!(
        "A change is clear when its whole interval lies more than {:.0}% from no change.",
        100.0 * NOISE_MARGIN
    );
    Finding::new(headline, reason)
}

fn fastest(group: &[Benchmark]) -> Option<Finding> {
    let [.., second, first] = group else {
        return None;
    };
    let lead = second.timing.over(first.timing);
    let verdict = if lead.interval.is_some_and(|interval| interval.low > 1.0) {
        format!("{} is fastest", first.name)
    } else {
        format!(
            "no clear difference between {} and {}",
            first.name, second.name
        )
    };
    let reason = format!(
        "One iteration of {} takes {}, and one of {} {} as long.",
        first.name,
        duration(first.timing.seconds),
        second.name,
        numbers::ratio(lead)
    );
    Some(Finding::new(format!("{}: {verdict}.", first.group), reason))
}
