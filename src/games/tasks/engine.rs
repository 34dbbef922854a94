//! One trial: the program runs, and then its checker.

use std::fs;
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::sync::Arc;

use super::Tasks;
use super::instances::Instance;
use super::judge::Judge;
use super::output::Numbers;
use super::record::TaskRecord;
use crate::domain::{Attempt, AttemptOf, Input, Key, Outcome, Protocol, one_by_one};
use crate::experiment::MAX_SEED;
use crate::external::{DEFAULT_LIMITS, Ended, Observed, Program, Scratch, Start};
use crate::search::{Limits, Metrics};
use crate::words::excerpt;
use crate::{Cancel, Stop};

/// The most that a program may print, and the most of its stderr that is read.
const OUTPUT_MB: u64 = 64;
const OUTPUT_FILE: &str = "output";

pub const PROTOCOLS: &[Protocol<Tasks>] = &[Protocol {
    name: "stdio",
    placeholders: &["instance", "seed"],
    answers_in_turns: false,
    lasts: false,
    engine: |program, _| {
        one_by_one(move |task: &Task, limits, cancel| task.attempt(&program, limits, cancel))
    },
}];

/// The input of one trial.
#[derive(Clone)]
pub struct Task {
    pub instance: Option<Arc<Instance>>,
    pub seed: u64,
    pub judge: Arc<Judge>,
}

impl Input for Task {
    fn name(&self) -> Key<'_> {
        Key::new(
            self.instance.as_ref().map(|instance| &*instance.name),
            Some(self.seed),
        )
    }

    fn contents(&self) -> Vec<u8> {
        let hash = self.instance.as_ref().map_or("", |instance| &instance.hash);
        [
            &self.seed.to_le_bytes(),
            &self.judge.identity[..],
            hash.as_bytes(),
        ]
        .concat()
    }

    fn contents_for(&self, program: &Program) -> Vec<u8> {
        let sees_name = self.judge.shows_name_to(program);
        let instance = self.instance.as_ref().filter(|_| sees_name);
        let name = instance.map_or("", |instance| &instance.name);
        [self.contents(), name.into()].concat()
    }

    fn case(&self) -> Option<&str> {
        Some(&self.instance.as_ref()?.case)
    }

    fn with_later_seed(&self, by: u64) -> Option<Self> {
        let seed = (self.seed + by) & MAX_SEED;
        Some(Self {
            seed,
            ..self.clone()
        })
    }

    fn effort(&self) -> f64 {
        self.instance
            .as_ref()
            .map_or(1, |instance| instance.size.max(1)) as f64
    }
}

/// The files of one trial.
struct Files {
    instance: Option<PathBuf>,
    /// Made only if something is to be put in it.
    scratch: Option<Scratch>,
}

impl Files {
    fn scratch(&mut self) -> io::Result<&Path> {
        let scratch = self
            .scratch
            .take()
            .map_or_else(|| Scratch::new(OUTPUT_FILE), Ok)?;
        Ok(&self.scratch.insert(scratch).path)
    }
}

impl Task {
    /// `None` if the trial was cancelled.
    fn attempt(
        &self,
        program: &Program,
        limits: Limits,
        cancel: &Cancel,
    ) -> Option<AttemptOf<Tasks>> {
        let mut files = match self.lay_out(program) {
            Ok(files) => files,
            Err(cause) => return Some(Attempt::error(cannot_write(cause))),
        };
        let start = Start {
            stdin: files.instance.as_deref(),
            stderr_mb: if self.judge.reader.patterns.is_empty() {
                0
            } else {
                OUTPUT_MB
            },
            ..Start::new(limits, cancel)
        };
        let ended = self.run(program, &files, start);
        let mut observed = ended.observed.clone();
        let mut metrics = Metrics::default();
        let score = ended.output().and_then(|output| {
            let claimed = self.judge.reader.read(output, &ended.stderr, false);
            let checked = self.check(output, &mut files, &mut observed, cancel)?;
            let score = self.judge.score(claimed, checked, &mut metrics);
            score.map_err(Stop::Invalid)
        });
        if let Some(Err(cause)) = self.instance.as_ref().map(|instance| instance.check()) {
            observed.overruled = Some(Stop::Error(cause));
        }
        let record = TaskRecord {
            score: score.as_ref().ok().copied(),
            ..TaskRecord::default()
        };
        let attempt = Attempt::new(score.map(|_| Outcome::Finished), record)?;
        Some(attempt.reporting(&metrics).observed(observed))
    }

