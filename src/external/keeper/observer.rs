//! A thread that notes each file that a program names to the system.

use std::ffi::OsStr;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};

use rustix::io::Errno;

use super::link::{Overhead, Sight};
use super::seccomp::{Listener, Paused, Purpose};
use crate::external::access::{Access, Accesses, Stamp};
use crate::search::Stopwatch;

/// No file here is part of a solver.
const NOT_FILES: [&str; 3] = ["/proc", "/sys", "/dev"];

pub struct Observer {
    log: Arc<Mutex<Log>>,
    /// What a pause costs besides the time that this thread takes over it.
    cost_of_pause: Overhead,
}

#[derive(Default)]
struct Log {
    accesses: Accesses,
    has_gaps: bool,
    pauses: u32,
    /// Their number when the accesses were last told.
    pauses_told: u32,
    time_taken: Duration,
    time_taken_for_keeper: Duration,
}

impl Observer {
    /// Observes the processes that the calling thread starts. `None` if the system forbids it.
    pub fn start() -> Option<Self> {
        let plain_cost = cost_of_call(&Mutex::default())?;
        // A filter cannot be taken off again, so it is first tried on a thread that may be lost.
        let trial = std::thread::Builder::new().spawn(|| Self::attach().is_some());
        if !trial.ok()?.join().ok()? {
            return None;
        }
        let log = Self::attach()?;
        let observed_cost = cost_of_call(&log)?;
        let cost_of_pause = Overhead {
            seconds: (observed_cost.seconds - plain_cost.seconds).max(0.0),
            cpu_seconds: (observed_cost.cpu_seconds - plain_cost.cpu_seconds).max(0.0),
        };
        Some(Self { log, cost_of_pause })
    }

    fn attach() -> Option<Arc<Mutex<Log>>> {
        let log = Arc::<Mutex<Log>>::default();
        let (sender, receiver) = mpsc::channel();
        // Started before the filter is there, so that this thread itself never pauses.
        let shared = Arc::clone(&log);
        let observing = move || receiver.recv().map(|listener| observe(&listener, &shared));
        std::thread::Builder::new().spawn(observing).ok()?;
        sender.send(Listener::install().ok()?).ok()?;
        Path::new("/").metadata().ok()?;
        let has_gaps = std::mem::take(&mut *locked(&log)).has_gaps;
        (!has_gaps).then_some(log)
    }

    /// Since the last [`take`](Self::take).
    pub fn overhead(&self) -> Overhead {
        let log = locked(&self.log);
        let pauses = f64::from(log.pauses);
        Overhead {
            seconds: log.time_taken.as_secs_f64() + pauses * self.cost_of_pause.seconds,
            cpu_seconds: pauses * self.cost_of_pause.cpu_seconds,
        }
    }

    /// Leaves the log as it is.
    pub fn peek(&self) -> Sight {
        let mut log = locked(&self.log);
        let has_news = log.pauses != log.pauses_told;
        log.pauses_told = log.pauses;
        match (log.has_gaps, has_news) {
            (true, _) => Sight::Lost,
            (false, true) => Sight::All(log.accesses.clone()),
            (false, false) => Sight::Same,
        }
    }

    /// Empties the log, for the next program.
    pub fn take(&self) -> Sight {
        let log = std::mem::take(&mut *locked(&self.log));
        if log.has_gaps {
            Sight::Lost
        } else {
            Sight::All(log.accesses)
        }
    }
}

fn locked(log: &Mutex<Log>) -> MutexGuard<'_, Log> {
    log.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The median cost of a look at a file, less the time that the log shows for it.
