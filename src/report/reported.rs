//! What solvers report of themselves, and their parameters, for any game.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use super::numbers::{exact, number, or_unknown};
use super::page::{Link, Page};
use super::table::TableColumn;
use super::{Table, comparison};
use crate::analysis::{Group, Ranking};
use crate::domain::{ColumnType, METRIC_PREFIX, ParamColumns, Value};
use crate::files;
use crate::stats::Summary;
use crate::words::{counted, grouped};

/// The logs that get a file each.
const MOST_LOGS: usize = 1000;

/// One variant's values of one metric.
struct Metric<'a> {
    label: &'a str,
    name: &'a str,
    summary: Summary,
}

fn summary(group: &Group, name: &str) -> Option<Summary> {
    Summary::of(group.rows.iter().filter_map(|row| row.metric(name)))
}

fn metric_names<'a>(groups: &'a [Group]) -> BTreeSet<&'a Arc<str>> {
    groups.iter().flat_map(Group::metric_names).collect()
}

/// The table of metrics, and the logs that were kept.
pub fn add(page: &mut Page, groups: &[Group]) {
    const NOTE: &str = "These are the solvers' own numbers. The mean and the sample deviation are \
        over the trials that gave one.";
    page.table("Metrics", NOTE, metrics(groups));
    attach_logs(page, groups);
}

fn metrics(groups: &[Group]) -> Table {
    let mut metrics = Vec::new();
    for group in groups {
        for name in group.metric_names() {
            let label = group.label();
            metrics.extend(summary(group, name).map(|summary| Metric {
                label,
                name,
                summary,
            }));
        }
    }
    metrics.sort_by_key(|metric| metric.name);
    Table::of(&metrics)
        .text("Metric", |metric| metric.name)
        .text("Variant", |metric| metric.label)
        .number("Trials", |metric| grouped(metric.summary.n))
        .number("Mean", |metric| number(metric.summary.mean))
        .number("SD", |metric| or_unknown(metric.summary.sd, number))
        .build()
}

/// The table of all pairs, and a CSV file of a table with a row for each group.
pub fn end_section(page: &mut Page, ranking: &Ranking, file: &'static str, unrounded: Table) {
    comparison::add_all_pairs(page, ranking);
    page.attach(file, csv(unrounded, ranking.groups));
    page.links([Link {
        file,
        about: "each variant's figures, unrounded",
    }]);
}

/// A CSV file of a table with a row for each group, with their parameters and mean metrics added.
fn csv(mut table: Table, groups: &[Group]) -> Vec<u8> {
    let params = ParamColumns::of(groups.iter().map(|group| &group.spec.params));
    let values = Vec::from_iter(groups.iter().map(|group| params.values(&group.spec.params)));
    for (index, column) in params.columns().enumerate() {
        table.columns.push(TableColumn {
            heading: column.name,
            is_text: column.holds == ColumnType::Text,
            cells: values.iter().map(|row| spelled(&row[index])).collect(),
        });
    }
    let mut means = Table::of(groups);
    for name in metric_names(groups) {
        let mean = |group: &Group| exact(summary(group, name).map(|summary| summary.mean));
        means = means.number(&[METRIC_PREFIX, name].concat(), mean);
    }
    table.columns.extend(means.build().columns);
    table.csv()
}

fn spelled(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Integer(integer) => integer.to_string(),
        Value::Float(float) => float.to_string(),
        Value::Bool(truth) => truth.to_string(),
        Value::Text(text) => text.to_string(),
    }
}

fn attach_logs(page: &mut Page, groups: &[Group]) {
    let mut names = HashSet::new();
    let mut logs = 0;
    for group in groups {
        for row in &group.rows {
            let Some(log) = row.extras().stderr.as_ref().filter(|log| !log.is_empty()) else {
                continue;
            };
            logs += 1;
            if logs <= MOST_LOGS {
                let (key, input) = (group.game.info().key, group.game.input_name(row));
                let name =
                    files::unique_name(&format!("{}, {input}", group.label()), logs, &mut names);
                page.attach(&format!("{key}-stderr/{name}.txt"), log.as_bytes().into());
            }
        }
    }
    if let Some(group) = groups.first().filter(|_| logs > 0) {
        page.paragraph(format!(
            "The folder {}-stderr has the stderr of {}. The table's `stderr` column has that of \
             all.",
            group.game.info().key,
            counted(logs.min(MOST_LOGS), "trial")
        ));
    }
}
