//! Helper processes: this very executable, started again for one small job.
//!
//! A fork would copy the page tables of all the rows in memory, and slow every thread for a while.
//! A helper starts afresh. It takes over before `main`, so it works in any program that uses the
//! library.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

const ROLE_VARIABLE: &str = "HARNESS_HELPER";

/// Makes a function, which returns an exit code, the whole life of the helpers with some role.
macro_rules! define_helper {
    ($role:expr, $life:expr) => {
        #[used]
        #[cfg_attr(
            target_vendor = "apple",
            unsafe(link_section = "__DATA,__mod_init_func")
        )]
        #[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
        static BEFORE_MAIN: extern "C" fn() = {
            extern "C" fn take_over() {
                $crate::helper::take_over($role, $life);
            }
            take_over
        };
    };
}
pub(crate) use define_helper;

/// Must be called only before `main`.
pub fn take_over(role: &str, life: fn() -> i32) {
    if std::env::var_os(ROLE_VARIABLE).is_some_and(|asked| asked == role) {
        // SAFETY: before `main` there is one thread.
        unsafe { std::env::remove_var(ROLE_VARIABLE) };
        signal_hook::low_level::exit(life());
    }
}

/// Starts nothing yet. The helper prints nothing, and is spared the terminal's Ctrl-C.
pub fn command(role: &str) -> io::Result<Command> {
    // This name holds even after a rebuild has replaced the file.
    let executable = if cfg!(target_os = "linux") {
        "/proc/self/exe".into()
    } else {
        std::env::current_exe()?
    };
    let mut command = Command::new(executable);
    command
        .arg0(format!("harness-{role}"))
        .env(ROLE_VARIABLE, role);
    command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .process_group(0);
    Ok(command)
}
