//! Pausing at each system call that names a file, through Linux's seccomp notifications.
//!
//! A filter is passed on to children, so one on the keeper's main thread covers all its programs.

use std::ffi::{c_long, c_ulong};
use std::io;
use std::mem::offset_of;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};

use libc::{seccomp_data, sock_filter};
use rustix::event::{PollFd, PollFlags, poll};

/// Where a system call has its arguments.
#[derive(Clone, Copy)]
pub struct Call {
    number: c_long,
    /// The folder that the path starts from, unless that is the current one.
    pub folder: Option<usize>,
    pub path: usize,
    pub purpose: Purpose,
}

#[derive(Clone, Copy)]
pub enum Purpose {
    /// With the flags in this argument.
    Open(usize),
    /// With the flags at the start of a struct that this argument points to.
    OpenIndirectly(usize),
    Run,
    Replace,
    Look,
    /// As `Look`, unless this argument's flags make it a look at a file that is already open.
    LookUnlessOpen(usize),
}

const fn from_here(number: c_long, path: usize, purpose: Purpose) -> Call {
    Call {
        number,
        folder: None,
        path,
        purpose,
    }
}

const fn from_folder(number: c_long, folder: usize, purpose: Purpose) -> Call {
    Call {
        number,
        folder: Some(folder),
        path: folder + 1,
        purpose,
    }
}

const CALLS: &[Call] = &[
    from_folder(libc::SYS_openat, 0, Purpose::Open(2)),
    from_folder(libc::SYS_openat2, 0, Purpose::OpenIndirectly(2)),
    from_here(libc::SYS_execve, 0, Purpose::Run),
    from_folder(libc::SYS_execveat, 0, Purpose::Run),
    from_folder(libc::SYS_newfstatat, 0, Purpose::LookUnlessOpen(3)),
    from_folder(libc::SYS_statx, 0, Purpose::LookUnlessOpen(2)),
    from_folder(libc::SYS_faccessat, 0, Purpose::Look),
    from_folder(libc::SYS_readlinkat, 0, Purpose::Look),
    from_here(libc::SYS_chdir, 0, Purpose::Look),
    from_folder(libc::SYS_faccessat2, 0, Purpose::Look),
    from_folder(libc::SYS_renameat2, 2, Purpose::Replace),
    from_folder(RENAMEAT, 2, Purpose::Replace),
    from_folder(libc::SYS_symlinkat, 1, Purpose::Replace),
    #[cfg(target_arch = "x86_64")]
    from_here(libc::SYS_symlink, 1, Purpose::Replace),
    #[cfg(target_arch = "x86_64")]
    from_here(libc::SYS_open, 0, Purpose::Open(1)),
    #[cfg(target_arch = "x86_64")]
    from_here(libc::SYS_creat, 0, Purpose::Replace),
    #[cfg(target_arch = "x86_64")]
    from_here(libc::SYS_rename, 1, Purpose::Replace),
    #[cfg(target_arch = "x86_64")]
    from_here(libc::SYS_stat, 0, Purpose::Look),
    #[cfg(target_arch = "x86_64")]
    from_here(libc::SYS_lstat, 0, Purpose::Look),
    #[cfg(target_arch = "x86_64")]
    from_here(libc::SYS_access, 0, Purpose::Look),
    #[cfg(target_arch = "x86_64")]
    from_here(libc::SYS_readlink, 0, Purpose::Look),
];

// libc lacks these, or lacks them for one of the two processors.
const IS_ARM: bool = cfg!(target_arch = "aarch64");
const RENAMEAT: c_long = if IS_ARM { 38 } else { 264 };
const NATIVE_ARCHITECTURE: u32 = if IS_ARM { 0xc000_00b7 } else { 0xc000_003e };
const SYNC_WAKE_UP: c_ulong = 1;

/// A thread that waits in one of the calls.
pub struct Paused {
    id: u64,
    pub thread: u32,
    pub call: Call,
    pub arguments: [u64; 6],
}

pub struct Listener(OwnedFd);

impl Listener {
    /// From now on the calling thread, and all that it starts, pause for the listener.
    pub fn install() -> io::Result<Self> {
        let mut filter = filter();
        let program = libc::sock_fprog {
            len: filter.len() as u16,
            filter: filter.as_mut_ptr(),
        };
        // SAFETY: both calls only read their arguments, and the descriptor is new.
        let install = |flags: c_ulong| unsafe {
            libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
            let mode = libc::SECCOMP_SET_MODE_FILTER;
            match libc::syscall(libc::SYS_seccomp, mode, flags, &raw const program) {
                ..0 => Err(io::Error::last_os_error()),
                descriptor => Ok(Self(OwnedFd::from_raw_fd(descriptor as i32))),
            }
        };
        // Without SPEC_ALLOW, some kernels slow a filtered program down to guard against Spectre.
        let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
        // From Linux 5.19, a signal need not cut a pause short.
        let listener = install(flags | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV)
            .or_else(|_| install(flags))?;
        // From Linux 6.6, the paused thread can hand over its core, which is much quicker.
        // SAFETY: this request takes a number.
        unsafe {
            libc::ioctl(
                listener.0.as_raw_fd(),
                libc::SECCOMP_IOCTL_NOTIF_SET_FLAGS,
                SYNC_WAKE_UP,
            )
        };
        Ok(listener)
    }

