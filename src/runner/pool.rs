//! Threads that work through jobs, while the calling thread saves their rows and tells how far
//! they are.

use std::collections::{BTreeMap, HashSet};
use std::mem;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rayon::iter::{ParallelBridge, ParallelIterator};

use super::crowding::Machine;
use super::jobs::{Job, Setting};
use super::suspension::Heartbeat;
use crate::domain::Row;
use crate::experiment::Variant;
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
/// By the key of their game.
pub type RowsByGame = BTreeMap<&'static str, Vec<Row>>;

pub struct Finished<'a> {
    pub variant: &'a Variant,
    pub row: Row,
    /// The end of its probation, if it has one.
    counts_from: Option<Instant>,
}

/// Runs all jobs. Whether they finish, are cancelled or cannot be saved, every thread has ended
/// when it returns.
pub fn work(
    jobs: Vec<Job>,
    mut threads: usize,
    is_shard: bool,
    cancel: &Cancel,
    save: Save,
    watcher: Watcher,
) -> Result<RowsByGame> {
    if jobs.iter().any(|job| job.variant.program.is_some()) {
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
    let rows = std::thread::scope(|scope| {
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
        0 => Ok(rows),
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
    unsaved: Vec<Finished<'a>>,
    progress: Progress,
    failing_variants: HashSet<Arc<str>>,
}

impl<'a> Shared<'a> {
    fn new(jobs: &[Job], cancel: &'a Cancel) -> Self {
        let mut output = Output::default();
        output.progress.total = jobs.iter().map(|job| job.inputs.len()).sum();
        Self {
            cancel,
            halt: Cancel::default(),
            heartbeat: Heartbeat::new(),
            total_weight: jobs.iter().map(Job::weight).sum(),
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
            let batch = Some(BATCHES.fetch_add(1, Ordering::Relaxed));
            job.run(&setting, &mut |row, weight| {
                self.record(&job, Row { batch, ..row }, weight)
            });
        });
    }

    fn record(&self, job: &Job<'a>, row: Row, weight: f64) {
        // A solver that is told to stop may answer anything.
        if self.is_stopping() {
            return;
        }
        let game = job.variant.game;
        let mut output = self.output();
        output.progress.done += 1;
        output.progress.share += weight / self.total_weight;
        if let Some(detail) = &row.detail
            && !row.outcome.is_success()
            && output.failing_variants.insert(row.variant.clone())
        {
            let input = game.input_name(&row);
            let failure = format!("{}, {input}: {}: {detail}", row.variant, row.outcome);
            output.progress.first_failures.push(failure);
        }
        let counts_from = job
            .variant
            .program
            .as_ref()
            .map(|_| Instant::now() + PROBATION);
        output.unsaved.push(Finished {
            variant: job.variant,
            row,
            counts_from,
        });
    }

    /// Returns the saved rows, once `ended` has lost its sender.
    fn supervise(
        &self,
        ended: &mpsc::Receiver<()>,
        save: Save,
        watcher: Watcher,
    ) -> Result<RowsByGame> {
        let mut rows = RowsByGame::new();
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
                for Finished { variant, row, .. } in finished {
                    rows.entry(variant.game.info().key).or_default().push(row);
                }
                last_save = Instant::now();
            }
            if self.cancel.is_cancelled() || saved.is_err() {
                self.halt.cancel();
            }
            watcher(&self.take_progress());
            if is_over {
                return saved.map(|()| rows);
            }
        }
    }

    /// At the end of the work, only a failure is worth waiting out a probation for.
    fn wait_for_last_failure(&self) {
        let output = self.output();
        let failures = output
            .unsaved
            .iter()
            .filter(|finished| !finished.row.outcome.is_success());
        if let Some(end) = failures.filter_map(|finished| finished.counts_from).max()
            && !self.is_stopping()
        {
            std::thread::sleep(end.saturating_duration_since(Instant::now()));
        }
    }

    fn take_counting(&self, moment: Instant) -> Vec<Finished<'a>> {
        let counts =
            |finished: &mut Finished| finished.counts_from.is_none_or(|from| from <= moment);
        self.output().unsaved.extract_if(.., counts).collect()
    }

    fn take_progress(&self) -> Progress {
        let progress = &mut self.output().progress;
        Progress {
            first_failures: mem::take(&mut progress.first_failures),
            round: None,
            note: None,
            ..*progress
        }
    }
}
