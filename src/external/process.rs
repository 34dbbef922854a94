//! A running program, talked to without ever blocking past a limit.

use std::io::{self, ErrorKind, Read, Write};
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, poll};

use super::{keeper, memory};
use crate::files::MIB;
use crate::search::Times;
use crate::{Context, Stop};

const STDOUT_LIMIT: usize = MIB as usize;
const STDERR_KEPT: usize = 2000;
/// How often the limits are looked at.
const TICK: Duration = Duration::from_millis(10);

/// What was seen of a program, besides its answer.
#[derive(Debug, Default)]
pub struct Observed {
    pub times: Times,
    /// The end of what it wrote to stderr.
    pub stderr: String,
    /// What it was being waited for, should it have run out of time.
    pub hint: Option<String>,
    /// Set if its files changed, which voids whatever it answered.
    pub edited: Option<String>,
}

/// Dropping it kills the program and all that the program started.
pub struct Process {
    keeper: Child,
    link: UnixStream,
    unsent: Vec<u8>,
    /// Close stdin once all is sent.
    input_ended: bool,
    stdout: Vec<u8>,
    stderr: Vec<u8>,
    status: Option<ExitStatus>,
    started: Instant,
    last_memory_check: Instant,
    /// Set once the keeper is reaped.
    cpu_seconds: Option<f64>,
}

impl Process {
    pub fn start(mut command: Command, stdout: Stdio) -> Result<Self, Stop> {
        let name = command.get_program().display().to_string();
        command
            .stdin(Stdio::piped())
            .stdout(stdout)
            .stderr(Stdio::piped());
        let started = Instant::now();
        let cannot_start = |cause: io::Error| Stop::Error(format!("cannot start {name}: {cause}"));
        let (keeper, link) = keeper::spawn(command).map_err(cannot_start)?;
        let pipes = [
            descriptor(&keeper.stdin),
            descriptor(&keeper.stdout),
            descriptor(&keeper.stderr),
        ];
        for pipe in pipes.into_iter().flatten() {
            rustix::io::ioctl_fionbio(pipe, true).map_err(|cause| cannot_start(cause.into()))?;
        }
        Ok(Self {
            keeper,
            link,
            unsent: Vec::new(),
            input_ended: false,
            stdout: Vec::new(),
            stderr: Vec::new(),
            status: None,
            started,
            last_memory_check: started,
            cpu_seconds: None,
        })
    }

    /// Queues text for the program's stdin.
    pub fn send(&mut self, text: &str) {
        self.unsent.extend_from_slice(text.as_bytes());
    }

    pub fn end_input(&mut self) {
        self.input_ended = true;
    }

    /// The next line of stdout that is not blank.
    pub fn read_line(&mut self, context: &Context) -> Result<String, Stop> {
        loop {
            if let Some(line) = self.take_line() {
                return Ok(line);
            }
            if let Some(status) = self.status.filter(|_| self.is_over()) {
                let cause = format!("the program ended before the game did ({status})");
                return Err(Stop::Error(cause));
            }
            self.pump(context)?;
        }
    }

    /// The last line needs no line end.
    fn take_line(&mut self) -> Option<String> {
        let start = self
            .stdout
            .iter()
            .position(|byte| !byte.is_ascii_whitespace())?;
        let end = match self.stdout[start..].iter().position(|&byte| byte == b'\n') {
            Some(length) => start + length,
            None if self.is_over() => self.stdout.len(),
            None => return None,
        };
        let line = self.stdout.drain(..end);
        Some(String::from_utf8_lossy(line.as_slice()).trim().to_owned())
    }

    /// All of stdout, once the program has exited with success.
    pub fn read_to_end(&mut self, context: &Context) -> Result<String, Stop> {
        while !self.is_over() {
            self.pump(context)?;
        }
        match self.status {
            Some(status) if !status.success() => {
                Err(Stop::Error(format!("the program failed ({status})")))
            }
            _ => Ok(String::from_utf8_lossy(&self.stdout).into_owned()),
        }
    }

    /// Ends the program's input, gives it `grace` to exit by itself, and kills it.
    pub fn finish(mut self, grace: Duration, hint: Option<String>) -> Observed {
        let (wall, asked) = (self.started.elapsed().as_secs_f64(), Instant::now());
        self.end_input();
        while asked.elapsed() < grace && !self.is_over() && self.pump(&Context::default()).is_ok() {
        }
        let cpu = self.reap();
        drain(&mut self.keeper.stderr, &mut self.stderr);
        let tail = &self.stderr[self.stderr.len().saturating_sub(STDERR_KEPT)..];
        Observed {
            times: Times { wall, cpu },
            stderr: String::from_utf8_lossy(tail).trim().to_owned(),
            hint,
            edited: None,
        }
    }

    fn is_over(&self) -> bool {
        self.status.is_some() && self.keeper.stdout.is_none()
    }

