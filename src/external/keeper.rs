//! A small process between the harness and a program, which sees to it that nothing outlives the trial.
//!
//! The keeper is the program's parent, and adopts whatever the program orphans. It holds one end of a socket, the
//! leash. When the program exits or the leash drops, as it does even if the harness is killed, the keeper kills all
//! that is left, sends the program's exit status down the leash, and exits.
//!
//! The keeper is a fork of a process with threads, so it may not allocate or lock: it makes bare system calls.

use std::io;
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

use libc::{c_int, pid_t};

/// Starts a program under a keeper. Returns the keeper, which has the program's pipes, and the leash.
pub fn spawn(mut command: Command) -> io::Result<(Child, UnixStream)> {
    let (leash, far_end) = UnixStream::pair()?;
    // In a group of its own, the keeper is spared the terminal's Ctrl-C, which would leave the program behind.
    command.process_group(0);
    // SAFETY: `split` makes only system calls that are safe after a fork.
    unsafe { command.pre_exec(move || split(far_end.as_raw_fd())) };
    Ok((command.spawn()?, leash))
}

/// Forks. The child returns and goes on to become the program; the parent stays as its keeper.
fn split(leash: RawFd) -> io::Result<()> {
    // SAFETY: these calls take no pointers, and the process has one thread.
    unsafe {
        #[cfg(target_os = "linux")]
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong);
        match libc::fork() {
            -1 => Err(io::Error::last_os_error()),
            0 if libc::setpgid(0, 0) == 0 => Ok(()),
            0 => Err(io::Error::last_os_error()),
            program => keep(program, leash),
        }
    }
}

fn keep(program: pid_t, leash: RawFd) -> ! {
    extern "C" fn wake(_: c_int) {}
    /// The signal cuts a wait short. This only bounds the delay when it comes just before one.
    const RECHECK_MS: c_int = 10;

    // SAFETY: every pointer is to a live local of the type and size that its call expects.
    unsafe {
        libc::dup2(leash, 0);
        close_all_but_stdin();
        libc::signal(libc::SIGPIPE, libc::SIG_IGN);
        libc::signal(
            libc::SIGCHLD,
            wake as extern "C" fn(c_int) as libc::sighandler_t,
        );
        loop {
            // The program is not reaped yet, so its number cannot pass to another process before the kill.
            let mut exited: libc::siginfo_t = std::mem::zeroed();
            libc::waitid(
                libc::P_PID,
                program as libc::id_t,
                &mut exited,
                libc::WEXITED | libc::WNOHANG | libc::WNOWAIT,
            );
            let mut leash = libc::pollfd {
                fd: 0,
                events: libc::POLLIN,
                revents: 0,
            };
            if exited.si_pid() != 0 || libc::poll(&mut leash, 1, RECHECK_MS) > 0 {
                break;
            }
        }
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        libc::kill(-program, libc::SIGKILL);
        libc::kill(program, libc::SIGKILL);
        let mut status: c_int = 0;
        libc::waitpid(program, &mut status, 0);
        while kill_children() && libc::wait(std::ptr::null_mut()) > 0 {}
        libc::write(0, (&raw const status).cast(), size_of::<c_int>());
        libc::_exit(0)
    }
}

/// Lets go of the program's pipes, and of every file and lock of the harness.
fn close_all_but_stdin() {
    // SAFETY: the keeper uses no descriptor but 0 from here on.
    unsafe {
        #[cfg(target_os = "linux")]
        if libc::syscall(libc::SYS_close_range, 1, libc::c_uint::MAX, 0) == 0 {
            return;
        }
        for descriptor in 1..libc::sysconf(libc::_SC_OPEN_MAX).clamp(256, 1 << 16) as c_int {
            libc::close(descriptor);
        }
    }
}

/// Kills the adopted processes, which Linux lists. Says whether there were any.
fn kill_children() -> bool {
    let mut list = [0u8; 4096];
    // SAFETY: the path ends in a NUL, and `list` has the length that is passed.
    let length = unsafe {
        let file = libc::open(c"/proc/thread-self/children".as_ptr(), libc::O_RDONLY);
        let length = libc::read(file, list.as_mut_ptr().cast(), list.len());
        libc::close(file);
        length.max(0) as usize
    };
    // Each number ends in a space, so one that the buffer cut off is left for the next round.
    let numbers = list[..length]
        .split_inclusive(|&byte| byte == b' ')
        .filter_map(|word| word.strip_suffix(b" "));
    for child in numbers.filter_map(|digits| str::from_utf8(digits).ok()?.parse::<pid_t>().ok()) {
        // SAFETY: the call takes no pointers, and an unreaped child's number is still its own.
        unsafe { libc::kill(child, libc::SIGKILL) };
    }
    length > 0
}
