//! The replays that a report embeds for one game, and the commands that show any other.

use std::path::Path;

use super::Replay;
use crate::analysis::Group;
use crate::domain::{Key, StoredRow};
use crate::privacy::without_home;
use crate::report::page::{Embedded, Page};
use crate::store::GameResults;
use crate::words::counted;

/// What all of a game's replays may add to a page.
const MOST_BYTES: usize = 400_000;

pub struct Gallery {
    /// The results folder, as a shell reads it.
    folder: String,
    /// Each after its variant's label.
    shown: Vec<(String, Vec<Embedded>)>,
    /// The commands of those that were left out.
    omitted: Vec<String>,
    bytes: usize,
}

impl Gallery {
    pub fn new(results: GameResults) -> Self {
        Self {
            folder: for_a_shell(results.folder),
            shown: Vec::new(),
            omitted: Vec::new(),
            bytes: 0,
        }
    }

    /// Leaves the replay out if there is no room for it. A variant's replays must come together.
    pub fn add(&mut self, group: &Group, row: StoredRow, heading: String, replay: Replay) {
        let bytes = self.bytes + replay.bytes();
        if bytes > MOST_BYTES {
            return self.leave_out(group, row);
        }
        self.bytes = bytes;
        let embedded = Embedded {
            heading,
            replay,
            command: self.command(group, row),
        };
        match self.shown.last_mut() {
            Some((label, replays)) if label == group.label() => replays.push(embedded),
            _ => self.shown.push((group.label().into(), vec![embedded])),
        }
    }

    pub fn leave_out(&mut self, group: &Group, row: StoredRow) {
        self.omitted.push(self.command(group, row));
    }

    pub fn show_on(self, page: &mut Page) {
        for (label, replays) in self.shown {
            page.replays(&label, replays);
        }
        if !self.omitted.is_empty() {
            let count = counted(self.omitted.len(), "replay");
            let title = format!("To stay quick and small, the report leaves out {count}");
            page.listing(&title, &self.omitted.join("\n"), false);
        }
    }

    fn command(&self, group: &Group, row: StoredRow) -> String {
        let (flag, value) = match row.input_name() {
            Key::Seed(seed) | Key::TextAndSeed(_, seed) => ("--seed", seed.to_string()),
            Key::Text(name) => ("--puzzle", name.into()),
        };
        let joined = format!("{flag}={value}");
        let arguments = match group.label_of(row) {
            // These would be taken for flags.
            label if label.starts_with('-') || value.starts_with('-') => [&joined, "--", label],
            label => [label, flag, &value],
        };
        let arguments = shlex::try_join(arguments).unwrap_or_default();
        format!("harness replay {} {arguments}", self.folder)
    }
}

/// From the current folder if it lies within that, and never with the home folder's name.
fn for_a_shell(folder: &Path) -> String {
    let current = std::env::current_dir().unwrap_or_default();
    let path = folder
        .strip_prefix(current)
        .unwrap_or(folder)
        .to_string_lossy();
    let path = without_home(&path);
    let (start, rest) = match path.strip_prefix("~/") {
        Some(rest) => ("~/", rest),
        None if path.is_empty() || path.starts_with('-') => ("./", &*path),
        None => ("", &*path),
    };
    [start, &shlex::try_quote(rest).unwrap_or_default()].concat()
}
