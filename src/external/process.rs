//! A running program, talked to without ever blocking past a limit.

use std::io::{self, ErrorKind, PipeWriter, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::ioctl_fionbio;

use super::access::Accesses;
use super::keeper::{Keeper, Launch, News, Report};
use super::stream::Stream;
use crate::files::MIB;
use crate::search::{Limits, Times};
use crate::{Cancel, Stop};

const STDOUT_LIMIT: usize = MIB as usize;
const STDERR_KEPT: usize = 2000;
/// How often the limits are looked at.
const TICK: Duration = Duration::from_millis(10);

/// Dropping it kills the program and all that the program started.
pub struct Process {
    keeper: Keeper,
    stdin: Option<PipeWriter>,
    unsent: Vec<u8>,
    /// Close stdin once all is sent.
    input_ended: bool,
    stdout: Stream,
    stderr: Stream,
    /// Set once the program has ended.
    report: Option<Report>,
    limits: Limits,
    cancel: Cancel,
    started: Instant,
    /// The time that observing had cost when the keeper last said so.
    overhead_seconds: f64,
    /// How long an answer may take where there is no limit on `seconds`.
    patience: Duration,
    last_asked: Instant,
}

/// What a process leaves, besides its answer.
pub struct Remains {
    pub times: Times,
    /// The end of what it wrote there.
    pub stderr: String,
    /// `None` if they could not all be seen.
    pub accesses: Option<Accesses>,
}

impl Process {
    /// Its time starts once a keeper is ready for it.
    pub(super) fn start(
        launch: Launch,
        keeps_stdout: bool,
        limits: Limits,
        cancel: &Cancel,
    ) -> io::Result<Self> {
        let mut keeper = Keeper::take()?;
        let (far_stdin, stdin) = io::pipe()?;
        ioctl_fionbio(&stdin, true)?;
        let (stdout, far_stdout) = if keeps_stdout {
            Stream::open()?
        } else {
            Stream::discarded()?
        };
        let (stderr, far_stderr) = Stream::open()?;

        let started = Instant::now();
        keeper.launch(launch, [far_stdin.into(), far_stdout, far_stderr])?;
        Ok(Self {
            keeper,
            stdin: Some(stdin),
            unsent: Vec::new(),
            input_ended: false,
            stdout,
            stderr,
            report: None,
            limits,
            cancel: cancel.clone(),
            started,
            overhead_seconds: 0.0,
            patience: super::PATIENCE,
            last_asked: started,
        })
    }

    /// Queues text for the program's stdin.
    pub fn send(&mut self, text: &str) {
        self.unsent.extend_from_slice(text.as_bytes());
        self.last_asked = Instant::now();
    }

    /// The next line of stdout that is not blank.
    pub fn read_line(&mut self) -> Result<String, Stop> {
        loop {
            if let Some(line) = self.take_line() {
                return Ok(line);
            }
            if let Some(status) = self.final_status() {
                let cause = format!("the program ended before the game did ({status})");
                return Err(Stop::Error(cause));
            }
            self.enforce_time()?;
            self.pump()?;
        }
    }

    /// The last line needs no line end.
    fn take_line(&mut self) -> Option<String> {
        let bytes = &self.stdout.bytes;
        let start = bytes.iter().position(|byte| !byte.is_ascii_whitespace())?;
        let end = match bytes[start..].iter().position(|&byte| byte == b'\n') {
            Some(length) => start + length,
            None if self.final_status().is_some() => bytes.len(),
            None => return None,
        };
        let line = self.stdout.bytes.drain(..end);
        Some(String::from_utf8_lossy(line.as_slice()).trim().to_owned())
    }

    /// Ends the program's input, and gives all of stdout once it has exited with success.
    pub fn read_to_end(&mut self) -> Result<String, Stop> {
        self.input_ended = true;
        loop {
            match self.final_status() {
                Some(status) if status.success() => {
                    return Ok(String::from_utf8_lossy(&self.stdout.bytes).into());
                }
                Some(status) => return Err(Stop::Error(format!("the program failed ({status})"))),
                None => self.enforce_time().and_then(|()| self.pump())?,
            }
        }
    }

    /// Ends the program's input, gives it `grace` to exit by itself, and kills it.
    pub(super) fn finish(mut self, grace: Duration) -> Remains {
        let wall = self.started.elapsed().as_secs_f64();
        let asked = Instant::now();
        self.input_ended = true;
        while asked.elapsed() < grace && self.final_status().is_none() && self.pump().is_ok() {}
        if self.report.is_none() {
            self.keeper.kill();
            let _ = self.read_news();
        }
        self.keeper.put_back();
        self.stderr.take_waiting();
        self.stderr.keep_last(STDERR_KEPT);
        Remains {
            times: self
                .report
                .as_ref()
                .map_or(Times { wall, cpu: 0.0 }, |report| own_times(wall, report)),
            stderr: String::from_utf8_lossy(&self.stderr.bytes).trim().into(),
            accesses: self.report.and_then(|report| report.accesses),
        }
    }

    /// `Some` once the program has ended and all that it printed has been read.
    fn final_status(&self) -> Option<ExitStatus> {
        let report = self
            .report
            .as_ref()
            .filter(|_| self.stdout.pipe.is_none())?;
        Some(ExitStatus::from_raw(report.status))
    }

    fn enforce_time(&mut self) -> Result<(), Stop> {
        if self.cancel.is_cancelled() {
            return Err(Stop::Cancelled);
        }
        let Some(limit) = self.limits.seconds else {
            return if self.last_asked.elapsed() > self.patience {
                Err(Stop::TimeLimit)
            } else {
                Ok(())
            };
        };
        let elapsed = self.started.elapsed().as_secs_f64();
        if less_overhead(elapsed, self.overhead_seconds) < limit {
            return Ok(());
        }
        // The time that observing has cost does not count towards the limit.
        if self.report.is_none() && self.keeper.ask_for_overhead().is_ok() {
            self.read_news()?;
        }
        if less_overhead(elapsed, self.overhead_seconds) < limit {
            Ok(())
        } else {
            Err(Stop::TimeLimit)
        }
    }

    /// Moves what bytes it can, waiting a tick at most.
    fn pump(&mut self) -> Result<(), Stop> {
        self.write();
        let ready = self.wait_a_tick();
        if ready.stdout {
            self.stdout.take_waiting();
        }
        if ready.stderr {
            self.stderr.take_waiting();
            self.stderr.keep_last(STDERR_KEPT);
        }
        if self.stdout.bytes.len() > STDOUT_LIMIT {
            return Err(Stop::Invalid(
                "the program printed more than the limit of 1 MiB".into(),
            ));
        }
        if ready.news {
            self.read_news()?;
        }
        Ok(())
    }

    fn read_news(&mut self) -> Result<(), Stop> {
        let killed = |_| Stop::Error("the program's keeper was killed".into());
        let report = match self.keeper.news().map_err(killed)? {
            News::Overhead(overhead) => {
                self.overhead_seconds = overhead.seconds;
                return Ok(());
            }
            News::Ended(report) => self.report.insert(report),
        };
        self.overhead_seconds = report.overhead.seconds;
        if report.was_signalled {
            return Err(Stop::Error(
                "the program's processes were told to stop by a signal".into(),
            ));
        }
        match self.limits.memory_mb {
            Some(limit) if report.was_too_large => Err(Stop::Error(format!(
                "the program used more than the memory limit of {limit} MiB"
            ))),
            _ => Ok(()),
        }
    }

    fn wait_a_tick(&self) -> Readable {
        let mut waits = Vec::with_capacity(4);
        let mut wait_for = |pipe: Option<_>, event: PollFlags| {
            waits.push(PollFd::from_borrowed_fd(pipe?, event));
            Some(waits.len() - 1)
        };
        let stdin = descriptor(&self.stdin).filter(|_| !self.unsent.is_empty());
        wait_for(stdin, PollFlags::OUT);
        let stdout = wait_for(descriptor(&self.stdout.pipe), PollFlags::IN);
        let stderr = wait_for(descriptor(&self.stderr.pipe), PollFlags::IN);
        let link = self.report.is_none().then(|| self.keeper.descriptor());
        let news = wait_for(link, PollFlags::IN);

        let _ = poll(&mut waits, TICK.try_into().ok().as_ref());
        let is_ready = |index: usize| !waits[index].revents().is_empty();
        Readable {
            stdout: stdout.is_some_and(is_ready),
            stderr: stderr.is_some_and(is_ready),
            news: news.is_some_and(is_ready),
        }
    }

    fn write(&mut self) {
        if let Some(stdin) = self.stdin.as_mut().filter(|_| !self.unsent.is_empty()) {
            match stdin.write(&self.unsent) {
                Ok(written) => drop(self.unsent.drain(..written)),
                Err(cause) if is_transient(&cause) => {}
                // A program may stop reading. What it prints and how it exits are what count.
                Err(_) => self.stdin = None,
            }
        }
        if self.input_ended && self.unsent.is_empty() {
            self.stdin = None;
        }
    }
}

fn own_times(wall: f64, report: &Report) -> Times {
    Times {
        wall: less_overhead(wall, report.overhead.seconds),
        cpu: less_overhead(report.cpu_seconds, report.overhead.cpu_seconds),
    }
}

/// What observing cost is an estimate, and so may not take all of a time.
fn less_overhead(time: f64, overhead: f64) -> f64 {
    const LEAST_SHARE: f64 = 0.05;
    (time - overhead).max(LEAST_SHARE * time)
}

struct Readable {
    stdout: bool,
    stderr: bool,
    news: bool,
}

fn descriptor(pipe: &Option<impl AsFd>) -> Option<BorrowedFd<'_>> {
    pipe.as_ref().map(AsFd::as_fd)
}

fn is_transient(cause: &io::Error) -> bool {
    matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patience_runs_out_on_one_silence_and_not_on_many_answers() {
        let launch = Launch {
            executable: "/bin/sh".into(),
            arguments: vec![
                "-c".into(),
                "while read pause; do sleep $pause; echo L; done".into(),
            ],
            folder: ".".into(),
            memory_mb: None,
        };
        let mut process =
            Process::start(launch, true, Limits::default(), &Cancel::default()).unwrap();
        process.patience = Duration::from_secs(2);
        let mut ask = |pause: &str| {
            process.send(pause);
            process.read_line()
        };
        for _ in 0..12 {
            assert_eq!(ask("0.2\n"), Ok("L".into()));
        }
        assert_eq!(ask("600\n"), Err(Stop::TimeLimit));
    }
}
