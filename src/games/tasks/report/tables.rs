//! The tasks section's tables.

use std::collections::BTreeMap;

use crate::analysis::{Group, Ranking, Standing};
use crate::domain::StoredRow;
use crate::games::tasks::record::TaskRow;
use crate::report::breakdown::MOST_COLUMNS;
use crate::report::numbers::{duration, exact, gap, number, or_unknown};
use crate::report::page::Page;
use crate::report::{self, Table};
use crate::stats::Summary;
use crate::stats::scoring::Scoring;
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
    if ranking.par().is_some() {
        let time = |row: &&Standing| or_unknown(finished(row), |time| duration(time.mean));
        table = table.number("Mean time if solved", time);
    } else if ranking.groups.iter().any(|group| group.failed() > 0) {
        table = table.number(&format!("Mean {objective} if finished"), mean);
    } else if first.has_instances() {
        table = table.number(&format!("Mean {objective}"), mean);
    }
    if ranking
        .groups
        .iter()
        .any(|group| group.mean_gap().is_some())
    {
        table = table.number("Gap to best known", |row| {
            or_unknown(row.group.mean_gap(), gap)
        });
    }
    // The spread over instances shows only how they differ in scale.
    if !first.has_instances() {
        table = table.number("SD", |row| {
            or_unknown(finished(row).and_then(|score| score.sd), number)
        });
    }
    if ranking.par().is_none() && ranked.iter().any(|row| row.cost.seconds > 0.0) {
        table = table.number("Time per trial", |row| duration(row.seconds_per_trial()));
    }
    if ranked.iter().any(|row| peak_memory(row).is_some()) {
        table = table.number("Peak MiB", |row| or_unknown(peak_memory(row), number));
    }
    table.build()
}

/// The most that any of its trials held.
fn peak_memory(standing: &Standing) -> Option<f64> {
    let peaks = standing
        .group
        .rows
        .iter()
        .filter_map(|row| row.peak_memory_mb());
    peaks.reduce(f64::max)
}

/// A row for each instance, and a column for each variant.
pub fn add_by_instance(page: &mut Page, ranking: &Ranking) {
    let ranked = ranking.best_first();
    let shown = &ranked[..ranked.len().min(MOST_COLUMNS)];
    let mut by_name = BTreeMap::<&str, Vec<Vec<StoredRow>>>::new();
    for (place, standing) in shown.iter().enumerate() {
        for &row in standing.group.rows.iter() {
            let Some(name) = row.instance() else { return };
            by_name
                .entry(name)
                .or_insert_with(|| vec![Vec::new(); shown.len()])[place]
                .push(row);
        }
    }
    let rows: Vec<_> = by_name.into_iter().collect();
    let mut table = Table::of(&rows).text("Instance", |(name, _)| name);
    for (place, standing) in shown.iter().enumerate() {
        table = table.number(standing.group.label(), |(_, trials)| cell(&trials[place]));
    }
    let mut note = format!(
        "Each cell has the {}, as a mean over any seeds, or how the trial failed.",
        excerpt(&ranking.groups[0].objective.measure.name)
    );
    if shown.len() < ranked.len() {
        note += &format!(" These are the best {MOST_COLUMNS} variants.");
    }
    page.folded_table("Instances by variants", &note, table.build());
}

fn cell(trials: &[StoredRow]) -> String {
    let scores = Summary::of(trials.iter().filter_map(|row| row.score()));
    match (scores, trials.first()) {
        (Some(scores), _) if scores.n == trials.len() => number(scores.mean),
        (Some(scores), _) => format!("{} ({} of {})", number(scores.mean), scores.n, trials.len()),
        (None, first) => or_unknown(first, |row| row.outcome().to_string()),
    }
}

pub fn add_best_found(page: &mut Page, groups: &[Group]) {
    let sign = groups[0].objective.measure.sign();
    let mut bests = BTreeMap::<&str, (StoredRow, f64)>::new();
    let counted = groups.iter().filter(|group| !group.is_disqualified);
    for &row in counted.flat_map(|group| group.rows.iter()) {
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
        .text("Found by", |&(_, (row, _))| {
            let group = groups.iter().find(|group| group.label() == row.variant());
            group.map_or(row.variant(), |group| group.label_of(row))
        })
        .number("Seed", |(_, (row, _))| row.seed().to_string());
    page.folded_table("The best score found on each instance", "", table.build());
}

pub fn unrounded(ranking: &Ranking) -> Table {
    let has_instances = ranking.groups[0].has_instances();
    let interval = |row: &Standing| row.group.mean_score_interval().filter(|_| !has_instances);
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
            exact(row.value.filter(|_| ranking.scoring() == Scoring::Relative))
        })
        .number("par", |row| exact(ranking.par().and(row.value)))
        .number("gap_mean", |row| exact(row.group.mean_gap()))
        .number("generated_total", |row| exact(row.cost.generated))
        .number("expanded_total", |row| exact(row.cost.expanded))
        .number("seconds_total", |row| row.cost.seconds.to_string())
        .number("cpu_seconds_total", |row| row.cost.cpu_seconds.to_string())
        .number("peak_memory_mb", |row| exact(peak_memory(row)))
        .build()
}

/// The scores of the trials that did not fail.
fn finished(standing: &Standing) -> Option<Summary> {
    standing.group.mean_score()
}
