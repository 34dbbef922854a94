//! Threads that work through jobs, while the calling thread saves their rows and tells how far
//! they are.

use std::collections::HashSet;
use std::mem;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rayon::iter::{ParallelBridge, ParallelIterator};

use super::crowding::Machine;
use super::jobs::Setting;
use super::queue::Job;
use super::rounds::Standings;
use super::suspension::Heartbeat;
use crate::domain::{Outcome, Solution};
use crate::external::Program;
use crate::store::RowLine;
use crate::{Cancel, Error, Result, external};

/// How often cancelling is passed on and progress is told.
const TICK: Duration = Duration::from_millis(50);
/// How often rows go to the disk.
const SAVE_EVERY: Duration = Duration::from_millis(200);
/// A signal to the whole process tree may reach a program before it reaches the harness. So a
/// program's row counts only once this long has passed without a cancel.
const PROBATION: Duration = Duration::from_millis(250);
const STACK_SIZE: usize = 8 << 20;

#[derive(Clone, Debug, Default)]
pub struct Progress {
    pub done: usize,
    pub total: usize,
    /// The share of the work that is done, by likely cost.
    pub share: f64,
    /// For each variant whose first failure has just come, a description of it.
    pub first_failures: Vec<String>,
    /// What the round is about, where there are several.
    pub round: Option<String>,
    /// Whether trials are being played again, to see whether they repeat.
    pub is_checking: bool,
    /// What that has just shown.
    pub note: Option<String>,
    /// Set now and then, if the run was asked for them.
    pub standings: Option<Vec<Standings>>,
}

impl Progress {
    pub(super) fn checking(note: Option<String>) -> Self {
        Self {
            is_checking: true,
            note,
            ..Self::default()
        }
    }
}

pub type Watcher<'a> = &'a mut dyn FnMut(&Progress);
/// Puts some rows on the disk.
/// It is called several times a second, also with no rows.
pub type Save<'a> = &'a mut dyn FnMut(&[Finished]) -> Result<()>;
/// A trial of any game that has its row.
pub struct Finished<'a> {
    pub line: RowLine,
    pub outcome: Outcome,
    /// Of its variant's likely cost.
    pub share: f64,
    pub label: &'a str,
    /// Which trial failed and why, if it did and gave a reason.
    pub failure: Option<String>,
    /// An outside program's name, and when its trial started, in seconds since 1970.
    pub program: Option<(String, f64)>,
    /// With the program that printed it.
    pub solution: Option<(Box<Solution>, &'a Program)>,
    /// Hands the row to its game, once it has been saved.
    pub keep: Box<dyn FnOnce() + Send + 'a>,
}

/// Returns how many trials failed through their solver's fault.
///
/// Runs all jobs. Whether they finish, are cancelled or cannot be saved, every thread has ended
/// when it returns.
pub fn work(
    jobs: Vec<Job>,
    mut threads: usize,
    is_shard: bool,
    cancel: &Cancel,
    save: Save,
    watcher: Watcher,
) -> Result<usize> {
    if jobs.iter().any(|job| job.source.is_program()) {
        threads = threads.min(external::most_at_once());
    }
    threads = threads.min(jobs.len()).max(1);
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .stack_size(STACK_SIZE)
        .build()
        .map_err(|cause| Error::Failed(format!("cannot start {threads} threads: {cause}")))?;
    let shared = Shared::new(&jobs, cancel);
    let (running, ended) = mpsc::channel::<()>();
    let (beating, beats_ended) = mpsc::channel::<()>();
    let faults = std::thread::scope(|scope| {
        let shared = &shared;
        scope.spawn(move || shared.heartbeat.beat_until(&beats_ended));
        scope.spawn(move || {
            pool.install(|| shared.run_all(jobs, &Machine::new(threads), is_shard));

            drop((running, beating));
        });
        shared.supervise(&ended, save, watcher)
    })?;
    let Progress { done, total, .. } = shared.output().progress;
    if cancel.is_cancelled() {
        return Err(Error::Interrupted);
    }
    match total - done {
        0 => Ok(faults),
        lost => Err(Error::Failed(format!(
            "a solver answered `Stop::Cancelled` in {lost} trials that nothing had cancelled"
        ))),
    }
}

/// What the workers share with the thread that supervises them.
struct Shared<'a> {
    cancel: &'a Cancel,
    /// The workers' own switch, so that a failed save can stop them without passing for Ctrl-C.
    halt: Cancel,
    heartbeat: Heartbeat,
    total_weight: f64,
    output: Mutex<Output<'a>>,
}

