//! A small process between the harness and a program, which lets nothing outlive the trial.
//!
//! The keeper is the program's parent, and adopts whatever the program orphans. It holds one end
//! of a socket, the link. When the program exits or the link closes, as it does even if the
//! harness is killed, the keeper kills all that is left, sends the program's exit status down the
//! link, and exits.
//!
//! The keeper is a fork of a process with threads, so it may not allocate or lock. It calls libc
//! only for what rustix lacks.

use std::io;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags};
use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions, WaitOptions};
use rustix::stdio::{dup2_stdin, stdin};

/// Starts a program under a keeper. Returns the keeper, which has the program's pipes, and the
/// link.
pub fn spawn(mut command: Command) -> io::Result<(Child, UnixStream)> {
    let (link, far_end) = UnixStream::pair()?;
    // In a group of its own, the keeper is spared the terminal's Ctrl-C, which would leave the
    // program behind.
    command.process_group(0);
    // SAFETY: `fork_program` makes only system calls that are safe after a fork.
    unsafe { command.pre_exec(move || fork_program(&far_end)) };
    Ok((command.spawn()?, link))
}

/// The child returns and goes on to become the program; the parent stays as its keeper.
fn fork_program(link: &UnixStream) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    let _ = process::set_child_subreaper(Some(process::getpid()));
    // SAFETY: the process has one thread.
    let forked = unsafe { libc::fork() };
    if forked < 0 {
        return Err(io::Error::last_os_error());
    }
    match Pid::from_raw(forked) {
        None => Ok(process::setpgid(None, None)?),
        Some(program) => keep(program, link),
    }
}

fn keep(program: Pid, link: &UnixStream) -> ! {
    extern "C" fn wake(_: libc::c_int) {}

    let _ = dup2_stdin(link);
    close_all_but_stdin();
    set_handler(libc::SIGPIPE, libc::SIG_IGN);
    set_handler(libc::SIGCHLD, wake as extern "C" fn(_) as _);
    wait_for_exit_or_closed_link(program);
    set_handler(libc::SIGCHLD, libc::SIG_DFL);

    let _ = process::kill_process_group(program, Signal::KILL);
    let _ = process::kill_process(program, Signal::KILL);
    let reaped = process::waitpid(Some(program), WaitOptions::empty());
    while kill_adopted() && process::wait(WaitOptions::empty()).is_ok() {}

    if let Ok(Some((_, status))) = reaped {
        let _ = rustix::io::write(stdin(), &status.as_raw().to_ne_bytes());
    }
    signal_hook::low_level::exit(0)
}

/// The program is left unreaped, so that its number cannot pass to another process.
fn wait_for_exit_or_closed_link(program: Pid) {
    /// SIGCHLD cuts a wait short. This only bounds the delay when it comes just before one.
    const RECHECK: Timespec = Timespec {
        tv_sec: 0,
        tv_nsec: 10_000_000,
    };
    let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    while !matches!(process::waitid(WaitId::Pid(program), peek), Ok(Some(_))) {
        let link = PollFd::from_borrowed_fd(stdin(), PollFlags::IN);
        if poll(&mut [link], Some(&RECHECK)) == Ok(1) {
            return;
        }
    }
}

fn set_handler(signal: libc::c_int, handler: libc::sighandler_t) {
    // SAFETY: the only function that the keeper installs does nothing.
    unsafe { libc::signal(signal, handler) };
}

/// Lets go of the program's pipes, and of every file and lock of the harness.
fn close_all_but_stdin() {
    // SAFETY: the keeper uses no descriptor but 0 from here on.
    unsafe {
        #[cfg(target_os = "linux")]
        if libc::syscall(libc::SYS_close_range, 1, libc::c_uint::MAX, 0) == 0 {
            return;
        }
        for descriptor in 1..libc::sysconf(libc::_SC_OPEN_MAX).clamp(256, 1 << 16) {
            libc::close(descriptor as libc::c_int);
        }
    }
}

/// Kills the adopted processes, which Linux lists. Says whether there were any.
fn kill_adopted() -> bool {
    let mut list = [0u8; 4096];
    let length = rustix::fs::open(c"/proc/thread-self/children", OFlags::RDONLY, Mode::empty())
        .and_then(|file| rustix::io::read(file, &mut list))
        .unwrap_or(0);
    // Each number ends in a space, so one that the buffer cut off is left for the next call.
    let text = str::from_utf8(&list[..length]).unwrap_or_default();
    let (whole, _) = text.rsplit_once(' ').unwrap_or_default();
    for number in whole.split(' ') {
        if let Some(child) = number.parse().ok().and_then(Pid::from_raw) {
            let _ = process::kill_process(child, Signal::KILL);
        }
    }
    length > 0
}
