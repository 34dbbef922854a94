//! What a folder's journals hold. A line that a kill or a full disk cut off is ignored.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::lines::{
    self, END, Elapsed, FILES, FORMAT, Header, Lists, OUTLINE, OUTPUTS, REPAIR, RUN, SECONDS,
    SURROUNDINGS, Writer,
};
use crate::domain::{Games, RowOf, Runnable};
use crate::external::{Stamp, Surroundings};
use crate::store::manifest::FORMAT_VERSION;
use crate::store::{Outline, Run, checksum};
use crate::{Error, Result};

pub struct Journals(Vec<JournalFile>);

/// Its rows stay in the file until a game asks for them.
struct JournalFile {
    path: PathBuf,
    file: File,
    /// As it was opened. What a live process adds after that is left for the next run.
    length: u64,
    segments: Vec<Segment>,
    /// The numbers of the lines that are known to be damaged.
    damaged: BTreeSet<usize>,
}

/// A journal that may be removed once its rows are in the tables, if it has not grown.
#[derive(Clone)]
pub struct FinishedJournal {
    pub(super) path: PathBuf,
    pub(super) length: u64,
}

/// What unfinished runs noted of their outside programs.
#[derive(Default)]
pub struct Traces {
    /// By the number of each run that has rows.
    pub surroundings: BTreeMap<u64, Surroundings>,
    /// The files that any of them wrote.
    pub outputs: BTreeSet<String>,
    /// When any of them last wrote to its journal, in nanoseconds since 1970.
    pub last_written: i64,
}

/// What one process wrote.
#[derive(Default)]
struct Segment {
    is_format_1: bool,
    is_current_format: bool,
    surroundings: Option<Surroundings>,
    outputs: Vec<String>,
    /// `None` once it has said that it has ended, and in format 1.
    writer: Option<Writer>,
    run: Option<Run>,
    /// As JSON, since only a report of an unfinished run needs it.
    outline: String,
    seconds: f64,
    /// The run's place among the folder's. One that left no row has none.
    number: Option<u64>,
    lists: Lists,
    /// The number of the line that it starts with.
    first_line: usize,
    first_row: Option<String>,
}

impl Journals {
    pub fn read(results: &Path, games: Games) -> Result<Self> {
        let mut files = Vec::new();
        for path in super::list(results) {
            match JournalFile::open(&path, games) {
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => {}
                opened => files.push(opened.map_err(|cause| Error::in_file(&path, cause))?),
            }
        }
        Ok(Self(files))
    }

    /// Whether no process has written to any of them.
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|file| file.length == 0)
    }

    /// Adds the runs that `runs` does not have yet, in the order in which they started.
    pub fn add_runs_to(&mut self, runs: &mut Vec<Run>) {
        let mut all = Vec::new();
        for file in &mut self.0 {
            let will_stay = !file.is_finished();
            for segment in &mut file.segments {
                let run = segment.run();
                if will_stay || run.fresh || segment.first_row.is_some() {
                    all.push((run, &mut segment.number));
                }
            }
        }
        all.sort_by(|(a, _), (b, _)| a.started.cmp(&b.started));
        for (run, number) in all {
            let place = runs
                .iter()
                .position(|known| known.id == run.id)
                .unwrap_or(runs.len());
            match runs.get_mut(place) {
                Some(known) => known.seconds = known.seconds.max(run.seconds),
                None => runs.push(run),
            }
            *number = Some(place as u64);
        }
    }

    /// Whether they show work that these runs do not.
    pub fn go_beyond(&self, runs: &[Run]) -> bool {
        let is_known = |segment: &Segment| {
            let run = segment.run();
            runs.iter()
                .any(|known| known.id == run.id && known.seconds >= run.seconds)
        };
        let is_merged =
            |file: &JournalFile| !file.segments.is_empty() && file.segments.iter().all(is_known);
        !self.0.iter().all(is_merged)
    }

    /// A game's intact rows.
    pub fn rows<G: Runnable>(&mut self) -> Result<Vec<RowOf<G>>> {
        let mut rows = Vec::new();
        for file in &mut self.0 {
            file.add_rows::<G>(&mut rows)
                .map_err(|cause| Error::in_file(&file.path, cause))?;
        }
        Ok(rows)
    }

    /// Names the damaged lines that have been met so far.
    pub fn damage(&self) -> Vec<String> {
        self.0.iter().filter_map(JournalFile::complaint).collect()
    }

    /// The runs that have said what they are for.
    pub fn outlined_runs(&self) -> Vec<(Run, Outline)> {
        let segments = self.0.iter().flat_map(|file| &file.segments);
        let with_outline =
            |segment: &Segment| Some((segment.run(), segment.unseal(&segment.outline)?));
        segments.filter_map(with_outline).collect()
    }

    pub fn has_older(&self) -> bool {
        let mut segments = self.0.iter().flat_map(|file| &file.segments);
        segments.any(|segment| !segment.is_current_format)
    }

    /// Of the runs from number `first` on.
    pub fn traces(&mut self, first: u64) -> Traces {
        let stamps = self.0.iter().filter_map(|file| Stamp::of_file(&file.path));
        let mut traces = Traces {
            last_written: stamps.map(|stamp| stamp.changed).max().unwrap_or(0),
            ..Traces::default()
        };
        for segment in self.0.iter_mut().flat_map(|file| &mut file.segments) {
            traces.outputs.extend(segment.outputs.drain(..));
            let has_rows = segment.first_row.is_some();
            let number = segment.number.filter(|&number| has_rows && number >= first);
            (traces.surroundings).extend(number.zip(segment.surroundings.take()));
        }
        traces
    }

    pub fn finished(&self) -> Vec<FinishedJournal> {
        let finished = self.0.iter().filter(|file| file.is_finished());
        finished
            .map(|file| FinishedJournal {
                path: file.path.clone(),
                length: file.length,
            })
            .collect()
    }
}

