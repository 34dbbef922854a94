//! The benchmark report.

use std::collections::BTreeSet;
use std::path::Path;

use super::Table;
use super::findings::listed;
use super::folder::Folder;
use super::numbers::{self, UNKNOWN, count, duration, number, or_unknown, range, two_digits};
use super::page::{Finding, Page};
use super::plot::{Axis, Curves, Figure, Point, Series, Style};
use super::rendering::render;
use super::table::Builder;
use crate::Result;
use crate::analysis::benchmarks::{Benchmark, NOISE_MARGIN, Quality};
use crate::stats::Interval;
use crate::words::{counted, grouped};

const LEDGER: &str = ".bench-report-files";

/// Writes the report, and returns its table for a terminal. The benchmarks are by group, fastest
/// first.
pub fn write(all: &[Benchmark], baseline: Option<&str>, folder: &Path) -> Result<String> {
    let groups: Vec<_> = all.chunk_by(|a, b| a.group == b.group).collect();
    let mut page = Page::default();
    page.section("Findings");
    let change = baseline.map(|name| against_baseline(all, name));
    page.findings(
        change
            .into_iter()
            .chain(groups.iter().copied().filter_map(choice)),
    );
    page.paragraph(provenance(all));

    let (solvers, parts): (Vec<_>, Vec<_>) = groups
        .into_iter()
        .partition(|group| quality(&group[0]).is_some());
    for (number, group) in (1..).zip(solvers) {
        page.section(&group[0].group);
        page.paragraph(iteration(group));
        page.figures(plot(group, &format!("bench-{number}.svg")));
        page.table("Side by side", "", side_by_side(group).unwrap_or_default());
        let note = "A marked row is unbeaten: by the means, no faster variant is as good.";
        page.table(
            "Fastest first",
            note,
            changes(with_quality(group), baseline),
        );
    }
    if !parts.is_empty() {
        page.section("Parts");
    }
    for group in parts {
        page.table(
            &group[0].group,
            &iteration(group),
            changes(speeds(group), baseline),
        );
    }
    Folder::open(folder, LEDGER)?.replace_with(&render("Benchmarks", page)?)?;

    let names = Table::of(all).text("Benchmark", |bench| {
        format!("{}/{}", bench.group, bench.name)
    });
    Ok(changes(timings(names), baseline).text())
}

fn quality(bench: &Benchmark) -> Option<&Quality> {
    bench.notes.quality.as_ref()
}

fn mean_quality(bench: &Benchmark) -> String {
    or_unknown(quality(bench), |quality| number(quality.mean))
}

fn iteration(group: &[Benchmark]) -> String {
    match &*group[0].notes.iteration {
        "" => String::new(),
        work => format!("One iteration {work}."),
    }
}

fn provenance(all: &[Benchmark]) -> String {
    let distinct = |text: fn(&Benchmark) -> &String| {
        let known: BTreeSet<_> = all.iter().map(text).filter(|own| !own.is_empty()).collect();
        match known.is_empty() {
            true => "unknown".into(),
            false => listed(known.into_iter().cloned()),
        }
    };
    format!(
        "Each time is for one iteration on one thread, as criterion measured it. Commit: {}. Machine: {}.",
        distinct(|bench| &bench.notes.commit),
        distinct(|bench| &bench.notes.machine)
    )
}

/// The values of one of the notes, each once, in the order of the benchmarks.
fn in_order(group: &[Benchmark], note: fn(&Benchmark) -> &str) -> Vec<&str> {
    let mut seen = BTreeSet::new();
    group
        .iter()
        .map(note)
        .filter(|&value| seen.insert(value))
        .collect()
}

/// A row for each setting, and columns for each series. `None` unless all series have all settings.
fn side_by_side(group: &[Benchmark]) -> Option<Table> {
    let mut all_series = in_order(group, |bench| &bench.notes.series);
    all_series.sort_unstable();
    let mut settings = in_order(group, |bench| &bench.notes.setting);
    settings.sort_by_key(|setting| (setting.len(), *setting));
    let find = |series: &str, setting: &str| {
        let is_meant =
            |bench: &&Benchmark| bench.notes.series == series && bench.notes.setting == setting;
        group.iter().find(is_meant)
    };
    let row = |setting: &&str| {
        all_series
            .iter()
            .map(|series| find(series, setting))
            .collect()
    };
    let rows: Vec<Vec<&Benchmark>> = settings.iter().map(row).collect::<Option<_>>()?;
    let name = quality(&group[0])?.name.to_lowercase();
    let mut table = Table::of(&rows).text("Setting", |row| &row[0].notes.setting);
    for (place, series) in all_series.iter().enumerate() {
        table = table
            .number(&format!("{series}: time"), |row| {
                duration(row[place].timing.seconds)
            })
            .number(&format!("{series}: {name}"), |row| mean_quality(row[place]));
    }
    (rows.len() > 1 && all_series.len() > 1).then(|| table.build())
}

