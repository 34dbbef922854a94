//! What is to run: the trials of one round that have no row to reuse.

use std::collections::BTreeSet;
use std::iter::Sum;
use std::ops::AddAssign;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Shard;
use super::jobs::slowest_first;
use super::stored::StoredRows;
use crate::domain::{Outcome, Runnable, TrialId};
use crate::experiment::Trials;

/// How many trials are in which state. In a shard, only its share is counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TrialCounts {
    pub trials: usize,
    /// Those without a row that can be reused.
    pub left: usize,
    /// The reused rows that ran out of time.
    pub timed_out: usize,
    /// The reused rows that passed `memory_mb`.
    pub out_of_memory: usize,
    /// The reused rows with a wrong answer.
    pub invalid: usize,
}

impl TrialCounts {
    pub fn stored(self) -> usize {
        self.trials - self.left
    }

    pub(super) fn count(&mut self, reused: Option<Outcome>) {
        self.trials += 1;
        match reused {
            None => self.left += 1,
            Some(Outcome::TimeLimit) => self.timed_out += 1,
            Some(Outcome::MemoryLimit) => self.out_of_memory += 1,
            Some(Outcome::Invalid) => self.invalid += 1,
            Some(_) => {}
        }
    }
}

impl AddAssign for TrialCounts {
    fn add_assign(&mut self, other: Self) {
        self.trials += other.trials;
        self.left += other.left;
        self.timed_out += other.timed_out;
        self.out_of_memory += other.out_of_memory;
        self.invalid += other.invalid;
    }
}

impl Sum for TrialCounts {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        let mut total = Self::default();
        for counts in all {
            total += counts;
        }
        total
    }
}

/// A round's trials are numbered, variant by variant and slowest first. Neighbours cost about the
/// same, so shards that take turns get shares that do too.
#[derive(Default)]
pub struct Pending {
    shard: Option<Shard>,
    /// Equal trials under two names have one number, and are computed once.
    numbers: FxHashMap<TrialId, u32>,
    next_number: u32,
    /// Those of the trials without a row, in any shard.
    missing_numbers: Vec<u32>,
}

impl Pending {
    pub fn new(shard: Option<Shard>) -> Self {
        Self {
            shard,
            ..Self::default()
        }
    }

    /// Adds some of the round's trials, and counts those among them that are this process's. With
    /// the counts comes what it is to compute of them.
    pub fn add<G: Runnable>(
        &mut self,
        trials: &Trials<G>,
        stored: &StoredRows<G>,
    ) -> (TrialCounts, Option<Trials<G>>) {
        let variant = &trials.variant;
        let common_number = variant.engine.is_indivisible().then(|| self.take_number());
        let mut counts = TrialCounts::default();
        let mut inputs = Vec::new();
        self.numbers.reserve(trials.inputs.len());
        for input in slowest_first(&trials.inputs) {
            let trial = variant.trial(input);
            let known = self.numbers.get(&trial).copied();
            let number = known
                .or(common_number)
                .unwrap_or_else(|| self.take_number());
            self.numbers.insert(trial, number);

            let reused = stored.reusable(trial).map(|row| row.outcome);
            if reused.is_none() {
                self.missing_numbers.push(number);
            }
            if self.shard.is_none_or(|shard| shard.has(number)) {
                counts.count(reused);
                if reused.is_none() && known.is_none() {
                    inputs.push(input.clone());
                }
            }
        }
        let missing = (!inputs.is_empty()).then(|| Trials {
            variant: Arc::clone(variant),
            inputs: inputs.into(),
        });
        (counts, missing)
    }

    /// Frees what only adding needs.
    pub fn close(&mut self) {
        self.numbers = FxHashMap::default();
    }

    /// Whether every trial has a row, in every shard.
    pub fn is_empty(&self) -> bool {
        self.missing_numbers.is_empty()
    }

    /// The shards, out of `count`, that have trials left.
    pub fn unfinished_shards(&self, count: u32) -> BTreeSet<u32> {
        self.missing_numbers
            .iter()
            .map(|&number| Shard::index_of(number, count))
            .collect()
    }

    fn take_number(&mut self) -> u32 {
        self.next_number += 1;
        self.next_number - 1
    }
}
