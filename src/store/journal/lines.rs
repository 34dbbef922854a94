//! A journal's lines. Each is a tag, a tab and JSON.
//!
//! A process starts with a `format`, a `run` and an `outline` line. Its rows follow, tagged with
//! their table, among `seconds` lines that say how far it got. A `files` line gives a list of files
//! once, for the rows to refer to. With outside programs come a `surroundings` line, and `outputs`
//! lines that name the files they wrote. An `end` line says that the process has let go of the journal.

use std::collections::HashMap;
use std::sync::Arc;

use rustix::process::{Pid, test_kill_process};
use serde::{Deserialize, Serialize};

use crate::domain::{Circumstances, Extras, Row, RowOf, Runnable};
use crate::files;
use crate::store::checksum;

pub const FORMAT: &str = "format";
pub const RUN: &str = "run";
pub const OUTLINE: &str = "outline";
pub const SECONDS: &str = "seconds";
pub const FILES: &str = "files";
pub const SURROUNDINGS: &str = "surroundings";
pub const OUTPUTS: &str = "outputs";
pub const END: &str = "end";
/// Closes a line that was cut off. No JSON ends in it, so the line stays unreadable.
pub const REPAIR: &str = "!\n";

#[derive(Serialize, Deserialize)]
pub struct Header {
    pub format_version: u32,
    /// Format 1 has none.
    pub writer: Option<Writer>,
}

/// The process that writes a segment of a journal.
#[derive(Serialize, Deserialize)]
pub struct Writer {
    /// A hash of its name.
    host: String,
    process: u32,
}

impl Writer {
    pub fn this() -> Self {
        // Containers on one host may each number their processes.
        let numbering = std::fs::read_link("/proc/self/ns/pid").unwrap_or_default();
        let host = format!("{} {}", files::host_name(), numbering.display());
        Self {
            host: checksum::of_bytes(host.as_bytes()),
            process: std::process::id(),
        }
    }

    /// That cannot be told of a process on another host.
    pub fn is_surely_gone(&self) -> bool {
        let process = Pid::from_raw(self.process.cast_signed().max(0));
        let is_gone = |process| test_kill_process(process) == Err(rustix::io::Errno::SRCH);
        self.host == Self::this().host && process.is_some_and(is_gone)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Elapsed {
    pub seconds: f64,
}

pub fn line(tag: &str, value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("these types always serialise");
    format!("{tag}\t{json}\n")
}

/// What formats 2 and 3 add to a row's line.
#[derive(Serialize, Deserialize)]
struct Additions {
    checksum: Option<String>,
    batch: Option<u64>,
    /// The checksum of a `files` line's list.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    files: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    extras: Option<Arc<Extras>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    circumstances: Option<Box<Circumstances>>,
}

#[derive(Serialize)]
struct WithAdditions<'a, R> {
    #[serde(flatten)]
    additions: Additions,
    #[serde(flatten)]
    row: &'a Row<R>,
}

/// A row that is ready to be appended.
pub struct RowLine {
    pub(super) text: String,
    /// Must have been written before it.
    pub(super) files: Option<Arc<str>>,
}

impl RowLine {
    pub fn of<G: Runnable>(row: &RowOf<G>) -> Self {
        let additions = Additions {
            checksum: Some(checksum::of_row(row)),
            batch: row.batch,
            extras: row.extras.clone(),
            circumstances: row.circumstances.clone(),
            files: row.files().map(|list| checksum::of_bytes(list.as_bytes())),
        };
        Self {
            text: line(G::GAME.info().key, &WithAdditions { additions, row }),
            files: row.files().cloned(),
        }
    }
}

/// The lists of the `files` lines, by their checksums.
pub type Lists = HashMap<String, Arc<str>>;

/// `None` if the line is damaged. Only format 1 may lack a checksum.
pub fn parse_row<G: Runnable>(json: &str, lists: &Lists, is_format_1: bool) -> Option<RowOf<G>> {
    let mut row: RowOf<G> = serde_json::from_str(json).ok()?;
    let additions: Additions = serde_json::from_str(json).ok()?;
    row.batch = additions.batch;
    row.extras = additions.extras;
    row.circumstances = additions.circumstances;
    if let Some(list) = additions.files {
        row.edit_extras(|extras| extras.files = lists.get(&list).cloned());
    }
    let is_intact = additions
        .checksum
        .map_or(is_format_1, |stored| stored == checksum::of_row(&row));
    is_intact.then_some(row)
}
