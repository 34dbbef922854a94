//! The rows of one variant.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::cases::{Case, Cases, ToldApart, instance_of};
use crate::domain::{Domain, Label, Measure, Objective, Outcome, Scorer, StoredRow, StoredTable};
use crate::experiment::{Replicate, VariantSpec};
use crate::stats::{Interval, Pooled, Summary};
use crate::store::{GameResults, Run};
use crate::words::counted;

pub struct Group<'a> {
    pub game: &'static dyn Domain,
    pub spec: VariantSpec,
    pub objective: Objective,
    /// Whether the number of its rows was chosen by looking at them.
    pub is_raced: bool,
    pub leads_race: bool,
    /// Under `@best`, the number of versions that it was picked from. Else it is 1.
    pub best_of: usize,
    /// Whether it gave a wrong answer where that makes all its trials count as failed.
    pub is_disqualified: bool,
    /// The table that its rows are in.
    pub table: &'a StoredTable,
    /// There is at least one.
    pub rows: Arc<[StoredRow<'a>]>,
    pub cases: Cases<'a>,
    /// The runs that its rows come from.
    pub(super) used_runs: Vec<&'a Run>,
    all_runs: &'a [Run],
    pub(super) overview: Overview,
}

/// What is often asked of a group's rows, found in one pass over them.
#[derive(Default)]
pub(super) struct Overview {
    failed: usize,
    /// The trials that were not finished or solved.
    pub unsuccessful: usize,
    pub has_program_of_format_1: bool,
    pub has_files: bool,
    pub first_warning: Option<Arc<str>>,
    pub copies: usize,
    run_numbers: BTreeSet<u64>,
}

impl Overview {
    fn of(rows: &[StoredRow]) -> Self {
        let mut overview = Self::default();
        for row in rows {
            overview.failed += usize::from(row.is_failure());
            overview.unsuccessful += usize::from(!row.outcome().is_success());
            overview.has_program_of_format_1 |= row.is_program_of_format_1();
            overview.has_files |= row.files().is_some();
            overview.copies += usize::from(row.is_copy().is_some());
            overview.run_numbers.insert(row.run());
            if row.outcome().is_success() && overview.first_warning.is_none() {
                overview.first_warning = row.detail().map(Arc::from);
            }
        }
        overview
    }
}

impl<'a> Group<'a> {
    /// A game's variants that have rows, in the experiment's order.
    pub fn all(results: GameResults<'a>) -> Vec<Self> {
        let mut by_label: BTreeMap<_, _> = results.table.by_variant().into_iter().collect();
        let objective = results.game.objective(&results.spec.settings);
        let scorer = Scorer::new(results.table, &objective.measure);
        let told_apart = ToldApart::find(by_label.values().map(Arc::as_ref), scorer);
        let new = |spec, rows| Self::new(results, &objective, spec, rows, told_apart.clone());
        let mut groups = Vec::new();
        for spec in &results.spec.variants {
            groups.extend(
                by_label
                    .remove(&spec.label)
                    .map(|rows| new(spec.clone(), rows)),
            );
        }
        // A table that was edited by hand may have variants that the manifest lacks.
        groups.extend(
            by_label
                .into_values()
                .map(|rows| new(spec_from(rows[0]), rows)),
        );
        groups
    }

