//! An outside program: its command, its process and the files that it is made of.

mod command;
mod keeper;
mod memory;
mod process;
mod program;
mod sources;
mod watched;

pub use process::{Observed, Process};
pub use program::{Program, Request, Scratch};
pub use watched::Watched;

use crate::search::Limits;

/// The name that experiments give as an outside program's `solver`.
pub const SOLVER: &str = "external";
/// Raised whenever a protocol changes what a program is sent or how its answer is judged.
pub const VERSION: u32 = 1;
/// A program that hangs or eats memory must not take the sweep with it.
pub const DEFAULT_LIMITS: Limits = Limits {
    states: None,
    seconds: Some(60.0),
    memory_mb: Some(1024),
};
