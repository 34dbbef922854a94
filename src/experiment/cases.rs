//! A plan's inputs in the order in which a race or a tuning takes them.
//!
//! A case is a puzzle, an instance with all its seeds, or else one seed.

use std::ops::Range;

use crate::domain::{Input, Runnable};

pub struct Cases<G: Runnable> {
    /// Case by case.
    inputs: Vec<G::Input>,
    pub inputs_per_case: usize,
    /// Whether they are puzzles or instances.
    pub are_named: bool,
}

impl<G: Runnable> Cases<G> {
    /// Named cases are shuffled by their hashes, so that no order of names makes the first ones
    /// alike. One under two names is taken once.
    pub fn new(inputs: &[G::Input]) -> Self {
        let mut inputs = inputs.to_vec();
        let are_named = inputs[0].case().is_some();
        let mut inputs_per_case = 1;
        if are_named {
            let key = |input: &G::Input| (input.case().map(String::from), input.contents());
            inputs.sort_by_cached_key(key);
            inputs.dedup_by_key(|input| key(input));
            inputs_per_case = inputs.partition_point(|input| input.case() == inputs[0].case());
        }
        Self {
            inputs,
            inputs_per_case,
            are_named,
        }
    }

    /// Whether each is tried with seeds, as a puzzle is not.
    pub fn are_instances(&self) -> bool {
        self.are_named && self.inputs[0].name().seed().is_some()
    }

    /// The experiment's own inputs, without any later seeds.
    pub fn input_count(&self) -> usize {
        self.inputs.len()
    }

    pub fn have_seeds(&self) -> bool {
        self.inputs[0].with_later_seed(1).is_some()
    }

    /// An input by its number, case by case. Past the last, they start again with later seeds.
    pub fn input(&self, index: usize) -> G::Input {
        let seeds = if self.are_named {
            self.inputs_per_case
        } else {
            self.inputs.len()
        };
        let input = &self.inputs[index % self.inputs.len()];
        let later = input.with_later_seed((index / self.inputs.len() * seeds) as u64);
        later.unwrap_or_else(|| input.clone())
    }

    /// An input by its number, where every case has its first seed before any has its second.
    pub fn input_by_seed(&self, index: usize) -> G::Input {
        let within = index % self.inputs.len();
        let (seed, case) = (within / self.len(), within % self.len());
        self.input(index - within + case * self.inputs_per_case + seed)
    }

    pub fn len(&self) -> usize {
        self.inputs.len() / self.inputs_per_case
    }

    pub fn inputs(&self, cases: Range<usize>) -> &[G::Input] {
        &self.inputs[cases.start * self.inputs_per_case..cases.end * self.inputs_per_case]
    }
}