    /// Moves what bytes it can, waiting a tick at most, and holds the program to its limits.
    fn pump(&mut self, context: &Context) -> Result<(), Stop> {
        self.enforce(context)?;
        self.write();
        let ready = self.wait_a_tick();
        if ready.stdout {
            drain(&mut self.keeper.stdout, &mut self.stdout);
        }
        if ready.stderr {
            drain(&mut self.keeper.stderr, &mut self.stderr);
            self.stderr
                .drain(..self.stderr.len().saturating_sub(STDERR_KEPT));
        }
        if ready.link {
            let mut status = [0; size_of::<i32>()];
            let killed = |_| Stop::Error("the program's keeper was killed".into());
            self.link.read_exact(&mut status).map_err(killed)?;
            self.status = Some(ExitStatus::from_raw(i32::from_ne_bytes(status)));
        }
        Ok(())
    }

    fn wait_a_tick(&self) -> Readable {
        let mut waits = Vec::with_capacity(4);
        let mut wait_for = |pipe: Option<_>, event: PollFlags| {
            waits.push(PollFd::from_borrowed_fd(pipe?, event));
            Some(waits.len() - 1)
        };
        let stdin = descriptor(&self.keeper.stdin).filter(|_| !self.unsent.is_empty());
        wait_for(stdin, PollFlags::OUT);
        let stdout = wait_for(descriptor(&self.keeper.stdout), PollFlags::IN);
        let stderr = wait_for(descriptor(&self.keeper.stderr), PollFlags::IN);
        let link = wait_for(
            self.status.is_none().then(|| self.link.as_fd()),
            PollFlags::IN,
        );

        let _ = poll(&mut waits, TICK.try_into().ok().as_ref());
        let is_ready = |index: usize| !waits[index].revents().is_empty();
        Readable {
            stdout: stdout.is_some_and(is_ready),
            stderr: stderr.is_some_and(is_ready),
            link: link.is_some_and(is_ready),
        }
    }

    fn enforce(&mut self, context: &Context) -> Result<(), Stop> {
        context.check()?;
        if self.stdout.len() > STDOUT_LIMIT {
            return Err(Stop::Invalid(format!(
                "the program printed more than the limit of {} MiB",
                STDOUT_LIMIT >> 20
            )));
        }
        if let Some(limit) = context
            .limits
            .memory_mb
            .filter(|_| self.last_memory_check.elapsed() >= TICK)
        {
            self.last_memory_check = Instant::now();
            if memory::of_descendants(self.keeper.id()) / MIB >= limit {
                return Err(Stop::Error(format!(
                    "the program used more than the memory limit of {limit} MiB"
                )));
            }
        }
        Ok(())
    }

    fn write(&mut self) {
        if let Some(stdin) = self
            .keeper
            .stdin
            .as_mut()
            .filter(|_| !self.unsent.is_empty())
        {
            match stdin.write(&self.unsent) {
                Ok(written) => drop(self.unsent.drain(..written)),
                Err(cause) if is_transient(&cause) => {}
                // A program may stop reading. What it prints and how it exits are what count.
                Err(_) => self.keeper.stdin = None,
            }
        }
        if self.input_ended && self.unsent.is_empty() {
            self.keeper.stdin = None;
        }
    }

    /// Closes the link and waits for the keeper. Returns the CPU time of all that ran under it.
    fn reap(&mut self) -> f64 {
        *self.cpu_seconds.get_or_insert_with(|| {
            let _ = self.link.shutdown(Shutdown::Write);
            let usage = wait_for_usage(&self.keeper);
            let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 * 1e-6;
            seconds(usage.ru_utime) + seconds(usage.ru_stime)
        })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.reap();
    }
}

struct Readable {
    stdout: bool,
    stderr: bool,
    link: bool,
}

/// Reaps a child. Neither std nor rustix tells what it used.
fn wait_for_usage(child: &Child) -> libc::rusage {
    // SAFETY: a zeroed `rusage` is valid, and both pointers are to live locals.
    unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        while libc::wait4(child.id() as libc::pid_t, &mut 0, 0, &mut usage) < 0
            && is_transient(&io::Error::last_os_error())
        {}
        usage
    }
}

fn descriptor(pipe: &Option<impl AsFd>) -> Option<BorrowedFd<'_>> {
    pipe.as_ref().map(AsFd::as_fd)
}

/// Takes up to a pipe's worth of what is waiting, and closes the pipe at its end.
fn drain(pipe: &mut Option<impl Read>, into: &mut Vec<u8>) {
    const PIPE_SIZE: u64 = 1 << 16;
    match pipe
        .as_mut()
        .map(|pipe| pipe.take(PIPE_SIZE).read_to_end(into))
    {
        Some(Ok(count)) if count as u64 == PIPE_SIZE => {}
        Some(Err(cause)) if is_transient(&cause) => {}
        _ => *pipe = None,
    }
}

fn is_transient(cause: &io::Error) -> bool {
    matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}
