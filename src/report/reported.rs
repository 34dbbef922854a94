//! What solvers report of themselves, and their parameters, for any game.

use std::collections::HashSet;

use polars::prelude::AnyValue;

use super::numbers::{exact, number, or_unknown};
use super::page::{Link, Page};
use super::table::TableColumn;
use super::{Table, comparison};
use crate::analysis::{Group, Ranking};
use crate::domain::{Kind, METRIC_PREFIX, param_columns};
use crate::files;
use crate::stats::Summary;
use crate::words::{counted, grouped};

/// The logs that get a file each.
const MOST_LOGS: usize = 1000;

/// One metric, with a summary for each variant that has values of it.
struct Metric<'a> {
    name: &'a str,
    summaries: Vec<Option<Summary>>,
}

/// Adds the metrics, the logs that were kept, the table of all pairs, and a CSV file of a table
/// with a row for each variant.
pub fn end_section(page: &mut Page, ranking: &Ranking, file: &'static str, unrounded: Table) {
    const NOTE: &str = "These are the solvers' own numbers. The mean and the sample deviation are \
                        over the trials that gave one.";
    let groups = ranking.groups;
    let metrics = summarise_metrics(groups);
    page.table("Metrics", NOTE, metrics_table(&metrics, groups));
    attach_logs(page, groups);
    comparison::add_all_pairs(page, ranking);
    page.attach(file, csv(unrounded, &metrics, groups));
    page.links([Link {
        file,
        about: "each variant's figures, unrounded",
    }]);
}

/// Only one metric's column is in memory at a time.
fn summarise_metrics<'a>(groups: &[Group<'a>]) -> Vec<Metric<'a>> {
    let table = groups[0].table;
    let metric = |name| {
        let cells = table.cells_once(&[METRIC_PREFIX, name].concat(), Kind::Float);
        let summary = |group: &Group| {
            Summary::of(group.rows.iter().filter_map(|row| cells.number(row.index)))
        };
        Metric {
            name,
            summaries: groups.iter().map(summary).collect(),
        }
    };
    let has_values = |metric: &Metric| metric.summaries.iter().any(Option::is_some);
    table
        .metric_names()
        .map(metric)
        .filter(has_values)
        .collect()
}

fn metrics_table(metrics: &[Metric], groups: &[Group]) -> Table {
    let mut rows = Vec::new();
    for metric in metrics {
        for (group, summary) in groups.iter().zip(&metric.summaries) {
            rows.extend(summary.map(|summary| (metric.name, group.label(), summary)));
        }
    }
    Table::of(&rows)
        .text("Metric", |(name, ..)| name)
        .text("Variant", |(_, label, _)| label)
        .number("Trials", |(.., summary)| grouped(summary.n))
        .number("Mean", |(.., summary)| number(summary.mean))
        .number("SD", |(.., summary)| or_unknown(summary.sd, number))
        .build()
}

/// A CSV file of a table with a row for each group, with their parameters and mean metrics added.
fn csv(mut table: Table, metrics: &[Metric], groups: &[Group]) -> Vec<u8> {
    if groups.iter().any(|group| group.spec.is_pooled()) {
        let counts = Table::of(groups).number("replicates", |group| {
            group.spec.trials_per_input().to_string()
        });
        table.columns.extend(counts.build().columns);
    }
    let params: Vec<_> = groups.iter().map(|group| &group.spec.params).collect();
    for column in param_columns(&params) {
        let cell = |index| column.get(index).map(spelled).unwrap_or_default();
        table.columns.push(TableColumn {
            heading: column.name().to_string(),
            is_text: column.dtype().is_string(),
            cells: (0..groups.len()).map(cell).collect(),
        });
    }
    for Metric { name, summaries } in metrics {
        let mean = |summary: &Option<Summary>| exact(summary.map(|summary| summary.mean));
        let means = Table::of(summaries).number(&[METRIC_PREFIX, name].concat(), mean);
        table.columns.extend(means.build().columns);
    }
    table.csv()
}

fn spelled(value: AnyValue) -> String {
    match value {
        AnyValue::Null => String::new(),
        // polars would round it.
        AnyValue::Float64(float) => float.to_string(),
        AnyValue::Int64(integer) => integer.to_string(),
        _ => value.str_value().into(),
    }
}

fn attach_logs(page: &mut Page, groups: &[Group]) {
    let mut names = HashSet::new();
    let mut logs = 0;
    for group in groups {
        for row in group.rows.iter() {
            let Some(log) = row.stderr().filter(|log| !log.is_empty()) else {
                continue;
            };
            logs += 1;
            if logs <= MOST_LOGS {
                let (key, input) = (group.game.info().key, row.input_name());
                let name = files::unique_name(
                    &format!("{}, {input}", group.label_of(*row)),
                    logs,
                    &mut names,
                );
                page.attach(&format!("{key}-stderr/{name}.txt"), log.as_bytes().into());
            }
        }
    }
    if let Some(group) = groups.first().filter(|_| logs > 0) {
        page.paragraph(format!(
            "The folder {}-stderr has the stderr of {}. The table's stderr column has that of \
             all.",
            group.game.info().key,
            counted(logs.min(MOST_LOGS), "trial")
        ));
    }
}
