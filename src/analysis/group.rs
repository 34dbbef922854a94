//! The rows of one variant.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::domain::{Domain, Key, Label, Measure, Objective, Outcome, Row};
use crate::experiment::VariantSpec;
use crate::stats::Summary;
use crate::stats::scoring::Score;
use crate::store::{GameResults, Run};

pub struct Group<'a> {
    pub game: &'static dyn Domain,
    pub spec: VariantSpec,
    pub objective: Objective,
    /// Whether the number of its rows was chosen by looking at them.
    pub is_raced: bool,
    pub leads_race: bool,
    /// There is at least one.
    pub rows: Vec<&'a Row>,
    /// One row for each input, sorted by that. An input under two names is one piece of evidence,
    /// and a copy of another run is none.
    pub(super) distinct: Vec<&'a Row>,
    /// Where each case starts among those, and where the last one ends.
    case_bounds: Vec<u32>,
    /// Those that its rows come from.
    pub(super) used_runs: Vec<&'a Run>,
    all_runs: &'a [Run],
    pub(super) overview: Overview,
}

/// What a test counts: an instance with all its seeds, or else one trial.
pub type Case<'a> = &'a [&'a Row];

/// What is often asked of a group's rows, found in one pass over them.
#[derive(Default)]
pub(super) struct Overview {
    failed: usize,
    unfinished: usize,
    /// The trials that were not finished or solved.
    pub unsuccessful: usize,
    pub has_program_of_format_1: bool,
    pub has_files: bool,
    pub first_warning: Option<Arc<str>>,
    pub copies: usize,
    has_metrics: bool,
    run_numbers: BTreeSet<u64>,
}

impl Overview {
    fn of(rows: &[&Row]) -> Self {
        let mut overview = Self::default();
        for row in rows {
            overview.failed += usize::from(row.is_failure());
            overview.unfinished += usize::from(row.outcome.is_unfinished());
            overview.unsuccessful += usize::from(!row.outcome.is_success());
            overview.has_program_of_format_1 |= row.is_program_of_format_1();
            overview.has_files |= row.files.is_some();
            overview.has_metrics |= !row.extras().metrics.is_empty();
            overview.copies += usize::from(row.extras().is_copy);
            overview.run_numbers.insert(row.run);
            if row.outcome.is_success() && overview.first_warning.is_none() {
                overview.first_warning = row.detail.clone();
            }
        }
        overview
    }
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

    /// The scores as they are, without failed trials: over its cases, or over its trials where it
    /// has a single instance.
    pub fn mean_score(&self) -> Option<Summary> {
        let measure = &self.objective.measure;
        match self.case_count() {
            1 => Summary::of(
                self.distinct
                    .iter()
                    .filter_map(|row| self.score(measure, row).value()),
            ),
            _ => Summary::of(
                self.cases()
                    .filter_map(|case| self.case_mean(measure, case)),
            ),
        }
    }

    pub fn score(&self, measure: &Measure, row: &Row) -> Score {
        self.game.measured(measure, row)
    }

    /// Over the trials that have a score.
    pub fn case_mean(&self, measure: &Measure, case: Case) -> Option<f64> {
        let score = |row: &&Row| self.score(measure, row).value();
        match case {
            [only] => score(only),
            _ => Some(Summary::of(case.iter().filter_map(score))?.mean),
        }
    }

    fn new(results: GameResults<'a>, spec: VariantSpec, rows: Vec<&'a Row>) -> Self {
        let game = results.game;
        let mut distinct = rows.clone();
        if !distinct.is_sorted_by(|a, b| game.input_identity(a) < game.input_identity(b)) {
            distinct.sort_by_cached_key(|row| game.input_identity(row));
            distinct.dedup_by_key(|row| game.input_identity(row));
        }
        distinct.retain(|row| !row.extras().is_copy);
        let is_one_case =
            |a: &&Row, b: &&Row| game.instance(a).is_some() && game.instance(a) == game.instance(b);
        let mut case_bounds = vec![0];
        for case in distinct.chunk_by(is_one_case) {
            case_bounds.push(case_bounds[case_bounds.len() - 1] + case.len() as u32);
        }
        let overview = Overview::of(&rows);
        let numbers = overview.run_numbers.iter();
        let used_runs = numbers
            .filter_map(|&number| results.runs.get(number as usize))
            .collect();
        Self {
            game,
            leads_race: results
                .spec
                .race()
                .is_some_and(|race| race.leader.as_ref() == Some(&spec.label)),
            spec,
            objective: game.objective(&results.spec.settings),
            is_raced: results.spec.is_raced(),
            rows,
            distinct,
            used_runs,
            all_runs: results.runs,
            overview,
            case_bounds,
        }
    }

    pub fn case_count(&self) -> usize {
        self.case_bounds.len() - 1
    }

    pub fn case(&self, index: usize) -> Case<'_> {
        &self.distinct[self.case_bounds[index] as usize..self.case_bounds[index + 1] as usize]
    }

    /// In the order of their keys.
    pub fn cases(&self) -> impl Iterator<Item = Case<'_>> {
        (0..self.case_count()).map(|index| self.case(index))
    }

    /// Equal for the cases of two variants that belong together.
    pub fn case_key(&self, index: usize) -> Key<'a> {
        let row = self.distinct[self.case_bounds[index] as usize];
        self.game
            .instance(row)
            .map_or_else(|| self.game.input_identity(row), Key::Text)
    }

    /// The instance's name, or else the input's.
    pub fn case_name(&self, case: Case) -> String {
        match self.game.input_name(case[0]) {
            Key::TextAndSeed(instance, _) => instance.into(),
            input => input.to_string(),
        }
    }

    /// What one of its cases is called.
    pub fn case_noun(&self) -> &'static str {
        if self.has_instances() {
            "instance"
        } else {
            self.game.info().trial
        }
    }

    /// Whether any of its trials was finished or solved.
    pub fn has_success(&self) -> bool {
        self.overview.unsuccessful < self.rows.len()
    }

    /// The trials whose score may mean a wrong answer.
    pub fn suspects(&self) -> usize {
        match self.objective.suspect_score {
            Some(_) => self.rows.iter().filter(|row| self.is_suspect(row)).count(),
            None => 0,
        }
    }

    pub(super) fn is_suspect(&self, row: &Row) -> bool {
        let suspect = self.objective.suspect_score;
        suspect.is_some() && self.game.score(row) == suspect
    }

    pub fn has_instances(&self) -> bool {
        self.game.instance(self.rows[0]).is_some()
    }

    /// Sorted.
    pub fn metric_names(&self) -> Vec<&'a Arc<str>> {
        if !self.overview.has_metrics {
            return Vec::new();
        }
        let names = self.rows.iter().flat_map(|row| row.extras().metrics.keys());
        Vec::from_iter(BTreeSet::from_iter(names))
    }

    pub(super) fn run_of(&self, row: &Row) -> Option<&'a Run> {
        self.all_runs.get(row.run as usize)
    }

    /// The trials that failed or were cut off.
    pub fn unfinished(&self) -> usize {
        self.overview.unfinished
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
        self.overview.failed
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
    pub fn of(rows: &[&Row]) -> Self {
        fn add<T: Copy>(total: &mut Option<T>, more: Option<T>, plus: fn(T, T) -> T) {
            *total = total.iter().copied().chain(more).reduce(plus);
        }
        let mut cost = Self::default();
        for row in rows {
            cost.seconds += row.seconds;
            cost.cpu_seconds += row.cpu_seconds;
            add(
                &mut cost.startup_seconds,
                row.extras().startup_seconds,
                |a, b| a + b,
            );
            add(&mut cost.generated, row.generated, u64::saturating_add);
            add(&mut cost.expanded, row.expanded, u64::saturating_add);
        }
        cost
    }

    pub fn nodes_per_second(&self) -> Option<f64> {
        let expanded = self.expanded? as f64;
        (self.seconds > 0.0).then(|| expanded / self.seconds)
    }
}
