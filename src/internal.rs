//! What this package's own programs and benchmarks need. It is no part of the library's interface
//! and may change.

pub use crate::cli::game2048::assignment::main as main_2048;
pub use crate::games::Workload;
pub use crate::games::game2048::workloads::{
    appraising, appraising_on_each_instruction_set, train,
};
pub use crate::games::slider::workloads::{puzzles, solving};
