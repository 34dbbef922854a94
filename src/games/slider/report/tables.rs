//! The Tile-Slider section's tables.

use crate::Outcome;
use crate::analysis::{Ranking, Standing};
use crate::games::slider::figures::{Class, Figures, Tally};
use crate::report::numbers::{count, duration, exact, number, or_unknown};
use crate::report::page::Page;
use crate::report::table::Builder;
use crate::report::{self, Table};
use crate::words::grouped;

/// A variant's place in the ranking, and its figures on all its puzzles.
type Ranked<'a> = (&'a Standing<'a>, &'a Figures<'a>);

const GAP_NOTE: &str = "The gap is the mean number of moves over the shortest, on the n solved \
    puzzles whose shortest length some variant has proven.";

pub fn add_outcomes(page: &mut Page, ranking: &Ranking, tally: &Tally) {
    let rows = best_first(ranking, tally);
    let mut table = counts(ranking, &rows);
    for outcome in failures() {
        let (heading, proofs): (_, fn(&Figures) -> usize) = match outcome {
            Outcome::Unsolvable => ("unproven claim", |own| own.unsolvable()),
            _ => (outcome.name(), |_| 0),
        };
        let count = |(_, own): &Ranked| own.group.count(outcome) - proofs(own);
        if rows.iter().any(|row| count(row) > 0) {
            table = table.number(heading, |row| grouped(count(row)));
        }
    }
    let explanation = report::ranking::explanation(ranking);
    let note = format!("The score is the sum of the squared lengths. {explanation} {GAP_NOTE}");
    page.main_table(
        "slider",
        "Outcomes and cost",
        &note,
        with_costs(table, |(_, own)| own),
    );
}

/// The table for a terminal.
pub fn for_terminal(ranking: &Ranking, tally: &Tally) -> Table {
    with_costs(counts(ranking, &best_first(ranking, tally)), |(_, own)| own)
}

fn best_first<'a>(ranking: &'a Ranking, tally: &'a Tally) -> Vec<Ranked<'a>> {
    let mut rows: Vec<Ranked> = ranking.standings.iter().zip(&tally.overall).collect();
    rows.sort_by_key(|(standing, _)| standing.rank);
    rows
}

/// `common` has each variant's figures on the puzzles that all solved.
pub fn add_means(page: &mut Page, common: &[Figures]) {
    if common.iter().all(|own| own.rows.is_empty()) {
        return;
    }
    let nodes = |row: &Figures| Some(row.cost.expanded? as f64 / row.puzzles() as f64);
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
    let mut rows = Vec::new();
    for class in classes {
        rows.extend(class.figures.iter().map(|own| (&class.name, own)));
    }
    let table = Table::of(&rows)
        .text(heading, |(name, _)| name)
        .text("Variant", |(_, own)| own.group.label())
        .number("Challenge score", |(_, own)| grouped(own.score))
        .number("Puzzles", |(_, own)| grouped(own.puzzles()))
        .number("Solved", |(_, own)| grouped(own.solved));
    page.folded_table(title, GAP_NOTE, with_costs(table, |(_, own)| own));
}

pub fn unrounded(figures: &[Figures]) -> Table {
    let mut table = Table::of(figures)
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

fn counts<'a>(ranking: &Ranking, rows: &'a [Ranked]) -> Builder<'a, Ranked<'a>> {
    let table = report::ranking::table(ranking, rows, |(standing, _)| standing)
        .number("Solved", |(_, own)| grouped(own.solved));
    match rows.iter().any(|(_, own)| own.unsolvable() > 0) {
        true => table.number("Proven unsolvable", |(_, own)| grouped(own.unsolvable())),
        false => table,
    }
}

fn with_costs<'a, T>(table: Builder<'a, T>, of: fn(&'a T) -> &'a Figures<'a>) -> Table {
    let nodes = |own: &Figures| Some(own.cost.expanded? as f64);
    table
        .number("Mean gap (n)", |row| gap(of(row)))
        .number("Total nodes", |row| or_unknown(nodes(of(row)), count))
        .number("Total time", |row| duration(of(row).cost.seconds))
        .build()
}

fn gap(own: &Figures) -> String {
    or_unknown(own.gap, |gap| {
        format!("{:.2} ({})", gap.mean, grouped(gap.n))
    })
}

fn mean_length(own: &Figures) -> Option<f64> {
    Some(own.length?.mean)
}

fn length_deviation(own: &Figures) -> Option<f64> {
    own.length?.sd
}
