//! A program that plays a whole game by itself and leaves `output.txt`.

use std::fs::File;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::domain::{Attempt, AttemptOf, Done, Engine, Outcome};
use crate::external::{Process, Program, Scratch, Start};
use crate::files::{self, MIB};
use crate::games::game2048::Game2048;
use crate::games::game2048::output::{self, Output, Reading};
use crate::games::game2048::record::Game2048Record;
use crate::games::game2048::rules::game::{Setup, program_seed};
use crate::search::Limits;
use crate::{Cancel, Stop};

/// The metric for the line `Time`. The row's own times are measured.
const CLAIMED_TIME: &str = "claimed_seconds";
const SCRATCH_ADVICE: &str = "it runs in a scratch folder, which has only the files that its \
    command names and those that `inputs` lists";

pub struct SelfPlayer {
    program: Arc<Program>,
    last_start: Mutex<Option<Instant>>,
}

impl Engine<Game2048> for SelfPlayer {
    fn run(&self, inputs: &[Setup], limits: Limits, cancel: &Cancel, done: Done<Game2048>) {
        for (index, &Setup { seed, .. }) in inputs.iter().enumerate() {
            if let Some(attempt) = self.play(seed, limits, cancel) {
                done(index, attempt);
            }
        }
    }

    fn is_indivisible(&self) -> bool {
        self.seeds_from_clock()
    }
}

impl SelfPlayer {
    pub fn new(program: Arc<Program>) -> Self {
        Self {
            program,
            last_start: Mutex::new(None),
        }
    }

    /// Without `{seed}`, such a program most likely seeds from the clock's second.
    fn seeds_from_clock(&self) -> bool {
        !self.program.uses("seed")
    }

    fn play(&self, seed: u64, limits: Limits, cancel: &Cancel) -> Option<AttemptOf<Game2048>> {
        let scratch = match Scratch::new(output::FILE) {
            Ok(scratch) => scratch,
            Err(cause) => {
                return Some(Attempt::error(format!(
                    "cannot make a scratch folder: {cause}"
                )));
            }
        };
        let seed = program_seed(seed).to_string();
        let start = Start {
            values: &[("seed", &seed)],
            scratch: Some(&scratch),
            stdout_mb: 0,
            ..Start::new(limits, cancel)
        };
        let mut ended = self.program.run_to_end(self.start(start), "");
        let read = ended
            .output()
            .and_then(|_| read_output(&scratch.path).map_err(Stop::Invalid));

        if matches!(read, Err(Stop::Error(_) | Stop::Invalid(_))) {
            ended.observed.clues.push(SCRATCH_ADVICE.into());
        }
        let Reading { output, doubts } = read.clone().unwrap_or_default();
        let record = Game2048Record {
            score: output.score,
            max_tile: output.max_tile,
            ..Game2048Record::default()
        };
        let mut attempt =
            Attempt::new(read.map(|_| Outcome::Finished), record)?.observed(ended.observed);
        if !doubts.is_empty() {
            attempt.warn(&doubts.join("\n"));
        }
        attempt.generated = output.generated;
        attempt.expanded = output.expanded;
        let claim = output.seconds.map(|seconds| (CLAIMED_TIME.into(), seconds));
        attempt.extras.metrics.extend(claim);
        Some(attempt)
    }

    /// A program that seeds from the clock waits for a second of its own.
    fn start(&self, start: Start) -> Result<Process, Stop> {
        /// A little over a second, since a program reads the clock some time after it starts.
        const GAP: Duration = Duration::from_millis(1100);
        if !self.seeds_from_clock() {
            return self.program.start(start);
        }
        let mut last_start = self
            .last_start
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        while last_start.is_some_and(|last| last.elapsed() < GAP) {
            if start.cancel.is_cancelled() {
                return Err(Stop::Cancelled);
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        let process = self.program.start(start);
        *last_start = Some(Instant::now());
        process
    }
}

fn read_output(folder: &Path) -> Result<Reading, String> {
    let text = File::open(folder.join(output::FILE))
        .and_then(|file| files::read_text_from(file, MIB))
        .map_err(|cause| format!("the program left no readable output.txt: {cause}"))?;
    Output::parse(&text)
}
