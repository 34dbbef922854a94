//! Trying a file out before it is trusted.
//!
//! On some damaged files a parquet reader panics, or asks for more memory than there is. So a file
//! that may be damaged is first read by a process that may die of it.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::path::Path;

use rustix::process::{Resource, Rlimit, setrlimit};

use super::Table;
use crate::domain::{Column, ColumnType};
use crate::files::MIB;
use crate::helper::{self, define_helper};
use crate::{Error, Result};

const READER_ROLE: &str = "reader";

pub fn is_safe_to_read(path: &Path) -> Result<bool> {
    let status = || {
        helper::command(READER_ROLE)?
            .stdin(File::open(path)?)
            .status()
    };
    let cannot_check = |cause| Error::Failed(format!("cannot check {}: {cause}", path.display()));
    Ok(status().map_err(cannot_check)?.success())
}

define_helper!(READER_ROLE, || i32::from(read_stdin().is_err()));

/// To find a file unreadable is to have survived it.
fn read_stdin() -> io::Result<()> {
    let file = File::from(io::stdin().as_fd().try_clone_to_owned()?);
    limit(Resource::Core, 0);
    limit(Resource::Cpu, 10 + 2 * file.metadata()?.len() / MIB);
    if let Ok(table) = Table::open(file) {
        for name in table.names() {
            let column = Column::optional(name.into(), ColumnType::Text);
            let _ = table.for_each_row(&[column], &mut |_, _| {});
        }
    }
    Ok(())
}

fn limit(resource: Resource, most: u64) {
    let limit = Rlimit {
        current: Some(most),
        maximum: Some(most),
    };
    // It fails only where the limit is lower already.
    let _ = setrlimit(resource, limit);
}
