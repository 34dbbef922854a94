//! The rows of one variant.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::Results;
use crate::domain::Label;
use crate::domain::{Game, Game2048, Game2048Record, Outcome, Record, Row, Slider, SliderRecord};
use crate::experiment::VariantSpec;

/// What comparing needs to know of a game's rows.
pub trait Scored: Record {
    type Game: Game<Record = Self>;
    /// What [`score`](Self::score) is called.
    const SCORE: &str;
    const HIGHER_IS_BETTER: bool;

    /// Equal for rows that met the same seed or puzzle.
    fn key(&self) -> impl Ord;
    /// `None` for a trial that is left out of means.
    fn score(&self) -> Option<f64>;
    fn table(results: &Results) -> (&[VariantSpec], &[Row<Self>]);
}

impl Scored for Game2048Record {
    type Game = Game2048;
    const SCORE: &str = "score";
    const HIGHER_IS_BETTER: bool = true;

    fn key(&self) -> impl Ord {
        self.seed
    }

    fn score(&self) -> Option<f64> {
        Some(self.score as f64)
    }

    fn table(results: &Results) -> (&[VariantSpec], &[Row<Self>]) {
        (
            results
                .manifest
                .experiment
                .game2048
                .as_ref()
                .map_or(&[], |spec| &spec.variants),
            &results.game2048,
        )
    }
}

impl Scored for SliderRecord {
    type Game = Slider;
    const SCORE: &str = "squared length";
    const HIGHER_IS_BETTER: bool = false;

    fn key(&self) -> impl Ord {
        &self.puzzle
    }

    fn score(&self) -> Option<f64> {
        self.length.map(|length| (length as f64).powi(2))
    }

    fn table(results: &Results) -> (&[VariantSpec], &[Row<Self>]) {
        (
            results
                .manifest
                .experiment
                .slider
                .as_ref()
                .map_or(&[], |spec| &spec.variants),
            &results.slider,
        )
    }
}

pub struct Group<'a, R> {
    pub spec: VariantSpec,
    pub rows: Vec<&'a Row<R>>,
    /// One row for each seed or puzzle, sorted by that. A puzzle under two names is still one piece of evidence.
    pub(super) distinct: Vec<&'a Row<R>>,
}

impl<'a, R: Scored> Group<'a, R> {
    /// A game's variants, in the experiment's order.
    pub fn all(results: &'a Results) -> Vec<Self> {
        let (specs, rows) = R::table(results);
        let mut by_label: HashMap<&str, Vec<&Row<R>>> = HashMap::new();
        for stretch in rows.chunk_by(|a, b| a.variant == b.variant) {
            by_label
                .entry(&stretch[0].variant)
                .or_default()
                .extend(stretch);
        }
        let mut groups = Vec::from_iter(
            specs
                .iter()
                .filter_map(|spec| Some(Self::new(spec.clone(), by_label.remove(&*spec.label)?))),
        );
        // A table that was edited by hand may have variants that the manifest lacks.
        for rows in BTreeMap::from_iter(by_label).into_values() {
            let (label, solver) = (rows[0].variant.clone(), rows[0].solver.clone());
            let (name, params) = (
                label.split('(').next().unwrap_or_default().into(),
                serde_json::from_str(&rows[0].params),
            );
            groups.push(Self::new(
                VariantSpec {
                    label,
                    name,
                    solver,
                    params: params.unwrap_or_default(),
                    ..Default::default()
                },
                rows,
            ));
        }
        groups
    }

    fn new(spec: VariantSpec, rows: Vec<&'a Row<R>>) -> Self {
        let mut distinct = rows.clone();
        distinct.sort_by(|a, b| a.game.key().cmp(&b.game.key()));
        distinct.dedup_by(|a, b| a.game.key() == b.game.key());
        Self {
            spec,
            rows,
            distinct,
        }
    }

    pub fn label(&self) -> &str {
        &self.spec.label
    }

    pub fn count(&self, outcome: Outcome) -> usize {
        self.rows
            .iter()
            .filter(|row| row.outcome == outcome)
            .count()
    }

    /// The trials that were not finished or solved.
    pub fn failed(&self) -> usize {
        self.rows
            .iter()
            .filter(|row| !row.outcome.is_success())
            .count()
    }

    /// The label without some parameters, which names the variants that differ only in those.
    pub fn label_without(&self, dropped: &[&str]) -> String {
        let listed = self
            .label()
            .strip_prefix(&self.spec.name)
            .and_then(|list| format!("_{list}").parse::<Label>().ok());
        let mut params = listed.map(|label| label.params).unwrap_or_default();
        params.retain(|name, _| !dropped.contains(&name.as_str()));
        Label {
            name: self.spec.name.clone(),
            params,
        }
        .to_string()
    }

    /// The manifest's runs that its rows come from.
    pub fn runs(&self) -> BTreeSet<u64> {
        self.rows.iter().map(|row| row.run).collect()
    }
}

/// What some trials cost in all.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
    pub seconds: f64,
    pub cpu_seconds: f64,
    /// `None` where no row has a count.
    pub generated: Option<u64>,
    pub expanded: Option<u64>,
}

impl Cost {
    pub fn of<R>(rows: &[&Row<R>]) -> Self {
        Self {
            seconds: rows.iter().map(|row| row.seconds).sum(),
            cpu_seconds: rows.iter().map(|row| row.cpu_seconds).sum(),
            generated: rows
                .iter()
                .filter_map(|row| row.generated)
                .reduce(u64::saturating_add),
            expanded: rows
                .iter()
                .filter_map(|row| row.expanded)
                .reduce(u64::saturating_add),
        }
    }

    pub fn nodes_per_second(&self) -> Option<f64> {
        self.expanded
            .filter(|_| self.seconds > 0.0)
            .map(|expanded| expanded as f64 / self.seconds)
    }
}