impl JournalFile {
    fn open(path: &Path, games: Games) -> io::Result<Self> {
        let file = File::open(path)?;
        let length = file.metadata()?.len();
        let (mut segments, mut damaged) = (Vec::new(), BTreeSet::new());
        for_each_line(&file, length, |number, tag, json| {
            let is_row = add_line(&mut segments, number, tag, json);
            if is_row && games.iter().all(|game| game.info().key != tag) {
                damaged.insert(number);
            }
        })?;
        Ok(Self {
            path: path.to_owned(),
            file,
            length,
            segments,
            damaged,
        })
    }

    fn add_rows<G: Runnable>(&mut self, rows: &mut Vec<RowOf<G>>) -> io::Result<()> {
        let mut texts = HashSet::<Arc<str>>::new();
        for_each_line(&self.file, self.length, |number, tag, json| {
            let begun = self
                .segments
                .partition_point(|own| own.first_line <= number);
            let Some(segment) = self.segments[..begun]
                .last()
                .filter(|_| tag == G::GAME.info().key)
            else {
                return;
            };
            let parsed = lines::parse_row::<G>(json, &segment.lists, segment.is_format_1);
            let Some((mut row, run)) = parsed.zip(segment.number) else {
                self.damaged.insert(number);
                return;
            };
            row.run = run;
            // Most text repeats from row to row, and is then held once.
            for text in [&mut row.variant, &mut row.solver, &mut row.params] {
                match texts.get(text) {
                    Some(known) => *text = Arc::clone(known),
                    None => drop(texts.insert(Arc::clone(text))),
                }
            }
            rows.push(row);
        })
    }

    fn complaint(&self) -> Option<String> {
        let first = self.damaged.first()?;
        let which = match self.damaged.len() - 1 {
            0 => "this line is".into(),
            others => format!("this line and {others} more are"),
        };
        Some(format!(
            "{}:{first}: {which} damaged; what is lost will be computed again",
            self.path.display()
        ))
    }

    /// A lock cannot tell, since on some cluster file systems it holds on one node only.
    fn is_finished(&self) -> bool {
        let mut writers = self
            .segments
            .iter()
            .filter_map(|segment| segment.writer.as_ref());
        writers.all(Writer::is_surely_gone)
    }
}

impl Segment {
    fn run(&self) -> Run {
        let lost = || {
            let first_row = self.first_row.as_deref().unwrap_or_default();
            Run::lost(format!("lost-{}", checksum::of_bytes(first_row.as_bytes())))
        };
        Run {
            seconds: self.seconds,
            ..self.run.clone().unwrap_or_else(lost)
        }
    }

    /// `None` if it is damaged.
    fn unseal<T: DeserializeOwned>(&self, json: &str) -> Option<T> {
        let is_intact = checksum::fits(json).unwrap_or(self.is_format_1);
        serde_json::from_str(json).ok().filter(|_| is_intact)
    }

    /// Returns whether the line is none of the notes, and so must be a row.
    fn add(&mut self, tag: &str, json: &str) -> bool {
        match tag {
            RUN => self.run = self.unseal(json),
            SECONDS if self.is_format_1 => {
                self.seconds = json.trim().parse().unwrap_or(self.seconds)
            }
            SECONDS => {
                self.seconds = self
                    .unseal(json)
                    .map_or(self.seconds, |elapsed: Elapsed| elapsed.seconds)
            }
            FILES => {
                let list = json.trim_end();
                self.lists
                    .insert(checksum::of_bytes(list.as_bytes()), list.into());
            }
            OUTLINE => self.outline = json.into(),
            SURROUNDINGS => self.surroundings = self.unseal(json),
            OUTPUTS => {
                let names: Vec<String> = serde_json::from_str(json).unwrap_or_default();
                self.outputs.extend(names);
            }
            END => self.writer = None,
            _ => {
                self.first_row.get_or_insert_with(|| json.into());
                return true;
            }
        }
        false
    }
}

/// Gives each whole line's number, tag and JSON.
fn for_each_line(
    mut file: &File,
    length: u64,
    mut visit: impl FnMut(usize, &str, &str),
) -> io::Result<()> {
    file.rewind()?;
    let mut reader = BufReader::with_capacity(1 << 16, file.take(length));
    let mut bytes = Vec::new();
    for number in 1.. {
        bytes.clear();
        if reader.read_until(b'\n', &mut bytes)? == 0 {
            break;
        }
        let line = String::from_utf8_lossy(&bytes);
        if line.ends_with('\n') && !line.ends_with(REPAIR) {
            let (tag, json) = line.split_once('\t').unwrap_or(("", &line));
            visit(number, tag, json);
        }
    }
    Ok(())
}

/// Returns whether the line must be a row.
fn add_line(segments: &mut Vec<Segment>, number: usize, tag: &str, json: &str) -> bool {
    let mut new = Segment {
        first_line: number,
        ..Segment::default()
    };
    if tag == FORMAT {
        let header: Option<Header> = serde_json::from_str(json).ok();
        let version = header.as_ref().map(|header| header.format_version);
        new.is_format_1 = version == Some(1);
        new.is_current_format = version == Some(FORMAT_VERSION);
        new.writer = header.and_then(|header| header.writer);
        segments.push(new);
        return false;
    }
    // A damaged `format` line must not hand its rows to the run before.
    if segments
        .last()
        .is_none_or(|last| tag == RUN && last.run.is_some())
    {
        segments.push(new);
    }
    segments
        .last_mut()
        .is_some_and(|segment| segment.add(tag, json))
}
