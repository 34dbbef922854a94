//! A program's versions, as a table and a plot.

use super::comparison::{difference, measured, reason_untested, support, verdict};
use super::numbers::{UNKNOWN, or_unknown, p_value, range};
use super::page::Finding;
use super::plot::{Axis, Curves, Point, Series, Style};
use super::ranking::{name_of_number, show_number};
use super::{Chapter, Table};
use crate::analysis::versions::{VersionStanding, Versions, are_comparable, best};
use crate::analysis::{Comparison, Group, Sides, Verdict};
use crate::external::short;
use crate::stats::scoring::Scoring;
use crate::store::Version;
use crate::words::{capitalised, grouped};

/// A report shows the versions of so many programs, and `harness history` those of all.
const MOST_PROGRAMS: usize = 8;

fn scoring(group: &Group) -> Scoring {
    let measure = &group.objective.measure;
    measure.scoring(group.has_instances(), std::iter::empty())
}

fn number_name(group: &Group) -> String {
    name_of_number(&group.objective, scoring(group))
}

fn show(group: &Group, value: f64) -> String {
    show_number(&group.objective, scoring(group), value)
}

fn commit(version: &Version) -> String {
    let changes = if version.has_uncommitted_changes() {
        " + changes"
    } else {
        ""
    };
    or_unknown(version.commit(), |hash| [short(hash), changes].concat())
}

fn against_last(comparison: &Comparison) -> String {
    match comparison.verdict() {
        Verdict::Better => "better".into(),
        Verdict::Worse => "worse".into(),
        _ => verdict(comparison, Sides { a: "", b: "" }),
    }
}

/// `standings` are those of one label.
pub fn table(standings: &[VersionStanding]) -> Table {
    let newest = standings[standings.len() - 1].group;
    let started = |standing: &VersionStanding| {
        Some(standing.version.run()?.started.get(..16)?.replace('T', " "))
    };
    let compared = |standing: &VersionStanding, cell: &dyn Fn(&Comparison) -> String| {
        or_unknown(standing.against_last.as_ref(), cell)
    };
    Table::of(standings)
        .number("Version", |standing| standing.version.number.to_string())
        .text("Run (UTC)", |standing| {
            started(standing).unwrap_or(UNKNOWN.into())
        })
        .text("Commit", |standing| commit(standing.version))
        .number("Trials", |standing| grouped(standing.group.rows.len()))
        .number("Failed", |standing| grouped(standing.group.failed()))
        .number(&capitalised(&number_name(newest)), |standing| {
            or_unknown(standing.value, |value| show(standing.group, value))
        })
        .number("95% interval", |standing| {
            range(standing.interval, |end| show(standing.group, end))
        })
        .number("p", |standing| {
            compared(standing, &|own| or_unknown(own.p_value(), p_value))
        })
        .text("Against the one before", |standing| {
            compared(standing, &against_last)
        })
        .build()
}

/// A sentence on the best of a label's versions, if it has several that compare.
pub fn best_in_words(versions: &Versions) -> Option<String> {
    let (place, among @ 2..) = best(&versions.groups) else {
        return None;
    };
    Some(format!(
        "{} has the best number. Luck flatters the best of {} versions, so confirm it with another \
         seed.",
        versions.groups[place].label(),
        grouped(among)
    ))
}

/// `lines` are the versions of each label that has several. For a program without rivals, the last
/// of its changes is the chapter's answer.
pub fn add(chapter: &mut Chapter, lines: Vec<Vec<Version>>, has_rivals: bool) {
    let lines = lines.into_iter();
    let all: Vec<Versions> = lines.take(MOST_PROGRAMS).map(Versions::new).collect();
    let Some(first) = all.first() else { return };
    let (info, name) = (
        first.groups[0].game.info(),
        number_name(first.groups.last().expect("it has two")),
    );
    chapter.body.section(&format!("{}: versions", info.title));
    let standings: Vec<Vec<VersionStanding>> = all.iter().map(Versions::standings).collect();
    let curves = Curves {
        title: "The versions of each program".into(),
        x: Axis::whole("Version"),
        y: Axis::fitted(&capitalised(&name)),
        style: Style::Dodged,
        series: standings.iter().map(|own| series(own)).collect(),
    };
    let caption = "The bars are 95% intervals. A program's versions are scored among themselves.";
    let figure = curves.figure(&format!("{}-history.svg", info.key), caption);
    match has_rivals {
        true => chapter.body.figures(figure),
        false => chapter.picture = figure,
    }
    for (versions, standings) in all.iter().zip(&standings) {
        let title = format!("The versions of {}", versions.stored[0].spec.label);
        let note = best_in_words(versions).unwrap_or_default();
        chapter.body.table(&title, &note, table(standings));
        let newest = standings.last().filter(|last| !last.version.is_archived());
        if let Some(comparison) = newest.and_then(|last| last.against_last.as_ref()) {
            let finding = finding(comparison);
            chapter.terminal_findings.push(finding.text());
            let place = if has_rivals {
                chapter.findings.len()
            } else {
                0
            };
            chapter.findings.insert(place, finding);
        }
    }
}

/// Of the versions that are on the newest one's scale.
fn series(standings: &[VersionStanding]) -> Series {
    let newest = &standings[standings.len() - 1];
    let point = |standing: &VersionStanding| {
        Some(Point {
            x: standing.version.number as f64,
            y: standing.value?,
            bar: standing.interval,
            ..Point::default()
        })
    };
    let on_scale = |standing: &&VersionStanding| {
        are_comparable(Sides {
            a: standing.group,
            b: newest.group,
        })
    };
    Series {
        name: newest.version.spec.label.to_string(),
        points: standings
            .iter()
            .filter(on_scale)
            .filter_map(point)
            .collect(),
    }
}

fn finding(comparison: &Comparison) -> Finding {
    let Sides { a, b } = &comparison.labels;
    if comparison.verdict() == Verdict::Untested {
        let reason = capitalised(&reason_untested(comparison));
        return Finding::new(format!("{b} against {a}: untested."), reason + ".");
    }
    Finding::new(
        format!("{b} against {a}: {}.", against_last(comparison)),
        format!(
            "Its {} differs by {}{}.",
            measured(comparison),
            difference(comparison),
            support(comparison)
        ),
    )
}
