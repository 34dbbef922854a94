//! What makes a trial: a variant's engine, tried on an input.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Extras, Key, Outcome, Runnable, Solution};
use crate::external::{self, Observed, Program};
use crate::search::{Counters, Limits, Metrics, Times};
use crate::{Cancel, Stop};

/// What a variant is tried on, such as a seed or a puzzle.
pub trait Input: Clone + Send + Sync {
    /// Tells the trials of one variant apart, sorts them, and names them in messages.
    fn name(&self) -> Key<'_>;

    /// What a trial's identity covers of it.
    fn contents(&self) -> Vec<u8>;

    /// The same for a trial of an outside program.
    fn contents_for(&self, _program: &Program) -> Vec<u8> {
        self.contents()
    }

    /// The hash of its puzzle or instance. `None` if it is just a seed.
    fn case(&self) -> Option<&str> {
        None
    }

    /// The same input with a later seed, if it has a seed.
    fn with_later_seed(&self, _by: u64) -> Option<Self> {
        None
    }

    /// The same input, on which a trial is stopped after so many seconds. `None` unless the objective
    /// is a time, and the user lets a tuning do that.
    fn capped(&self, _seconds: f64) -> Option<Self> {
        None
    }

    /// A guess at its cost, relative to the others'.
    fn effort(&self) -> f64 {
        1.0
    }
}

/// Receives the index of an input, and its result.
pub type Done<'a, G> = &'a mut dyn FnMut(usize, AttemptOf<G>);
pub type AttemptOf<G> = Attempt<<G as Runnable>::Record>;

/// A variant that is ready to be tried, from any thread.
pub trait Engine<G: Runnable>: Send + Sync {
    /// Tries each input, and reports every one that is not cancelled. Under a time limit, a solver
    /// in this process gets only one.
    fn run(&self, inputs: &[G::Input], limits: Limits, cancel: &Cancel, done: Done<G>);

    /// `None` for an outside program.
    fn player(&self) -> Option<G::Player> {
        None
    }

    /// How many inputs it pays to pass at once.
    fn batch_size(&self) -> usize {
        1
    }

    /// How many it needs to work at full speed. Threads are left idle rather than given fewer.
    fn least_batch_size(&self) -> usize {
        1
    }

    /// Whether all the variant's trials must be started by one process.
    fn is_indivisible(&self) -> bool {
        false
    }
}

/// One way in which an outside program plays a game.
pub struct Protocol<G> {
    pub name: &'static str,
    /// Those that each trial fills in.
    pub placeholders: &'static [&'static str],
    /// Whether it answers many times in a trial. Only a silence is then taken for a hang.
    pub answers_in_turns: bool,
    /// Whether one process serves many trials.
    pub lasts: bool,
    pub engine: MakeEngine<G>,
}

pub type MakeEngine<G> = fn(Arc<Program>, &Options) -> Arc<dyn Engine<G>>;

/// The keys of an outside program that are not at their defaults, as checked text.
pub type Options = BTreeMap<String, String>;

/// An engine that tries one input at a time. The function gives `None` for a cancelled trial.
pub fn one_by_one<G: Runnable>(
    try_one: impl Fn(&G::Input, Limits, &Cancel) -> Option<AttemptOf<G>> + Send + Sync + 'static,
) -> Arc<dyn Engine<G>> {
    Arc::new(OneByOne(try_one))
}

struct OneByOne<F>(F);

impl<G, F> Engine<G> for OneByOne<F>
where
    G: Runnable,
    F: Fn(&G::Input, Limits, &Cancel) -> Option<AttemptOf<G>> + Send + Sync,
{
    fn run(&self, inputs: &[G::Input], limits: Limits, cancel: &Cancel, done: Done<G>) {
        for (index, input) in inputs.iter().enumerate() {
            match self.0(input, limits, cancel) {
                Some(attempt) => done(index, attempt),
                None => return,
            }
        }
    }
}

