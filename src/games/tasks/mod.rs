//! Any program on any problem: a trial runs a command on an instance or a seed, and reads the
//! objective from what it prints.

mod domain;
mod engine;
mod instances;
mod judge;
mod output;
pub(crate) mod record;
mod report;
mod section;

pub(crate) use domain::Tasks;
