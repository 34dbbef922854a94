//! Starting a program so that its peak memory is its own.
//!
//! Linux counts the memory that a process held before `exec` towards its peak. A child of
//! `posix_spawn` shares all of its parent's until then. A child of `fork` holds only the pages that
//! its parent has written to, which in a keeper's own process are about 4 MiB.

use std::collections::BTreeMap;
use std::ffi::{CString, OsStr, OsString};
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::process::Pid;

use super::link::Launch;

#[derive(Clone, Copy, PartialEq)]
pub enum Spawning {
    Fork,
    /// For a keeper on a thread, since to fork the whole harness would add to the program's time.
    PosixSpawn,
}

impl Spawning {
    /// The program leads a new process group.
    pub fn start(self, launch: &Launch, [stdin, stdout, stderr]: [OwnedFd; 3]) -> io::Result<Pid> {
        let mut command = Command::new(&launch.executable);
        command
            .arg0(&launch.arguments[0])
            .args(&launch.arguments[1..])
            .envs(launch.variables.iter().cloned())
            .current_dir(&launch.folder)
            .process_group(0)
            .stdin(stdin)
            .stdout(stdout)
            .stderr(stderr);
        if self == Self::Fork {
            let exec = Exec::new(launch)?;
            // SAFETY: `call` allocates nothing and takes no lock.
            unsafe { command.pre_exec(move || Err(exec.call())) };
        }
        Ok(Pid::from_child(&command.spawn()?))
    }
}

/// A call of `execve`. After a fork, `Command` would call `execvp`, which hands a file of the wrong
/// format to a shell in place of failing.
struct Exec {
    executable: CString,
    arguments: CStrings,
    variables: CStrings,
}

impl Exec {
    fn new(launch: &Launch) -> io::Result<Self> {
        let own = launch.variables.iter().cloned();
        let own = own.map(|(name, value)| (OsString::from(name), value));
        let variables: BTreeMap<_, _> = std::env::vars_os().chain(own).collect();
        let assignment = |(name, value)| [name, value].join(OsStr::new("="));
        Ok(Self {
            executable: CString::new(launch.executable.as_bytes())?,
            arguments: CStrings::new(launch.arguments.iter().cloned())?,
            variables: CStrings::new(variables.into_iter().map(assignment))?,
        })
    }

    /// Returns only if it fails.
    fn call(&self) -> io::Error {
        // SAFETY: each list ends in a null pointer, and its other pointers are to live C strings.
        unsafe {
            libc::execve(
                self.executable.as_ptr(),
                self.arguments.addresses.as_ptr().cast(),
                self.variables.addresses.as_ptr().cast(),
            )
        };
        io::Error::last_os_error()
    }
}

struct CStrings {
    _strings: Vec<CString>,
    /// Of each string, and then 0.
    addresses: Vec<usize>,
}

impl CStrings {
    fn new(words: impl Iterator<Item = OsString>) -> io::Result<Self> {
        let strings = words.map(|word| CString::new(word.as_bytes()));
        let strings: Vec<CString> = strings.collect::<Result<_, _>>()?;
        let addresses = strings.iter().map(|own| own.as_ptr().expose_provenance());
        Ok(Self {
            addresses: addresses.chain([0]).collect(),
            _strings: strings,
        })
    }
}
