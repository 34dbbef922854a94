//! The rows of one variant.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::pairing;
use crate::domain::{Domain, Label, Objective, Outcome, Row};
use crate::experiment::VariantSpec;
use crate::stats::Summary;
use crate::store::{GameResults, Run};

pub struct Group<'a> {
    pub game: &'static dyn Domain,
    pub spec: VariantSpec,
    pub objective: Objective,
    /// Whether the number of its rows was chosen by looking at them.
    pub is_raced: bool,
    /// There is at least one.
    pub rows: Vec<&'a Row>,
    /// One row for each input, sorted by that. An input under two names is one piece of evidence.
    pub(super) distinct: Vec<&'a Row>,
    /// Those that its rows come from.
    pub(super) used_runs: Vec<&'a Run>,
    all_runs: &'a [Run],
}

impl<'a> Group<'a> {
    /// A game's variants that have rows, in the experiment's order.
    pub fn all(results: GameResults<'a>) -> Vec<Self> {
        let mut by_label: BTreeMap<&str, Vec<&Row>> = BTreeMap::new();
        for rows in results.rows.chunk_by(|a, b| a.variant == b.variant) {
            by_label.entry(&rows[0].variant).or_default().extend(rows);
        }
        let mut groups = Vec::new();
        for spec in &results.spec.variants {
            if let Some(rows) = by_label.remove(&*spec.label) {
                groups.push(Self::new(results, spec.clone(), rows));
            }
        }
        // A table that was edited by hand may have variants that the manifest lacks.
        for rows in by_label.into_values() {
            groups.push(Self::new(results, spec_from(rows[0]), rows));
        }
        groups
    }

    /// The same, less the points that a tuning tried on its way.
    pub fn reported(results: GameResults<'a>) -> Vec<Self> {
        let mut groups = Self::all(results);
        groups.retain(|group| !results.spec.is_search_point(&group.spec));
        groups
    }

    /// Over its units, or over its trials where it has a single instance.
    pub fn mean_score(&self) -> Option<Summary> {
        let score = |row: &Row| self.game.score(row);
        match self.units().count() {
            1 => Summary::of(self.distinct.iter().filter_map(|row| score(row))),
            _ => Summary::of(self.units().filter_map(|unit| pairing::mean(unit, score))),
        }
    }

    fn new(results: GameResults<'a>, spec: VariantSpec, rows: Vec<&'a Row>) -> Self {
        let game = results.game;
        let mut distinct = rows.clone();
        distinct.sort_by_cached_key(|row| game.input_identity(row));
        distinct.dedup_by_key(|row| game.input_identity(row));
        let numbers = BTreeSet::from_iter(rows.iter().map(|row| row.run as usize));
        let used_runs = numbers
            .into_iter()
            .filter_map(|number| results.runs.get(number))
            .collect();
        Self {
            game,
            spec,
            objective: game.objective(&results.spec.settings),
            is_raced: results.spec.is_raced(),
            rows,
            distinct,
            used_runs,
            all_runs: results.runs,
        }
    }

    /// What a test counts: each instance with all its seeds, or else each input.
    pub fn units(&self) -> impl Iterator<Item = &[&'a Row]> {
        let instance = |row| self.game.instance(row);
        self.distinct
            .chunk_by(move |&a, &b| instance(a).is_some() && instance(a) == instance(b))
    }

    pub fn has_instances(&self) -> bool {
        self.game.instance(self.rows[0]).is_some()
    }

    /// Sorted.
    pub fn metric_names(&self) -> Vec<&'a Arc<str>> {
        let names = self.rows.iter().flat_map(|row| row.extras().metrics.keys());
        Vec::from_iter(BTreeSet::from_iter(names))
    }

    pub(super) fn run_of(&self, row: &Row) -> Option<&'a Run> {
        self.all_runs.get(row.run as usize)
    }

    /// The trials that failed or were cut off.
    pub fn unfinished(&self) -> usize {
        self.rows
            .iter()
            .filter(|row| row.outcome.is_unfinished())
            .count()
    }

    pub fn label(&self) -> &str {
        &self.spec.label
    }

    pub fn is_self_reported(&self) -> bool {
        self.spec.is_self_reported(self.game)
    }

    pub fn count(&self, outcome: Outcome) -> usize {
        self.rows
            .iter()
            .filter(|row| row.outcome == outcome)
            .count()
    }

    /// The trials that were not finished, solved, or proven to have no solution.
    pub fn failed(&self) -> usize {
        self.rows.iter().filter(|row| row.is_failure()).count()
    }

    /// The parameters in its label.
    pub fn written_params(&self) -> BTreeMap<String, String> {
        // The name is the user's, and may hold what a label cannot be parsed with.
        let list = self
            .label()
            .strip_prefix(&self.spec.name)
            .unwrap_or_default();
        let parsed = format!("name{list}").parse::<Label>();
        parsed.map(|label| label.params).unwrap_or_default()
    }

    /// The label without some parameters, which names the variants that differ only in those.
    pub fn label_without(&self, dropped: &[&str]) -> String {
        let mut params = self.written_params();
        params.retain(|name, _| !dropped.contains(&name.as_str()));
        Label {
            name: self.spec.name.clone(),
            params,
        }
        .to_string()
    }
}

fn spec_from(row: &Row) -> VariantSpec {
    VariantSpec {
        label: row.variant.clone(),
        name: row.variant.split('(').next().unwrap_or_default().into(),
        solver: row.solver.clone(),
        params: serde_json::from_str(&row.params).unwrap_or_default(),
        ..VariantSpec::default()
    }
}

/// What some trials cost in all.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
    pub seconds: f64,
    pub cpu_seconds: f64,
    /// `None` where no row has one.
    pub startup_seconds: Option<f64>,
    /// `None` where no row has a count.
    pub generated: Option<u64>,
    pub expanded: Option<u64>,
}

impl Cost {
    pub fn of(rows: &[&Row]) -> Self {
        let total = |count: fn(&Row) -> Option<u64>| {
            rows.iter()
                .copied()
                .filter_map(count)
                .reduce(u64::saturating_add)
        };
        Self {
            seconds: rows.iter().map(|row| row.seconds).sum(),
            cpu_seconds: rows.iter().map(|row| row.cpu_seconds).sum(),
            startup_seconds: rows
                .iter()
                .filter_map(|row| row.extras().startup_seconds)
                .reduce(|a, b| a + b),
            generated: total(|row| row.generated),
            expanded: total(|row| row.expanded),
        }
    }

    pub fn nodes_per_second(&self) -> Option<f64> {
        let expanded = self.expanded? as f64;
        (self.seconds > 0.0).then(|| expanded / self.seconds)
    }
}
