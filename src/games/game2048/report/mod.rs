//! The 2048 part of a report.

pub mod findings;
pub mod learning_curve;
mod plots;
pub mod tables;