const OVER_MEMORY_LIMIT: &str = "the program used more memory than `memory_mb` allows";

/// What trying a variant on one input gave.
#[derive(Debug, Default)]
pub struct Attempt<R> {
    pub outcome: Outcome,
    pub detail: Option<String>,
    pub generated: Option<u64>,
    pub expanded: Option<u64>,
    pub times: Times,
    /// The game's own columns, less those that say which input and variant were tried.
    pub record: R,
    pub extras: Extras,
    /// To be kept, if it is the best for its instance.
    pub solution: Option<Box<Solution>>,
    /// The trials that an outside program's process had played before.
    pub earlier_trials: u32,
    /// Whether other work took the cores or the memory that an outside program needed.
    pub was_crowded: bool,
}

impl<R: Default> Attempt<R> {
    /// `None` if the trial was cancelled, since it then says nothing about the solver.
    pub fn new(ending: Result<Outcome, Stop>, record: R) -> Option<Self> {
        let (outcome, detail) = match ending {
            Ok(outcome) => (outcome, None),
            Err(Stop::Cancelled) => return None,
            Err(Stop::TimeLimit) => (Outcome::TimeLimit, None),
            Err(Stop::MemoryLimit) => (Outcome::MemoryLimit, Some(OVER_MEMORY_LIMIT.into())),
            Err(Stop::StateLimit) => (Outcome::StateLimit, None),
            Err(Stop::Invalid(reason)) => (Outcome::Invalid, Some(reason)),
            Err(Stop::Error(reason)) => (Outcome::Error, Some(reason)),
        };
        Some(Self {
            outcome,
            detail,
            record,
            ..Self::default()
        })
    }

    pub fn error(reason: String) -> Self {
        Self {
            outcome: Outcome::Error,
            detail: Some(reason),
            ..Self::default()
        }
    }

    pub fn costing(self, counters: Option<Counters>, times: Times) -> Self {
        Self {
            generated: counters.map(|counters| counters.generated),
            expanded: counters.map(|counters| counters.expanded),
            times,
            ..self
        }
    }

    /// Adds what the solver reported of itself.
    pub fn reporting(mut self, metrics: &Metrics) -> Self {
        let sum = |a: Option<u64>, b| a.into_iter().chain(b).reduce(u64::saturating_add);
        self.generated = sum(self.generated, metrics.counter("generated"));
        self.expanded = sum(self.expanded, metrics.counter("expanded"));
        self.extras.metrics = metrics.means();
        if let Some(warning) = &metrics.warning {
            self.warn(warning);
        }
        self
    }

    /// A trial that succeeded keeps its first warning as its `detail`.
    pub fn warn(&mut self, warning: &str) {
        if self.outcome.is_success() {
            self.detail.get_or_insert_with(|| warning.into());
        }
    }

    /// Adds what was seen of an outside program: its times, and clues to a failure.
    pub fn observed(mut self, seen: Observed) -> Self {
        if let Some(overruled) =
            (seen.overruled).and_then(|stop| Self::new(Err(stop), R::default()))
        {
            self = overruled;
        }
        // An error is tried again on the next run, as it should be if the machine is to blame.
        if !self.outcome.is_success()
            && let Err(trouble) = external::check_temporary_folder()
        {
            self = Self::error(trouble);
        }
        self.times = seen.times;
        self.earlier_trials = seen.earlier_trials;
        self.was_crowded = seen.was_crowded;
        self.extras.startup_seconds = seen.startup_seconds;
        self.extras.peak_memory_mb = seen.peak_memory_mb;
        self.extras.stderr = seen.stderr;
        if self.outcome.is_success() {
            return self;
        }
        let mut lines: Vec<_> = self.detail.into_iter().collect();
        if self.outcome == Outcome::TimeLimit {
            lines.extend(seen.hint);
        }
        lines.extend(seen.clues);
        self.detail = (!lines.is_empty()).then(|| lines.join("\n"));
        self
    }
}
