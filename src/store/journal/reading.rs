//! What a folder's journals hold. A line that a kill or a full disk cut off is ignored.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::lines::{
    self, END, Elapsed, FILES, FORMAT, Header, Lists, OUTLINE, OUTPUTS, REPAIR, RUN, SECONDS,
    SURROUNDINGS, Writer,
};
use crate::domain::{Games, Row};
use crate::external::{Stamp, Surroundings};
use crate::store::layout::Layout;
use crate::store::manifest::FORMAT_VERSION;
use crate::store::{Outline, Run, checksum};
use crate::{Error, Result};

pub struct Journals(Vec<JournalFile>);

struct JournalFile {
    path: PathBuf,
    length: u64,
    stretches: Vec<Stretch>,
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
struct Stretch {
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
    /// Each with its number in the file.
    row_lines: Vec<(usize, String)>,
}

impl Journals {
    pub fn read(results: &Path) -> Result<Self> {
        let mut files = Vec::new();
        for path in super::list(results) {
            let bytes = match fs::read(&path) {
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => continue,
                read => read.map_err(|cause| Error::in_file(&path, cause))?,
            };
            let stretches = split(&String::from_utf8_lossy(&bytes));
            files.push(JournalFile {
                path,
                length: bytes.len() as u64,
                stretches,
            });
        }
        Ok(Self(files))
    }

    /// Adds the runs that `runs` does not have yet, in the order in which they started.
    pub fn add_runs_to(&mut self, runs: &mut Vec<Run>) {
        let mut all = Vec::new();
        for file in &mut self.0 {
            let will_stay = !file.is_finished();
            for stretch in &mut file.stretches {
                let run = stretch.run();
                if will_stay || run.fresh || !stretch.row_lines.is_empty() {
                    all.push((run, &mut stretch.number));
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
        let is_known = |stretch: &Stretch| {
            let run = stretch.run();
            runs.iter()
                .any(|known| known.id == run.id && known.seconds >= run.seconds)
        };
        let is_merged =
            |file: &JournalFile| !file.stretches.is_empty() && file.stretches.iter().all(is_known);
        !self.0.iter().all(is_merged)
    }

    /// The intact rows, by the key of their game. Adds a line to `damage` for each other.
    pub fn rows(&self, games: Games, damage: &mut Vec<String>) -> BTreeMap<&'static str, Vec<Row>> {
        let layouts = Vec::from_iter(games.iter().map(|game| (game, Layout::of(game.schema()))));
        let parse = |stretch: &Stretch, line: &str| {
            let (tag, json) = line.split_once('\t')?;
            let (game, layout) = layouts.iter().find(|(game, _)| game.schema().name == tag)?;
            let row = lines::parse_row(
                game.schema(),
                layout,
                json,
                &stretch.lists,
                stretch.is_format_1,
            )?;
            Some((
                game.info().key,
                Row {
                    run: stretch.number?,
                    ..row
                },
            ))
        };
        let mut rows = BTreeMap::<_, Vec<Row>>::new();
        for file in &self.0 {
            let mut damaged = Vec::new();
            for stretch in &file.stretches {
                for (number, line) in &stretch.row_lines {
                    match parse(stretch, line) {
                        Some((game, row)) => rows.entry(game).or_default().push(row),
                        None => damaged.push(*number),
                    }
                }
            }
            damage.extend(complaint(&file.path, &damaged));
        }
        rows
    }

    /// The runs that have said what they are for.
    pub fn outlined_runs(&self) -> Vec<(Run, Outline)> {
        let stretches = self.0.iter().flat_map(|file| &file.stretches);
        let with_outline =
            |stretch: &Stretch| Some((stretch.run(), stretch.unseal(&stretch.outline)?));
        stretches.filter_map(with_outline).collect()
    }

    pub fn has_older(&self) -> bool {
        let mut stretches = self.0.iter().flat_map(|file| &file.stretches);
        stretches.any(|stretch| !stretch.is_current_format)
    }

    /// Of the runs from number `first` on.
    pub fn traces(&mut self, first: u64) -> Traces {
        let stamps = self.0.iter().filter_map(|file| Stamp::of_file(&file.path));
        let mut traces = Traces {
            last_written: stamps.map(|stamp| stamp.changed).max().unwrap_or(0),
            ..Traces::default()
        };
        for stretch in self.0.iter_mut().flat_map(|file| &mut file.stretches) {
            traces.outputs.extend(stretch.outputs.drain(..));
            let has_rows = !stretch.row_lines.is_empty();
            let number = stretch.number.filter(|&number| has_rows && number >= first);
            (traces.surroundings).extend(number.zip(stretch.surroundings.take()));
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
    /// A lock cannot tell, since on some cluster file systems it holds on one node only.
    fn is_finished(&self) -> bool {
        let mut writers = self
            .stretches
            .iter()
            .filter_map(|stretch| stretch.writer.as_ref());
        writers.all(Writer::is_surely_gone)
    }
}

impl Stretch {
    fn run(&self) -> Run {
        let lost = || {
            let first_row = self.row_lines.first().map_or("", |(_, line)| line);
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

    fn add(&mut self, number: usize, line: &str) {
        match line.split_once('\t') {
            Some((RUN, json)) => self.run = self.unseal(json),
            Some((SECONDS, json)) if self.is_format_1 => {
                self.seconds = json.trim().parse().unwrap_or(self.seconds)
            }
            Some((SECONDS, json)) => {
                self.seconds = self
                    .unseal(json)
                    .map_or(self.seconds, |elapsed: Elapsed| elapsed.seconds);
            }
            Some((FILES, json)) => {
                let list = json.trim_end();
                self.lists
                    .insert(checksum::of_bytes(list.as_bytes()), list.into());
            }
            Some((OUTLINE, json)) => self.outline = json.into(),
            Some((SURROUNDINGS, json)) => self.surroundings = self.unseal(json),
            Some((OUTPUTS, json)) => {
                let names: Vec<String> = serde_json::from_str(json).unwrap_or_default();
                self.outputs.extend(names);
            }
            Some((END, _)) => self.writer = None,
            _ => self.row_lines.push((number, line.into())),
        }
    }
}

fn split(journal: &str) -> Vec<Stretch> {
    let mut stretches: Vec<Stretch> = Vec::new();
    for (number, line) in (1..).zip(journal.split_inclusive('\n')) {
        if !line.ends_with('\n') || line.ends_with(REPAIR) {
            continue;
        }
        let (tag, json) = line.split_once('\t').unwrap_or_default();
        if tag == FORMAT {
            let header: Option<Header> = serde_json::from_str(json).ok();
            let version = header.as_ref().map(|header| header.format_version);
            let writer = header.and_then(|header| header.writer);
            stretches.push(Stretch {
                is_format_1: version == Some(1),
                is_current_format: version == Some(FORMAT_VERSION),
                writer,
                ..Stretch::default()
            });
            continue;
        }
        // A damaged `format` line must not hand its rows to the run before.
        if stretches
            .last()
            .is_none_or(|last| tag == RUN && last.run.is_some())
        {
            stretches.push(Stretch::default());
        }
        if let Some(stretch) = stretches.last_mut() {
            stretch.add(number, line);
        }
    }
    stretches
}

fn complaint(path: &Path, damaged_lines: &[usize]) -> Option<String> {
    let (first, others) = damaged_lines.split_first()?;
    let which = match others.len() {
        0 => "this line is".into(),
        count => format!("this line and {count} more are"),
    };
    Some(format!(
        "{}:{first}: {which} damaged; what is lost will be computed again",
        path.display()
    ))
}
