//! A running program, talked to without ever blocking past a limit.

mod pump;

use std::fs::File;
use std::io;
use std::mem;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use super::arrivals::Arrivals;
use super::feed::Feed;
use super::keeper::{Excess, Keeper, Launch, Report, Usage};
use super::stream::Stream;
use super::timing::{Countdown, CpuCountdown, Mark};
use crate::search::Times;
use crate::{Cancel, Stop};

/// How often cancelling is looked for.
const TICK: Duration = Duration::from_millis(10);

/// An answer that comes this soon is worth staying awake for, since to be woken takes about as
/// long as a quick bot does.
const QUICK: Duration = Duration::from_micros(150);
/// To stay awake lost the core for this long only if other work wants it.
const CORE_WANTED: Duration = Duration::from_millis(1);

/// What becomes of a program's three streams.
pub struct Streams {
    /// Without a file, it reads what it is sent.
    pub stdin: Option<File>,
    /// The most that may wait to be read. With 0, all is discarded.
    pub stdout_mb: u64,
    /// The number of its last bytes that are kept.
    pub stderr_kept: usize,
    /// Whether to note when its output comes. Its stdout is then a terminal.
    pub are_stamped: bool,
    /// Whether its exit is its answer, so that its children may only pass on what it printed.
    pub is_done_at_exit: bool,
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
    /// As the keeper last told it.
    usage: Usage,
    /// Set once the program has exited. It moves on whenever its children do something.
    last_active: Option<Instant>,
    is_done_at_exit: bool,
    /// Its usage at the first look after it exited.
    usage_at_exit: Option<Usage>,
    /// Set once nothing of the program is left.
    report: Option<Report>,
    phase_start: Mark,
    trial_limit: Option<Countdown>,
    answer_limit: Option<Countdown>,
    cpu_limit: Option<CpuCountdown>,
    /// The share of this phase that counts towards limits, since the rest went on waiting for a core.
    own_share: f64,
    was_quick: bool,
    is_core_wanted: bool,
}

/// What a process used and wrote to stderr in one phase of its life: its start-up, or one trial.
pub struct Phase {
    pub times: Times,
    /// The end of what it wrote to stderr.
    pub stderr: Vec<u8>,
    pub resident_bytes: u64,
    /// Since the process started.
    pub peak_bytes: Option<u64>,
    /// Whether it lacked memory, or kept within a limit only because waiting does not count.
    pub was_crowded: bool,
}

impl Process {
    /// Its first phase starts once a keeper is ready for it.
    pub(super) fn start(launch: Launch, streams: Streams, cancel: &Cancel) -> io::Result<Self> {
        let mut keeper = Keeper::take()?;
        let (stdin, far_stdin) = Feed::open(streams.stdin)?;
        let (mut stdout, far_stdout) = match streams.stdout_mb {
            0 => Stream::discarded()?,
            _ if streams.are_stamped => Stream::open_terminal()?,
            _ => Stream::open()?,
        };
        let (mut stderr, far_stderr) = Stream::open()?;

        let phase_start = Mark {
            at: Instant::now(),
            usage: Usage::default(),
        };
        for stream in [&mut stdout, &mut stderr] {
            stream.arrivals = streams.are_stamped.then(|| Arrivals::since(phase_start.at));
        }
        keeper.launch(launch, [far_stdin, far_stdout, far_stderr])?;
        Ok(Self {
            cancel: cancel.clone(),
            keeper,
            stdin,
            stdout,
            stdout_mb: streams.stdout_mb,
            stderr,
            stderr_kept: streams.stderr_kept,
            usage: Usage::default(),
            last_active: None,
            is_done_at_exit: streams.is_done_at_exit,
            usage_at_exit: None,
            report: None,
            phase_start,
            trial_limit: None,
            answer_limit: None,
            cpu_limit: None,
            own_share: 1.0,
            was_quick: false,
            is_core_wanted: false,
        })
    }

    /// Allows it this much time from now on.
    pub(super) fn limit_time(&mut self, seconds: Option<f64>) {
        self.trial_limit = Countdown::start(seconds);
    }

    /// Allows it this much CPU time in its first phase.
    pub(super) fn limit_cpu_time(&mut self, seconds: Option<f64>) {
        self.cpu_limit = seconds.map(CpuCountdown::start);
    }