    fn lay_out(&self, program: &Program) -> io::Result<Files> {
        let mut files = Files {
            instance: None,
            scratch: None,
        };
        let Some(instance) = &self.instance else {
            return Ok(files);
        };
        // A file's name must not become a part of a shell script.
        let mut programs = self.judge.with(program);
        let must_be_plain = programs.any(|program| program.has_in_script("instance"));
        files.instance = Some(match instance.path(must_be_plain) {
            Some(path) => path.into(),
            None => instance.place_in(&files.scratch()?.join("instance"), must_be_plain)?,
        });
        Ok(files)
    }

    fn run(&self, program: &Program, files: &Files, start: Start) -> Ended {
        let instance = files.instance.as_deref();
        let scratch = files.scratch.as_ref().map(|scratch| &*scratch.path);
        let spelled = |path: Option<&Path>| path.unwrap_or(Path::new("")).display().to_string();
        let start = Start {
            values: &[
                ("instance", &spelled(instance)),
                (
                    "output",
                    &spelled(scratch.map(|folder| folder.join(OUTPUT_FILE)).as_deref()),
                ),
                ("seed", &self.seed.to_string()),
            ],
            stdout_mb: OUTPUT_MB,
            ..start
        };
        program.run("", start)
    }

    /// What the checker prints, if there is one. Its stderr joins the clues `observed`.
    fn check(
        &self,
        output: &[u8],
        files: &mut Files,
        observed: &mut Observed,
        cancel: &Cancel,
    ) -> Result<Numbers, Stop> {
        let Some(checker) = &self.judge.checker else {
            return Ok(Numbers::default());
        };
        let written = files
            .scratch()
            .and_then(|folder| fs::write(folder.join(OUTPUT_FILE), output));
        written.map_err(|cause| Stop::Error(cannot_write(cause)))?;
        let start = Start {
            stderr_mb: OUTPUT_MB,
            ..Start::new(DEFAULT_LIMITS, cancel)
        };
        let ended = self.run(checker, files, start);
        observed.join(&ended.observed, "the checker's");
        match ended.status {
            Ok(status) if status.success() => {
                Ok(self.judge.reader.read(&ended.stdout, &ended.stderr, true))
            }
            Ok(status) if is_no_verdict(status) => Err(Stop::Error(format!(
                "the checker did not finish ({status})"
            ))),
            Ok(status) => {
                let printed = crate::files::decode(&ended.stdout);
                let last_words = printed
                    .trim()
                    .lines()
                    .last()
                    .map(|line| format!(": {}", excerpt(line)));
                Err(Stop::Invalid(format!(
                    "the checker failed ({status}){}",
                    last_words.unwrap_or_default()
                )))
            }
            Err(Stop::Cancelled) => Err(Stop::Cancelled),
            // That is no verdict on the answer.
            Err(stop) => Err(Stop::Error(format!("the checker did not finish: {stop}"))),
        }
    }
}

/// Whether a checker was killed from outside, or is a script that did not find its program.
fn is_no_verdict(status: ExitStatus) -> bool {
    const NOT_FOUND: i32 = 127;
    matches!(status.signal(), Some(libc::SIGKILL | libc::SIGTERM))
        || status.code() == Some(NOT_FOUND)
}

fn cannot_write(cause: io::Error) -> String {
    format!("cannot write to a scratch folder: {cause}")
}
