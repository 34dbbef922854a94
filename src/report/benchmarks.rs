//! The benchmark report.

use std::path::Path;

use super::Table;
use super::folder::Folder;
use super::numbers::{self, count, duration, or_unknown, range};
use super::page::{Finding, Page};
use super::plot::{Axis, Spread, Spreads};
use super::table::Builder;
use crate::Result;
use crate::analysis::benchmarks::{Benchmark, NOISE_MARGIN};
use crate::words::{counted, printable};

const LEDGER: &str = ".bench-report-files";

/// Writes the report, and returns its table for a terminal. The benchmarks are by group, slowest first.
pub fn write(
    all: &[Benchmark],
    baseline: Option<&str>,
    processor: &str,
    folder: &Path,
) -> Result<String> {
    let mut page = Page::new("Benchmarks");
    page.paragraph(format!("Criterion's newest results, each for one iteration on one thread, with 95% intervals. This page was drawn on {processor}."));
    let groups = Vec::from_iter(all.chunk_by(|a, b| a.group == b.group));
    page.section("Findings");
    page.findings(
        baseline
            .map(|name| against_baseline(all, name))
            .into_iter()
            .chain(groups.iter().filter_map(|group| fastest(group))),
    );

    page.section("Results");
    let mut figures = Vec::new();
    for (number, group) in (1..).zip(&groups) {
        let table = Table::of(group).text("Benchmark", |one| one.name.clone());
        let table = timings(table).number("Speed over the slowest", |one| {
            match std::ptr::eq(one, &group[0]) {
                true => "1×".into(),
                false => numbers::ratio(group[0].timing.over(one.timing)),
            }
        });
        page.table(&group[0].group, "", changes(table, baseline));
        let spread = |one: &Benchmark| Spread {
            name: one.name.clone(),
            centre: one.timing.seconds,
            whiskers: one.timing.interval,
            quartiles: None,
        };
        let plot = Spreads {
            title: group[0].group.clone(),
            x: Axis::log_time("Time"),
            rows: group.iter().map(spread).collect(),
        };
        figures.extend(plot.figure(
            &format!("bench-{number}.svg"),
            "Whiskers are 95% intervals. Further left is faster.",
        )?);
    }
    page.section("Plots");
    page.figures(figures);
    Folder::open(folder, LEDGER)?.replace_with(&page.into_files())?;
    Ok(changes(
        timings(Table::of(all).text("Benchmark", |one| format!("{}/{}", one.group, one.name))),
        baseline,
    )
    .text())
}

fn timings(table: Builder<Benchmark>) -> Builder<Benchmark> {
    table
        .number("Time", |one| duration(one.timing.seconds))
        .number("95% interval", |one| {
            range(Some(one.timing.interval), duration)
        })
        .number("Nodes/s", |one| {
            or_unknown(one.nodes, |nodes| count(nodes as f64 / one.timing.seconds))
        })
}

fn changes(table: Builder<Benchmark>, baseline: Option<&str>) -> Table {
    let Some(name) = baseline else {
        return table.build();
    };
    let verdict = |one: &Benchmark| match one.baseline {
        None => "not in the baseline",
        Some(_) if one.has_regressed() => "regression",
        Some(_) if one.has_improved() => "faster",
        Some(_) => "no clear change",
    };
    table
        .number(&format!("Time over `{}`", printable(name)), |one| {
            or_unknown(one.change(), numbers::ratio)
        })
        .text("Change", verdict)
        .build()
}

fn against_baseline(all: &[Benchmark], name: &str) -> Finding {
    let [slower, faster] = [Benchmark::has_regressed, Benchmark::has_improved]
        .map(|test| all.iter().filter(|one| test(one)).count());
    Finding {
        headline: format!(
            "Against the baseline {name}: {} and {}.",
            counted(slower, "clear regression"),
            counted(faster, "clear gain")
        ),
        evidence: format!(
            "A change is clear when its whole interval lies more than {:.0}% from no change.",
            100.0 * NOISE_MARGIN
        ),
    }
}

fn fastest(group: &[Benchmark]) -> Option<Finding> {
    let [.., second, first] = group else {
        return None;
    };
    let lead = second.timing.over(first.timing);
    let headline = match lead.interval.is_some_and(|interval| interval.low > 1.0) {
        true => format!("{}: {} is fastest.", first.group, first.name),
        false => format!(
            "{}: no clear difference between {} and {}.",
            first.group, first.name, second.name
        ),
    };
    let evidence = format!(
        "One iteration of {} takes {}, and one of {} {} as long.",
        first.name,
        duration(first.timing.seconds),
        second.name,
        numbers::ratio(lead)
    );
    Some(Finding { headline, evidence })
}
