//! Results that are made up from tables of scores, for tests.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex};

use crate::analysis::Group;
use crate::domain::{Outcome, Row, Runnable};
use crate::experiment::{Replicate, VariantSpec};
use crate::games::game2048::Game2048;
use crate::games::slider::Slider;
use crate::games::tasks::Tasks;
use crate::store::Manifest;
use crate::testing::{Scratch, made_up};
use crate::{Game2048Record, Results, SliderRecord, TaskRecord};

/// One variant's scores, trial by trial. `None` is a failure.
pub type Sheet = Vec<Option<f64>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Section {
    Game2048,
    Slider,
    Seeds {
        maximize: bool,
    },
    Instances {
        maximize: bool,
    },
    /// The time to solve, within a minute.
    Times,
}

impl Section {
    pub const ALL: [Self; 7] = [
        Self::Game2048,
        Self::Slider,
        Self::Seeds { maximize: false },
        Self::Seeds { maximize: true },
        Self::Instances { maximize: false },
        Self::Instances { maximize: true },
        Self::Times,
    ];

    /// The trials of one case.
    pub fn seeds(self) -> usize {
        if let Self::Instances { .. } | Self::Times = self {
            3
        } else {
            1
        }
    }

    pub fn sign(self) -> f64 {
        match self {
            Self::Game2048
            | Self::Seeds { maximize: true }
            | Self::Instances { maximize: true } => 1.0,
            _ => -1.0,
        }
    }

    pub fn opposite(self) -> Option<Self> {
        match self {
            Self::Game2048 | Self::Slider | Self::Times => None,
            Self::Seeds { maximize } => Some(Self::Seeds {
                maximize: !maximize,
            }),
            Self::Instances { maximize } => Some(Self::Instances {
                maximize: !maximize,
            }),
        }
    }

    /// The nearest score that its table can hold. A puzzle's score is its solution's length.
    pub fn storable(self, score: f64) -> f64 {
        match self {
            Self::Game2048 => score.round().max(0.0),
            Self::Slider => score.round().clamp(0.0, 1000.0),
            Self::Times => score.clamp(0.0, 60.0),
            _ => score,
        }
    }

    /// The variants are labelled `v0`, `v1` and so on.
    pub fn results(self, sheets: &[Sheet]) -> Results {
        self.pooled_results(sheets, 1)
    }

    /// The same, where each variant has several sheets in a row, one for each of its replicates.
    pub fn pooled_results(self, sheets: &[Sheet], replicates: usize) -> Results {
        let case = |trial: u64| format!("{:03}", trial / self.seeds() as u64).into();
        match self {
            Self::Game2048 => {
                self.of_records::<Game2048>(sheets, replicates, |seed, score| Game2048Record {
                    seed,
                    score: score.unwrap_or(0.0) as u64,
                    ..Game2048Record::default()
                })
            }
            Self::Slider => {
                self.of_records::<Slider>(sheets, replicates, |trial, score| SliderRecord {
                    puzzle: case(trial),
                    length: score.map(|length| length as u64),
                    ..SliderRecord::default()
                })
            }
            _ => self.of_records::<Tasks>(sheets, replicates, |seed, score| TaskRecord {
                seed,
                score,
                instance: (self.seeds() > 1).then(|| case(seed)),
                instance_hash: (self.seeds() > 1).then(|| case(seed)),
                ..TaskRecord::default()
            }),
        }
    }

    pub fn groups(self, results: &Results) -> Vec<Group<'_>> {
        results.stored.by_game().flat_map(Group::all).collect()
    }

    fn of_records<G: Runnable>(
        self,
        sheets: &[Sheet],
        replicates: usize,
        record: impl Fn(u64, Option<f64>) -> G::Record,
    ) -> Results {
        let mut rows = Vec::new();
        let label = |variant: usize| Arc::<str>::from(format!("v{variant}"));
        let params = |replicate: usize| Arc::<str>::from(format!("{{\"r\":{replicate}}}"));
        for (index, sheet) in sheets.iter().enumerate() {
            let (variant, params) = (label(index / replicates), params(index % replicates));
            rows.extend((0..).zip(sheet).map(|(trial, &score)| Row {
                variant: Arc::clone(&variant),
                params: Arc::clone(&params),
                outcome: score.map_or(Outcome::Error, |_| Outcome::Finished),
                batch: Some(trial),
                game: record(trial, score),
                ..Row::default()
            }));
        }
        let mut manifest = self.manifest();
        let pooled = |variant| VariantSpec {
            label: label(variant),
            replicates: (0..replicates)
                .map(|index| Replicate {
                    label: label(variant),
                    params: params(index),
                })
                .collect(),
            ..VariantSpec::default()
        };
        for section in manifest
            .experiment
            .sections
            .values_mut()
            .flatten()
            .filter(|_| replicates > 1)
        {
            section.variants = (0..sheets.len() / replicates).map(pooled).collect();
        }
        made_up::<G>(&manifest, &rows)
    }

    fn yaml(self) -> &'static str {
        match self {
            Self::Game2048 => "game2048: { runs: 1, solvers: [{ solver: dijkstra, depth: 0 }] }",
            Self::Slider => {
                "slider: { dataset: { generate: { count: 1 } }, solvers: [{ solver: greedy }] }"
            }
            Self::Times => {
                "tasks: { runs: 1, objective: { minimize: seconds }, solvers: [{ command: echo }] }"
            }
            _ if self.sign() > 0.0 => {
                "tasks: { runs: 1, objective: { maximize: x }, solvers: [{ command: echo x=1 }] }"
            }
            _ => "tasks: { runs: 1, objective: { minimize: x }, solvers: [{ command: echo x=1 }] }",
        }
    }

    pub fn manifest(self) -> Manifest {
        static KNOWN: LazyLock<Mutex<HashMap<Section, Manifest>>> = LazyLock::new(Mutex::default);
        let mut known = KNOWN.lock().unwrap();
        known
            .entry(self)
            .or_insert_with(|| Scratch::new().run(self.yaml()).stored.manifest.clone())
            .clone()
    }
}
