//! What the Python module hears of a command: under `--events`, a line of JSON on stdout for each step.
//!
//! The module comes in one wheel with this program, so the two can change together.

use std::sync::atomic::{AtomicBool, Ordering};

use serde::Serialize;

use super::console;
use crate::report::Overview;

pub const FLAG: &str = "events";

static ARE_WANTED: AtomicBool = AtomicBool::new(false);

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event<'a> {
    /// A run holds its results folder.
    Started {
        results: &'a str,
    },
    Progress {
        share: f64,
        text: &'a str,
    },
    Reported {
        results: &'a str,
        report: &'a str,
        overview: &'a Overview,
        /// The overview as a terminal shows it.
        text: &'a str,
        /// The trials whose solver is at fault.
        faults: usize,
    },
}

pub fn enable() {
    ARE_WANTED.store(true, Ordering::Relaxed);
}

pub fn are_wanted() -> bool {
    ARE_WANTED.load(Ordering::Relaxed)
}

impl Event<'_> {
    /// If the module has gone, as when a notebook is restarted, that counts as Ctrl-C.
    pub fn send(self) {
        let line = serde_json::to_string(&self).expect("these types always serialise") + "\n";
        if are_wanted() && !matches!(console::print(line), Ok(true)) {
            let _ = signal_hook::low_level::raise(signal_hook::consts::SIGINT);
        }
    }
}

/// Tells a user what is going on. The module shows a progress bar instead.
pub fn note_step(line: impl AsRef<str>) {
    if !are_wanted() {
        console::note(line);
    }
}
