//! A small process that starts programs for the harness, one at a time, and lets nothing of them
//! outlive the trial.
//!
//! The keeper is the program's parent, and adopts whatever the program orphans. It watches the
//! program's memory and the files that it uses. When the program exits, or the harness says so or
//! is gone, the keeper kills all that is left. It then waits for the next program.

mod life;
mod link;
mod memory;
#[cfg_attr(
    not(all(
        target_os = "linux",
        any(target_arch = "x86_64", target_arch = "aarch64")
    )),
    path = "no_observer.rs"
)]
mod observer;
#[cfg(all(
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64")
))]
mod seccomp;
mod spawn;
mod tree;

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::Child;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustix::process::{Pid, Signal, kill_process_group};

use self::link::{Greeting, Link, Order, Started};
pub use self::link::{Launch, News, Overhead, Report, Sight};
pub use self::tree::Usage;
use crate::helper;

const ROLE: &str = "keeper";

static IDLE: Mutex<Vec<Keeper>> = Mutex::new(Vec::new());

/// The harness's end of a keeper. Dropping it ends the keeper and its program.
pub struct Keeper {
    /// Whether it sees which files a program uses.
    pub can_observe: bool,
    process: Child,
    link: Link,
    /// Of the program that has yet to be reported on.
    group: Option<Pid>,
}

impl Keeper {
    /// An idle one, or else a new one.
    pub fn take() -> io::Result<Self> {
        let reused = idle().pop();
        reused.map_or_else(Self::start, Ok)
    }

    pub fn put_back(self) {
        if self.group.is_none() {
            idle().push(self);
        }
    }

    pub fn end_all_idle() {
        idle().clear();
    }

    fn start() -> io::Result<Self> {
        let (near, far) = UnixStream::pair()?;
        let process = helper::command(ROLE)?.stdin(OwnedFd::from(far)).spawn()?;
        let mut keeper = Self {
            can_observe: false,
            process,
            link: Link(near),
            group: None,
        };
        keeper.can_observe = keeper.link.receive::<Greeting>()?.can_observe;
        Ok(keeper)
    }

    /// Starts a program, with these as its stdin, stdout and stderr.
    pub fn launch(&mut self, launch: Launch, streams: [OwnedFd; 3]) -> io::Result<()> {
        self.link
            .send_with(&Order::Launch(launch), &streams.each_ref().map(AsFd::as_fd))?;
        drop(streams);
        let started: Started = self.link.receive()?;
        self.group = Pid::from_raw(started.map_err(io::Error::from_raw_os_error)?);
        Ok(())
    }

    /// Of the program, while it runs.
    pub fn usage(&self) -> Option<Usage> {
        Usage::below(Pid::from_child(&self.process))
    }

    /// Readable once there is news.
    pub fn descriptor(&self) -> BorrowedFd<'_> {
        self.link.0.as_fd()
    }

    /// Asks for the program to be killed, unless it has ended.
    pub fn kill(&mut self) {
        let _ = self.link.send(&Order::Kill);
    }

    pub fn ask_for_news(&mut self, with_files: bool) -> io::Result<()> {
        self.link.send(&Order::Tell { with_files })
    }

    /// Waits for the answer to that, or for the program's end.
    pub fn news(&mut self) -> io::Result<News> {
        let news = self.link.receive()?;
        if let News::Ended(_) = news {
            self.group = None;
        }
        Ok(news)
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        let _ = self.link.0.shutdown(std::net::Shutdown::Both);
        let was_killed = !self.process.wait().is_ok_and(|status| status.success());
        if let Some(group) = self.group.filter(|_| was_killed) {
            let _ = kill_process_group(group, Signal::KILL);
        }
    }
}

fn idle() -> MutexGuard<'static, Vec<Keeper>> {
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}
