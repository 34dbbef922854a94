//! A running program, talked to without ever blocking past a limit.

use std::io::{self, ErrorKind, Read, Write};
use std::net::Shutdown;
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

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
    leash: UnixStream,
    unsent: Vec<u8>,
    /// Close stdin once all is sent.
    input_ended: bool,
    stdout: Vec<u8>,
    stderr: Vec<u8>,
    status: Option<ExitStatus>,
    started: Instant,
    last_weighed: Instant,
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
        let (keeper, leash) = keeper::spawn(command)
            .map_err(|cause| Stop::Error(format!("cannot start {name}: {cause}")))?;
        for pipe in [
            descriptor(&keeper.stdin),
            descriptor(&keeper.stdout),
            descriptor(&keeper.stderr),
        ] {
            // SAFETY: the call takes no pointers, and fails harmlessly for a pipe that is not there.
            unsafe { libc::fcntl(pipe, libc::F_SETFL, libc::O_NONBLOCK) };
        }
        Ok(Self {
            keeper,
            leash,
            unsent: Vec::new(),
            input_ended: false,
            stdout: Vec::new(),
            stderr: Vec::new(),
            status: None,
            started,
            last_weighed: started,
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
            let start = self.stdout.len() - self.stdout.trim_ascii_start().len();
            let newline = self.stdout[start..]
                .iter()
                .position(|&byte| byte == b'\n')
                .map(|length| start + length);
            if let Some(end) = newline
                .or((self.is_over() && start < self.stdout.len()).then_some(self.stdout.len()))
            {
                return Ok(String::from_utf8_lossy(self.stdout.drain(..end).as_slice())
                    .trim()
                    .to_owned());
            }
            if let Some(status) = self.status.filter(|_| self.is_over()) {
                return Err(Stop::Error(format!(
                    "the program ended before the game did ({status})"
                )));
            }
            self.pump(context)?;
        }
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
        let waits = [
            (
                if self.unsent.is_empty() {
                    -1
                } else {
                    descriptor(&self.keeper.stdin)
                },
                libc::POLLOUT,
            ),
            (descriptor(&self.keeper.stdout), libc::POLLIN),
            (descriptor(&self.keeper.stderr), libc::POLLIN),
            (
                if self.status.is_some() {
                    -1
                } else {
                    self.leash.as_raw_fd()
                },
                libc::POLLIN,
            ),
        ];
        let mut waits = waits.map(|(fd, events)| libc::pollfd {
            fd,
            events,
            revents: 0,
        });
        // SAFETY: `waits` has the length that is passed.
        unsafe {
            libc::poll(
                waits.as_mut_ptr(),
                waits.len() as libc::nfds_t,
                TICK.as_millis() as libc::c_int,
            )
        };
        let [_, stdout, stderr, leash] = waits.map(|wait| wait.revents != 0);
        if stdout {
            drain(&mut self.keeper.stdout, &mut self.stdout);
        }
        if stderr {
            drain(&mut self.keeper.stderr, &mut self.stderr);
            self.stderr
                .drain(..self.stderr.len().saturating_sub(STDERR_KEPT));
        }
        if leash {
            let mut status = [0; size_of::<libc::c_int>()];
            self.leash
                .read_exact(&mut status)
                .map_err(|_| Stop::Error("the program's keeper was killed".into()))?;
            self.status = Some(ExitStatus::from_raw(libc::c_int::from_ne_bytes(status)));
        }
        Ok(())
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
            .filter(|_| self.last_weighed.elapsed() >= TICK)
        {
            self.last_weighed = Instant::now();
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
                Err(cause) if is_passing(&cause) => {}
                // A program may stop reading. What it prints and how it exits are what count.
                Err(_) => self.keeper.stdin = None,
            }
        }
        if self.input_ended && self.unsent.is_empty() {
            self.keeper.stdin = None;
        }
    }

    /// Drops the leash and waits for the keeper. Returns the CPU time of everything that ran under it.
    fn reap(&mut self) -> f64 {
        *self.cpu_seconds.get_or_insert_with(|| {
            let _ = self.leash.shutdown(Shutdown::Write);
            // SAFETY: a zeroed `rusage` is valid, both pointers are to live locals, and the keeper is reaped only here.
            let usage = unsafe {
                let mut usage: libc::rusage = std::mem::zeroed();
                let keeper = self.keeper.id() as libc::pid_t;
                while libc::wait4(keeper, &mut 0, 0, &mut usage) < 0
                    && is_passing(&io::Error::last_os_error())
                {}
                usage
            };
            [usage.ru_utime, usage.ru_stime]
                .iter()
                .map(|time| time.tv_sec as f64 + time.tv_usec as f64 * 1e-6)
                .sum()
        })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.reap();
    }
}

/// -1, which `poll` passes over, for a pipe that is closed.
fn descriptor(pipe: &Option<impl AsRawFd>) -> RawFd {
    pipe.as_ref().map_or(-1, AsRawFd::as_raw_fd)
}

/// Takes up to a pipe's worth of what is waiting, and closes the pipe at its end.
fn drain(pipe: &mut Option<impl Read>, into: &mut Vec<u8>) {
    const PIPE_SIZE: u64 = 1 << 16;
    match pipe
        .as_mut()
        .map(|pipe| pipe.take(PIPE_SIZE).read_to_end(into))
    {
        Some(Ok(count)) if count as u64 == PIPE_SIZE => {}
        Some(Err(cause)) if is_passing(&cause) => {}
        _ => *pipe = None,
    }
}

fn is_passing(cause: &io::Error) -> bool {
    matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}