    /// Waits for the next pause. `None` once no thread has the filter.
    pub fn next(&self) -> Option<Paused> {
        loop {
            // This fails if the paused thread is killed first.
            if let Ok(paused) = self.receive() {
                return Some(paused);
            }
            let mut wait = [PollFd::new(&self.0, PollFlags::IN)];
            if poll(&mut wait, None).is_ok() && wait[0].revents().contains(PollFlags::HUP) {
                return None;
            }
        }
    }

    fn receive(&self) -> io::Result<Paused> {
        // SAFETY: the kernel wants the struct zeroed, and fills it in.
        let notice = unsafe {
            let mut notice: libc::seccomp_notif = std::mem::zeroed();
            if libc::ioctl(
                self.0.as_raw_fd(),
                libc::SECCOMP_IOCTL_NOTIF_RECV,
                &raw mut notice,
            ) < 0
            {
                return Err(io::Error::last_os_error());
            }
            notice
        };
        let is_made = |call: &&Call| call.number == c_long::from(notice.data.nr);
        Ok(Paused {
            id: notice.id,
            thread: notice.pid,
            call: *CALLS
                .iter()
                .find(is_made)
                .expect("the filter pauses at no other call"),
            arguments: notice.data.args,
        })
    }

    /// Lets the call go on as if nothing had happened.
    pub fn resume(&self, paused: &Paused) -> io::Result<()> {
        let flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
        self.answer(libc::seccomp_notif_resp {
            id: paused.id,
            val: 0,
            error: 0,
            flags,
        })
    }

    pub fn refuse(&self, paused: &Paused) -> io::Result<()> {
        self.answer(libc::seccomp_notif_resp {
            id: paused.id,
            val: 0,
            error: -libc::ENOSYS,
            flags: 0,
        })
    }

    fn answer(&self, answer: libc::seccomp_notif_resp) -> io::Result<()> {
        // SAFETY: the kernel only reads the struct.
        match unsafe {
            libc::ioctl(
                self.0.as_raw_fd(),
                libc::SECCOMP_IOCTL_NOTIF_SEND,
                &raw const answer,
            )
        } {
            ..0 => Err(io::Error::last_os_error()),
            _ => Ok(()),
        }
    }
}

impl Paused {
    /// Fills `buffer` from the thread's memory, as far as that reaches. Returns how far.
    pub fn read(&self, address: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let local = libc::iovec {
            iov_base: buffer.as_mut_ptr().cast(),
            iov_len: buffer.len(),
        };
        let remote = libc::iovec {
            iov_base: address as *mut _,
            iov_len: buffer.len(),
        };
        // SAFETY: only `buffer` is written to.
        let count = unsafe { libc::process_vm_readv(self.thread as i32, &local, 1, &remote, 1, 0) };
        usize::try_from(count).map_err(|_| io::Error::last_os_error())
    }
}

/// A BPF program that pauses at [`CALLS`] and allows all else.
fn filter() -> Vec<sock_filter> {
    let instruction = |code: u32, k: u32, jt: u8, jf: u8| sock_filter {
        code: code as u16,
        jt,
        jf,
        k,
    };
    let load = |offset: usize| instruction(libc::BPF_LD | libc::BPF_ABS, offset as u32, 0, 0);
    let skip_if_equal = |value, count| instruction(libc::BPF_JMP | libc::BPF_JEQ, value, count, 0);
    let skip_unless_equal =
        |value, count| instruction(libc::BPF_JMP | libc::BPF_JEQ, value, 0, count);
    let skip_unless_set = |bit, count| instruction(libc::BPF_JMP | libc::BPF_JSET, bit, 0, count);
    let allow = instruction(libc::BPF_RET, libc::SECCOMP_RET_ALLOW, 0, 0);
    let pause = instruction(libc::BPF_RET, libc::SECCOMP_RET_USER_NOTIF, 0, 0);

    let mut filter = vec![
        load(offset_of!(seccomp_data, arch)),
        skip_if_equal(NATIVE_ARCHITECTURE, 1),
        allow,
        load(offset_of!(seccomp_data, nr)),
    ];
    for call in CALLS {
        let verdict = match call.purpose {
            Purpose::LookUnlessOpen(flags) => vec![
                load(offset_of!(seccomp_data, args) + flags * size_of::<u64>()),
                skip_unless_set(libc::AT_EMPTY_PATH as u32, 1),
                allow,
                pause,
            ],
            _ => vec![pause],
        };
        filter.push(skip_unless_equal(call.number as u32, verdict.len() as u8));
        filter.extend(verdict);
    }
    filter.push(allow);
    filter
}