    /// One variant, without a look at the others in its table.
    pub(super) fn alone(
        results: GameResults<'a>,
        spec: VariantSpec,
        rows: Arc<[StoredRow<'a>]>,
    ) -> Self {
        let objective = results.game.objective(&results.spec.settings);
        let scorer = Scorer::new(results.table, &objective.measure);
        let told_apart = ToldApart::find([&rows[..]].into_iter(), scorer);
        Self::new(results, &objective, spec, rows, told_apart)
    }

    /// A game's variants, less the points that a tuning tried on its way.
    pub fn reported(results: GameResults<'a>) -> Vec<Self> {
        let mut groups = Self::all(results);
        groups.retain(|group| !results.spec.is_search_point(&group.spec));
        groups
    }

    /// The scores as they are, without failed trials: over its instances if it has several, and else
    /// over its trials.
    pub fn mean_score(&self) -> Option<Summary> {
        let scorer = self.scorer(&self.objective.measure);
        match self.cases.len() > 1 && self.has_instances() {
            false => Summary::of(
                self.cases
                    .rows
                    .iter()
                    .filter_map(|&row| scorer.score(row).value()),
            ),
            true => Summary::of(self.cases.iter().filter_map(|case| scorer.mean(case))),
        }
    }

    pub fn scorer<'m>(&'m self, measure: &'m Measure) -> Scorer<'m> {
        Scorer::new(self.table, measure)
    }

    fn new(
        results: GameResults<'a>,
        objective: &Objective,
        spec: VariantSpec,
        rows: Arc<[StoredRow<'a>]>,
        told_apart: ToldApart<'a>,
    ) -> Self {
        let game = results.game;
        let overview = Overview::of(&rows);
        let numbers = overview.run_numbers.iter();
        let used_runs = numbers
            .filter_map(|&number| results.runs.get(number as usize))
            .collect();
        Self {
            game,
            best_of: 1,
            leads_race: results
                .spec
                .race()
                .is_some_and(|race| race.leader.as_ref() == Some(&spec.label)),
            cases: Cases::new(Arc::clone(&rows), told_apart, spec.is_pooled()),
            spec,
            objective: objective.clone(),
            is_disqualified: objective.is_disqualified(rows.iter().map(|row| row.outcome())),
            is_raced: results.spec.is_raced(),
            table: results.table,
            rows,
            used_runs,
            all_runs: results.runs,
            overview,
        }
    }

    /// The same variant with only some of its rows. `None` if there are none.
    pub(super) fn subset(&self, rows: Vec<StoredRow<'a>>) -> Option<Self> {
        let rows: Arc<[_]> = rows.into();
        (!rows.is_empty()).then(|| Self {
            spec: self.spec.clone(),
            objective: self.objective.clone(),
            used_runs: self.used_runs.clone(),
            overview: Overview::of(&rows),
            cases: self.cases.of_subset(Arc::clone(&rows)),
            rows,
            ..*self
        })
    }

    /// Each of its replicates that has rows, as a variant of its own.
    pub fn replicates(&self) -> Vec<Self> {
        let alone = |replicate: &Replicate| {
            let own = self
                .rows
                .iter()
                .filter(|row| row.params() == &*replicate.params);
            let mut group = self.subset(own.copied().collect())?;
            group.spec.label = Arc::clone(&replicate.label);
            group.spec.params = serde_json::from_str(&replicate.params).ok()?;
            group.spec.replicates = Arc::default();
            group.cases = group.cases.without_replicates();
            Some(group)
        };
        self.spec.replicates.iter().filter_map(alone).collect()
    }

    /// The label of a row's replicate, or else its own.
    pub fn label_of(&self, row: StoredRow) -> &str {
        let mut replicates = self.spec.replicates.iter();
        let replicate = replicates.find(|own| &*own.params == row.params());
        replicate.map_or(self.label(), |own| &own.label)
    }

    /// The 95% interval of [`Self::mean_score`].
    pub fn mean_score_interval(&self) -> Option<Interval> {
        if !self.spec.is_pooled() {
            return self.mean_score()?.interval();
        }
        let Pooled { values, noise } = self.cases.means(self.scorer(&self.objective.measure));
        Summary::of(values.into_iter().flatten())?.interval_with(noise)
    }

    /// A row's input, with its replicate if it has one.
    pub fn trial_name(&self, row: StoredRow) -> String {
        match self.spec.is_pooled() {
            true => format!("{} of {}", row.input_name(), self.label_of(row)),
            false => row.input_name().to_string(),
        }
    }

    /// The inputs that it has rows for. Each replicate has a row for each.
    pub fn input_count(&self) -> usize {
        if !self.spec.is_pooled() {
            return self.rows.len();
        }
        let names: BTreeSet<_> = self.rows.iter().map(|row| row.input_name()).collect();
        names.len()
    }

    /// As in `100 games`, or `100 games for each of 5 replicates`.
    pub fn trials_in_words(&self) -> String {
        let inputs = counted(self.input_count(), self.game.info().trial);
        match self.spec.replicates.len() {
            0 => inputs,
            count => format!("{inputs} for each of {}", counted(count, "replicate")),
        }
    }

    /// How much worse than their best known values its scores are, as a share of those, on average
    /// over the instances that it finished. A best known value of 0 gives no share.
    pub fn mean_gap(&self) -> Option<f64> {
        let Objective {
            measure, features, ..
        } = &self.objective;
        if features.is_empty() || self.is_disqualified {
            return None;
        }
        let scorer = self.scorer(measure);
        let gap = |case: Case| {
            let best = features.best_known(case[0].input_label()?)?;
            (best != 0.0).then_some(measure.sign() * (best - scorer.mean(case)?) / best.abs())
        };
        Some(Summary::of(self.cases.iter().filter_map(gap))?.mean + 0.0)
    }

    /// What one of its cases is called.
    pub fn case_noun(&self) -> &'static str {
        if self.has_instances() {
            "instance"
        } else {
            self.game.info().trial
        }
    }

    /// Whether any of its trials was finished or solved, and counts as that.
    pub fn has_success(&self) -> bool {
        self.overview.unsuccessful < self.rows.len() && !self.is_disqualified
    }

    /// The trials whose score may mean a wrong answer.
    pub fn suspects(&self) -> usize {
        self.suspects_among(&self.rows)
    }

    pub(super) fn suspects_among(&self, rows: &[StoredRow]) -> usize {
        let Some(suspect) = self.objective.suspect_score else {
            return 0;
        };
        let scorer = self.scorer(&self.objective.measure);
        rows.iter()
            .filter(|&&row| scorer.score(row).value() == Some(suspect))
            .count()
    }

    pub fn has_instances(&self) -> bool {
        instance_of(self.rows[0]).is_some()
    }

    pub(super) fn run_of(&self, row: StoredRow) -> Option<&'a Run> {
        self.all_runs.get(row.run() as usize)
    }

