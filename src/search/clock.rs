//! Wall time and the calling thread's CPU time.

use std::time::Instant;

use rustix::time::{ClockId, clock_gettime};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Clock {
    Wall,
    Cpu,
}

impl Clock {
    /// The clock whose column and limit have some name.
    pub fn named(name: &str) -> Option<Self> {
        match &*name.to_lowercase() {
            "seconds" => Some(Self::Wall),
            "cpu_seconds" => Some(Self::Cpu),
            _ => None,
        }
    }
}

/// Time spent, in seconds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Times {
    pub wall: f64,
    pub cpu: f64,
}

impl Times {
    pub fn on(self, clock: Clock) -> f64 {
        match clock {
            Clock::Wall => self.wall,
            Clock::Cpu => self.cpu,
        }
    }
}

/// Measures one thread; it must be read on the thread that started it.
pub struct Stopwatch {
    wall: Instant,
    cpu: f64,
}

impl Stopwatch {
    pub fn start() -> Self {
        Self {
            wall: Instant::now(),
            cpu: thread_cpu_seconds(),
        }
    }

    pub fn elapsed(&self) -> Times {
        let cpu = thread_cpu_seconds() - self.cpu;
        Times {
            wall: self.wall.elapsed().as_secs_f64(),
            cpu,
        }
    }
}

fn thread_cpu_seconds() -> f64 {
    let time = clock_gettime(ClockId::ThreadCPUTime);
    time.tv_sec as f64 + time.tv_nsec as f64 * 1e-9
}
