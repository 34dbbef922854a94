//! Processes that last from one trial to the next, while they wait.

use std::collections::BTreeMap;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use super::{GRACE, Observed, Process};
use crate::Stop;
use crate::files::MIB;

/// Beyond one process for each core, this many may wait, within this much memory for each core.
const SPARE_PROCESSES: usize = 32;
const BYTES_PER_CORE: u64 = 1024 * MIB;
/// A program that has never got ready is not started again after this many crashes, or one hang.
const MOST_FAILED_STARTS: u32 = 3;

static STATE: Mutex<State> = Mutex::new(State {
    waiting: Vec::new(),
    starts: BTreeMap::new(),
});

struct State {
    /// The one that has waited longest is first.
    waiting: Vec<Idle>,
    starts: BTreeMap<ProgramId, Starts>,
}

pub type ProgramId = u64;

pub struct Idle {
    pub program: ProgramId,
    pub process: Process,
    /// The trials that it has played.
    pub trials: u32,
    pub resident_bytes: u64,
}

#[derive(Default)]
struct Starts {
    has_succeeded: bool,
    failures: u32,
    last_failure: Option<(Stop, Observed)>,
}

pub fn take(program: ProgramId) -> Option<Idle> {
    let waiting = &mut state().waiting;
    let place = waiting.iter().rposition(|idle| idle.program == program)?;
    Some(waiting.remove(place))
}

pub fn put(idle: Idle) {
    let mut evicted = Vec::new();
    let mut state = state();
    state.waiting.push(idle);
    while is_crowded(&state.waiting) {
        evicted.push(state.waiting.remove(0));
    }
    drop(state);
    end(evicted);
}

fn is_crowded(waiting: &[Idle]) -> bool {
    let Capacity { cores, processes } = *Capacity::get();
    let bytes: u64 = waiting.iter().map(|idle| idle.resident_bytes).sum();
    waiting.len() > processes || (waiting.len() > cores && bytes > cores as u64 * BYTES_PER_CORE)
}

#[derive(Clone, Copy)]
pub struct Capacity {
    cores: usize,
    /// The most that wait at once.
    pub processes: usize,
}

impl Capacity {
    pub fn get() -> &'static Self {
        static CAPACITY: LazyLock<Capacity> = LazyLock::new(|| {
            let cores = super::cores();
            Capacity {
                cores,
                processes: (cores + SPARE_PROCESSES).min(super::most_at_once()),
            }
        });
        &CAPACITY
    }
}

pub fn note_ready(program: ProgramId) {
    state().starts.entry(program).or_default().has_succeeded = true;
}

pub fn note_failed_start(program: ProgramId, stop: &Stop, observed: &Observed) {
    let mut state = state();
    let starts = state.starts.entry(program).or_default();
    starts.failures += match stop {
        Stop::Cancelled => return,
        Stop::TimeLimit => MOST_FAILED_STARTS,
        _ => 1,
    };
    starts.last_failure = Some((stop.clone(), observed.clone()));
}

/// How its last start failed, if it is not worth another.
pub fn lasting_failure(program: ProgramId) -> Option<(Stop, Observed)> {
    let state = state();
    let starts = state.starts.get(&program)?;
    let is_hopeless = !starts.has_succeeded && starts.failures >= MOST_FAILED_STARTS;
    starts.last_failure.clone().filter(|_| is_hopeless)
}

pub fn end_those_of(program: ProgramId) {
    let is_its_own = |idle: &mut Idle| idle.program == program;
    let waiting = state().waiting.extract_if(.., is_its_own).collect();
    end(waiting);
}

pub fn end_all() {
    let mut state = state();
    state.starts.clear();
    let waiting = std::mem::take(&mut state.waiting);
    drop(state);
    end(waiting);
}

/// They share one time of grace.
fn end(mut all: Vec<Idle>) {
    let deadline = Instant::now() + GRACE;
    for idle in &mut all {
        idle.process.end_input();
    }
    for idle in all {
        idle.process.finish(Instant::now(), deadline);
    }
}

fn state() -> MutexGuard<'static, State> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}
