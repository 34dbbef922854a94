//! Threads that work through jobs, while the calling thread saves their rows and tells how far
//! they are.

use std::collections::{BTreeMap, HashSet};
use std::mem;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rayon::iter::{ParallelBridge, ParallelIterator};

use super::jobs::Job;
use crate::domain::{Domain, Row};
use crate::{Cancel, Error, Result, store};

/// How often cancelling is passed on and progress is told.
const TICK: Duration = Duration::from_millis(100);
/// The longest that a finished row waits for the disk.
const SAVE_EVERY: Duration = Duration::from_millis(400);
const STACK_SIZE: usize = 8 << 20;

#[derive(Clone, Debug, Default)]
pub struct Progress {
    pub done: usize,
    pub total: usize,
    /// The share of the work that is done, by likely cost.
    pub share: f64,
    /// For each variant whose first failure has just come, a description of it.
    pub first_failures: Vec<String>,
}

pub type Watcher<'a> = &'a mut dyn FnMut(&Progress);
/// Puts some lines of a journal on the disk.
pub type Save<'a> = &'a mut dyn FnMut(&str) -> Result<()>;
/// By the key of their game.
pub type RowsByGame = BTreeMap<&'static str, Vec<Row>>;

/// Runs all jobs. Whether they finish, are cancelled or cannot be saved, every thread has ended
/// when it returns.
pub fn work(
    mut jobs: Vec<Job>,
    threads: usize,
    cancel: &Cancel,
    save: Save,
    watcher: Watcher,
) -> Result<RowsByGame> {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads.min(jobs.len()).max(1))
        .stack_size(STACK_SIZE)
        .build()
        .map_err(|cause| Error::Failed(format!("cannot start {threads} threads: {cause}")))?;
    jobs.sort_by(|a, b| a.position.total_cmp(&b.position));
    let shared = Shared::new(&jobs, cancel);
    let (running, ended) = mpsc::channel::<()>();
    pool.in_place_scope(|scope| {
        scope.spawn(|_| {
            shared.run_all(jobs);
            drop(running);
        });
        shared.supervise(&ended, save, watcher)
    })?;
    shared.into_rows()
}

/// What the workers share with the thread that supervises them.
struct Shared<'a> {
    cancel: &'a Cancel,
    /// The workers' own switch, so that a failed save can stop them without passing for Ctrl-C.
    halt: Cancel,
    total_weight: f64,
    finished: Mutex<Finished>,
}

#[derive(Default)]
struct Finished {
    rows: RowsByGame,
    unsaved_lines: String,
    progress: Progress,
    failing_variants: HashSet<Arc<str>>,
}

impl<'a> Shared<'a> {
    fn new(jobs: &[Job], cancel: &'a Cancel) -> Self {
        let mut finished = Finished::default();
        finished.progress.total = jobs.iter().map(|job| job.inputs.len()).sum();
        Self {
            cancel,
            halt: Cancel::default(),
            total_weight: jobs.iter().map(Job::weight).sum(),
            finished: Mutex::new(finished),
        }
    }

    fn finished(&self) -> MutexGuard<'_, Finished> {
        self.finished.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn run_all(&self, jobs: Vec<Job>) {
        let is_wanted = |_: &Job| !self.halt.is_cancelled() && !self.cancel.is_cancelled();
        jobs.into_iter()
            .take_while(is_wanted)
            .par_bridge()
            .for_each(|job| {
                job.run(&self.halt, &mut |row, weight| {
                    self.record(job.variant.game, row, weight)
                });
            });
    }

    fn record(&self, game: &dyn Domain, row: Row, weight: f64) {
        let line = store::row_line(game.schema(), &row);
        let mut finished = self.finished();
        finished.unsaved_lines += &line;
        finished.progress.done += 1;
        finished.progress.share += weight / self.total_weight;
        if let Some(detail) = &row.detail
            && finished.failing_variants.insert(row.variant.clone())
        {
            let input = game.input_name(&row);
            let failure = format!("{}, {input}: {}: {detail}", row.variant, row.outcome);
            finished.progress.first_failures.push(failure);
        }
        finished.rows.entry(game.info().key).or_default().push(row);
    }

    /// Returns once `ended` has lost its sender.
    fn supervise(&self, ended: &mpsc::Receiver<()>, save: Save, watcher: Watcher) -> Result<()> {
        let mut saved = Ok(());
        let mut last_save = Instant::now();
        loop {
            let is_over = ended.recv_timeout(TICK) != Err(RecvTimeoutError::Timeout);
            if saved.is_ok() && (is_over || last_save.elapsed() >= SAVE_EVERY) {
                let lines = mem::take(&mut self.finished().unsaved_lines);
                if !lines.is_empty() {
                    saved = save(&lines);
                }
                last_save = Instant::now();
            }
            if self.cancel.is_cancelled() || saved.is_err() {
                self.halt.cancel();
            }
            watcher(&self.take_progress());
            if is_over {
                return saved;
            }
        }
    }

    fn take_progress(&self) -> Progress {
        let progress = &mut self.finished().progress;
        Progress {
            first_failures: mem::take(&mut progress.first_failures),
            ..*progress
        }
    }

    fn into_rows(self) -> Result<RowsByGame> {
        if self.cancel.is_cancelled() {
            return Err(Error::Interrupted);
        }
        let finished = mem::take(&mut *self.finished());
        match finished.progress.total - finished.progress.done {
            0 => Ok(finished.rows),
            lost => Err(Error::Failed(format!(
                "a solver answered `Stop::Cancelled` in {lost} trials that nothing had cancelled"
            ))),
        }
    }
}
