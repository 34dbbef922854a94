//! A running program, talked to without ever blocking past a limit.

use std::fs::File;
use std::io;
use std::mem;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, poll};

use super::feed::Feed;
use super::keeper::{Keeper, Launch, News, Overhead, Report, Sight};
use super::stream::Stream;
use super::timing::{Countdown, Mark};
use crate::files::MIB;
use crate::search::Times;
use crate::{Cancel, Stop};

/// How often cancelling is looked for.
const TICK: Duration = Duration::from_millis(10);

/// An answer that comes this soon is worth staying awake for, since to be woken takes about as
/// long as a quick bot does.
const QUICK: Duration = Duration::from_micros(150);
/// To stay awake lost the core for this long only if other work wants it.
const CROWDED: Duration = Duration::from_millis(1);

/// What becomes of a program's three streams.
pub struct Streams {
    /// Without a file, it reads what it is sent.
    pub stdin: Option<File>,
    /// The most that may wait to be read. With 0, all is discarded.
    pub stdout_mb: u64,
    /// The number of its last bytes that are kept.
    pub stderr_kept: usize,
}

/// Dropping it kills the program and all that the program started.
pub struct Process {
    /// Whose switch stops the waiting.
    pub cancel: Cancel,
    keeper: Keeper,
    stdin: Feed,
    stdout: Stream,
    stdout_mb: u64,
    stderr: Stream,
    stderr_kept: usize,
    memory_mb: Option<u64>,
    /// Set once the program has ended.
    report: Option<Report>,
    /// As the keeper last told them.
    overhead: Overhead,
    sight: Sight,
    lap_start: Mark,
    trial_limit: Option<Countdown>,
    answer_limit: Option<Countdown>,
    was_quick: bool,
    is_machine_crowded: bool,
}

/// What a stretch of a process's life left, besides its answers.
pub struct Lap {
    pub times: Times,
    /// The end of what it wrote there.
    pub stderr: String,
    pub sight: Sight,
    pub resident_bytes: u64,
}

impl Process {
    /// Its first lap starts once a keeper is ready for it.
    pub(super) fn start(launch: Launch, streams: Streams, cancel: &Cancel) -> io::Result<Self> {
        let mut keeper = Keeper::take()?;
        let (stdin, far_stdin) = Feed::open(streams.stdin)?;
        let (stdout, far_stdout) = match streams.stdout_mb {
            0 => Stream::discarded()?,
            _ => Stream::open()?,
        };
        let (stderr, far_stderr) = Stream::open()?;

        let memory_mb = launch.memory_mb;
        let lap_start = Mark {
            at: Instant::now(),
            cpu_seconds: Some(0.0),
            overhead: Overhead::default(),
        };
        keeper.launch(launch, [far_stdin, far_stdout, far_stderr])?;
        Ok(Self {
            cancel: cancel.clone(),
            keeper,
            stdin,
            stdout,
            stdout_mb: streams.stdout_mb,
            stderr,
            stderr_kept: streams.stderr_kept,
            memory_mb,
            report: None,
            overhead: Overhead::default(),
            sight: Sight::Same,
            lap_start,
            trial_limit: None,
            answer_limit: None,
            was_quick: false,
            is_machine_crowded: false,
        })
    }

    /// Allows it this much time from now on.
    pub(super) fn limit_time(&mut self, seconds: Option<f64>) {
        self.trial_limit = Countdown::start(seconds, self.overhead);
    }

    /// Sends some text, and gives the next line of stdout that is not blank.
    pub(super) fn ask(&mut self, text: &str, within: Option<f64>) -> Result<String, Stop> {
        self.stdin.queue(text);
        self.answer_limit = Countdown::start(within, self.overhead);
        let asked = Instant::now();
        self.stdin.write();
        if self.was_quick && !self.is_machine_crowded {
            self.stay_awake(asked);
        }
        loop {
            let is_complete = self.final_status().is_some();
            if let Some(line) = self.stdout.take_line(is_complete) {
                self.was_quick = asked.elapsed() < QUICK;
                self.enforce_time()?;
                self.answer_limit = None;
                return Ok(line);
            }
            if let Some(status) = self.final_status() {
                let cause = format!("the program ended without an answer ({status})");
                return Err(Stop::Error(cause));
            }
            self.enforce_time()?;
            self.pump()?;
        }
    }

    /// Returns once there is output, or a quick answer would have come.
    fn stay_awake(&mut self, asked: Instant) {
        while self.stdout.bytes.trim_ascii().is_empty() && asked.elapsed() < QUICK {
            // The program may be waiting for this very core.
            std::thread::yield_now();
            self.stdout.take_waiting();
        }
        self.is_machine_crowded = asked.elapsed() > CROWDED;
    }

    /// Sends the last of its input, and waits for it to exit.
    pub(super) fn wait_for_exit(&mut self, input: &str) -> Result<ExitStatus, Stop> {
        self.stdin.queue(input);
        self.stdin.end();
        loop {
            if let Some(status) = self.final_status() {
                return Ok(status);
            }
            self.enforce_time()?;
            self.pump()?;
        }
    }

    pub(super) fn take_stdout(&mut self) -> Vec<u8> {
        mem::take(&mut self.stdout.bytes)
    }

    pub(super) fn is_running(&self) -> bool {
        self.report.is_none()
    }

    pub(super) fn was_too_large(&self) -> bool {
        self.report.as_ref().is_some_and(|end| end.was_too_large)
    }

