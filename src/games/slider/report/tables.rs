//! The Tile-Slider section's tables and submission files.

use std::collections::HashSet;

use super::plots;
use crate::analysis::findings::all_pairs;
use crate::domain::{Outcome, Row, SliderRecord};
use crate::games::slider::standings::{Split, Standings, Tally};
use crate::games::slider::submission;
use crate::report::numbers::{count, duration, exact, number, or_unknown};
use crate::report::page::Page;
use crate::report::table::Builder;
use crate::report::{Table, comparison};
use crate::words::grouped;
use crate::{Result, files};

/// A table's row: a variant's label, its place among the variants, and its figures.
type Line<'a> = (&'a str, usize, &'a Tally);

const GAP_NOTE: &str = "The gap is the mean number of moves over the shortest, on the n solved puzzles whose shortest length some variant has proven.";

pub fn add(page: &mut Page, standings: &Standings) -> Result<()> {
    page.section("Tile-Slider");
    let overall = lines(standings, &standings.tallies);
    let occurring = failures().filter(|&outcome| {
        standings
            .groups
            .iter()
            .any(|group| group.count(outcome) > 0)
    });
    let outcomes = occurring.fold(
        solved(Table::of(&overall), |line| *line),
        |table, outcome| {
            table.number(outcome.name(), |line| {
                grouped(standings.groups[line.1].count(outcome))
            })
        },
    );
    let penalty = grouped(standings.penalty);
    let note = format!(
        "The score is the sum of the squared lengths, plus {penalty} for each failed puzzle; lower is better. {GAP_NOTE}"
    );
    page.table("Outcomes and cost", &note, totals(outcomes, |line| line.2));

    let common_rows = standings.solved_by_all();
    let common = Vec::from_iter(common_rows.iter().map(|rows| standings.tally(rows)));
    let common_lines = Vec::from_iter(
        lines(standings, &common)
            .into_iter()
            .filter(|line| line.2.puzzles > 0),
    );
    page.table(
        "Means on the puzzles that every variant solved",
        "Only on the same puzzles is it fair to compare means.",
        means(&common_lines),
    );
    page.figures(plots::all(standings, &common_rows)?);

    page.folded_table(
        "By board size",
        GAP_NOTE,
        split("Board", standings, &standings.by_size()),
    );
    page.folded_table(
        "By number of tiles",
        GAP_NOTE,
        split("Tiles", standings, &standings.by_tiles()),
    );
    let pairs = all_pairs(&Vec::from_iter(&standings.groups));
    page.folded_table(
        "All pairs",
        comparison::ALL_PAIRS_NOTE,
        comparison::pairs(&pairs, true),
    );

    page.attach("slider.csv", csv(standings, &overall).csv());
    attach_submissions(page, standings);
    page.links(&[
        ("slider.csv", "the first table's figures, unrounded"),
        (
            "submission.csv",
            "the shortest solution found for each puzzle; each variant's own is in the folder submissions",
        ),
    ]);
    Ok(())
}

/// The table for a terminal.
pub fn brief(standings: &Standings) -> Table {
    totals(
        solved(Table::of(&lines(standings, &standings.tallies)), |line| {
            *line
        }),
        |line| line.2,
    )
}

fn failures() -> impl Iterator<Item = Outcome> {
    Outcome::ALL
        .into_iter()
        .map(|(outcome, _)| outcome)
        .filter(|outcome| !outcome.is_success())
}

fn lines<'a>(standings: &'a Standings, tallies: &'a [Tally]) -> Vec<Line<'a>> {
    standings
        .groups
        .iter()
        .zip(tallies)
        .enumerate()
        .map(|(index, (group, tally))| (group.label(), index, tally))
        .collect()
}

fn solved<'s, 'a, T>(table: Builder<'s, T>, line: fn(&T) -> Line<'a>) -> Builder<'s, T> {
    table
        .text("Variant", |item| line(item).0)
        .number("Puzzles", |item| grouped(line(item).2.puzzles))
        .number("Solved", |item| grouped(line(item).2.solved))
        .number("Failed", |item| {
            grouped(line(item).2.puzzles - line(item).2.solved)
        })
}

