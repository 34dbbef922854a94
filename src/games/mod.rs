//! A folder for each game. `library/games.rs` lists them.

pub mod game2048;
pub mod slider;
pub mod tasks;
#[cfg(test)]
pub mod toy;

/// Does some fixed work for a benchmark, and returns the nodes that it expanded.
pub type Workload = Box<dyn FnMut() -> u64>;