#[derive(Default)]
struct Output<'a> {
    /// Each with the end of its probation, if it has one.
    unsaved: Vec<(Finished<'a>, Option<Instant>)>,
    progress: Progress,
    failing_variants: HashSet<&'a str>,
}

impl<'a> Shared<'a> {
    fn new(jobs: &[Job], cancel: &'a Cancel) -> Self {
        let mut output = Output::default();
        output.progress.total = jobs.iter().map(|job| job.inputs.len()).sum();
        Self {
            cancel,
            halt: Cancel::default(),
            heartbeat: Heartbeat::new(),
            total_weight: jobs
                .iter()
                .flat_map(|job| job.inputs.clone().map(|input| job.source.share(input)))
                .sum(),
            output: Mutex::new(output),
        }
    }

    fn output(&self) -> MutexGuard<'_, Output<'a>> {
        self.output.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn is_stopping(&self) -> bool {
        self.halt.is_cancelled() || self.cancel.is_cancelled()
    }

    fn run_all(&self, jobs: Vec<Job<'a>>, machine: &Machine, is_shard: bool) {
        static BATCHES: AtomicU64 = AtomicU64::new(0);
        let setting = Setting {
            cancel: &self.halt,
            heartbeat: &self.heartbeat,
            machine,
            is_shard,
        };
        let wanted = jobs.into_iter().take_while(|_| !self.is_stopping());
        wanted.par_bridge().for_each(|job| {
            let batch = BATCHES.fetch_add(1, Ordering::Relaxed);
            job.source
                .run(job.inputs, batch, &setting, &mut |finished| {
                    self.record(finished)
                });
        });
    }

    fn record(&self, mut finished: Finished<'a>) {
        // A solver that is told to stop may answer anything.
        if self.is_stopping() {
            return;
        }
        let mut output = self.output();
        output.progress.done += 1;
        output.progress.share += finished.share / self.total_weight;
        if let Some(failure) = finished.failure.take()
            && output.failing_variants.insert(finished.label)
        {
            output.progress.first_failures.push(failure);
        }
        let counts_from = finished
            .program
            .is_some()
            .then(|| Instant::now() + PROBATION);
        output.unsaved.push((finished, counts_from));
    }

    /// Returns the number of faults among the saved rows, once `ended` has lost its sender.
    fn supervise(&self, ended: &mpsc::Receiver<()>, save: Save, watcher: Watcher) -> Result<usize> {
        let mut faults = 0;
        let mut saved = Ok(());
        let mut last_save = Instant::now();
        let mut last_uncancelled = Instant::now();
        loop {
            let is_over = ended.recv_timeout(TICK) != Err(RecvTimeoutError::Timeout);
            if is_over {
                self.wait_for_last_failure();
            }
            let now = Instant::now();
            if !self.cancel.is_cancelled() {
                last_uncancelled = if is_over { now + PROBATION } else { now };
            }
            if saved.is_ok() && (is_over || now - last_save >= SAVE_EVERY) {
                let finished = self.take_counting(last_uncancelled);
                saved = save(&finished);
                for Finished { outcome, keep, .. } in finished {
                    faults += usize::from(outcome.is_fault());
                    keep();
                }
                last_save = Instant::now();
            }
            if self.cancel.is_cancelled() || saved.is_err() {
                self.halt.cancel();
            }
            watcher(&self.take_progress());
            if is_over {
                return saved.map(|()| faults);
            }
        }
    }

    /// At the end of the work, only a failure that a signal could cause is worth waiting out a
    /// probation for.
    fn wait_for_last_failure(&self) {
        let output = self.output();
        let failures = output.unsaved.iter().filter(|(finished, _)| {
            !finished.outcome.is_success() && !finished.outcome.is_cut_off()
        });
        if let Some(end) = failures.filter_map(|&(_, counts_from)| counts_from).max()
            && !self.is_stopping()
        {
            std::thread::sleep(end.saturating_duration_since(Instant::now()));
        }
    }

    fn take_counting(&self, moment: Instant) -> Vec<Finished<'a>> {
        let mut output = self.output();
        let counting = output
            .unsaved
            .extract_if(.., |(_, from)| from.is_none_or(|from| from <= moment));
        counting.map(|(finished, _)| finished).collect()
    }

    fn take_progress(&self) -> Progress {
        let progress = &mut self.output().progress;
        Progress {
            first_failures: mem::take(&mut progress.first_failures),
            round: None,
            note: None,
            standings: None,
            ..*progress
        }
    }
}