fn totals<'a, T>(table: Builder<T>, tally: fn(&T) -> &'a Tally) -> Table {
    table
        .number("Score", |item| grouped(tally(item).score))
        .number("Gap (n)", |item| gap(tally(item)))
        .number("Nodes", |item| {
            or_unknown(tally(item).cost.expanded, |nodes| count(nodes as f64))
        })
        .number("Time", |item| duration(tally(item).cost.seconds))
        .build()
}

fn gap(tally: &Tally) -> String {
    or_unknown(tally.gap, |gap| {
        format!("{:.2} ({})", gap.mean, grouped(gap.n))
    })
}

fn means(lines: &[Line]) -> Table {
    Table::of(lines)
        .text("Variant", |line| line.0)
        .number("Puzzles", |line| grouped(line.2.puzzles))
        .number("Length", |line| {
            or_unknown(line.2.length, |length| number(length.mean))
        })
        .number("SD", |line| {
            or_unknown(line.2.length.and_then(|length| length.sd), number)
        })
        .number("Gap (n)", |line| gap(line.2))
        .number("Nodes", |line| {
            or_unknown(line.2.cost.expanded, |nodes| {
                count(nodes as f64 / line.2.puzzles as f64)
            })
        })
        .number("Time", |line| {
            duration(line.2.cost.seconds / line.2.puzzles as f64)
        })
        .build()
}

fn split(heading: &str, standings: &Standings, classes: &Split) -> Table {
    let rows = Vec::from_iter(classes.iter().flat_map(|(name, tallies)| {
        lines(standings, tallies)
            .into_iter()
            .map(move |line| (name, line))
    }));
    totals(
        solved(Table::of(&rows).text(heading, |row| row.0), |row| row.1),
        |row| row.1.2,
    )
}

fn csv(standings: &Standings, lines: &[Line]) -> Table {
    let table = Table::of(lines)
        .text("variant", |line| line.0)
        .number("puzzles", |line| line.2.puzzles.to_string())
        .number("solved", |line| line.2.solved.to_string())
        .number("score", |line| line.2.score.to_string())
        .number("failed", |line| {
            (line.2.puzzles - line.2.solved).to_string()
        });
    failures()
        .fold(table, |table, outcome| {
            table.number(outcome.name(), |line| {
                standings.groups[line.1].count(outcome).to_string()
            })
        })
        .number("length_mean", |line| {
            exact(line.2.length.map(|length| length.mean))
        })
        .number("length_sd", |line| {
            exact(line.2.length.and_then(|length| length.sd))
        })
        .number("gap_mean", |line| exact(line.2.gap.map(|gap| gap.mean)))
        .number("gap_puzzles", |line| {
            line.2.gap.map_or(0, |gap| gap.n).to_string()
        })
        .number("generated_total", |line| exact(line.2.cost.generated))
        .number("expanded_total", |line| exact(line.2.cost.expanded))
        .number("seconds_total", |line| line.2.cost.seconds.to_string())
        .number("cpu_seconds_total", |line| {
            line.2.cost.cpu_seconds.to_string()
        })
        .build()
}

fn attach_submissions(page: &mut Page, standings: &Standings) {
    let render = |rows: &[&Row<SliderRecord>]| {
        submission::render(rows.iter().map(|row| row.game.submitted()))
    };
    page.attach("submission.csv", render(&standings.shortest_found()));
    // Two labels may give one file name, above all where letter case does not count.
    let mut taken = HashSet::new();
    for (index, group) in standings.groups.iter().enumerate() {
        let mut name = files::safe_name(group.label());
        while !taken.insert(name.to_lowercase()) {
            name += &format!("-{}", index + 1);
        }
        page.attach(&format!("submissions/{name}.csv"), render(&group.rows));
    }
}
