//! Starting a program in a process group of its own.

use std::io;
use std::os::fd::OwnedFd;

use rustix::process::Pid;

use super::link::Launch;

/// With these as its stdin, stdout and stderr.
#[cfg(any(test, not(target_os = "linux")))]
pub fn spawn_plainly(launch: &Launch, [stdin, stdout, stderr]: [OwnedFd; 3]) -> io::Result<Pid> {
    use std::os::unix::process::CommandExt;
    let mut command = std::process::Command::new(&launch.executable);
    command
        .args(&launch.arguments)
        .envs(launch.variables.iter().cloned())
        .current_dir(&launch.folder)
        .process_group(0);
    command.stdin(stdin).stdout(stdout).stderr(stderr);
    command.spawn().map(|child| Pid::from_child(&child))
}

#[cfg(not(target_os = "linux"))]
pub use spawn_plainly as spawn;

#[cfg(target_os = "linux")]
pub use self::linux::spawn;

/// The standard library's way resets every signal, in 120 system calls that take a tenth of a
/// small program's life. A keeper's own handlers do no harm, and `execve` removes them.
#[cfg(target_os = "linux")]
mod linux {
    use std::collections::BTreeMap;
    use std::ffi::{CString, OsStr, c_char, c_int, c_void};
    use std::os::fd::AsRawFd;
    use std::os::unix::ffi::OsStrExt;
    use std::sync::LazyLock;

    use rustix::process::{WaitOptions, waitpid};

    use super::*;

    /// All that the child needs, since it must not allocate.
    struct Plan {
        folder: *const c_char,
        arguments: *const *const c_char,
        variables: *const *const c_char,
        streams: [c_int; 3],
        /// Set by the child if it fails.
        error: c_int,
    }

    /// The streams must be above 2, as they are in a process that has its own three.
    pub fn spawn(launch: &Launch, streams: [OwnedFd; 3]) -> io::Result<Pid> {
        let words = [&launch.executable].into_iter().chain(&launch.arguments);
        let words = words
            .map(|word| CString::new(word.as_bytes()))
            .collect::<Result<Vec<_>, _>>()?;
        let own = BTreeMap::from_iter(launch.variables.iter().cloned());
        let own_lines = own
            .iter()
            .map(|(name, value)| CString::new(format!("{name}={value}")));
        let own_lines = own_lines.collect::<Result<Vec<_>, _>>()?;
        let inherited = INHERITED.iter().filter(|(name, _)| !own.contains_key(name));
        let variables = pointers(inherited.map(|(_, line)| line).chain(&own_lines));
        let (arguments, folder) = (pointers(&words), CString::new(launch.folder.as_bytes())?);
        let mut plan = Plan {
            folder: folder.as_ptr(),
            arguments: arguments.as_ptr(),
            variables: variables.as_ptr(),
            streams: streams.each_ref().map(AsRawFd::as_raw_fd),
            error: 0,
        };
        let mut stack = Vec::<u128>::with_capacity(4096);
        let stack_top = stack.spare_capacity_mut().as_mut_ptr_range().end;
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: this thread waits until the child has left this memory, so the plan, all that it
        // points to and the stack outlive their use.
        let number = unsafe {
            libc::clone(
                become_program,
                stack_top.cast(),
                flags,
                (&raw mut plan).cast(),
            )
        };
        let child = Pid::from_raw(number.max(0)).ok_or_else(io::Error::last_os_error)?;
        if plan.error == 0 {
            return Ok(child);
        }
        let _ = rustix::io::retry_on_intr(|| waitpid(Some(child), WaitOptions::empty()));
        Err(io::Error::from_raw_os_error(plan.error))
    }

    /// Each of the keeper's variables: its name, and its line.
    static INHERITED: LazyLock<Vec<(String, CString)>> = LazyLock::new(|| {
        let variable = |(name, value): (std::ffi::OsString, std::ffi::OsString)| {
            let line = [&*name, &*value].join(OsStr::new("="));
            Some((
                name.to_string_lossy().into(),
                CString::new(line.as_bytes()).ok()?,
            ))
        };
        std::env::vars_os().filter_map(variable).collect()
    });

    /// With a null at the end.
    fn pointers<'a>(texts: impl IntoIterator<Item = &'a CString>) -> Vec<*const c_char> {
        let all = texts.into_iter().map(|text| text.as_ptr());
        all.chain([std::ptr::null()]).collect()
    }

    extern "C" fn become_program(plan: *mut c_void) -> c_int {
        // SAFETY: `spawn` passes a live plan, and these calls are safe between a clone and an exec.
        unsafe {
            let plan = &mut *plan.cast::<Plan>();
            let is_ready = libc::setpgid(0, 0) == 0
                && libc::chdir(plan.folder) == 0
                && (0..)
                    .zip(plan.streams)
                    .all(|(place, stream)| libc::dup2(stream, place) == place);
            if is_ready {
                libc::execve(*plan.arguments, plan.arguments, plan.variables);
            }
            plan.error = *libc::__errno_location();
            libc::_exit(127)
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs::File;

    use proptest::prelude::*;
    use rustix::process::{WaitOptions, waitpid};

    use super::*;
    use crate::testing::seeded;

    type Spawn = fn(&Launch, [OwnedFd; 3]) -> io::Result<Pid>;

    fn printed_by(spawn: Spawn, launch: &Launch) -> Result<String, io::ErrorKind> {
        let (reader, writer) = io::pipe().unwrap();
        let null = || OwnedFd::from(File::open("/dev/null").unwrap());
        let child = spawn(launch, [null(), writer.into(), null()]).map_err(|cause| cause.kind())?;
        waitpid(Some(child), WaitOptions::empty()).unwrap();
        Ok(io::read_to_string(reader).unwrap())
    }

    proptest! {
        #![proptest_config(seeded(40))]

        #[test]
        fn a_program_starts_as_the_standard_library_would_start_it(
            executable in "/bin/sh|/bin/sh|/bin/sh|/absent|/",
            folder in "/|/usr|/absent",
            word in "[ -~é]{0,5}",
            variables in prop::collection::vec(("HOME|OWN", "[ -~é]{0,5}"), 0..4),
        ) {
            let script = "echo \"$0|$PWD|$HOME|$OWN|$PATH\"; kill -0 -$$ && echo leads its group";
            let launch = Launch {
                executable: executable.into(),
                arguments: vec!["-c".into(), script.into(), word.into()],
                folder: folder.into(),
                variables,
                memory_mb: None,
            };
            prop_assert_eq!(printed_by(spawn, &launch), printed_by(spawn_plainly, &launch));
        }
    }
}