    /// Whether the limit that passed was the one on a single answer.
    pub(super) fn is_answer_late(&self) -> bool {
        self.answer_limit
            .is_some_and(|limit| limit.seconds_left(self.overhead) <= 0.0)
    }

    /// Ends a lap and starts the next.
    pub(super) fn lap(&mut self, with_files: bool) -> Lap {
        let ended_at = Instant::now();
        let usage = self.is_running().then(|| self.keeper.usage()).flatten();
        let _ = self.ask_for_news(with_files);
        let cpu_seconds = match &self.report {
            Some(report) => Some(report.cpu_seconds),
            None => usage.map(|usage| usage.cpu_seconds),
        };
        let end = Mark {
            at: ended_at,
            cpu_seconds,
            overhead: self.overhead,
        };
        let lap = Lap {
            times: end.times_since(self.lap_start),
            stderr: self.take_stderr(),
            sight: if with_files {
                mem::take(&mut self.sight)
            } else {
                Sight::Same
            },
            resident_bytes: usage.map_or(0, |usage| usage.resident_bytes),
        };
        self.lap_start = end;
        self.restart_lap();
        lap
    }

    /// Leaves the wall time since the last lap out of the next.
    pub(super) fn restart_lap(&mut self) {
        self.lap_start.at = Instant::now();
        self.is_machine_crowded = false;
    }

    /// Tells the program that no more input comes.
    pub(super) fn end_input(&mut self) {
        self.stdin.end();
        self.stdin.write();
    }

    /// Ends its last lap and its input. It is killed unless it exits by `deadline`.
    pub(super) fn finish(mut self, deadline: Instant) -> Lap {
        let mut lap = self.lap(false);
        self.end_input();
        while Instant::now() < deadline && self.final_status().is_none() && self.pump().is_ok() {}
        if self.is_running() {
            self.keeper.kill();
            let _ = self.read_news();
        }
        lap.stderr += &self.take_stderr();
        lap.sight = if self.is_running() {
            Sight::Lost
        } else {
            self.sight
        };
        self.keeper.put_back();
        lap
    }

    fn take_stderr(&mut self) -> String {
        self.read_stderr();
        String::from_utf8_lossy(self.stderr.bytes.drain(..).as_slice()).into()
    }

    fn read_stderr(&mut self) {
        self.stderr.take_waiting();
        self.stderr.keep_last(self.stderr_kept);
    }

    /// `Some` once the program has ended and all that it printed has been read.
    fn final_status(&self) -> Option<ExitStatus> {
        let report = self
            .report
            .as_ref()
            .filter(|_| self.stdout.pipe.is_none())?;
        Some(ExitStatus::from_raw(report.status))
    }

    fn seconds_left(&self) -> f64 {
        let limits = [self.trial_limit, self.answer_limit].into_iter().flatten();
        limits
            .map(|limit| limit.seconds_left(self.overhead))
            .fold(f64::INFINITY, f64::min)
    }

    fn enforce_time(&mut self) -> Result<(), Stop> {
        if self.cancel.is_cancelled() {
            return Err(Stop::Cancelled);
        }
        if self.seconds_left() > 0.0 {
            return Ok(());
        }
        // Observing may have cost more time than was known.
        self.ask_for_news(false)?;
        if self.seconds_left() > 0.0 {
            Ok(())
        } else {
            Err(Stop::TimeLimit)
        }
    }

    /// Moves what bytes it can, waiting a tick at most.
    fn pump(&mut self) -> Result<(), Stop> {
        self.stdin.write();
        let ready = self.wait_a_tick();
        if ready.stdout {
            self.stdout.take_waiting();
        }
        if ready.stderr {
            self.read_stderr();
        }
        if self.stdout.bytes.len() as u64 > self.stdout_mb * MIB {
            return Err(Stop::Invalid(format!(
                "the program printed more than the limit of {} MiB",
                self.stdout_mb
            )));
        }
        if ready.news {
            self.read_news()?;
        }
        Ok(())
    }

    fn ask_for_news(&mut self, with_files: bool) -> Result<(), Stop> {
        if self.is_running() && self.keeper.ask_for_news(with_files).is_ok() {
            self.read_news()?;
        }
        Ok(())
    }

    fn read_news(&mut self) -> Result<(), Stop> {
        let killed = |_| Stop::Error("the program's keeper was killed".into());
        let report = match self.keeper.news().map_err(killed)? {
            News::Running { overhead, sight } => {
                (self.overhead, self.sight) = (overhead, sight);
                return Ok(());
            }
            News::Ended(report) => self.report.insert(report),
        };
        (self.overhead, self.sight) = (report.overhead, mem::take(&mut report.sight));
        if report.was_signalled {
            return Err(Stop::Error(
                "the program's processes were told to stop by a signal".into(),
            ));
        }
        match self.memory_mb {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_on_answers_passes_on_one_silence_and_not_on_many_answers() {
        let launch = Launch {
            executable: "/bin/sh".into(),
            arguments: vec![
                "-c".into(),
                "while read pause; do sleep $pause; echo L; done".into(),
            ],
            folder: ".".into(),
            variables: Vec::new(),
            memory_mb: None,
        };
        let streams = Streams {
            stdin: None,
            stdout_mb: 1,
            stderr_kept: 0,
        };
        let mut process = Process::start(launch, streams, &Cancel::default()).unwrap();
        for _ in 0..12 {
            assert_eq!(process.ask("0.2\n", Some(2.0)), Ok("L".into()));
        }
        assert_eq!(process.ask("600\n", Some(2.0)), Err(Stop::TimeLimit));
        assert!(process.is_answer_late());
    }
}
