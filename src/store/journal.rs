//! Files that rows are appended to as they finish, one for a whole run and one for each shard.
//!
//! A line is a tag, a tab and JSON. Each process starts with a `format` and a `run` line. Its rows
//! follow, tagged with their table, among `seconds` lines that say how far it got. A line that a
//! kill or a full disk cut off is ignored.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};
use serde_json::Value as Json;

use super::lock::Locked;
use super::manifest::{FORMAT_VERSION, Run, Versioned};
use crate::domain::{Column, Row, Schema, Value, Values};
use crate::{Error, Result, files};

const WHOLE_RUN: &str = "run";
const EXTENSION: &str = "log";

/// The journal of this process, and the right to work in its folder.
pub struct Journal {
    own: Locked,
    /// A whole run holds every shard's journal too, since it will remove them.
    others: Vec<Locked>,
}

impl Journal {
    /// A shard has a name, and keeps out only its namesake and a whole run. A whole run keeps out
    /// all.
    pub fn lock(results: &Path, shard: Option<&str>) -> Result<Self> {
        let named = |name: &str| folder(results).join(name).with_extension(EXTENSION);
        let hold = |path: &Path| {
            let locked = Locked::open(path).map_err(|cause| Error::writing(path, cause))?;
            locked.ok_or_else(|| busy(results, path))
        };
        let own = hold(&named(shard.unwrap_or(WHOLE_RUN)))?;
        let mut others = Vec::new();
        if shard.is_none() {
            for path in list(results).iter().filter(|&path| *path != own.path) {
                others.push(hold(path)?);
            }
        } else if Locked::is_held(&named(WHOLE_RUN)) {
            return Err(busy(results, &named(WHOLE_RUN)));
        }
        Ok(Self { own, others })
    }

    /// Says whose rows follow.
    pub fn begin(&mut self, run: &Run) -> Result<()> {
        // A cut-off line is closed with a byte that no JSON ends in, so that it stays unreadable.
        let repair = if self.is_cut_off() { "!\n" } else { "" };
        let format = line(
            "format",
            &Versioned {
                format_version: FORMAT_VERSION,
            },
        );
        self.write(&[repair, &format, &line("run", run)].concat())
    }

    /// Adds the lines of some rows, and waits until they are on the disk.
    pub fn append(&mut self, rows: &str, seconds: f64) -> Result<()> {
        self.write(&[rows, &line("seconds", &seconds)].concat())
    }

    /// Removes the journals, whose rows must all be in the tables.
    pub fn remove_all(self) -> Result<()> {
        // This run's own goes last, since it is what keeps other runs out.
        for held in self.others.iter().chain([&self.own]) {
            fs::remove_file(&held.path).map_err(|cause| Error::writing(&held.path, cause))?;
        }
        Ok(())
    }

    fn is_cut_off(&self) -> bool {
        let length = self.own.file.metadata().map_or(0, |file| file.len());
        let mut last = [b'\n'];
        let _ = self.own.file.read_at(&mut last, length.saturating_sub(1));
        last != *b"\n"
    }

    fn write(&mut self, lines: &str) -> Result<()> {
        let Locked { file, path } = &mut self.own;
        let written = file
            .write_all(lines.as_bytes())
            .and_then(|()| file.sync_data());
        written.map_err(|cause| Error::writing(path, cause))
    }
}

fn busy(results: &Path, journal: &Path) -> Error {
    let holder = match &*journal.file_stem().unwrap_or_default().to_string_lossy() {
        WHOLE_RUN => "another run".into(),
        shard => format!("another run ({})", shard.replace('-', " ")),
    };
    let cure = "wait for it, or choose another --results";
    let folder = results.display();
    Error::Failed(format!(
        "{folder}: {holder} is already running in this folder; {cure}"
    ))
}

fn folder(results: &Path) -> PathBuf {
    results.join("journal")
}

pub fn list(results: &Path) -> Vec<PathBuf> {
    let mut paths = files::list(&folder(results)).unwrap_or_default();
    paths.retain(|path| {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        (name == WHOLE_RUN || name.starts_with("shard-"))
            && path.extension() == Some(EXTENSION.as_ref())
    });
    paths
}

