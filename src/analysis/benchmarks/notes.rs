//! What a benchmark says of itself, in a file beside criterion's own.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Described, ESTIMATES, NEWEST, folders, read};
use crate::stats::{Interval, Summary};
use crate::{Error, Result, files};

pub(super) const FILE: &str = "notes.json";

/// What criterion does not record of a benchmark.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Notes {
    /// What one iteration does, to follow `One iteration`.
    pub iteration: String,
    /// The solver, with all that is the same along its line in a plot.
    pub series: String,
    /// What changes along that line, such as `depth 3`.
    pub setting: String,
    /// `None` for a part of a solver.
    pub quality: Option<Quality>,
    /// The commit that was measured. Empty outside a checkout.
    pub commit: String,
    /// The processor, and the vector instructions that were used.
    pub machine: String,
    /// The time of some fixed work that took turns with the benchmark. It tells how fast the machine
    /// was just then.
    pub yardstick_seconds: f64,
}

/// How good a solver's results are.
#[derive(Clone, Serialize, Deserialize)]
pub struct Quality {
    /// For a column or an axis.
    pub(crate) name: String,
    pub(crate) higher_is_better: bool,
    pub(crate) mean: f64,
    pub(crate) trials: usize,
    /// The ends of a 95% interval. `None` where the mean is exact for its inputs.
    ends: Option<[f64; 2]>,
}

impl Quality {
    /// Of some games, of which there must be one.
    pub fn of_scores(scores: &[f64]) -> Self {
        let summary = Summary::of(scores.iter().copied()).expect("a game was played");
        Self {
            name: "Mean score".into(),
            higher_is_better: true,
            mean: summary.mean,
            trials: summary.n,
            ends: summary.interval().map(Interval::ends),
        }
    }

    /// Of the solutions of some puzzles.
    pub fn of_lengths(lengths: &[f64]) -> Self {
        Self {
            name: "Mean moves".into(),
            higher_is_better: false,
            ends: None,
            ..Self::of_scores(lengths)
        }
    }

    pub(crate) fn interval(&self) -> Option<Interval> {
        self.ends.map(|[low, high]| Interval { low, high })
    }

    /// Higher is better.
    pub(crate) fn merit(&self) -> f64 {
        if self.higher_is_better {
            self.mean
        } else {
            -self.mean
        }
    }
}

impl Notes {
    /// Puts them beside a benchmark's newest result, and beside each baseline that is a copy of it.
    pub fn save(&self, home: &Path, group: &str, name: &str) -> Result<()> {
        let text = serde_json::to_string(self).expect("these types always serialise");
        let estimates = |run: &Path| std::fs::read(run.join(ESTIMATES)).ok();
        for folder in folders(home) {
            let described: Described = read(&folder.join(super::DESCRIPTION))?;
            if described.group_id != group || described.name() != name {
                continue;
            }
            let newest = estimates(&folder.join(NEWEST));
            let runs = files::list(&folder).map_err(|cause| Error::in_file(&folder, cause))?;
            for run in runs.iter().filter(|run| estimates(run) == newest) {
                files::write(&run.join(FILE), &text)?;
            }
        }
        Ok(())
    }
}
