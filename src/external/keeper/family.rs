//! A program and all that it starts. Only Linux shows those that have left its process group.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rustix::process::{
    Pid, Signal, getpgid, kill_process, kill_process_group, test_kill_process_group,
};

/// How long a program's children have to clean up. Python's resource tracker, for one, removes the
/// shared memory of a bot that was killed.
const CLEANING_UP: Duration = Duration::from_millis(400);

pub struct Family {
    /// It leads the process group.
    pub program: Pid,
    /// As `wait` gives it, once the program has exited.
    pub status: Option<i32>,
    pub reaped_cpu_time: Duration,
    /// The largest resident size of any one process that has been reaped.
    pub reaped_peak_bytes: u64,
    has_children: bool,
}

/// A living process of a family.
pub struct Member {
    pub process: Pid,
    /// `None` for the keeper's own children.
    pub parent: Option<Pid>,
    /// The folder of each in `/proc`.
    pub threads: Vec<PathBuf>,
}

impl Family {
    pub fn new(program: Pid) -> Self {
        Self {
            program,
            status: None,
            reaped_cpu_time: Duration::ZERO,
            reaped_peak_bytes: 0,
            has_children: true,
        }
    }

    /// Collects the program and any orphans that have exited.
    pub fn reap(&mut self) {
        // A keeper on a thread must leave the children of other threads alone.
        #[cfg(target_os = "linux")]
        let (whom, options) = (-1, libc::WNOHANG | libc::__WNOTHREAD);
        #[cfg(not(target_os = "linux"))]
        let (whom, options) = (self.program.as_raw_pid(), libc::WNOHANG);
        loop {
            let mut status = 0;
            // SAFETY: a zeroed `rusage` is valid, and both pointers are to live locals.
            let (reaped, usage) = unsafe {
                let mut usage: libc::rusage = std::mem::zeroed();
                (libc::wait4(whom, &mut status, options, &mut usage), usage)
            };
            if reaped <= 0 {
                self.has_children = reaped == 0;
                return;
            }
            if reaped == self.program.as_raw_pid() {
                self.status = Some(status);
            }
            for time in [usage.ru_utime, usage.ru_stime] {
                self.reaped_cpu_time +=
                    Duration::new(time.tv_sec as u64, 1000 * time.tv_usec as u32);
            }
            let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
            self.reaped_peak_bytes = self.reaped_peak_bytes.max(usage.ru_maxrss as u64 * unit);
        }
    }

    pub fn is_gone(&self) -> bool {
        !self.has_children && test_kill_process_group(self.program).is_err()
    }

    /// Kills the program, asks its children to stop, and kills those that have not soon after.
    pub fn end(&mut self) {
        if self.is_gone() {
            return;
        }
        let members = self.members();
        if self.status.is_none() {
            let _ = kill_process(self.program, Signal::KILL);
        }
        self.signal(&members, Signal::TERM);
        let deadline = Instant::now() + CLEANING_UP;
        while !self.is_gone() && Instant::now() < deadline {
            self.pause_and_reap();
        }
        while !self.is_gone() {
            self.signal(&self.members(), Signal::KILL);
            self.pause_and_reap();
            if !self.has_children {
                // The rest of the group is for another parent to reap.
                return;
            }
        }
    }

    pub fn terminate(&self) {
        self.signal(&self.members(), Signal::TERM);
    }

    fn pause_and_reap(&mut self) {
        std::thread::sleep(Duration::from_micros(500));
        self.reap();
    }

    /// Each process gets it once, since many take a second SIGTERM for an order to stop at once.
    fn signal(&self, members: &[Member], signal: Signal) {
        let _ = kill_process_group(self.program, signal);
        let has_left_group = |member: &&Member| getpgid(Some(member.process)) != Ok(self.program);
        for member in members.iter().filter(has_left_group) {
            let _ = kill_process(member.process, signal);
        }
    }

    /// Each comes after its parent.
    pub fn members(&self) -> Vec<Member> {
        let mut members = children_of(Path::new("/proc/thread-self"), None);
        let mut next = 0;
        while let Some(parent) = members.get(next) {
            let of_thread = |thread: &PathBuf| children_of(thread, Some(parent.process));
            let children: Vec<Member> = parent.threads.iter().flat_map(of_thread).collect();
            members.extend(children);
            next += 1;
        }
        members
    }
}

fn children_of(thread: &Path, parent: Option<Pid>) -> Vec<Member> {
    let list = fs::read_to_string(thread.join("children")).unwrap_or_default();
    let member = |number: &str| {
        let threads = fs::read_dir(format!("/proc/{number}/task")).ok()?;
        Some(Member {
            process: Pid::from_raw(number.parse().ok()?)?,
            parent,
            threads: threads.flatten().map(|thread| thread.path()).collect(),
        })
    };
    list.split_whitespace().filter_map(member).collect()
}
