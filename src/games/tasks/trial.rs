//! One trial: the program runs, and then its checker.

use std::fs;
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::sync::Arc;

use libc::{SIGBUS, SIGFPE, SIGILL, SIGKILL, SIGSEGV, SIGTERM};

use super::Tasks;
use super::judge::Exit;
use super::output::Numbers;
use super::record::TaskRecord;
use super::task::Task;
use crate::domain::{Attempt, AttemptOf, Origin, Outcome, Protocol, Solution, Trace, one_by_one};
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
        one_by_one(move |task: &Task, limits, cancel| {
            Trial::new(task, cancel).play(&program, limits)
        })
    },
}];

/// A trial that is under way, and what it has come to so far.
struct Trial<'a> {
    task: &'a Task,
    cancel: &'a Cancel,
    /// The file that the program is given.
    instance: Option<PathBuf>,
    /// Made only if something is to be put in it.
    scratch: Option<Scratch>,
    observed: Observed,
    metrics: Metrics,
    record: TaskRecord,
}

impl<'a> Trial<'a> {
    fn new(task: &'a Task, cancel: &'a Cancel) -> Self {
        Self {
            task,
            cancel,
            instance: None,
            scratch: None,
            observed: Observed::default(),
            metrics: Metrics::default(),
            record: TaskRecord::default(),
        }
    }

    /// `None` if the trial was cancelled.
    fn play(mut self, program: &Program, limits: Limits) -> Option<AttemptOf<Tasks>> {
        if let Err(cause) = self.lay_out(program) {
            return Some(Attempt::error(cause));
        }
        let Task {
            judge, instance, ..
        } = self.task;
        let start = Start {
            stdin: self.instance.as_deref(),
            stderr_mb: if judge.reader.patterns.is_empty() {
                0
            } else {
                OUTPUT_MB
            },
            is_anytime: judge.is_anytime,
            is_done_at_exit: judge.has_answers(),
            ..Start::new(self.task.within_cap(limits), self.cancel)
        };
        let ended = self.run(program, start, "");
        self.observed = ended.observed.clone();
        let ending = self.conclude(&ended, limits);
        if let Some(Err(cause)) = instance.as_ref().map(|instance| instance.check()) {
            self.observed.overruled = Some(Stop::Error(cause));
        }
        let is_packed = instance.as_ref().is_some_and(|own| own.is_packed());
        if is_packed && !judge.unpacks && ending != Err(Stop::TimeLimit) {
            let clue = "the instance is compressed; `unpack: true` hands it over unpacked";
            self.observed.clues.push(clue.into());
        }
        if ending == Err(Stop::TimeLimit) && judge.clock.is_some() {
            // That is an ordinary result here, and needs no explanation.
            (self.observed.hint, self.observed.clues) = (None, Vec::new());
        }
        let is_rejected = matches!(ending, Err(Stop::Invalid(_)));
        let solution = self.solution(ended.stdout, is_rejected);
        let attempt = Attempt {
            solution,
            ..Attempt::new(ending, self.record)?
        };
        Some(attempt.reporting(&self.metrics).observed(self.observed))
    }

    fn solution(&self, output: Vec<u8>, is_rejected: bool) -> Option<Box<Solution>> {
        let Task {
            judge,
            instance,
            seed,
            ..
        } = self.task;
        let instance = instance.as_ref()?;
        let about = Origin {
            instance: Arc::clone(&instance.name),
            instance_hash: Arc::clone(&instance.hash),
            seed: *seed,
            score: self.record.score.or(is_rejected.then_some(0.0))?,
            maximize: judge.maximize,
            answer: self.record.answer.clone(),
            judge: Arc::clone(&judge.fingerprint),
            ..Origin::default()
        };
        Some(Box::new(Solution {
            about,
            output,
            is_rejected,
        }))
    }

    fn lay_out(&mut self, program: &Program) -> Result<(), String> {
        let Some(instance) = &self.task.instance else {
            return Ok(());
        };
        // A file's name must not become a part of a shell script.
        let mut programs = self.task.judge.with(program);
        let must_be_plain = programs.any(|program| program.has_in_script("instance"));
        let unpacks = self.task.judge.unpacks && instance.is_packed();
        if let Some(path) = instance.path(must_be_plain).filter(|_| !unpacks) {
            self.instance = Some(path.into());
            return Ok(());
        }
        let folder = self.scratch().map_err(cannot_write)?.join("instance");
        let placed = instance.place_in(&folder, must_be_plain, unpacks);
        self.instance = Some(placed.map_err(|cause| match unpacks {
            true => format!("cannot unpack the instance: {cause}"),
            false => cannot_write(cause),
        })?);
        Ok(())
    }

    fn scratch(&mut self) -> io::Result<&Path> {
        let scratch = self.scratch.take();
        let scratch = scratch.map_or_else(|| Scratch::new(OUTPUT_FILE), Ok)?;
        Ok(&self.scratch.insert(scratch).path)
    }

