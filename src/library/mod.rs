//! The closed list of games, and the library's own types, which put all the stages together.

mod experiment;
mod games;
mod results;
mod solvers;

pub use experiment::Experiment;
pub use games::Listed;
pub use results::{CompareOptions, Results};
pub use solvers::Solvers;
