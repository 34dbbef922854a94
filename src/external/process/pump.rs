//! Moving a process's bytes, and hearing its keeper.

use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, poll};

use super::{Process, TICK};
use crate::Stop;
use crate::external::keeper::{Excess, News, Report};
use crate::files::MIB;

/// A program's children may print after it has exited, as `tee` does. They are waited for until
/// its pipes close, or they have neither printed nor computed for this long.
const IDLE_CHILDREN: Duration = Duration::from_secs(3);
/// Children that compute for this many seconds do more than pass output on, as the losers of a
/// portfolio do.
const BUSY_CHILDREN: f64 = 0.03;

impl Process {
    /// Moves what bytes it can, waiting a tick at most.
    pub(super) fn pump(&mut self) -> Result<(), Stop> {
        if !self.is_running() {
            return Ok(());
        }
        self.stdin.write();
        let ready = self.wait_a_tick();
        let mut has_printed = false;
        if ready.stdout {
            has_printed |= self.stdout.take_waiting();
        }
        if ready.stderr {
            has_printed |= self.stderr.take_waiting();
            self.stderr.keep_about(self.stderr_kept);
        }
        if ready.news {
            self.read_news()?;
        }
        if self.is_running() && self.last_active.is_some() {
            self.follow_children(has_printed)?;
        }
        if self.stdout.bytes.len() as u64 > self.stdout_mb * MIB {
            return Err(Stop::Invalid(format!(
                "the program printed more than the limit of {} MiB",
                self.stdout_mb
            )));
        }
        Ok(())
    }

    /// Ends the children of a program that has exited, once they have nothing more to print.
    fn follow_children(&mut self, has_printed: bool) -> Result<(), Stop> {
        if self.stdout.pipe.is_none() && self.stderr.pipe.is_none() {
            return self.kill();
        }
        let before = self.usage;
        self.measure()?;
        let computed = self.usage.cpu_seconds_since(before).unwrap_or(0.0);
        if self.is_done_at_exit {
            let at_exit = *self.usage_at_exit.get_or_insert(self.usage);
            if self.usage.cpu_seconds_since(at_exit) > Some(BUSY_CHILDREN) {
                return self.kill();
            }
        } else if has_printed || computed > 0.1 * TICK.as_secs_f64() {
            self.last_active = Some(Instant::now());
        }
        match self.last_active {
            Some(active) if active.elapsed() > IDLE_CHILDREN => self.kill(),
            _ => Ok(()),
        }
    }

    /// Waits for the keeper's next message. Returns whether that was the program's usage.
    pub(super) fn read_news(&mut self) -> Result<bool, Stop> {
        let killed = |_| Stop::Error("the program's keeper was killed".into());
        match self.keeper.news().map_err(killed)? {
            News::Usage(usage) => {
                self.usage = usage;
                return Ok(true);
            }
            News::Exited => self.last_active = Some(Instant::now()),
            News::Ended(report) => self.take_report(report)?,
        }
        Ok(false)
    }

    fn take_report(&mut self, report: Report) -> Result<(), Stop> {
        while self.stdout.take_waiting() && self.stdout.bytes.len() as u64 <= self.stdout_mb * MIB {
        }
        self.usage.cpu_seconds = Some(report.cpu_seconds);
        self.usage.peak_bytes = report.peak_bytes;
        let report = self.report.insert(report);
        let cause = match report.excess {
            _ if report.was_signalled => "the program's processes were told to stop by a signal",
            Some(Excess::OverLimit) => return Err(Stop::MemoryLimit),
            Some(Excess::MachineFull) => "the program was killed, as the machine ran out of memory",
            None => return Ok(()),
        };
        Err(Stop::Error(cause.into()))
    }

    fn wait_a_tick(&self) -> Readable {
        let mut waits = Vec::with_capacity(4);
        let mut wait_for = |pipe: Option<_>, event: PollFlags| {
            waits.push(PollFd::from_borrowed_fd(pipe?, event));
            Some(waits.len() - 1)
        };
        wait_for(self.stdin.blocked_pipe(), PollFlags::OUT);
        let stdout = wait_for(descriptor(&self.stdout.pipe), PollFlags::IN);
        let stderr = wait_for(descriptor(&self.stderr.pipe), PollFlags::IN);
        let link = self.is_running().then(|| self.keeper.descriptor());
        let news = wait_for(link, PollFlags::IN);

        let _ = poll(&mut waits, TICK.try_into().ok().as_ref());
        let is_ready = |index: usize| !waits[index].revents().is_empty();
        Readable {
            stdout: stdout.is_some_and(is_ready),
            stderr: stderr.is_some_and(is_ready),
            news: news.is_some_and(is_ready),
        }
    }
}

struct Readable {
    stdout: bool,
    stderr: bool,
    news: bool,
}

fn descriptor(pipe: &Option<impl AsFd>) -> Option<BorrowedFd<'_>> {
    pipe.as_ref().map(AsFd::as_fd)
}
