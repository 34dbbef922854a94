//! The keeper's own side. It ends when the link does, which it does even if the harness is killed.

use std::io::{self, Read};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};

use super::family::Family;
use super::link::{Link, News, Order, Ready, Report, Started};
use super::memory::MemoryWatch;
use super::spawn::Spawning;
use super::usage::Usage;
use super::watchdog::Watchdog;

const SHORTEST_PAUSE: Duration = Duration::from_millis(10);
/// The pause after a look at a program is at least this many times as long as the look.
const PAUSE_PER_LOOK: u32 = 20;

/// The link comes as stdin.
pub fn serve_as_process() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
    // A signal to the whole process tree must not end the keeper before it has cleaned up.
    let is_signalled = Arc::default();
    for signal in [SIGHUP, SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&is_signalled))?;
    }
    let link = Link(io::stdin().as_fd().try_clone_to_owned()?.into());
    serve(link, is_signalled, None)
}

pub fn serve_as_thread(link: Link) -> io::Result<()> {
    // The keeper takes the children of its own thread for the program's, so it gets a new thread.
    let watchdog = Watchdog::start()?;
    let keeper =
        std::thread::Builder::new().spawn(|| serve(link, Arc::default(), Some(watchdog)))?;
    keeper.join().unwrap_or(Ok(()))
}

fn serve(link: Link, is_signalled: Arc<AtomicBool>, watchdog: Option<Watchdog>) -> io::Result<()> {
    let (exits, notifier) = UnixStream::pair()?;
    let handler = signal_hook::low_level::pipe::register(SIGCHLD, notifier)?;
    let mut life = Life {
        link,
        exits,
        is_signalled,
        watchdog,
    };
    let mut served = life.link.send(&Ready);
    while served.is_ok() {
        served = life.serve_one();
    }
    signal_hook::low_level::unregister(handler);
    Ok(())
}

struct Life {
    link: Link,
    /// Readable after a child has exited.
    exits: UnixStream,
    is_signalled: Arc<AtomicBool>,
    watchdog: Option<Watchdog>,
}

/// A program, and what is known of it so far.
struct Kept {
    family: Family,
    memory: MemoryWatch,
    usage: Usage,
    last_look: Instant,
    next_look: Instant,
}

impl Life {
    fn serve_one(&mut self) -> io::Result<()> {
        let mut streams = Vec::new();
        let Order::Launch(launch) = self.link.receive_with(&mut streams)? else {
            // It was about a program that had just ended.
            return Ok(());
        };
        let streams = streams.try_into().map_err(|_| Errno::MFILE.into());
        let spawning = match self.watchdog {
            Some(_) => Spawning::PosixSpawn,
            None => Spawning::Fork,
        };
        let family = match streams.and_then(|streams| spawning.start(&launch, streams)) {
            Ok(program) => Family::new(program),
            Err(cause) => {
                let number = cause.raw_os_error().unwrap_or(Errno::INVAL.raw_os_error());
                return self.link.send(&Started::Err(number));
            }
        };
        if let Some(watchdog) = &mut self.watchdog {
            watchdog.guard(Some(family.program));
        }
        let _ = self.link.send(&Started::Ok(family.program.as_raw_pid()));
        let mut kept = Kept {
            family,
            memory: MemoryWatch::new(launch.memory_mb, spawning),
            usage: Usage::default(),
            last_look: Instant::now(),
            next_look: Instant::now() + SHORTEST_PAUSE,
        };
        self.wait_for_end(&mut kept);
        kept.family.end();
        if let Some(watchdog) = &mut self.watchdog {
            watchdog.guard(None);
        }
        kept.memory.check_peak(kept.family.reaped_peak_bytes);
        self.link.send(&News::Ended(Report {
            status: kept.family.status.unwrap_or_default(),
            was_signalled: self.is_signalled.swap(false, Ordering::Relaxed),
            excess: kept.memory.excess,
            cpu_seconds: kept.family.reaped_cpu_time.as_secs_f64(),
            peak_bytes: kept.memory.peak_bytes(),
        }))
    }

    /// Returns once nothing of the program is left, or what is left is to be ended.
    fn wait_for_end(&mut self, kept: &mut Kept) {
        while kept.memory.excess.is_none() {
            let mut waits = [
                PollFd::new(&self.link.0, PollFlags::IN),
                PollFd::new(&self.exits, PollFlags::IN),
            ];
            let patience = kept.next_look.saturating_duration_since(Instant::now());
            let _ = poll(&mut waits, patience.try_into().ok().as_ref());
            let [has_order, has_exit] = waits.map(|wait| !wait.revents().is_empty());
            if has_exit {
                let _ = self.exits.read(&mut [0; 64]);
            }

            let had_exited = kept.family.status.is_some();
            kept.family.reap();
            if kept.family.is_gone() {
                return;
            }
            if kept.family.status.is_some() && !had_exited {
                let _ = self.link.send(&News::Exited);
            }
            let order = has_order.then(|| self.link.receive());
            match order {
                None | Some(Ok(Order::Measure)) => {}
                Some(Ok(Order::Terminate)) => kept.family.terminate(),
                Some(_) => return,
            }
            let is_asked = matches!(order, Some(Ok(Order::Measure)));
            if is_asked || Instant::now() >= kept.next_look {
                kept.look();
            }
            if is_asked && kept.memory.excess.is_none() {
                let _ = self.link.send(&News::Usage(kept.usage));
            }
        }
    }
}

impl Kept {
    fn look(&mut self) {
        let started = Instant::now();
        let members = self.family.members();
        let elapsed = (started - self.last_look).as_secs_f64();
        self.usage
            .update(&members, self.family.reaped_cpu_time.as_secs_f64(), elapsed);
        self.memory.check(&members);
        self.memory.check_peak(self.family.reaped_peak_bytes);
        self.usage.peak_bytes = self.memory.peak_bytes();
        self.last_look = started;
        self.next_look = Instant::now() + SHORTEST_PAUSE.max(started.elapsed() * PAUSE_PER_LOOK);
    }
}
