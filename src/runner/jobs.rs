//! Trials in bundles that one thread takes at a time.

use std::any::Any;
use std::hash::{BuildHasher, RandomState};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use super::suspension::Heartbeat;
use crate::domain::{Attempt, Input, Row};
use crate::experiment::{Trials, Variant};
use crate::{Cancel, external};

pub struct Job<'a> {
    pub variant: &'a Variant,
    pub inputs: Vec<Arc<dyn Input>>,
    /// The share of its variant's likely cost that comes before it. Taking jobs in this order moves
    /// all variants along at one pace, which is what makes the time left predictable.
    position: f64,
    /// The likely cost of all its variant's jobs.
    variant_effort: f64,
}

/// Receives a row, and the trial's share of its variant's likely cost.
type Report<'a> = &'a mut dyn FnMut(Row, f64);

/// With the likely slowest first, no long trial is left to run alone at the end.
pub fn slowest_first(inputs: &[Arc<dyn Input>]) -> Vec<&Arc<dyn Input>> {
    let mut order = Vec::from_iter(inputs);
    order.sort_by(|a, b| b.effort().total_cmp(&a.effort()));
    order
}

/// All the jobs of some trials, in the order in which to take them.
///
/// Among jobs that are equally far along, the order is random. What one job leaves behind, such as
/// cold caches, then favours no variant.
pub fn in_order(all: &[Trials], threads: usize) -> Vec<Job<'_>> {
    let random = RandomState::new();
    // Were too many lasting programs to take turns, each trial would have to load its own.
    let lasting = all.iter().filter(|trials| trials.variant.lasts()).count();
    let is_crowded = lasting.saturating_sub(1) * threads > external::most_idle();
    let jobs = all
        .iter()
        .flat_map(|trials| split(trials, threads, is_crowded));
    let mut drawn = Vec::from_iter((0u64..).map(|index| random.hash_one(index)).zip(jobs));
    drawn.sort_unstable_by(|(a_lot, a), (b_lot, b)| {
        a.position.total_cmp(&b.position).then(a_lot.cmp(b_lot))
    });
    drawn.into_iter().map(|(_, job)| job).collect()
}

fn split(trials: &Trials, threads: usize, is_crowded: bool) -> Vec<Job<'_>> {
    let variant = &*trials.variant;
    let batch_size = if is_crowded && variant.lasts() {
        usize::MAX
    } else if variant.spec.limits.has_clock() {
        // A time limit is one trial's wall time, so under one, trials are not played together.
        1
    } else {
        variant.engine.batch_size()
    };
    let job_size = batch_size.min(trials.inputs.len().div_ceil(threads)).max(1);
    let variant_effort = trials.inputs.iter().map(|input| input.effort()).sum();
    let mut jobs = Vec::new();
    let mut position = 0.0;
    for inputs in slowest_first(&trials.inputs).chunks(job_size) {
        let inputs = inputs.iter().copied().cloned().collect();
        let job = Job {
            variant,
            inputs,
            position,
            variant_effort,
        };
        position += job.weight();
        jobs.push(job);
    }
    jobs
}

impl Job<'_> {
    /// Its share of its variant's likely cost.
    pub fn weight(&self) -> f64 {
        self.inputs.iter().map(|input| input.effort()).sum::<f64>() / self.variant_effort
    }

    /// Trials that a suspension has disturbed are begun again, a few times at most.
    pub fn run(&self, cancel: &Cancel, heartbeat: &Heartbeat, report: Report) {
        const TRIES: usize = 3;
        let mut left = self.inputs.clone();
        for tries_left in (0..TRIES).rev() {
            let started = heartbeat.now();
            let mut disturbed = Vec::new();
            self.attempt(&left, cancel, &mut |input, mut attempt| {
                if heartbeat.was_suspended_since(started) {
                    if tries_left > 0 {
                        return disturbed.push(Arc::clone(input));
                    }
                    if !attempt.outcome.is_success() {
                        attempt = Attempt::error(
                            "the run was suspended each time that it was tried".into(),
                        );
                    }
                }
                if let Err(reason) = self.variant.check_files() {
                    attempt = Attempt::error(reason);
                }
                let share = input.effort() / self.variant_effort;
                report(self.variant.row(&**input, attempt), share);
            });
            if disturbed.is_empty() {
                return;
            }
            left = disturbed;
        }
    }

    /// After a panic the unfinished inputs are tried one by one, so that only the guilty one fails.
    fn attempt(
        &self,
        inputs: &[Arc<dyn Input>],
        cancel: &Cancel,
        done: &mut dyn FnMut(&Arc<dyn Input>, Attempt),
    ) {
        let Variant { engine, spec, .. } = self.variant;
        let mut is_finished = vec![false; inputs.len()];
        let ran = catch_unwind(AssertUnwindSafe(|| {
            engine.run(inputs, spec.limits, cancel, &mut |index, attempt| {
                debug_assert!(!is_finished[index], "an engine reports each input once");
                is_finished[index] = true;
                done(&inputs[index], attempt);
            });
        }));
        let Err(panic) = ran else { return };
        for index in (0..inputs.len()).filter(|&index| !is_finished[index]) {
            if inputs.len() > 1 {
                self.attempt(&inputs[index..=index], cancel, done);
            } else {
                let reason = format!("the solver panicked: {}", message(&*panic));
                done(&inputs[index], Attempt::error(reason));
            }
        }
    }
}

fn message(panic: &dyn Any) -> &str {
    match panic.downcast_ref::<String>() {
        Some(formatted) => formatted,
        None => panic.downcast_ref().copied().unwrap_or("no message"),
    }
}
