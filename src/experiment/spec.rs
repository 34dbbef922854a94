//! An experiment as the manifest records it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::options::VARIABLE_PREFIX;
use super::{Baseline, Captions, Conclusion, RaceRecord, TuningRecord};
use crate::Params;
use crate::domain::{Domain, Options, Settings};
use crate::external::{self, Isolation, Watched};
use crate::privacy::Secrets;
use crate::search::Limits;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExperimentSpec {
    pub name: String,
    #[serde(default, skip_serializing_if = "Captions::is_empty")]
    pub report: Captions,
    /// By the key of each game. `None` where the experiment leaves it out.
    #[serde(flatten)]
    pub sections: BTreeMap<String, Option<SectionSpec>>,
}

impl ExperimentSpec {
    pub fn section(&self, game: &dyn Domain) -> Option<&SectionSpec> {
        self.sections.get(game.info().key)?.as_ref()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SectionSpec {
    #[serde(flatten)]
    pub settings: Settings,
    pub variants: Vec<VariantSpec>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Baseline>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub conclusion: Option<Conclusion>,
}

impl SectionSpec {
    /// Whether some variant lacks a row for some input, because the schedule did not ask for it.
    pub fn is_uneven(&self) -> bool {
        self.tuning().is_none() && self.variants.iter().any(|variant| variant.trials.is_some())
    }

    /// The trials of all its variants on so many inputs.
    pub fn most_trials(&self, input_count: u64) -> u64 {
        input_count
            * self
                .variants
                .iter()
                .map(VariantSpec::trials_per_input)
                .sum::<u64>()
    }

    pub fn has_unequal_variants(&self) -> bool {
        let differ = |[a, b]: &[VariantSpec; 2]| a.trials != b.trials;
        self.is_uneven() && self.variants.array_windows().any(differ)
    }

    /// Whether a tuning tried it on its way. Reports leave those out.
    pub fn is_search_point(&self, variant: &VariantSpec) -> bool {
        self.tuning()
            .is_some_and(|tuning| tuning.name == variant.name)
    }

    /// Whether the numbers of rows were chosen by looking at them.
    pub fn is_raced(&self) -> bool {
        match &self.conclusion {
            None | Some(Conclusion::Tuning(_)) => false,
            Some(Conclusion::Gate(gate)) => gate.stopped_early,
            Some(Conclusion::Race(_) | Conclusion::Bisect(_) | Conclusion::Pending { .. }) => true,
        }
    }

    pub fn race(&self) -> Option<&RaceRecord> {
        match &self.conclusion {
            Some(Conclusion::Race(race)) => Some(race),
            _ => None,
        }
    }

    pub fn tuning(&self) -> Option<&TuningRecord> {
        match &self.conclusion {
            Some(Conclusion::Tuning(tuning)) => Some(tuning),
            _ => None,
        }
    }
}

/// One solver with one value for each parameter.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct VariantSpec {
    pub label: Arc<str>,
    /// What the label starts with.
    pub name: String,
    pub solver: Arc<str>,
    /// The solver's behaviour version.
    pub version: u32,
    pub params: Params,
    pub limits: Limits,
    #[serde(default, skip_serializing_if = "Options::is_empty")]
    pub options: Options,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub watched: Vec<Watched>,
    /// Whether a library user has added its solver.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_added: bool,
    /// What its trials were found to need, so as not to change each other's results.
    #[serde(default, skip_serializing_if = "is_default")]
    pub isolation: Isolation,
    /// Whether a trial that was played again, alone, gave another result.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_unrepeatable: bool,
    /// Its number of rows, where the schedule did not try it on every input.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trials: Option<u64>,
    /// The full hash of the commit that it was built from, under the key `commit`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// Set in a folder's history: which version of its label it is, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub history_number: Option<usize>,
    /// Those that are pooled into it. Its own label and parameters lack the arguments that vary
    /// among them.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub replicates: Arc<[Replicate]>,
}

/// A variant with one value for each argument under `replicates`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Replicate {
    pub label: Arc<str>,
    /// The column `params` of its rows.
    pub params: Arc<str>,
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl VariantSpec {
    /// Takes the values of `env` out of its options, and adds them to `secrets`.
    pub fn hide_variables(&mut self, secrets: &mut Secrets) {
        const HIDDEN: &str = "(not stored)";
        for (key, value) in &mut self.options {
            if let Some(name) = key
                .strip_prefix(VARIABLE_PREFIX)
                .filter(|_| value != HIDDEN)
            {
                secrets.add(name, &std::mem::replace(value, HIDDEN.into()));
            }
        }
    }

    pub fn is_pooled(&self) -> bool {
        !self.replicates.is_empty()
    }

    /// How many times it is tried on each input: once for each replicate, or else once.
    pub fn trials_per_input(&self) -> u64 {
        self.replicates.len().max(1) as u64
    }

    /// Its number of rows, in a section with so many inputs.
    pub fn row_count(&self, input_count: u64) -> u64 {
        self.trials.unwrap_or(input_count * self.trials_per_input())
    }

    pub fn is_external(&self) -> bool {
        // A library user's solver may be called `python` too, but has no options.
        &*self.solver == external::SOLVER || !self.options.is_empty()
    }

    /// Whether its solver is not a built-in one.
    pub fn is_users(&self) -> bool {
        self.is_external() || self.is_added
    }

    /// Whether the program played by itself, and its rows are only what it said.
    pub fn is_self_reported(&self, game: &dyn Domain) -> bool {
        let written = self.params.get("protocol").map(ToString::to_string);
        self.is_external()
            && written.is_some()
            && written.as_deref() == game.info().self_reporting_protocol
    }
}