fn cost_of_call(log: &Mutex<Log>) -> Option<Overhead> {
    const CALLS: usize = 41;
    let (mut walls, mut cpus) = (Vec::new(), Vec::new());
    for _ in 0..CALLS {
        let stopwatch = Stopwatch::start();
        Path::new("/").metadata().ok()?;
        let times = stopwatch.elapsed();
        let logged = std::mem::take(&mut *locked(log)).time_taken_for_keeper;
        walls.push(times.wall - logged.as_secs_f64());
        cpus.push(times.cpu);
    }
    let median = |mut all: Vec<f64>| *all.select_nth_unstable_by(CALLS / 2, f64::total_cmp).1;
    Some(Overhead {
        seconds: median(walls),
        cpu_seconds: median(cpus),
    })
}

fn observe(listener: &Listener, log: &Mutex<Log>) {
    let keeper = std::process::id();
    while let Some(paused) = listener.next() {
        let started = Instant::now();
        let mut log = locked(log);
        if let Err(cause) = note(&paused, &mut log.accesses) {
            // The call itself will fail on a bad address, and a thread that is gone makes none.
            let is_harmless = [Errno::FAULT, Errno::SRCH, Errno::NOENT]
                .map(Some)
                .contains(&Errno::from_io_error(&cause));
            log.has_gaps |= !is_harmless;
        }
        // The keeper's own looks at `/proc` hold no program up.
        if paused.thread != keeper {
            log.pauses = log.pauses.wrapping_add(1);
            log.time_taken += started.elapsed();
        } else {
            log.time_taken_for_keeper += started.elapsed();
        }
        drop(log);
        if listener.resume(&paused).is_err() {
            // Before Linux 5.5 no call can be resumed.
            let _ = listener.refuse(&paused);
        }
    }
}

fn note(paused: &Paused, accesses: &mut Accesses) -> io::Result<()> {
    let Some(path) = path_of(paused)? else {
        return Ok(());
    };
    if NOT_FILES.iter().any(|folder| path.starts_with(folder)) && !path.starts_with("/dev/shm") {
        return Ok(());
    }
    let name = path.to_str().ok_or(io::ErrorKind::InvalidFilename)?;
    let access = accesses.entry(name.into()).or_default();
    if access.before.is_none() && !access.may_write {
        access.before = Stamp::of(&path);
    }
    match paused.call.purpose {
        Purpose::Open(flags) => note_opening(access, paused.arguments[flags] as i32),
        Purpose::OpenIndirectly(pointer) => {
            let mut flags = [0; size_of::<u64>()];
            paused.read(paused.arguments[pointer], &mut flags)?;
            note_opening(access, u64::from_ne_bytes(flags) as i32);
        }
        Purpose::Run => access.was_run = true,
        Purpose::Replace => access.may_write = true,
        Purpose::Look | Purpose::LookUnlessOpen(_) => {}
    }
    Ok(())
}

fn note_opening(access: &mut Access, flags: i32) {
    let mode = flags & libc::O_ACCMODE;
    access.was_read |= mode != libc::O_WRONLY && flags & (libc::O_TRUNC | libc::O_PATH) == 0;
    access.may_write |= mode != libc::O_RDONLY;
}

/// The whole path that a call names. `None` if it names none.
fn path_of(paused: &Paused) -> io::Result<Option<PathBuf>> {
    let mut buffer = [0; libc::PATH_MAX as usize];
    let length = paused.read(paused.arguments[paused.call.path], &mut buffer)?;
    let bytes = buffer[..length]
        .split(|&byte| byte == 0)
        .next()
        .unwrap_or_default();
    let path = Path::new(OsStr::from_bytes(bytes));
    if bytes.is_empty() || path.is_absolute() {
        return Ok((!bytes.is_empty()).then(|| path.into()));
    }
    let start = match paused
        .call
        .folder
        .map(|folder| paused.arguments[folder] as i32)
    {
        None | Some(libc::AT_FDCWD) => format!("/proc/{}/cwd", paused.thread),
        Some(descriptor) => format!("/proc/{}/fd/{descriptor}", paused.thread),
    };
    Ok(Some(std::fs::read_link(start)?.join(path)))
}
