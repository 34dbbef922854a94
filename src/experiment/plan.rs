//! What an experiment asks of one game, with nothing left to look up.

use std::path::PathBuf;
use std::sync::Arc;

use super::schedule::OneRound;
use super::{Baseline, Conclusion, Schedule, SectionSpec, Variant, VariantSpec};
use crate::domain::{Domain, Input, Measure, Objective, Runnable, Settings};
use crate::external::{Program, Stems};
use crate::files;

pub struct Plan<G: Runnable> {
    pub settings: Settings,
    pub objective: Objective,
    /// Each comes once for each of its replicates. There are none if the experiment leaves the game out.
    pub variants: Vec<Arc<Variant<G>>>,
    pub inputs: Arc<[G::Input]>,
    pub schedule: Box<dyn Schedule<G>>,
    pub is_tuning: bool,
    pub baseline: Option<Baseline>,
    /// What the user should know of how its inputs were read.
    pub notes: Vec<String>,
    pub input_files: Option<Box<dyn InputFiles>>,
}

/// Inputs that are files, beside which programs may write.
pub trait InputFiles: Send + Sync {
    fn paths(&self) -> &[PathBuf];

    /// Keeps the files that programs have written so far from becoming inputs of a later run.
    fn note_outputs(&self, stems: &Stems);
}

impl<G: Runnable> Plan<G> {
    /// That of a game without a section.
    pub fn empty() -> Self {
        Self {
            settings: Settings::new(),
            objective: Objective::mean_of(Measure::SECONDS),
            variants: Vec::new(),
            inputs: Arc::default(),
            schedule: Box::new(OneRound),
            is_tuning: false,
            baseline: None,
            notes: Vec::new(),
            input_files: None,
        }
    }
}

/// What can be said of a plan without the types of its game.
pub trait AnyPlan: Send + Sync {
    fn game(&self) -> &'static dyn Domain;
    fn specs(&self) -> Vec<&VariantSpec>;
    fn programs(&self) -> Vec<&Program>;
    /// The names of its functions in memory whose items lack `reuse`.
    fn functions_without_reuse(&self) -> Vec<String>;
    /// What is likely, but not surely, a mistake in its section.
    fn warnings(&self) -> Vec<&str>;
    fn input_files(&self) -> Option<&dyn InputFiles>;
    fn most_trials(&self) -> u64;
    /// Whether it has rounds that depend on earlier ones.
    fn is_adaptive(&self) -> bool;
    fn is_tuning(&self) -> bool;
    /// A hash of all its trials and their names. `None` where those do not settle which stored rows
    /// make its table: in a race or a tuning, and for outside programs.
    fn digest(&self) -> Option<String>;
    /// As the manifest records it.
    fn section(
        &self,
        variants: Vec<VariantSpec>,
        conclusion: Option<Conclusion>,
    ) -> Option<SectionSpec>;
}

impl<G: Runnable> AnyPlan for Plan<G> {
    fn game(&self) -> &'static dyn Domain {
        G::GAME
    }

    fn specs(&self) -> Vec<&VariantSpec> {
        Variant::pools(&self.variants)
            .map(|pool| &pool[0].spec)
            .collect()
    }

    fn programs(&self) -> Vec<&Program> {
        self.variants
            .iter()
            .filter_map(|variant| variant.program.as_deref())
            .collect()
    }

    fn functions_without_reuse(&self) -> Vec<String> {
        let variants = self.variants.iter().filter(|variant| !variant.is_reused);
        variants
            .filter_map(|variant| variant.program.as_ref()?.function_in_memory.clone())
            .collect()
    }

    fn warnings(&self) -> Vec<&str> {
        let of_variants = self.variants.iter().flat_map(|variant| &variant.warnings);
        of_variants.chain(&self.notes).map(String::as_str).collect()
    }

    fn input_files(&self) -> Option<&dyn InputFiles> {
        self.input_files.as_deref()
    }

    fn most_trials(&self) -> u64 {
        (self.variants.len() * self.inputs.len()) as u64
    }

    fn is_adaptive(&self) -> bool {
        self.schedule.is_adaptive()
    }

    fn is_tuning(&self) -> bool {
        self.is_tuning
    }

    fn digest(&self) -> Option<String> {
        if self.is_adaptive() || !self.programs().is_empty() {
            return None;
        }
        let mut bytes = Vec::new();
        let mut add = |part: &[u8]| {
            bytes.extend((part.len() as u32).to_le_bytes());
            bytes.extend(part);
        };
        for variant in &self.variants {
            add(variant.spec.label.as_bytes());
            add(variant.trial(&self.inputs[0]).to_string().as_bytes());
        }
        for input in self.inputs.iter() {
            add(input.name().text().unwrap_or_default().as_bytes());
            add(&input.contents());
        }
        Some(files::fingerprint(blake3::hash(&bytes)))
    }

    fn section(
        &self,
        variants: Vec<VariantSpec>,
        conclusion: Option<Conclusion>,
    ) -> Option<SectionSpec> {
        (!self.variants.is_empty()).then(|| SectionSpec {
            settings: self.settings.clone(),
            baseline: self.baseline.clone(),
            variants,
            conclusion,
        })
    }
}