/// Fails if a newer version started one of the journals.
pub fn check_versions(results: &Path) -> Result<()> {
    for path in list(results) {
        if let Some(version) = version_of(&path) {
            version.check(&path)?;
        }
    }
    Ok(())
}

fn version_of(path: &Path) -> Option<Versioned> {
    let start = BufReader::new(File::open(path).ok()?.take(1000));
    let first_line = start.lines().next()?.ok()?;
    serde_json::from_str(first_line.strip_prefix("format\t")?).ok()
}

/// The lines of all journals.
pub struct Contents(Vec<RunLines>);

/// The rows that one process wrote.
struct RunLines {
    run: Run,
    /// The run's place among the folder's.
    number: u64,
    lines: String,
}

impl Contents {
    /// Adds the runs that `runs` does not have yet, in the order in which they started.
    pub fn read(results: &Path, runs: &mut Vec<Run>) -> Result<Self> {
        let mut all = Vec::new();
        for path in list(results) {
            match fs::read(&path) {
                Ok(bytes) => all.extend(split_by_run(&String::from_utf8_lossy(&bytes))),
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => {}
                Err(cause) => return Err(Error::in_file(&path, cause)),
            }
        }
        all.retain(|part| part.run.fresh || !part.lines.is_empty());
        all.sort_by(|a, b| a.run.started.cmp(&b.run.started));
        for part in &mut all {
            let known = runs.iter().position(|run| run.id == part.run.id);
            part.number = known.unwrap_or(runs.len()) as u64;
            if known.is_none() {
                runs.push(part.run.clone());
            }
        }
        Ok(Self(all))
    }

    pub fn rows(&self, schema: &Schema) -> Vec<Row> {
        let mut rows = Vec::new();
        for part in &self.0 {
            let parsed = part
                .lines
                .lines()
                .filter_map(|line| parse_row(schema, line));
            rows.extend(parsed.map(|row| Row {
                run: part.number,
                ..row
            }));
        }
        rows
    }
}

fn split_by_run(journal: &str) -> Vec<RunLines> {
    let mut parts: Vec<RunLines> = Vec::new();
    for line in journal
        .split_inclusive('\n')
        .filter(|line| line.ends_with('\n'))
    {
        match (line.split_once('\t'), parts.last_mut()) {
            (Some(("run", json)), _) => {
                if let Ok(run) = serde_json::from_str(json) {
                    parts.push(RunLines {
                        run,
                        number: 0,
                        lines: String::new(),
                    });
                }
            }
            (Some(("seconds", json)), Some(part)) => {
                part.run.seconds = json.trim().parse().unwrap_or(part.run.seconds);
            }
            (Some(("format", _)), _) | (_, None) => {}
            (_, Some(part)) => part.lines.push_str(line),
        }
    }
    parts
}

fn line(tag: &str, value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("these types always serialise");
    format!("{tag}\t{json}\n")
}

/// A row as a journal holds it.
pub fn row_line(schema: &Schema, row: &Row) -> String {
    let values = NamedValues {
        schema,
        values: &row.game,
    };
    line(&schema.name, &row.with_game(values))
}

/// Serialises as an object with a key for each column.
struct NamedValues<'a> {
    schema: &'a Schema,
    values: &'a Values,
}

impl Serialize for NamedValues<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let names = self.schema.columns.iter().map(|column| &column.name);
        serializer.collect_map(names.zip(self.values.as_slice()))
    }
}

/// `None` for a line of another table, or a damaged one.
fn parse_row(schema: &Schema, line: &str) -> Option<Row> {
    let json = line.strip_prefix(&schema.name)?.strip_prefix('\t')?;
    let row: Row<Json> = serde_json::from_str(json).ok()?;
    let value_in = |column: &Column| column.accept(from_json(&row.game[&column.name])?);
    let values = schema.columns.iter().map(value_in).collect::<Option<_>>()?;
    Some(row.with_game(values))
}

fn from_json(json: &Json) -> Option<Value> {
    match json {
        Json::Null => Some(Value::Null),
        Json::Bool(truth) => Some(Value::Bool(*truth)),
        Json::Number(number) if number.is_i64() => number.as_i64().map(Value::Integer),
        Json::Number(number) => number.as_f64().map(Value::Float),
        Json::String(text) => Some(Value::Text(text.as_str().into())),
        Json::Array(_) | Json::Object(_) => None,
    }
}
