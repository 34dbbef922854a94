//! Tables as parquet files. This folder alone names the `parquet` crate.

mod guard;
mod reader;
mod writer;

pub use guard::is_safe_to_read;
pub use reader::Table;
pub use writer::encode;
