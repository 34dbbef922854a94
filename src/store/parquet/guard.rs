//! Trying a file out before it is trusted.
//!
//! On some damaged files a parquet reader panics, or asks for more memory than there is. So a file
//! that may be damaged is first read by a helper process, which may die of it. Where there are no
//! helpers, only a panic is survived.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::path::Path;

use rustix::process::{Resource, Rlimit, setrlimit};

use super::Table;
use crate::domain::{Column, ColumnType};
use crate::files::MIB;
use crate::{Error, Result, helper};

pub const SUBCOMMAND: &str = "__read-table";

pub fn is_safe_to_read(path: &Path) -> Result<bool> {
    let survives = |file: File| match helper::command(SUBCOMMAND) {
        Some(mut helper) => Ok(helper.stdin(file).status()?.success()),
        None => Ok(std::panic::catch_unwind(|| read_all(file)).is_ok()),
    };
    let cannot_check = |cause| Error::Failed(format!("cannot check {}: {cause}", path.display()));
    File::open(path).and_then(survives).map_err(cannot_check)
}

/// The file comes as stdin.
pub fn serve() -> io::Result<()> {
    let file = File::from(io::stdin().as_fd().try_clone_to_owned()?);
    limit(Resource::Core, 0);
    limit(Resource::Cpu, 10 + 2 * file.metadata()?.len() / MIB);
    read_all(file);
    Ok(())
}

/// To find a file unreadable is to have survived it.
fn read_all(file: File) {
    if let Ok(table) = Table::open(file) {
        for name in table.names() {
            let column = Column::optional(name.into(), ColumnType::Text);
            let _ = table.for_each_row(&[column], &mut |_, _| {});
        }
    }
}

fn limit(resource: Resource, most: u64) {
    let limit = Rlimit {
        current: Some(most),
        maximum: Some(most),
    };
    // It fails only where the limit is lower already.
    let _ = setrlimit(resource, limit);
}
