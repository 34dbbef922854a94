//! The tasks section's tables.

use std::collections::BTreeMap;

use crate::analysis::{Group, Ranking, Standing};
use crate::domain::StoredRow;
use crate::games::tasks::record::TaskRow;
use crate::report::numbers::{duration, exact, number, or_unknown};
use crate::report::page::Page;
use crate::report::{self, Table};
use crate::stats::Summary;
use crate::words::excerpt;

pub fn add_scores(page: &mut Page, ranking: &Ranking) {
    let note = report::ranking::explanation(ranking);
    page.main_table("tasks", "Scores and cost", &note, scores(ranking));
}

pub fn scores(ranking: &Ranking) -> Table {
    let (ranked, first) = (ranking.best_first(), &ranking.groups[0]);
    let mut table = report::ranking::table(ranking, &ranked, |standing| standing);
    let objective = excerpt(&first.objective.measure.name);
    let mean = |row: &&Standing| or_unknown(finished(row), |score| number(score.mean));
    if ranking.groups.iter().any(|group| group.failed() > 0) {
        table = table.number(&format!("Mean {objective} if finished"), mean);
    } else if first.has_instances() {
        table = table.number(&format!("Mean {objective}"), mean);
    }
    // The spread over instances shows only how they differ in scale.
    if !first.has_instances() {
        table = table.number("SD", |row| {
            or_unknown(finished(row).and_then(|score| score.sd), number)
        });
    }
    table
        .number("Time per trial", |row| duration(row.seconds_per_trial()))
        .build()
}

pub fn add_best_found(page: &mut Page, groups: &[Group]) {
    let sign = groups[0].objective.measure.sign();
    let mut bests = BTreeMap::<&str, (StoredRow, f64)>::new();
    for &row in groups.iter().flat_map(|group| group.rows.iter()) {
        if let (Some(instance), Some(score)) = (row.instance(), row.score()) {
            let best = bests.entry(instance).or_insert((row, score));
            if sign * score > sign * best.1 {
                *best = (row, score);
            }
        }
    }
    let bests: Vec<_> = bests.into_iter().collect();
    let table = Table::of(&bests)
        .text("Instance", |(instance, _)| instance)
        .number("Best found", |(_, (_, score))| score.to_string())
        .text("Found by", |(_, (row, _))| row.variant())
        .number("Seed", |(_, (row, _))| row.seed().to_string());
    page.folded_table("The best score found on each instance", "", table.build());
}

pub fn unrounded(ranking: &Ranking) -> Table {
    let has_instances = ranking.groups[0].has_instances();
    let interval = |row| finished(row)?.interval().filter(|_| !has_instances);
    Table::of(&ranking.standings)
        .text("variant", |row| row.group.label())
        .number("trials", |row| row.group.rows.len().to_string())
        .number("failed", |row| row.group.failed().to_string())
        .number("score_mean", |row| {
            exact(finished(row).map(|score| score.mean))
        })
        .number("score_sd", |row| {
            exact(finished(row).and_then(|score| score.sd))
        })
        .number("score_ci_low", |row| {
            exact(interval(row).map(|ends| ends.low))
        })
        .number("score_ci_high", |row| {
            exact(interval(row).map(|ends| ends.high))
        })
        .number("relative_mean", |row| {
            exact(row.value.filter(|_| has_instances))
        })
        .number("generated_total", |row| exact(row.cost.generated))
        .number("expanded_total", |row| exact(row.cost.expanded))
        .number("seconds_total", |row| row.cost.seconds.to_string())
        .number("cpu_seconds_total", |row| row.cost.cpu_seconds.to_string())
        .build()
}

/// The scores of the trials that did not fail.
fn finished(standing: &Standing) -> Option<Summary> {
    standing.group.mean_score()
}