    /// Sends some text, and gives the next line of stdout that is not blank.
    pub(super) fn ask(&mut self, text: &str, within: Option<f64>) -> Result<String, Stop> {
        self.stdin.queue(text);
        self.answer_limit = Countdown::start(within);
        let asked = Instant::now();
        self.stdin.write();
        if self.was_quick && !self.is_core_wanted {
            self.stay_awake(asked);
        }
        loop {
            if let Some(line) = self.stdout.take_line(!self.is_running()) {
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
        self.is_core_wanted = asked.elapsed() > CORE_WANTED;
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

    /// Sends it SIGTERM, and gives it some time to print its last. Returns, for its stdout and its
    /// stderr, whether it printed there and then exited by itself.
    pub(super) fn terminate(&mut self, grace: Duration) -> Result<[bool; 2], Stop> {
        let deadline = Instant::now() + grace;
        let before = self.bytes_printed();
        self.keeper.terminate();
        while self.is_running() && Instant::now() < deadline && !self.cancel.is_cancelled() {
            self.pump()?;
        }
        let has_exited = self.final_status().is_some_and(|own| own.code().is_some());
        let after = self.bytes_printed();
        Ok([0, 1].map(|stream| has_exited && after[stream] > before[stream]))
    }

    fn bytes_printed(&mut self) -> [usize; 2] {
        [&mut self.stdout, &mut self.stderr].map(|stream| {
            stream.take_waiting();
            stream.arrivals.as_ref().map_or(0, Arrivals::total)
        })
    }

    pub(super) fn is_stamped(&self) -> bool {
        self.stdout.arrivals.is_some()
    }

    /// Those of its stdout and its stderr.
    pub(super) fn take_arrivals(&mut self) -> Option<[Arrivals; 2]> {
        self.stderr.take_waiting();
        self.stderr.keep_last(self.stderr_kept);
        Some([self.stdout.arrivals.take()?, self.stderr.arrivals.take()?])
    }

    pub(super) fn take_stdout(&mut self) -> Vec<u8> {
        mem::take(&mut self.stdout.bytes)
    }

    pub(super) fn is_running(&self) -> bool {
        self.report.is_none()
    }

    pub(super) fn was_too_large(&self) -> bool {
        self.excess().is_some()
    }

    fn excess(&self) -> Option<Excess> {
        self.report.as_ref()?.excess
    }

    /// Whether the limit that passed was the one on a single answer.
    pub(super) fn is_answer_late(&self) -> bool {
        (self.answer_limit).is_some_and(|limit| limit.has_passed(self.own_share))
    }

    /// Asks the keeper what the program has used. Fails if that is too much memory.
    pub(super) fn measure(&mut self) -> Result<(), Stop> {
        if self.is_running() {
            self.keeper.ask_for_usage();
            while !self.read_news()? && self.is_running() {}
        }
        Ok(())
    }

    /// Ends a phase, with the usage that was last measured, and starts the next.
    pub(super) fn end_phase(&mut self, ended_at: Instant) -> Phase {
        let end = Mark {
            at: self
                .last_active
                .unwrap_or(ended_at)
                .max(self.phase_start.at),
            usage: self.usage,
        };
        let was_spared = self.own_share < 1.0 && !self.has_passed_limit();
        let phase = Phase {
            times: end.times_since(self.phase_start),
            stderr: self.take_stderr(),
            resident_bytes: self.usage.resident_bytes,
            peak_bytes: self.usage.peak_bytes,
            was_crowded: was_spared || self.excess() == Some(Excess::MachineFull),
        };
        self.phase_start = end;
        self.restart_phase();
        phase
    }

    /// Leaves the wall time since the last phase out of the next.
    pub(super) fn restart_phase(&mut self) {
        self.phase_start.at = Instant::now();
        self.own_share = 1.0;
        self.is_core_wanted = false;
    }

    /// Tells the program that no more input comes.
    pub(super) fn end_input(&mut self) {
        self.stdin.end();
        self.stdin.write();
    }

    /// Ends its last phase and its input. It is killed unless it exits by `deadline`.
    pub(super) fn finish(mut self, ended_at: Instant, deadline: Instant) -> Phase {
        let _ = self.measure();
        let mut phase = self.end_phase(ended_at);
        self.end_input();
        while Instant::now() < deadline && self.is_running() && self.pump().is_ok() {}
        let _ = self.kill();
        phase.stderr.extend(self.take_stderr());
        self.keeper.put_back();
        phase
    }

    fn kill(&mut self) -> Result<(), Stop> {
        if self.is_running() {
            self.keeper.kill();
        }
        while self.is_running() {
            self.read_news()?;
        }
        Ok(())
    }

    fn take_stderr(&mut self) -> Vec<u8> {
        self.stderr.take_waiting();
        self.stderr.keep_last(self.stderr_kept);
        mem::take(&mut self.stderr.bytes)
    }

    fn final_status(&self) -> Option<ExitStatus> {
        Some(ExitStatus::from_raw(self.report.as_ref()?.status))
    }

    fn has_passed_limit(&self) -> bool {
        let mut limits = [self.trial_limit, self.answer_limit].into_iter().flatten();
        limits.any(|limit| limit.has_passed(self.own_share))
    }

    fn enforce_time(&mut self) -> Result<(), Stop> {
        if self.cancel.is_cancelled() {
            return Err(Stop::Cancelled);
        }
        if let Some(limit) = self.cpu_limit.filter(|limit| limit.may_have_passed()) {
            let used = self.mark()?.times_since(self.phase_start).cpu;
            self.cpu_limit = Some(limit.after(used).ok_or(Stop::TimeLimit)?);
        }
        if !self.has_passed_limit() {
            return Ok(());
        }
        if (self.last_active).is_some_and(|active| active.elapsed() > 10 * TICK) {
            // The program exited in time, and left only idle children.
            return self.kill();
        }
        self.own_share = self.mark()?.own_share_since(self.phase_start);
        match self.has_passed_limit() {
            true => Err(Stop::TimeLimit),
            false => Ok(()),
        }
    }

    fn mark(&mut self) -> Result<Mark, Stop> {
        self.measure()?;
        Ok(Mark {
            at: Instant::now(),
            usage: self.usage,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_on_answers_passes_on_one_silence_and_not_on_many_answers() {
        let launch = Launch {
            executable: "/bin/sh".into(),
            arguments: vec![
                "sh".into(),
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
            are_stamped: false,
            is_done_at_exit: false,
        };
        let mut process = Process::start(launch, streams, &Cancel::default()).unwrap();
        for _ in 0..12 {
            assert_eq!(process.ask("0.2\n", Some(2.0)), Ok("L".into()));
        }
        assert_eq!(process.ask("600\n", Some(2.0)), Err(Stop::TimeLimit));
        assert!(process.is_answer_late());
    }
}
