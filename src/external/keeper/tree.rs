//! The processes below a keeper, as Linux's `/proc` shows them. Without it there are none.

use std::fs;

use rustix::process::Pid;

/// What a running program and all that it started have used.
#[derive(Clone, Copy)]
pub struct Usage {
    pub cpu_seconds: f64,
    pub resident_bytes: u64,
}

impl Usage {
    /// `None` if it cannot be told.
    pub fn below(keeper: Pid) -> Option<Self> {
        let all = descendants_of(keeper).into_iter().filter_map(Self::of);
        all.reduce(|a, b| Self {
            cpu_seconds: a.cpu_seconds + b.cpu_seconds,
            resident_bytes: a.resident_bytes + b.resident_bytes,
        })
    }

    /// With the time of the children that it has reaped.
    fn of(process: Pid) -> Option<Self> {
        // As proc_pid_stat(5) numbers the fields.
        const STATE: usize = 3;
        const CHILDREN_USER_TICKS: usize = 16;
        const CHILDREN_SYSTEM_TICKS: usize = 17;
        const RESIDENT_PAGES: usize = 24;
        let bytes = fs::read(format!("/proc/{process}/stat")).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        let (_name, rest) = text.rsplit_once(") ")?;
        let field = |number: usize| rest.split(' ').nth(number - STATE)?.parse::<u64>().ok();
        let ticks = field(CHILDREN_USER_TICKS)? + field(CHILDREN_SYSTEM_TICKS)?;
        let of_children = ticks as f64 / rustix::param::clock_ticks_per_second() as f64;
        Some(Self {
            cpu_seconds: own_cpu_seconds(process)? + of_children,
            resident_bytes: field(RESIDENT_PAGES)? * rustix::param::page_size() as u64,
        })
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

pub fn children_of(process: Pid) -> Vec<Pid> {
    let threads = fs::read_dir(format!("/proc/{process}/task"))
        .into_iter()
        .flatten();
    let mut children = Vec::new();
    for thread in threads.flatten() {
        let list = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
        let numbers = list
            .split_whitespace()
            .filter_map(|number| number.parse().ok());
        children.extend(numbers.filter_map(Pid::from_raw));
    }
    children
}

pub fn descendants_of(process: Pid) -> Vec<Pid> {
    let children = children_of(process);
    let below = Vec::from_iter(children.iter().flat_map(|&child| descendants_of(child)));
    [children, below].concat()
}
