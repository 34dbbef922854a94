//! The 2048 section's tables.

use super::plots;
use crate::Result;
use crate::analysis::findings::all_pairs;
use crate::games::game2048::standings::{Standing, best_by_budget, milestones};
use crate::report::numbers::{count, duration, exact, number, or_unknown, percent, range};
use crate::report::page::Page;
use crate::report::table::Builder;
use crate::report::{Table, comparison};
use crate::words::grouped;

pub fn add(page: &mut Page, standings: &[Standing]) -> Result<()> {
    page.section("2048");
    let note = "SD is the sample deviation. A failed game ended early; it keeps the score that it reached and counts in the means.";
    let scores = scores(standings).number("Score 95% interval", |one| {
        range(one.score.interval(), number)
    });
    page.table(
        "Scores and cost",
        note,
        with_cost(
            with_tiles(scores).number("Max tile SD", |one| or_unknown(one.max_tile.sd, number)),
        ),
    );
    page.figures(plots::all(standings)?);

    let reached = milestones(standings)
        .into_iter()
        .fold(counts(standings), |table, tile| {
            table.number(&tile.to_string(), |one| percent(one.share_reaching(tile)))
        });
    page.table("Games that reach each tile", "", reached.build());

    if standings.len() > 1 {
        let best = best_by_budget(standings);
        let table = Table::of(&best)
            .number("CPU time a move", |&(seconds, _)| duration(seconds))
            .text("Variant", |(_, one)| one.group.label().to_owned())
            .number("Games", |(_, one)| grouped(one.score.n))
            .number("Failed", |(_, one)| grouped(one.group.failed()))
            .number("Score mean", |(_, one)| number(one.score.mean))
            .number("95% interval", |(_, one)| {
                range(one.score.interval(), number)
            });
        page.table(
            "The best at each budget",
            "Each has a higher mean score than every variant that takes less time a move.",
            table.build(),
        );
    }
    let pairs = all_pairs(&Vec::from_iter(standings.iter().map(|one| &one.group)));
    page.folded_table(
        "All pairs",
        comparison::ALL_PAIRS_NOTE,
        comparison::pairs(&pairs, false),
    );
    page.attach("game2048.csv", csv(standings).csv());
    page.links(&[("game2048.csv", "these figures, unrounded")]);
    Ok(())
}

/// The table for a terminal.
pub fn brief(standings: &[Standing]) -> Table {
    with_cost(with_tiles(scores(standings)))
}

fn counts<'s, 'a>(standings: &'s [Standing<'a>]) -> Builder<'s, Standing<'a>> {
    Table::of(standings)
        .text("Variant", |one| one.group.label().to_owned())
        .number("Games", |one| grouped(one.score.n))
        .number("Failed", |one| grouped(one.group.failed()))
}

fn scores<'s, 'a>(standings: &'s [Standing<'a>]) -> Builder<'s, Standing<'a>> {
    counts(standings)
        .number("Score", |one| number(one.score.mean))
        .number("SD", |one| or_unknown(one.score.sd, number))
}

fn with_tiles<'s, 'a>(table: Builder<'s, Standing<'a>>) -> Builder<'s, Standing<'a>> {
    table.number("Max tile", |one| number(one.max_tile.mean))
}

fn with_cost(table: Builder<Standing>) -> Table {
    table
        .number("Time", |one| duration(one.cost.seconds))
        .number("Nodes", |one| {
            or_unknown(one.cost.expanded, |nodes| count(nodes as f64))
        })
        .number("Nodes/s", |one| {
            or_unknown(one.cost.nodes_per_second(), count)
        })
        .build()
}

fn csv(standings: &[Standing]) -> Table {
    let table = Table::of(standings)
        .text("variant", |one| one.group.label().to_owned())
        .number("runs", |one| one.score.n.to_string())
        .number("score_mean", |one| one.score.mean.to_string())
        .number("score_sd", |one| exact(one.score.sd))
        .number("max_tile_mean", |one| one.max_tile.mean.to_string())
        .number("max_tile_sd", |one| exact(one.max_tile.sd))
        .number("seconds_total", |one| one.cost.seconds.to_string())
        .number("failed", |one| one.group.failed().to_string())
        .text("solver", |one| one.group.spec.solver.clone())
        .number("depth", |one| exact(one.depth()))
        .text("propagation", |one| exact(one.propagation()))
        .number("score_ci_low", |one| {
            exact(one.score.interval().map(|interval| interval.low))
        })
        .number("score_ci_high", |one| {
            exact(one.score.interval().map(|interval| interval.high))
        })
        .number("cpu_seconds_total", |one| one.cost.cpu_seconds.to_string())
        .number("cpu_seconds_per_move", |one| {
            exact(one.cpu_seconds_a_move())
        })
        .number("generated_total", |one| exact(one.cost.generated))
        .number("expanded_total", |one| exact(one.cost.expanded))
        .number("expanded_per_second", |one| {
            exact(one.cost.nodes_per_second())
        });

    let tiles = milestones(standings).into_iter();
    tiles
        .fold(table, |table, tile| {
            table.number(&format!("reached_{tile}"), |one| {
                one.share_reaching(tile).to_string()
            })
        })
        .build()
}
