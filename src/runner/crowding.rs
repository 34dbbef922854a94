//! Keeping trials that run side by side from deciding each other's outcome.

use std::sync::{PoisonError, RwLock};
use std::time::Instant;

use crate::domain::{Outcome, Runnable};
use crate::experiment::Variant;

/// The share of a limit that a trial may lose to waiting for a core.
const TOLERATED_SHARE: f64 = 0.1;

/// The cores of one run.
pub struct Machine {
    /// Shared by the trials that are under way, or held by one that is played alone.
    turns: RwLock<()>,
    threads: usize,
}

impl Machine {
    pub fn new(threads: usize) -> Self {
        Self {
            turns: RwLock::new(()),
            threads,
        }
    }

    /// `work` is told whether nothing else of the run goes on meanwhile.
    pub fn take_turn<T>(&self, wants_all: bool, work: impl FnOnce(bool) -> T) -> T {
        if wants_all || self.threads == 1 {
            let _all = self.turns.write().unwrap_or_else(PoisonError::into_inner);
            work(true)
        } else {
            let _share = self.turns.read().unwrap_or_else(PoisonError::into_inner);
            work(false)
        }
    }

    fn has_more_threads_than_cores(&self) -> bool {
        self.threads > super::thread_count(None)
    }
}

/// How long the calling thread has waited for a core, since just before a trial.
pub struct Waiting {
    since: Instant,
    before: Option<f64>,
    /// The shortest limit that this thread's waiting counts against. A keeper sees to the others.
    limit: Option<f64>,
}

impl Waiting {
    pub fn start<G: Runnable>(variant: &Variant<G>) -> Self {
        let limits = variant.spec.limits;
        // A thread that shares its work out waits for its own helpers, which says nothing.
        let works_alone = variant.program.is_none() && limits.threads.is_none();
        let own_seconds = limits.seconds.filter(|_| works_alone);
        let limit = own_seconds
            .into_iter()
            .chain(limits.move_seconds)
            .reduce(f64::min);
        Self {
            since: Instant::now(),
            before: limit.and_then(|_| seconds_waited()),
            limit,
        }
    }

    /// If a trial may have run out of time for want of a core, the factor by which its limits must
    /// grow to make up for that. They had grown by `stretch` already.
    pub fn stretch_needed(
        &self,
        outcome: Outcome,
        machine: &Machine,
        was_alone: bool,
        stretch: f64,
    ) -> Option<f64> {
        if outcome != Outcome::TimeLimit {
            return None;
        }
        let Some(now) = seconds_waited() else {
            return (!was_alone && machine.has_more_threads_than_cores()).then_some(1.0);
        };
        let (waited, limit) = (now - self.before?, self.limit?);
        if !was_alone {
            return (waited > TOLERATED_SHARE * limit).then_some(1.0);
        }
        let own_share = (1.0 - waited / self.since.elapsed().as_secs_f64()).max(0.01);
        (own_share * stretch < 1.0 - TOLERATED_SHARE).then_some(1.0 / own_share)
    }
}

/// By this thread, in all. Only Linux tells it.
fn seconds_waited() -> Option<f64> {
    let figures = std::fs::read_to_string("/proc/thread-self/schedstat").ok()?;
    let nanoseconds: f64 = figures.split(' ').nth(1)?.parse().ok()?;
    Some(nanoseconds * 1e-9)
}