    /// The trials that failed or were cut off, as far as that leaves a measure open.
    pub fn unfinished(&self, measure: &Measure) -> usize {
        let is_unfinished = |row: &&StoredRow| measure.is_unfinished(row.outcome());
        match self.overview.unsuccessful {
            0 => 0,
            _ => self.rows.iter().filter(is_unfinished).count(),
        }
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
            .filter(|row| row.outcome() == outcome)
            .count()
    }

    /// The trials that were not finished, solved, or proven to have no solution.
    pub fn failed(&self) -> usize {
        self.overview.failed
    }

    /// The trials that did not fail.
    pub fn solved(&self) -> usize {
        self.rows.len() - self.failed()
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

fn spec_from(row: StoredRow) -> VariantSpec {
    VariantSpec {
        label: row.variant().into(),
        name: row.variant().split('(').next().unwrap_or_default().into(),
        solver: row.solver().into(),
        params: serde_json::from_str(row.params()).unwrap_or_default(),
        ..VariantSpec::default()
    }
}

/// What some trials cost in all.
#[derive(Clone, Copy, Debug, Default)]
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
    pub fn of(rows: &[StoredRow]) -> Self {
        fn add<T: Copy>(total: &mut Option<T>, more: Option<T>, plus: fn(T, T) -> T) {
            *total = total.iter().copied().chain(more).reduce(plus);
        }
        let mut cost = Self::default();
        for row in rows {
            cost.seconds += row.seconds();
            cost.cpu_seconds += row.cpu_seconds();
            add(&mut cost.startup_seconds, row.startup_seconds(), |a, b| {
                a + b
            });
            add(&mut cost.generated, row.generated(), u64::saturating_add);
            add(&mut cost.expanded, row.expanded(), u64::saturating_add);
        }
        cost
    }

    pub fn nodes_per_second(&self) -> Option<f64> {
        let expanded = self.expanded? as f64;
        (self.seconds > 0.0).then(|| expanded / self.seconds)
    }
}