    /// Runs the program or the checker.
    fn run(&self, program: &Program, start: Start, answer: &str) -> Ended {
        let output = self.scratch.as_ref().map(|own| own.path.join(OUTPUT_FILE));
        let spelled = |path: Option<&Path>| path.unwrap_or(Path::new("")).display().to_string();
        let start = Start {
            values: &[
                ("answer", answer),
                ("instance", &spelled(self.instance.as_deref())),
                ("output", &spelled(output.as_deref())),
                ("seed", &self.task.seed.to_string()),
            ],
            stdout_mb: OUTPUT_MB,
            ..start
        };
        program.run("", start)
    }

    /// Judges what the program did, and fills in the record.
    fn conclude(&mut self, ended: &Ended, limits: Limits) -> Result<Outcome, Stop> {
        let (judge, times) = (&self.task.judge, ended.observed.times);
        let exit = match ended.status.clone() {
            Err(Stop::TimeLimit) if judge.is_anytime => Exit::Success(None),
            Ok(_) if !judge.is_anytime && judge.is_too_late(limits, times) => {
                return Err(Stop::TimeLimit);
            }
            Ok(status) => judge.read_exit(status)?,
            Err(Stop::Invalid(flood)) => return Err(judge.unreadable(flood)),
            Err(stop) => return Err(stop),
        };
        let Exit::Success(answer) = exit else {
            let clue = "the program exited with 0, which `answers` does not list";
            self.observed.clues.insert(0, clue.into());
            return Ok(Outcome::GaveUp);
        };
        if let Some(refutation) = answer.as_deref().and_then(|own| self.task.refute(own)) {
            self.record.answer = answer;
            return Err(Stop::Invalid(refutation));
        }
        let claimed = judge.reader.read(&ended.stdout, &ended.stderr, false);
        let was_stopped = ended.status == Err(Stop::TimeLimit);
        let has_nothing = match judge.checker {
            Some(_) => ended.stdout.trim_ascii().is_empty(),
            None => claimed.objective.is_none(),
        };
        if was_stopped && has_nothing {
            self.observed.hint =
                Some("the program had printed no value when it was stopped".into());
            return Err(Stop::TimeLimit);
        }
        let checked = self.check(&ended.stdout, answer.as_deref().unwrap_or_default())?;
        let score = judge.score(claimed, checked, times, &mut self.metrics)?;
        self.record.score = Some(score);
        self.record.answer = answer;
        self.record.trace = self.trace(ended, score).map(|trace| trace.json().into());
        Ok(Outcome::Finished)
    }

    /// As with its last value, what is on stdout goes before what is on stderr.
    fn trace(&self, ended: &Ended, score: f64) -> Option<Trace> {
        let [on_stdout, on_stderr] = ended.arrivals.as_ref()?;
        let reader = &self.task.judge.reader;
        let mut points = reader.trace(on_stdout.stamp(&ended.stdout), false);
        if points.is_empty() {
            points = reader.trace(on_stderr.stamp(&ended.stderr), true);
        }
        if points.is_empty() {
            points.push((ended.observed.times.wall, score));
        }
        Some(Trace::new(points))
    }

    /// What the checker prints, if there is one. Its stderr joins the trial's clues.
    fn check(&mut self, output: &[u8], answer: &str) -> Result<Numbers, Stop> {
        let judge = &self.task.judge;
        let Some(checker) = &judge.checker else {
            return Ok(Numbers::default());
        };
        let folder = self.scratch();
        let written = folder.and_then(|folder| fs::write(folder.join(OUTPUT_FILE), output));
        written.map_err(|cause| Stop::Error(cannot_write(cause)))?;
        let start = Start {
            stderr_mb: OUTPUT_MB,
            ..Start::new(DEFAULT_LIMITS, self.cancel)
        };
        let ended = self.run(checker, start, answer);
        self.observed.join(&ended.observed, "the checker's");
        match ended.status {
            Ok(status) if status.success() => {
                Ok(judge.reader.read(&ended.stdout, &ended.stderr, true))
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

/// Whether a checker crashed, was killed, or is a script that could not start its program. A failed
/// `assert` aborts, and that is how many checkers reject an answer.
fn is_no_verdict(status: ExitStatus) -> bool {
    const CANNOT_RUN: i32 = 126;
    const NOT_FOUND: i32 = 127;
    /// A shell exits with this plus the signal that ended its program.
    const SIGNALLED: i32 = 128;
    const FATAL: [i32; 6] = [SIGKILL, SIGTERM, SIGSEGV, SIGBUS, SIGILL, SIGFPE];
    let signal = status
        .signal()
        .or(status.code().map(|code| code - SIGNALLED));
    signal.is_some_and(|signal| FATAL.contains(&signal))
        || matches!(status.code(), Some(CANNOT_RUN | NOT_FOUND))
}

fn cannot_write(cause: io::Error) -> String {
    format!("cannot write to a scratch folder: {cause}")
}
