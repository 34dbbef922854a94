//! The tasks section's tables.

use crate::games::tasks::record::{INSTANCE, SEED};
use crate::games::tasks::standings::{Standing, Standings};
use crate::report::Table;
use crate::report::numbers::{duration, exact, number, or_unknown, range};
use crate::report::page::Page;
use crate::stats::Interval;
use crate::words::grouped;

pub fn add_scores(page: &mut Page, standings: &Standings) {
    let case = if standings.has_instances {
        "instance"
    } else {
        "seed"
    };
    let mut note = String::from("A failed trial has no score, and is left out of the means.");
    if standings.has_instances {
        note += " Each instance counts once, with its mean over its seeds.";
    }
    if standings.are_all_positive {
        note += &format!(
            " The relative score is the score over the best that any variant got on that {case}, \
             so 1 is the best known."
        );
    }
    page.main_table("tasks", "Scores and cost", &note, scores(standings));
}

pub fn scores(standings: &Standings) -> Table {
    let objective = &standings.all[0].group.objective.name;
    let mut table = Table::of(&standings.all)
        .text("Variant", Standing::label)
        .number("Trials", |row| grouped(row.group.rows.len()))
        .number("Failed", |row| grouped(row.group.failed()))
        .number(&format!("Mean {objective}"), |row| {
            or_unknown(mean(row), number)
        });
    // The spread over instances shows only how they differ in scale.
    if !standings.has_instances {
        table = table
            .number("SD", |row| or_unknown(deviation(row), number))
            .number("95% interval", |row| range(interval(row), number));
    }
    if standings.are_all_positive {
        table = table.number("Mean relative to best", |row| {
            or_unknown(row.mean_relative(), |relative| format!("{relative:.4}"))
        });
    }
    table
        .number("Mean time", |row| duration(row.seconds_per_trial()))
        .build()
}

pub fn add_best_known(page: &mut Page, standings: &Standings) {
    if !standings.has_instances {
        return;
    }
    let mut all = Vec::from_iter(standings.known.values());
    all.sort_by_key(|known| known.best.get(INSTANCE));
    let table = Table::of(&all)
        .text("Instance", |known| exact(known.best.get(INSTANCE)))
        .number("Best known", |known| known.best_score().to_string())
        .text("Found by", |known| &known.best.variant)
        .number("Seed", |known| known.best.get(SEED).to_string());
    page.folded_table("The best known on each instance", "", table.build());
}

pub fn unrounded(standings: &Standings) -> Table {
    let interval = |row| interval(row).filter(|_| !standings.has_instances);
    Table::of(&standings.all)
        .text("variant", Standing::label)
        .number("trials", |row| row.group.rows.len().to_string())
        .number("failed", |row| row.group.failed().to_string())
        .number("score_mean", |row| exact(mean(row)))
        .number("score_sd", |row| exact(deviation(row)))
        .number("score_ci_low", |row| {
            exact(interval(row).map(|ends| ends.low))
        })
        .number("score_ci_high", |row| {
            exact(interval(row).map(|ends| ends.high))
        })
        .number("relative_mean", |row| exact(row.mean_relative()))
        .number("generated_total", |row| exact(row.cost.generated))
        .number("expanded_total", |row| exact(row.cost.expanded))
        .number("seconds_total", |row| row.cost.seconds.to_string())
        .number("cpu_seconds_total", |row| row.cost.cpu_seconds.to_string())
        .build()
}

fn mean(standing: &Standing) -> Option<f64> {
    Some(standing.score?.mean)
}

fn deviation(standing: &Standing) -> Option<f64> {
    standing.score?.sd
}

fn interval(standing: &Standing) -> Option<Interval> {
    standing.score?.interval()
}
