//! A program's clocks. The time that observing it costs counts on none of them.

use std::time::Instant;

use super::keeper::Overhead;
use crate::search::Times;

/// A moment in a program's life, with what it had used by then.
#[derive(Clone, Copy)]
pub struct Mark {
    pub at: Instant,
    /// `None` where the system does not tell it of a running program.
    pub cpu_seconds: Option<f64>,
    pub overhead: Overhead,
}

impl Mark {
    pub fn times_since(self, earlier: Self) -> Times {
        let wall = less_overhead(
            (self.at - earlier.at).as_secs_f64(),
            self.overhead.seconds - earlier.overhead.seconds,
        );
        let cpu = self
            .cpu_seconds
            .zip(earlier.cpu_seconds)
            .map(|(now, before)| {
                let overhead = self.overhead.cpu_seconds - earlier.overhead.cpu_seconds;
                less_overhead((now - before).max(0.0), overhead)
            });
        Times {
            wall,
            cpu: cpu.unwrap_or(wall),
        }
    }
}

/// A limit on wall time that is running.
#[derive(Clone, Copy)]
pub struct Countdown {
    started: Instant,
    overhead_before: f64,
    seconds: f64,
}

impl Countdown {
    pub fn start(seconds: Option<f64>, overhead: Overhead) -> Option<Self> {
        Some(Self {
            seconds: seconds?,
            started: Instant::now(),
            overhead_before: overhead.seconds,
        })
    }

    pub fn seconds_left(self, overhead: Overhead) -> f64 {
        let elapsed = self.started.elapsed().as_secs_f64();
        self.seconds - less_overhead(elapsed, overhead.seconds - self.overhead_before)
    }
}

/// What observing cost is an estimate, and so may not take all of a time.
fn less_overhead(time: f64, overhead: f64) -> f64 {
    const LEAST_SHARE: f64 = 0.05;
    (time - overhead).max(LEAST_SHARE * time)
}