fn with_quality(group: &[Benchmark]) -> Builder<'_, Benchmark> {
    let first = quality(&group[0]);
    let mut table = Table::of(group)
        .text("Variant", |bench| &bench.name)
        .marking(|bench| bench.is_unbeaten(group))
        .number(first.map_or(UNKNOWN, |quality| &quality.name), mean_quality);
    if first.and_then(Quality::interval).is_some() {
        table = table
            .number("Its 95% interval", |bench| {
                range(quality(bench).and_then(Quality::interval), number)
            })
            .number("Games", |bench| {
                or_unknown(quality(bench), |own| grouped(own.trials))
            });
    }
    timings(table)
}

fn speeds(group: &[Benchmark]) -> Builder<'_, Benchmark> {
    let table = timings(Table::of(group).text("Benchmark", |bench| &bench.name));
    let [_, .., slowest] = group else {
        return table;
    };
    table.number("Speed over the slowest", |bench| {
        match bench.name == slowest.name {
            true => "1×".into(),
            false => numbers::ratio(slowest.timing.over(bench.timing)),
        }
    })
}

fn plot(group: &[Benchmark], file: &str) -> Option<Figure> {
    let first = quality(&group[0])?;
    let point = |bench: &Benchmark| {
        let (quality, notes) = (quality(bench)?, &bench.notes);
        Some(Point {
            x: bench.timing.seconds,
            y: quality.mean,
            bar: quality.interval(),
            is_unbeaten: bench.is_unbeaten(group),
            name: if notes.setting.is_empty() {
                &bench.name
            } else {
                &notes.setting
            }
            .clone(),
        })
    };
    let series = |name: &str| {
        let members = group.iter().filter(|bench| bench.notes.series == name);
        Series {
            name: name.into(),
            points: members.filter_map(point).collect(),
        }
    };
    let mut names = in_order(group, |bench| &bench.notes.series);
    names.sort_unstable();
    let means = group.iter().filter_map(quality).map(|quality| quality.mean);
    let Interval { low, high } = Interval::spanning(means);
    let way = if first.higher_is_better {
        "more"
    } else {
        "fewer"
    };
    let label = format!("{}; {way} is better", first.name);
    let y = match low > 0.0 && high > 20.0 * low {
        true => Axis::log(&label),
        // Many variants may share the lowest value, and their names need room below it.
        false => Axis::fitted(&label).including([low - 0.1 * (high - low)]),
    };
    let plot = Curves {
        title: group[0].group.clone(),
        x: Axis::log_time("Time of an iteration"),
        y,
        style: Style::Measured,
        series: names.into_iter().map(series).collect(),
    };
    plot.figure(
        file,
        "Each point is a variant. Bars, where there are any, are 95% intervals.",
    )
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
    table
        .number(&format!("Time over {name}"), |bench| {
            or_unknown(bench.change(), numbers::ratio)
        })
        .number("The machine's drift", |bench| {
            or_unknown(bench.drift, |drift| number(drift) + "×")
        })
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
        "A change is clear when its whole interval lies more than {:.0}% past what the machine's \
         drift could explain. The drift is the change in some fixed work that took turns with each \
         benchmark.",
        100.0 * NOISE_MARGIN
    );
    Finding::new(headline, reason)
}

/// Which variants of a group are worth choosing.
fn choice(group: &[Benchmark]) -> Option<Finding> {
    let unbeaten: Vec<_> = group
        .iter()
        .filter(|bench| bench.is_unbeaten(group))
        .collect();
    let (fastest, best) = (unbeaten.first()?, unbeaten.last()?);
    let (title, name) = (&best.group, &quality(best)?.name);
    if unbeaten.len() == 1 {
        let headline = format!("{title}: {} is the fastest, and none is better.", best.name);
        let reason = format!(
            "{name}: {}, in {}.",
            mean_quality(best),
            duration(best.timing.seconds)
        );
        return Some(Finding::new(headline, reason));
    }
    let headline = format!(
        "{title}: {} is the fastest, and none is better than {}.",
        fastest.name, best.name
    );
    let mut reason = format!(
        "{name}: {} against {}, for {} times the time.",
        mean_quality(best),
        mean_quality(fastest),
        two_digits(best.timing.over(fastest.timing).value)
    );
    if let [_, between @ .., _] = &unbeaten[..]
        && !between.is_empty()
    {
        let names = listed(between.iter().map(|bench| bench.name.clone()));
        reason += &format!(" Between them, nothing beats {names}.");
    }
    Some(Finding::new(headline, reason))
}
