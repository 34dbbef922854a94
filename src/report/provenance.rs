//! The section that says what was run, and where.

use std::collections::BTreeMap;

use super::Table;
use super::findings::listed;
use super::numbers::{self, UNKNOWN, duration};
use super::page::Page;
use crate::experiment::{Captions, VariantSpec};
use crate::store::{Run, StoredResults};
use crate::words::grouped;

/// A run that the tables have rows of.
struct UsedRun<'a> {
    number: u64,
    run: &'a Run,
    rows: usize,
}

fn used_runs(results: &StoredResults) -> Vec<UsedRun<'_>> {
    let mut row_counts = BTreeMap::<u64, usize>::new();
    for row in results.rows() {
        *row_counts.entry(row.run()).or_default() += 1;
    }
    let with_run = |(number, rows)| {
        let run = results.manifest.runs.get(number as usize)?;
        Some(UsedRun { number, run, rows })
    };
    row_counts.into_iter().filter_map(with_run).collect()
}

pub fn add(page: &mut Page, results: &StoredResults) {
    let specs: Vec<_> = results
        .by_game()
        .flat_map(|results| {
            let spec = results.spec;
            spec.variants
                .iter()
                .filter(move |variant| !spec.is_search_point(variant))
        })
        .collect();
    page.section("Provenance");
    page.table("Runs", "", runs_table(&used_runs(results)));
    page.folded_table(
        "Variants in full",
        "",
        variants_table(&specs, &results.manifest.experiment.report),
    );
}

fn runs_table(runs: &[UsedRun]) -> Table {
    Table::of(runs)
        .number("Run", |used| used.number.to_string())
        .text("Started (UTC)", |used| to_the_second(&used.run.started))
        .number("Rows", |used| grouped(used.rows))
        .number("Total time", |used| duration(used.run.seconds))
        .number("Threads", |used| used.run.threads.to_string())
        .text("Shard", |used| used.run.shard.as_deref().unwrap_or(UNKNOWN))
        .text("Processor", |used| {
            format!("{}, {}", used.run.processor, used.run.instruction_set)
        })
        .text("Build", |used| &used.run.build)
        .build()
}

fn to_the_second(timestamp: &str) -> String {
    let kept = timestamp.chars().take("YYYY-MM-DDThh:mm:ss".len());
    kept.collect::<String>().replace('T', " ")
}

fn variants_table(specs: &[&VariantSpec], captions: &Captions) -> Table {
    let mut table = Table::of(specs).text("Variant", |spec| &spec.label);
    if specs
        .iter()
        .any(|spec| captions.name_of(&spec.label) != *spec.label)
    {
        table = table.text("Shown as", |spec| captions.name_of(&spec.label));
    }
    table
        .text("Solver", |spec| {
            format!("{}, version {}", spec.solver, spec.version)
        })
        .text("Limits", |spec| numbers::limits(spec.limits))
        .text("Parameters", |spec| spelled(spec))
        .build()
}

fn spelled(spec: &VariantSpec) -> String {
    let params = spec
        .params
        .iter()
        .map(|(name, value)| format!("{name}: {value}"));
    let options = spec
        .options
        .iter()
        .map(|(name, value)| format!("{name}: {value}"));
    let labels = spec.replicates.iter().map(|own| own.label.to_string());
    let replicates = spec
        .is_pooled()
        .then(|| format!("replicates: {}", listed(labels)));
    params
        .chain(options)
        .chain(replicates)
        .collect::<Vec<_>>()
        .join(", ")
}
