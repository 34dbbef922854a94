//! Wall time and the calling thread's CPU time.

use std::time::Instant;

use rustix::time::{ClockId, clock_gettime};

/// Time spent, in seconds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Times {
    pub wall: f64,
    pub cpu: f64,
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
