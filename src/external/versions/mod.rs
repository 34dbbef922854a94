//! A program's versions: its commits, and building one of them or the work tree.

mod build;
mod cache;
mod checkout;
mod git;

pub use self::build::Builds;
pub use self::cache::Checkout;
pub use self::git::{Commit, Repository, short};
