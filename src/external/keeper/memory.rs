//! How much memory the keeper's descendants hold. Without Linux's `/proc` it is none.
//!
//! Resident memory is watched rather than address space capped, because Java, Go and NumPy reserve
//! far more than they touch and would not start under a cap.

use std::fs;
use std::time::{Duration, Instant};

use rustix::event::Timespec;
use rustix::process::{Pid, getpid};

use super::tree::descendants_of;
use crate::files::MIB;

const SHORTEST_PAUSE: Duration = Duration::from_millis(10);
/// A pause is at least this many times as long as the look before it.
const PAUSE_PER_LOOK: u32 = 20;

pub struct MemoryWatch {
    limit_mb: Option<u64>,
    next_look: Instant,
    pub is_exceeded: bool,
}

impl MemoryWatch {
    pub fn new(limit_mb: Option<u64>) -> Self {
        Self {
            limit_mb,
            next_look: Instant::now() + SHORTEST_PAUSE,
            is_exceeded: false,
        }
    }

    /// The time until the next look. `None` without a limit.
    pub fn patience(&self) -> Option<Timespec> {
        let left = self.next_look.saturating_duration_since(Instant::now());
        self.limit_mb.and(left.try_into().ok())
    }

    pub fn check(&mut self) {
        let started = Instant::now();
        let Some(limit_mb) = self.limit_mb.filter(|_| started >= self.next_look) else {
            return;
        };
        let processes = descendants_of(getpid());
        let passes_limit = |bytes: fn(Pid) -> Option<u64>| {
            processes.iter().copied().filter_map(bytes).sum::<u64>() / MIB >= limit_mb
        };
        // The first is quick to read, and never the smaller.
        self.is_exceeded = passes_limit(resident) && passes_limit(own_share);
        self.next_look = Instant::now() + SHORTEST_PAUSE.max(started.elapsed() * PAUSE_PER_LOOK);
    }
}

fn resident(process: Pid) -> Option<u64> {
    bytes_in(&format!("/proc/{process}/status"), "VmRSS:")
}

/// Each shared page is divided among the processes that hold it.
fn own_share(process: Pid) -> Option<u64> {
    bytes_in(&format!("/proc/{process}/smaps_rollup"), "Pss:").or_else(|| resident(process))
}

fn bytes_in(file: &str, label: &str) -> Option<u64> {
    let text = fs::read_to_string(file).ok()?;
    let figure = text.lines().find_map(|line| line.strip_prefix(label))?;
    let kibibytes: u64 = figure.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024)
}
