//! Any program on any problem: a trial runs a command on an instance or a seed, and reads the
//! objective from what it prints.

pub(crate) mod best;
mod domain;
mod features;
pub(crate) mod import;
mod instances;
mod judge;
mod keys;
mod output;
pub(crate) mod record;
mod report;
mod section;
mod settings;
mod task;
mod trial;

pub(crate) use domain::Tasks;
