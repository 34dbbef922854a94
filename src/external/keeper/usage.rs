//! What a running program has used, and how long it has waited for a core, as Linux's `/proc` shows.

use std::fs;
use std::path::Path;

use rustix::process::Pid;
use serde::{Deserialize, Serialize};

use super::family::Member;
use crate::{external, files};

/// Fields of `/proc/PID/stat`, as proc_pid_stat(5) numbers them.
const STATE: usize = 3;
const CHILDREN_USER_TICKS: usize = 16;
const CHILDREN_SYSTEM_TICKS: usize = 17;
const RESIDENT_PAGES: usize = 24;

/// Of all its processes, since it started.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Usage {
    /// `None` where the system does not tell it of a running program.
    pub cpu_seconds: Option<f64>,
    pub resident_bytes: u64,
    /// The most that it has held at once, where that is known.
    pub peak_bytes: Option<u64>,
    /// The wall time in which some thread was running or ready to, as sampled.
    runnable_seconds: f64,
    /// The CPU time that those threads would have had on an idle machine.
    wanted_cpu_seconds: f64,
}

impl Usage {
    /// Takes the members' present state to have held for the last `elapsed` seconds.
    pub(super) fn update(&mut self, members: &[Member], reaped_cpu_seconds: f64, elapsed: f64) {
        let mut cpu_seconds = reaped_cpu_seconds;
        let mut runnable = 0;
        self.resident_bytes = 0;
        for Member {
            process, threads, ..
        } in members
        {
            let stat = Stat::read(Path::new(&format!("/proc/{process}")));
            let ticks = stat.number(CHILDREN_USER_TICKS) + stat.number(CHILDREN_SYSTEM_TICKS);
            cpu_seconds += ticks as f64 / rustix::param::clock_ticks_per_second() as f64;
            cpu_seconds += own_cpu_seconds(*process).unwrap_or(0.0);
            self.resident_bytes += stat.number(RESIDENT_PAGES) * rustix::param::page_size() as u64;
            let states = threads.iter().map(|thread| Stat::read(thread));
            runnable += states.filter(|stat| stat.field(STATE) == "R").count();
        }
        self.cpu_seconds = (!members.is_empty()).then_some(cpu_seconds);
        self.runnable_seconds += elapsed * runnable.min(1) as f64;
        self.wanted_cpu_seconds += elapsed * runnable.min(external::cores()) as f64;
    }

    pub fn cpu_seconds_since(self, earlier: Self) -> Option<f64> {
        Some((self.cpu_seconds? - earlier.cpu_seconds.unwrap_or(0.0)).max(0.0))
    }

    /// The wall time that it would have saved with the machine to itself.
    pub fn seconds_lost_since(self, earlier: Self) -> f64 {
        let wanted = self.wanted_cpu_seconds - earlier.wanted_cpu_seconds;
        match self.cpu_seconds_since(earlier) {
            Some(got) if got < wanted => {
                (self.runnable_seconds - earlier.runnable_seconds) * (1.0 - got / wanted)
            }
            _ => 0.0,
        }
    }
}

/// The fields after the name. There are none if the process has gone.
struct Stat(String);

impl Stat {
    fn read(folder: &Path) -> Self {
        let bytes = fs::read(folder.join("stat")).unwrap_or_default();
        let text = files::decode(&bytes);
        Self(text.rsplit_once(") ").unwrap_or_default().1.into())
    }

    fn field(&self, number: usize) -> &str {
        self.0.split(' ').nth(number - STATE).unwrap_or_default()
    }

    fn number(&self, number: usize) -> u64 {
        self.field(number).parse().unwrap_or(0)
    }
}

/// To the nanosecond, where `/proc` counts in hundredths.
#[cfg(target_os = "linux")]
fn own_cpu_seconds(process: Pid) -> Option<f64> {
    let mut clock = 0;
    // SAFETY: a zeroed `timespec` is valid, and both pointers are to live locals.
    let (has_clock, time) = unsafe {
        let mut time: libc::timespec = std::mem::zeroed();
        let has_clock = libc::clock_getcpuclockid(process.as_raw_pid(), &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0;
        (has_clock, time)
    };
    has_clock.then_some(time.tv_sec as f64 + time.tv_nsec as f64 * 1e-9)
}

#[cfg(not(target_os = "linux"))]
fn own_cpu_seconds(_: Pid) -> Option<f64> {
    None
}
