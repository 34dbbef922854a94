//! An outside program: its command, its process, its limits and its output.

mod adapter;
mod arrivals;
mod command;
mod dialogue;
mod executable;
mod feed;
mod idle;
mod keeper;
mod named;
mod names;
mod paths;
mod process;
mod program;
pub mod reply;
mod scratch;
mod stream;
mod surroundings;
mod timing;
mod versions;
mod watched;

use std::sync::LazyLock;
use std::time::Duration;

use rustix::process::{Resource, getrlimit};

pub use self::adapter::{PythonCall, Target};
pub use self::command::Placeholders;
pub use self::dialogue::{Dialogue, json_line};
use self::keeper::Keeper;
pub use self::keeper::{SUBCOMMAND as KEEPER_SUBCOMMAND, serve_as_process as serve_as_keeper};
pub use self::named::FileList;
pub use self::names::{ANY_NAME, Stems, shape};
pub use self::paths::is_source;
pub use self::process::Process;
pub use self::program::{Ended, Isolation, Life, Observed, Program, Request, Runs, Start};
pub use self::scratch::{Scratch, check_temporary_folder};
pub use self::surroundings::{Folders, Outputs, Surroundings};
pub use self::versions::{Builds, Checkout, Commit, Repository, short};
pub use self::watched::{Guard, Stamp, Watched, hash};
use crate::search::Limits;

/// The name that experiments give as an outside program's `solver`.
pub const SOLVER: &str = "external";
/// The same for a Python function.
pub const PYTHON: &str = "python";
/// Raised whenever a protocol changes what a program is sent, or what a right answer scores.
pub const VERSION: u32 = 1;
/// Without a limit on `seconds`, a program that is silent for this long is taken to hang.
pub const PATIENCE: Duration = Duration::from_secs(60);
/// Time to save a log, once a program's input has ended.
const GRACE: Duration = Duration::from_millis(250);
/// A program that hangs must not take the sweep with it. Its keeper guards the machine's memory.
pub const DEFAULT_LIMITS: Limits = Limits {
    threads: None,
    states: None,
    seconds: Some(PATIENCE.as_secs_f64()),
    memory_mb: None,
    move_seconds: None,
    startup_seconds: None,
    cpu_seconds: None,
};

fn cores() -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    *CORES
}

/// How many programs can run at once within the limit on open files.
pub fn most_at_once() -> usize {
    /// A link, both ends of three pipes for a moment, a scratch folder's lock and a file to read.
    const PER_PROGRAM: u64 = 9;
    /// For each of those, a lasting one may be waiting, with a link and three pipes.
    const PER_IDLE: u64 = 4;
    const RESERVED: u64 = 24;
    let limit = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
    (limit.saturating_sub(RESERVED) / (PER_PROGRAM + PER_IDLE)).max(1) as usize
}

/// How many lasting processes can wait for their next trial.
pub fn most_idle() -> usize {
    idle::Capacity::get().processes
}

/// Ends the lasting processes, and those that were kept for starting programs.
pub fn release() {
    idle::end_all();
    Keeper::end_all_idle();
}
