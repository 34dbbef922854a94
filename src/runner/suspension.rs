//! Noticing that the whole process was stopped for a while, as by Ctrl-Z or `scontrol suspend`.
//!
//! The clock runs on meanwhile, so the trials that were under way have wrong times.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

const BEAT: Duration = Duration::from_millis(25);
/// A busy machine does not keep a sleeping thread waiting this long.
const LONGEST_GAP: Duration = Duration::from_millis(300);

pub struct Heartbeat(Mutex<Beats>);

struct Beats {
    last: Instant,
    last_resumed: Option<Instant>,
}

impl Heartbeat {
    pub fn new() -> Self {
        Self(Mutex::new(Beats {
            last: Instant::now(),
            last_resumed: None,
        }))
    }

    /// Returns once `ended` has lost its sender.
    pub fn beat_until(&self, ended: &Receiver<()>) {
        while ended.recv_timeout(BEAT) == Err(RecvTimeoutError::Timeout) {
            drop(self.beat());
        }
    }

    /// The moment from which a trial that starts now is timed.
    pub fn now(&self) -> Instant {
        self.beat().last
    }

    pub fn was_suspended_since(&self, start: Instant) -> bool {
        self.beat()
            .last_resumed
            .is_some_and(|resumed| resumed > start)
    }

    fn beat(&self) -> MutexGuard<'_, Beats> {
        let mut beats = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let now = Instant::now();
        if now - beats.last > LONGEST_GAP {
            beats.last_resumed = Some(now);
        }
        beats.last = now;
        beats
    }
}
