//! The value through which a solver counts its work and learns when to stop.

use std::ops::AddAssign;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::{Clock, Metrics, Times};

/// A switch that stops work on other threads. Clones share the switch.
#[derive(Clone, Debug, Default)]
pub struct Cancel(pub(crate) Arc<AtomicBool>);

impl Cancel {
    /// Asks everything that holds this switch to stop.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Why a solver stopped without an answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Stop {
    /// A limit on time has passed.
    #[error("out of time")]
    TimeLimit,
    /// The `states` limit is reached.
    #[error("out of states")]
    StateLimit,
    /// An outside program has passed the `memory_mb` limit.
    #[error("out of memory")]
    MemoryLimit,
    /// The run was interrupted. No row is stored.
    #[error("cancelled")]
    Cancelled,
    /// The answer was wrong or illegal.
    #[error("{0}")]
    Invalid(String),
    /// The solver failed.
    #[error("{0}")]
    Error(String),
}

/// What one trial may use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// States held at once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub states: Option<u64>,
    /// Wall time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
    /// Resident memory of an outside program and its children, in MiB.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory_mb: Option<u64>,
    /// Wall time for each move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub move_seconds: Option<f64>,
    /// Wall time for an outside program to get ready.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub startup_seconds: Option<f64>,
    /// CPU time of an outside program and its children.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cpu_seconds: Option<f64>,
    /// The threads that a built-in search may share its work among. Experiments never
    /// set it, so that their times are those of one thread.
    #[serde(skip)]
    pub threads: Option<usize>,
}

impl Limits {
    /// These limits, with those that are not set taken from `fallback`.
    pub fn or(self, fallback: Self) -> Self {
        Self {
            states: self.states.or(fallback.states),
            seconds: self.seconds.or(fallback.seconds),
            memory_mb: self.memory_mb.or(fallback.memory_mb),
            move_seconds: self.move_seconds.or(fallback.move_seconds),
            startup_seconds: self.startup_seconds.or(fallback.startup_seconds),
            cpu_seconds: self.cpu_seconds.or(fallback.cpu_seconds),
            threads: self.threads.or(fallback.threads),
        }
    }

    /// The same, with a factor on the time that a trial or a move may take.
    pub fn stretched(self, factor: f64) -> Self {
        Self {
            seconds: self.seconds.map(|seconds| seconds * factor),
            move_seconds: self.move_seconds.map(|seconds| seconds * factor),
            ..self
        }
    }

    /// The limit on a trial's time by one clock.
    pub fn on(self, clock: Clock) -> Option<f64> {
        match clock {
            Clock::Wall => self.seconds,
            Clock::Cpu => self.cpu_seconds,
        }
    }

    /// The same limits, with another on one clock.
    pub fn with(mut self, clock: Clock, seconds: Option<f64>) -> Self {
        match clock {
            Clock::Wall => self.seconds = seconds,
            Clock::Cpu => self.cpu_seconds = seconds,
        }
        self
    }

    /// Whether some times are at or past the limit on a clock.
    pub fn is_reached(self, clock: Clock, times: Times) -> bool {
        self.on(clock).is_some_and(|limit| times.on(clock) >= limit)
    }

    /// Whether a trial is held to a wall time while it searches.
    pub fn has_clock(self) -> bool {
        self.seconds.is_some() || self.move_seconds.is_some()
    }
}

/// The work that a search did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counters {
    /// Moves applied to a node, whether or not they led anywhere new.
    pub generated: u64,
    /// Nodes taken up to be looked at.
    pub expanded: u64,
}

impl AddAssign for Counters {
    fn add_assign(&mut self, other: Self) {
        self.generated += other.generated;
        self.expanded += other.expanded;
    }
}

/// A solver's link to the harness. The default has no limits, for calling a solver by hand.
#[derive(Clone, Debug, Default)]
pub struct Context {
    pub(crate) limits: Limits,
    pub(crate) key: u64,
    /// `None` until the solver counts something, so that a solver that keeps no count stores null.
    pub(crate) counters: Option<Counters>,
    pub(crate) metrics: Metrics,
    trial_deadline: Option<Instant>,
    /// The earlier of that and the current move's.
    deadline: Option<Instant>,
    cancel: Cancel,
}

impl Context {
    /// A context whose time limit starts now.
    pub(crate) fn new(limits: Limits, cancel: &Cancel) -> Self {
        let deadline = after(Instant::now(), limits.seconds);
        Self {
            limits,
            trial_deadline: deadline,
            deadline,
            cancel: cancel.clone(),
            ..Self::default()
        }
    }

    /// Runs a part of a search with a share of the time that is left, and perhaps fewer states.
    /// `None` if it ran out of either, which need not end the search.
    pub(crate) fn try_with<T>(
        &mut self,
        share: f64,
        states: Option<u64>,
        part: impl FnOnce(&mut Self) -> Result<T, Stop>,
    ) -> Result<Option<T>, Stop> {
        let (deadline, limit, now) = (self.deadline, self.limits.states, Instant::now());
        self.deadline = deadline.map(|end| now + end.saturating_duration_since(now).mul_f64(share));
        self.limits.states = limit.into_iter().chain(states).min();
        let ending = part(self);
        (self.deadline, self.limits.states) = (deadline, limit);
        match ending {
            Err(Stop::TimeLimit | Stop::StateLimit) => Ok(None),
            ending => ending.map(Some),
        }
    }

    /// Lifts the limit on time, for an answer that was ready before it.
    pub(crate) fn stop_clock(&mut self) {
        self.deadline = None;
    }

    /// Starts the limit on one move.
    #[inline]
    pub(crate) fn start_move(&mut self, now: Instant) {
        let deadlines = [self.trial_deadline, after(now, self.limits.move_seconds)];
        self.deadline = deadlines.into_iter().flatten().min();
    }

    /// Adds to the trial's node counts.
    #[inline]
    pub fn count(&mut self, generated: u64, expanded: u64) {
        *self.counters.get_or_insert_default() += Counters {
            generated,
            expanded,
        };
    }

    /// Reports a number of the solver's own. The column `metric_NAME` gets the mean of a trial's
    /// reports under that name. A value that is not finite leaves that metric out of the trial.
    pub fn metric(&mut self, name: &str, value: f64) {
        self.metrics.add(name, value);
    }

    /// Fails once the time is up or the run is interrupted. Call it every millisecond or so.
    #[inline]
    pub fn check(&self) -> Result<(), Stop> {
        if self.cancel.is_cancelled() {
            Err(Stop::Cancelled)
        } else if self
            .deadline
            .is_some_and(|deadline| Instant::now() >= deadline)
        {
            Err(Stop::TimeLimit)
        } else {
            Ok(())
        }
    }

    /// The experiment's `states` limit, if it sets one. Past it, return [`Stop::StateLimit`].
    pub fn state_limit(&self) -> Option<u64> {
        self.limits.states
    }

    /// A random word for this decision: the same whenever the trial is run, and no clue to the
    /// game's next tile.
    pub fn key(&self) -> u64 {
        self.key
    }
}

#[inline]
fn after(start: Instant, seconds: Option<f64>) -> Option<Instant> {
    start.checked_add(Duration::try_from_secs_f64(seconds?).ok()?)
}
