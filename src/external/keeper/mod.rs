//! What starts programs for the harness, one at a time, and lets nothing of them outlive the trial.
//!
//! The keeper is the program's parent, and counts its time and memory. When the program is done, or
//! the harness says so or is gone, the keeper ends all that is left and waits for the next program.
//!
//! It is a helper process, since only a process of its own can adopt one program's orphans and clean
//! up after a harness that was killed. Where there are no helpers, the same code runs on a thread.

mod family;
mod life;
mod link;
mod memory;
mod spawn;
mod usage;
mod watchdog;

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustix::process::{Pid, Signal, kill_process_group};

pub use self::life::serve_as_process;
pub use self::link::{Launch, News, Report};
use self::link::{Link, Order, Ready, Started};
pub use self::memory::Excess;
pub use self::usage::Usage;
use crate::helper;

pub const SUBCOMMAND: &str = "__keeper";

static IDLE: Mutex<Vec<Keeper>> = Mutex::new(Vec::new());

/// The harness's end of a keeper. Dropping it ends the keeper and its program.
pub struct Keeper {
    /// `None` if it is a thread.
    process: Option<Child>,
    link: Link,
    /// Of the program that has yet to be reported on.
    group: Option<Pid>,
}

impl Keeper {
    /// An idle one, or else a new one.
    pub fn take() -> io::Result<Self> {
        let reused = idle().pop();
        reused.map_or_else(|| Self::start(helper::command(SUBCOMMAND)), Ok)
    }

    pub fn put_back(self) {
        if self.group.is_none() {
            idle().push(self);
        }
    }

    pub fn end_all_idle() {
        idle().clear();
    }

    fn start(helper: Option<Command>) -> io::Result<Self> {
        let (near, far) = UnixStream::pair()?;
        let mut keeper = Self {
            process: None,
            link: Link(near),
            group: None,
        };
        match helper {
            Some(mut command) => keeper.process = Some(command.stdin(OwnedFd::from(far)).spawn()?),
            None => drop(std::thread::Builder::new().spawn(|| life::serve_as_thread(Link(far)))?),
        }
        keeper.link.receive::<Ready>()?;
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

    /// Readable once there is news.
    pub fn descriptor(&self) -> BorrowedFd<'_> {
        self.link.0.as_fd()
    }

    /// Asks for all that is left of the program to be ended.
    pub fn kill(&mut self) {
        let _ = self.link.send(&Order::Kill);
    }

    pub fn terminate(&mut self) {
        let _ = self.link.send(&Order::Terminate);
    }

    pub fn ask_for_usage(&mut self) {
        let _ = self.link.send(&Order::Measure);
    }

    /// Waits for the next news.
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
        let _ = self.link.0.shutdown(std::net::Shutdown::Write);
        // The keeper closes its end once it has cleaned up.
        while self.news().is_ok() {}
        if let Some(group) = self.group {
            let _ = kill_process_group(group, Signal::KILL);
        }
        if let Some(process) = &mut self.process {
            let _ = process.wait();
        }
    }
}

fn idle() -> MutexGuard<'static, Vec<Keeper>> {
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}
