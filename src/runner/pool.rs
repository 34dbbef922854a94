//! Threads that work through jobs, while the calling thread saves their rows and tells how far they are.

use std::collections::HashSet;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use rayon::iter::{ParallelBridge, ParallelIterator};

use super::jobs::Job;
use crate::store::Line;
use crate::{Cancel, Error, Result};

/// How often cancelling is passed on and progress is told.
const TICK: Duration = Duration::from_millis(100);
/// The longest that a finished row waits for the disk.
const SAVE_EVERY: Duration = Duration::from_millis(400);

/// One finished trial.
pub struct Finished {
    pub line: Line,
    /// Its share of its variant's likely cost.
    pub weight: f64,
    /// Its variant's label and what went wrong, if anything did.
    pub trouble: Option<(Arc<str>, String)>,
}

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

#[derive(Default)]
struct Tray {
    lines: String,
    progress: Progress,
    failing: HashSet<Arc<str>>,
}

/// Runs all jobs. Whether they finish, are cancelled or cannot be saved, every thread has ended when it returns.
pub fn work(
    mut jobs: Vec<Job>,
    threads: usize,
    cancel: &Cancel,
    save: &mut dyn FnMut(&str) -> Result<()>,
    watcher: Watcher,
) -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads.min(jobs.len()).max(1))
        .stack_size(8 << 20)
        .build();
    let pool =
        pool.map_err(|cause| Error::Failed(format!("cannot start {threads} threads: {cause}")))?;
    jobs.sort_by(|a, b| a.position.total_cmp(&b.position));
    let total_weight: f64 = jobs.iter().map(|job| job.weight).sum();
    let progress = Progress {
        total: jobs.iter().map(|job| job.trials).sum(),
        ..Progress::default()
    };
    let tray = Mutex::new(Tray {
        progress,
        ..Tray::default()
    });
    let tray = || tray.lock().unwrap_or_else(PoisonError::into_inner);
    let report = |Finished {
                      line,
                      weight,
                      trouble,
                  }: Finished| {
        let mut tray = tray();
        tray.lines += &line.0;
        tray.progress.done += 1;
        tray.progress.share += weight / total_weight;
        if let Some((variant, what)) =
            trouble.filter(|(variant, _)| tray.failing.insert(Arc::clone(variant)))
        {
            tray.progress
                .first_failures
                .push(format!("{variant}, {what}"));
        }
    };
    // The workers have a switch of their own, so that a failed save can stop them without passing for Ctrl-C.
    let halt = Cancel::default();
    let (running, ended) = mpsc::channel::<()>();
    let (mut saved, mut last_save) = (Ok(()), Instant::now());
    pool.in_place_scope(|scope| {
        scope.spawn(|_| {
            let wanted = jobs
                .into_iter()
                .take_while(|_| !halt.is_cancelled() && !cancel.is_cancelled());
            wanted
                .par_bridge()
                .for_each(|job| (job.work)(&halt, &mut &report));
            drop(running);
        });
        let mut is_running = true;
        while is_running {
            is_running = ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout);
            if saved.is_ok() && (!is_running || last_save.elapsed() >= SAVE_EVERY) {
                let lines = std::mem::take(&mut tray().lines);
                saved = if lines.is_empty() {
                    Ok(())
                } else {
                    save(&lines)
                };
                last_save = Instant::now();
            }
            if cancel.is_cancelled() || saved.is_err() {
                halt.cancel();
            }
            let progress = {
                let progress = &mut tray().progress;
                Progress {
                    first_failures: std::mem::take(&mut progress.first_failures),
                    ..*progress
                }
            };
            watcher(&progress);
        }
    });
    saved?;
    let progress = &tray().progress;
    match progress.total - progress.done {
        _ if cancel.is_cancelled() => Err(Error::Interrupted),
        0 => Ok(()),
        lost => Err(Error::Failed(format!(
            "a solver answered `Stop::Cancelled` in {lost} trials that nothing had cancelled"
        ))),
    }
}
