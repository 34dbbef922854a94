//! What this package's own programs and benchmarks need. It is no part of the library's interface
//! and may change.

pub use crate::analysis::benchmarks::{Notes, Quality, home as criterion_home};
pub use crate::cli::game2048::assignment::main as main_2048;
pub use crate::games::Workload;
pub use crate::games::game2048::workloads::{
    appraising, appraising_on_each_instruction_set, looked_up_boards, prepare, scores, train,
};
pub use crate::games::slider::workloads::{Solved, puzzles, solving};
use crate::runner::{instruction_set, processor};

/// The processor, and the vector instructions that are used on it.
pub fn machine() -> String {
    format!("{}, with {}", processor(), instruction_set())
}
