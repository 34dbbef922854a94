//! An experiment harness and benchmark suite for 2048 and Tile-Slider solvers.
//!
//! Most people need only the `harness` command. The library is for three things:
//!
//! - **Your own solver in Rust.** Implement [`game2048::Solver`] or [`slider::Solver`], add it to
//!   [`Solvers`], and hand those to [`main`]. `examples/own_solver.rs` is a whole program.
//! - **Running experiments, and reading, comparing and verifying their results:** [`Experiment`]
//!   and [`Results`].
//! - **The rules:** [`game2048::Board`], [`game2048::Game`] and [`slider::Puzzle`].
#![warn(missing_docs)]

// Unit tests check the invariants in a release build too, which saves building the crate again.
#[cfg(test)]
macro_rules! debug_assert {
    ($($argument:tt)*) => { assert!($($argument)*) };
}
#[cfg(test)]
macro_rules! debug_assert_eq {
    ($($argument:tt)*) => { assert_eq!($($argument)*) };
}

mod analysis;
mod cli;
mod collection;
mod domain;
mod error;
mod experiment;
mod external;
mod files;
mod games;
mod helper;
#[doc(hidden)]
pub mod internal;
mod library;
mod privacy;
mod report;
mod runner;
mod search;
mod sheet;
mod stats;
mod store;
#[cfg(test)]
mod testing;
mod words;

pub use analysis::{Comparison, Verdict, Verification};
pub use cli::main;
pub use domain::{Outcome, Row};
pub use error::{Error, Result};
pub use games::game2048::record::Game2048Record;
pub use games::slider::record::SliderRecord;
pub use games::tasks::record::TaskRecord;
pub use games::{game2048, slider};
pub use library::{CompareOptions, Experiment, Results, Solvers};
/// The version of polars whose frames [`Results::table`] gives.
pub use polars;
pub use runner::RunOptions;
pub use search::{Cancel, Context, Description, Direction, Param, Params, Stop};
