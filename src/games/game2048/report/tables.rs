//! The 2048 section's tables.

use crate::analysis::Ranking;
use crate::games::game2048::figures::{Figures, best_by_budget, milestones};
use crate::report::numbers::{count, duration, exact, number, or_unknown, percent, range};
use crate::report::page::Page;
use crate::report::table::Builder;
use crate::report::{self, Table};
use crate::words::grouped;

type Columns<'a> = Builder<'a, &'a Figures<'a>>;

pub fn add_scores(page: &mut Page, ranking: &Ranking, figures: &[Figures]) {
    let ranked = best_first(figures);
    let table =
        scores(ranking, &ranked).number("Max tile SD", |row| or_unknown(row.max_tile.sd, number));
    let note = report::ranking::explanation(ranking) + " SD is the sample deviation.";
    page.main_table("game2048", "Scores and cost", &note, with_cost(table));
}

/// The table for a terminal.
pub fn for_terminal(ranking: &Ranking, figures: &[Figures]) -> Table {
    with_cost(scores(ranking, &best_first(figures)))
}

fn best_first<'a>(figures: &'a [Figures<'a>]) -> Vec<&'a Figures<'a>> {
    let mut ranked: Vec<_> = figures.iter().collect();
    ranked.sort_by_key(|own| own.standing.rank);
    ranked
}

pub fn add_tiles_reached(page: &mut Page, figures: &[Figures]) {
    let mut table = Table::of(figures)
        .text("Variant", Figures::label)
        .number("Games", |row| grouped(row.score.n))
        .number("Failed", |row| grouped(row.group.failed()));
    for tile in milestones(figures) {
        table = table.number(&tile.to_string(), |row| percent(row.share_reaching(tile)));
    }
    page.main_table(
        "game2048-tiles",
        "The share of games that reach each tile",
        "",
        table.build(),
    );
}

pub fn add_best_by_budget(page: &mut Page, figures: &[Figures]) {
    const NOTE: &str =
        "Each has a higher mean score than every variant that takes less time per move.";
    let best = best_by_budget(figures);
    let table = Table::of(&best)
        .number("Mean CPU time per move", |row| {
            or_unknown(row.cpu_seconds_per_move(), duration)
        })
        .text("Variant", |row| row.label())
        .number("Games", |row| grouped(row.score.n))
        .number("Failed", |row| grouped(row.group.failed()))
        .number("Mean score", |row| number(row.score.mean))
        .number("95% interval", |row| score_interval(row));
    page.main_table(
        "game2048-budgets",
        "The best at each budget",
        NOTE,
        table.build(),
    );
}

pub fn add_move_times(page: &mut Page, figures: &[Figures]) {
    const NOTE: &str = "These are wall times, and start-up is in no move. Games that are played as \
        a batch have no slowest move; a limit on move_seconds times each.";
    let table = Table::of(figures)
        .text("Variant", Figures::label)
        .number("Mean move", |row| {
            or_unknown(row.seconds_per_move(), duration)
        })
        .number("Slowest move", |row| {
            or_unknown(row.slowest_move(), duration)
        })
        .number("Total start-up", |row| {
            or_unknown(row.cost.startup_seconds, duration)
        });
    if figures.iter().any(|row| row.slowest_move().is_some()) {
        page.table("Time per move", NOTE, table.build());
    } else {
        page.folded_table("Time per move", NOTE, table.build());
    }
}

fn score_interval(own: &Figures) -> String {
    range(own.score_interval(), number)
}

fn scores<'a>(ranking: &Ranking, ranked: &'a [&Figures]) -> Columns<'a> {
    report::ranking::table(ranking, ranked, |row| row.standing)
        .number("Score SD", |row| or_unknown(row.score.sd, number))
        .number("Mean max tile", |row| number(row.max_tile.mean))
}

fn with_cost(table: Columns) -> Table {
    let nodes = |row: &Figures| row.cost.expanded.map(|nodes| nodes as f64);
    table
        .number("Total time", |row| duration(row.cost.seconds))
        .number("Total nodes", |row| or_unknown(nodes(row), count))
        .number("Mean nodes/s", |row| {
            or_unknown(row.cost.nodes_per_second(), count)
        })
        .build()
}

pub fn unrounded(figures: &[Figures]) -> Table {
    let low = |row: &Figures| Some(row.score_interval()?.low);
    let high = |row: &Figures| Some(row.score_interval()?.high);
    let mut table = Table::of(figures)
        .text("variant", Figures::label)
        .number("runs", |row| row.score.n.to_string())
        .number("score_mean", |row| row.score.mean.to_string())
        .number("score_sd", |row| exact(row.score.sd))
        .number("max_tile_mean", |row| row.max_tile.mean.to_string())
        .number("max_tile_sd", |row| exact(row.max_tile.sd))
        .number("seconds_total", |row| row.cost.seconds.to_string())
        .number("failed", |row| row.group.failed().to_string())
        .text("solver", |row| &row.group.spec.solver)
        .number("depth", |row| exact(row.depth()))
        .text("propagation", |row| exact(row.propagation()))
        .number("score_ci_low", |row| exact(low(row)))
        .number("score_ci_high", |row| exact(high(row)))
        .number("cpu_seconds_total", |row| row.cost.cpu_seconds.to_string())
        .number("cpu_seconds_per_move", |row| {
            exact(row.cpu_seconds_per_move())
        })
        .number("generated_total", |row| exact(row.cost.generated))
        .number("expanded_total", |row| exact(row.cost.expanded))
        .number("expanded_per_second", |row| {
            exact(row.cost.nodes_per_second())
        });
    for tile in milestones(figures) {
        let heading = format!("reached_{tile}");
        table = table.number(&heading, |row| row.share_reaching(tile).to_string());
    }
    table
        .number("seconds_per_move", |row| exact(row.seconds_per_move()))
        .number("slowest_move_seconds", |row| exact(row.slowest_move()))
        .number("startup_seconds_total", |row| {
            exact(row.cost.startup_seconds)
        })
        .build()
}
