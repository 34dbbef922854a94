//! A program's clocks.

use std::time::Instant;

use super::keeper::Usage;
use crate::search::Times;

/// A program that loses less than this share of its time is taken to have had a core. The share is
/// sampled, so a smaller one may be noise.
const LEAST_LOST_SHARE: f64 = 0.1;

/// A moment in a program's life, with what it had used by then.
#[derive(Clone, Copy)]
pub struct Mark {
    pub at: Instant,
    pub usage: Usage,
}

impl Mark {
    pub fn times_since(self, earlier: Self) -> Times {
        let wall = (self.at - earlier.at).as_secs_f64();
        let cpu = self.usage.cpu_seconds_since(earlier.usage);
        Times {
            wall,
            cpu: cpu.unwrap_or(wall),
        }
    }

    /// The share of the wall time that the program did not spend waiting for a core.
    pub fn own_share_since(self, earlier: Self) -> f64 {
        let wall = (self.at - earlier.at).as_secs_f64();
        match self.usage.seconds_lost_since(earlier.usage) / wall {
            lost @ LEAST_LOST_SHARE.. => (1.0 - lost).max(0.01),
            _ => 1.0,
        }
    }
}

/// A limit on CPU time that is running. To measure that time costs some, so it is measured only
/// when the limit could have passed.
#[derive(Clone, Copy)]
pub struct CpuCountdown {
    seconds: f64,
    /// Until this has passed, not even all cores can have used up what was left.
    until_next_look: Countdown,
}

impl CpuCountdown {
    pub fn start(seconds: f64) -> Self {
        Self::with_left(seconds, seconds)
    }

    fn with_left(seconds: f64, left: f64) -> Self {
        Self {
            seconds,
            until_next_look: Countdown {
                started: Instant::now(),
                seconds: left / super::cores() as f64,
            },
        }
    }

    pub fn may_have_passed(self) -> bool {
        self.until_next_look.has_passed(1.0)
    }

    /// What remains of it once so much has been used in all. `None` if nothing does.
    pub fn after(self, used_seconds: f64) -> Option<Self> {
        let left = self.seconds - used_seconds;
        (left > 0.0).then(|| Self::with_left(self.seconds, left))
    }
}

/// A limit on wall time that is running.
#[derive(Clone, Copy)]
pub struct Countdown {
    started: Instant,
    seconds: f64,
}

impl Countdown {
    pub fn start(seconds: Option<f64>) -> Option<Self> {
        Some(Self {
            seconds: seconds?,
            started: Instant::now(),
        })
    }

    /// Only `own_share` of the time counts.
    pub fn has_passed(self, own_share: f64) -> bool {
        self.started.elapsed().as_secs_f64() * own_share >= self.seconds
    }
}
