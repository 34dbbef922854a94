//! Helper processes: this very executable, started again with a hidden subcommand.
//!
//! Only a program that hands its arguments to `harness::main` understands such a subcommand. One
//! that merely calls the library has no helpers, and their jobs are done in its own process.

use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};

static IS_UNDERSTOOD: AtomicBool = AtomicBool::new(false);

/// Says that this executable serves the hidden subcommands.
pub fn enable() {
    IS_UNDERSTOOD.store(true, Ordering::Relaxed);
}

/// Starts nothing yet. The helper prints nothing, and is spared the terminal's Ctrl-C.
pub fn command(subcommand: &str) -> Option<Command> {
    if !IS_UNDERSTOOD.load(Ordering::Relaxed) {
        return None;
    }
    // This name holds even after a rebuild has replaced the file.
    let executable = if cfg!(target_os = "linux") {
        "/proc/self/exe".into()
    } else {
        std::env::current_exe().ok()?
    };
    let mut command = Command::new(executable);
    command.arg0("harness").arg(subcommand).process_group(0);
    command.stdout(Stdio::null()).stderr(Stdio::null());
    Some(command)
}
