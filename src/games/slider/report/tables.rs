//! The Tile-Slider section's tables.

use crate::Outcome;
use crate::games::slider::standings::{Class, Standing, Standings};
use crate::report::Table;
use crate::report::numbers::{count, duration, exact, number, or_unknown};
use crate::report::page::Page;
use crate::report::table::Builder;
use crate::words::grouped;

type Columns<'a> = Builder<'a, &'a Standing<'a>>;

const GAP_NOTE: &str = "The gap is the mean number of moves over the shortest, on the n solved \
    puzzles whose shortest length some variant has proven.";

pub fn add_outcomes(page: &mut Page, standings: &Standings) {
    let rows = Vec::from_iter(&standings.overall);
    let mut table = counts(&rows);
    for outcome in failures() {
        let is_claimed = |row: &&Standing| row.group.count(outcome) > row.unsolvable();
        if outcome == Outcome::Unsolvable {
            if rows.iter().any(is_claimed) {
                let claims = |row: &&Standing| grouped(row.group.count(outcome) - row.unsolvable());
                table = table.number("unproven claim", claims);
            }
        } else if rows.iter().any(|row| row.group.count(outcome) > 0) {
            table = table.number(outcome.name(), |row| grouped(row.group.count(outcome)));
        }
    }
    let note = format!(
        "The score is the sum of the squared lengths, plus {} for each puzzle not solved; \
         lower is better. {GAP_NOTE}",
        grouped(standings.penalty)
    );
    page.main_table("slider", "Outcomes and cost", &note, with_totals(table));
}

/// The table for a terminal.
pub fn brief(standings: &Standings) -> Table {
    with_totals(counts(&Vec::from_iter(&standings.overall)))
}

/// `common` has each variant's figures on the puzzles that all solved.
pub fn add_means(page: &mut Page, common: &[Standing]) {
    if common.iter().all(|standing| standing.rows.is_empty()) {
        return;
    }
    let nodes = |row: &Standing| Some(row.cost.expanded? as f64 / row.puzzles() as f64);
    let table = Table::of(common)
        .text("Variant", |row| row.group.label())
        .number("Puzzles", |row| grouped(row.puzzles()))
        .number("Mean length", |row| or_unknown(mean_length(row), number))
        .number("Length SD", |row| or_unknown(length_deviation(row), number))
        .number("Mean gap (n)", gap)
        .number("Mean nodes", |row| or_unknown(nodes(row), count))
        .number("Mean time", |row| {
            duration(row.cost.seconds / row.puzzles() as f64)
        });
    let note = "Only on the same puzzles is it fair to compare means.";
    page.main_table(
        "slider-means",
        "Means on the puzzles that every variant solved",
        note,
        table.build(),
    );
}

pub fn add_classes(page: &mut Page, title: &str, heading: &str, classes: &[Class]) {
    let (mut names, mut rows) = (Vec::new(), Vec::new());
    for class in classes {
        names.extend(class.standings.iter().map(|_| &class.name));
        rows.extend(&class.standings);
    }
    let mut table = Table::of(&names).text(heading, |name| name).build();
    table.columns.extend(with_totals(counts(&rows)).columns);
    page.folded_table(title, GAP_NOTE, table);
}

pub fn unrounded(standings: &[Standing]) -> Table {
    let mut table = Table::of(standings)
        .text("variant", |row| row.group.label())
        .number("puzzles", |row| row.puzzles().to_string())
        .number("solved", |row| row.solved.to_string())
        .number("score", |row| row.score.to_string())
        .number("failed", |row| row.failed().to_string());
    for outcome in failures() {
        table = table.number(outcome.name(), |row| row.group.count(outcome).to_string());
    }
    table
        .number("length_mean", |row| exact(mean_length(row)))
        .number("length_sd", |row| exact(length_deviation(row)))
        .number("gap_mean", |row| exact(row.gap.map(|gap| gap.mean)))
        .number("gap_puzzles", |row| {
            row.gap.map_or(0, |gap| gap.n).to_string()
        })
        .number("generated_total", |row| exact(row.cost.generated))
        .number("expanded_total", |row| exact(row.cost.expanded))
        .number("seconds_total", |row| row.cost.seconds.to_string())
        .number("cpu_seconds_total", |row| row.cost.cpu_seconds.to_string())
        .number("startup_seconds_total", |row| {
            exact(row.cost.startup_seconds)
        })
        .build()
}

fn failures() -> impl Iterator<Item = Outcome> {
    Outcome::ALL
        .into_iter()
        .filter(|outcome| !outcome.is_success())
}

fn counts<'a>(rows: &'a [&Standing]) -> Columns<'a> {
    let mut table = Table::of(rows)
        .text("Variant", |row| row.group.label())
        .number("Puzzles", |row| grouped(row.puzzles()))
        .number("Solved", |row| grouped(row.solved));
    if rows.iter().any(|row| row.unsolvable() > 0) {
        table = table.number("Proven unsolvable", |row| grouped(row.unsolvable()));
    }
    table.number("Failed", |row| grouped(row.failed()))
}

fn with_totals(table: Columns) -> Table {
    let nodes = |row: &Standing| Some(row.cost.expanded? as f64);
    table
        .number("Total score", |row| grouped(row.score))
        .number("Mean gap (n)", |row| gap(row))
        .number("Total nodes", |row| or_unknown(nodes(row), count))
        .number("Total time", |row| duration(row.cost.seconds))
        .build()
}

fn gap(standing: &Standing) -> String {
    or_unknown(standing.gap, |gap| {
        format!("{:.2} ({})", gap.mean, grouped(gap.n))
    })
}

fn mean_length(standing: &Standing) -> Option<f64> {
    Some(standing.length?.mean)
}

fn length_deviation(standing: &Standing) -> Option<f64> {
    standing.length?.sd
}
