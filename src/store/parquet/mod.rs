//! Tables as parquet files. This folder alone names the `parquet` crate.

mod guard;
mod reader;
mod writer;

pub use guard::{SUBCOMMAND as GUARD_SUBCOMMAND, is_safe_to_read, serve as serve_as_guard};
pub use reader::Table;
pub use writer::encode;
