//! An outside program: its command, its process and the files that it uses.

mod access;
mod command;
mod executable;
mod keeper;
mod process;
mod program;
mod scratch;
mod sources;
mod stream;
mod used;
mod watched;

use std::time::Duration;

use rustix::process::{Resource, getrlimit};

use self::keeper::Keeper;
pub use self::process::Process;
pub use self::program::{Observed, Program, Request, Start};
pub use self::scratch::{Scratch, check_temporary_folder};
pub use self::used::UsedFiles;
pub use self::watched::{Guard, Watched};
use crate::search::Limits;

/// The name that experiments give as an outside program's `solver`.
pub const SOLVER: &str = "external";
/// Raised whenever a protocol changes what a program is sent or how its answer is judged.
pub const VERSION: u32 = 1;
/// Without a limit on `seconds`, a program that is silent for this long is taken to hang.
pub const PATIENCE: Duration = Duration::from_secs(60);
/// A program that hangs or eats memory must not take the sweep with it.
pub const DEFAULT_LIMITS: Limits = Limits {
    states: None,
    seconds: Some(PATIENCE.as_secs_f64()),
    memory_mb: Some(1024),
};

/// Whether the files that programs use can be seen here, or must be guessed.
pub fn can_observe() -> bool {
    Keeper::take().is_ok_and(|keeper| keeper.can_observe)
}

/// How many programs can run at once within the limit on open files.
pub fn most_at_once() -> usize {
    /// A link, both ends of three pipes for a moment, a scratch folder's lock and a file to read.
    const PER_PROGRAM: u64 = 9;
    const RESERVED: u64 = 24;
    let limit = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
    (limit.saturating_sub(RESERVED) / PER_PROGRAM).max(1) as usize
}

/// Ends the processes that were kept for starting programs.
pub fn release() {
    Keeper::end_all_idle();
}
