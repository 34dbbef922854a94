//! The keeper's own side.

use std::io::{self, Read};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;
use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions, WaitOptions};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGPIPE, SIGTERM};

use super::link::{Greeting, Link, News, Order, Overhead, Report, Sight, Started};
use super::memory::MemoryWatch;
use super::observer::Observer;
use super::spawn::spawn;
use super::tree;
use crate::helper::define_helper;

define_helper!(super::ROLE, live);

/// It ends when the link does, which it does even if the harness is killed.
fn live() -> i32 {
    let Ok(mut life) = Life::begin() else {
        return 1;
    };
    while life.serve_one().is_ok() {}
    0
}

struct Life {
    link: Link,
    /// Readable after a child has exited.
    exits: UnixStream,
    is_signalled: Arc<AtomicBool>,
    observer: Option<Observer>,
}

impl Life {
    fn begin() -> io::Result<Self> {
        #[cfg(target_os = "linux")]
        let _ = process::set_child_subreaper(Some(process::getpid()));
        // A signal to the whole process tree must not end the keeper before it has cleaned up.
        let is_signalled = Arc::default();
        for signal in [SIGHUP, SIGINT, SIGPIPE, SIGTERM] {
            signal_hook::flag::register(signal, Arc::clone(&is_signalled))?;
        }
        let (exits, notifier) = UnixStream::pair()?;
        signal_hook::low_level::pipe::register(SIGCHLD, notifier)?;
        let mut link = Link(io::stdin().as_fd().try_clone_to_owned()?.into());
        let is_unwanted = std::env::var_os("HARNESS_OBSERVE").is_some_and(|value| value == "0");
        let observer = if is_unwanted { None } else { Observer::start() };
        link.send(&Greeting {
            can_observe: observer.is_some(),
        })?;
        Ok(Self {
            link,
            exits,
            is_signalled,
            observer,
        })
    }

    fn serve_one(&mut self) -> io::Result<()> {
        let mut streams = Vec::new();
        let Order::Launch(launch) = self.link.receive_with(&mut streams)? else {
            // It was about a program that had just ended.
            return Ok(());
        };
        let streams = streams.try_into().map_err(|_| Errno::MFILE.into());
        let cpu_before = children_cpu_seconds();
        let program = match streams.and_then(|streams| spawn(&launch, streams)) {
            Ok(program) => program,
            Err(cause) => {
                self.observer.as_ref().map(Observer::take);
                let number = cause.raw_os_error().unwrap_or(Errno::INVAL.raw_os_error());
                return self.link.send(&Started::Err(number));
            }
        };
        let _ = self.link.send(&Started::Ok(program.as_raw_pid()));
        let mut memory = MemoryWatch::new(launch.memory_mb);
        self.wait_for_end(program, &mut memory);
        let status = kill_all(program);

        let overhead = self.overhead();
        let sight = self.observer.as_ref().map_or(Sight::Lost, Observer::take);
        self.link.send(&News::Ended(Report {
            status,
            was_signalled: self.is_signalled.swap(false, Ordering::Relaxed),
            was_too_large: memory.is_exceeded,
            cpu_seconds: children_cpu_seconds() - cpu_before,
            sight,
            overhead,
        }))
    }

    /// The program is left unreaped, so that its number cannot pass to another process.
    fn wait_for_end(&mut self, program: Pid, memory: &mut MemoryWatch) {
        let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        while !memory.is_exceeded {
            let mut waits = [
                PollFd::new(&self.link.0, PollFlags::IN),
                PollFd::new(&self.exits, PollFlags::IN),
            ];
            let _ = poll(&mut waits, memory.patience().as_ref());
            let [has_order, has_exit] = waits.map(|wait| !wait.revents().is_empty());
            if has_exit {
                let _ = self.exits.read(&mut [0; 64]);
            }
            if (has_order && !self.answer_order())
                || matches!(process::waitid(WaitId::Pid(program), peek), Ok(Some(_)))
            {
                return;
            }
            memory.check();
        }
    }

    /// Returns whether the program may go on.
    fn answer_order(&mut self) -> bool {
        let Ok(Order::Tell { with_files }) = self.link.receive() else {
            return false;
        };
        let sight = if with_files {
            self.observer.as_ref().map_or(Sight::Lost, Observer::peek)
        } else {
            Sight::Same
        };
        let overhead = self.overhead();
        self.link.send(&News::Running { overhead, sight }).is_ok()
    }

    fn overhead(&self) -> Overhead {
        self.observer
            .as_ref()
            .map(Observer::overhead)
            .unwrap_or_default()
    }
}

/// Kills and reaps a program and all that it started. Returns its status.
fn kill_all(program: Pid) -> i32 {
    let _ = process::kill_process_group(program, Signal::KILL);
    let _ = process::kill_process(program, Signal::KILL);
    let reaped =
        rustix::io::retry_on_intr(|| process::waitpid(Some(program), WaitOptions::empty()));
    // This fails once there are no children. Each that dies hands its own to the keeper.
    while process::wait(WaitOptions::NOHANG).is_ok() {
        for child in tree::children_of(process::getpid()) {
            let _ = process::kill_process(child, Signal::KILL);
        }
        std::thread::sleep(std::time::Duration::from_micros(200));
    }
    reaped
        .ok()
        .flatten()
        .map_or(0, |(_, status)| status.as_raw())
}

/// Of all children that have been reaped. Neither std nor rustix tells it.
fn children_cpu_seconds() -> f64 {
    // SAFETY: a zeroed `rusage` is valid, and the pointer is to a live local.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 * 1e-6;
    seconds(usage.ru_utime) + seconds(usage.ru_stime)
}
