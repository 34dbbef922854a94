//! Starting a program for a trial, and what is seen of it.

use std::ffi::OsString;
use std::fs::File;
use std::path::Path;
use std::process::ExitStatus;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Program;
use crate::external::arrivals::{Arrivals, is_line_end};
use crate::external::command::Values;
use crate::external::keeper::Launch;
use crate::external::process::{Phase, Streams};
use crate::external::{Process, Scratch, executable};
use crate::files::{self, MIB};
use crate::search::{Limits, Times};
use crate::{Cancel, Stop};

/// The last bytes of stderr that explain a failure, and those that are kept on request.
const STDERR_CLUE: usize = 2000;
const STDERR_KEPT: usize = 64 << 10;

/// The time that an anytime solver has between SIGTERM and SIGKILL.
const LAST_WORDS: Duration = Duration::from_secs(1);

/// How to start it for one trial.
#[derive(Clone, Copy)]
pub struct Start<'a> {
    pub values: Values<'a>,
    /// With one, it runs there.
    pub scratch: Option<&'a Scratch>,
    /// A file to read in place of what it is sent.
    pub stdin: Option<&'a Path>,
    /// The most that it may print at once. With 0, its stdout is discarded.
    pub stdout_mb: u64,
    /// How much of the end of its stderr is needed, besides what explains a failure.
    pub stderr_mb: u64,
    /// Whether its output is stamped as it comes, and it is asked to stop at a limit on time.
    pub is_anytime: bool,
    /// Whether its exit is its answer, so that its children's work ends there too.
    pub is_done_at_exit: bool,
    pub limits: Limits,
    pub cancel: &'a Cancel,
}

impl<'a> Start<'a> {
    pub fn new(limits: Limits, cancel: &'a Cancel) -> Self {
        Self {
            values: &[],
            scratch: None,
            stdin: None,
            stdout_mb: 1,
            stderr_mb: 0,
            is_anytime: false,
            is_done_at_exit: false,
            limits,
            cancel,
        }
    }
}

/// What was seen of a program, besides its answer.
#[derive(Clone, Debug, Default)]
pub struct Observed {
    /// Less its start-up, where that is known.
    pub times: Times,
    pub startup_seconds: Option<f64>,
    pub peak_memory_mb: Option<f64>,
    /// What it was being waited for, should it have run out of time.
    pub hint: Option<String>,
    /// What may explain any failure, such as the end of its stderr.
    pub clues: Vec<String>,
    /// Set if it is to be kept.
    pub stderr: Option<Arc<str>>,
    /// Set if something has come to light that voids whatever it answered.
    pub overruled: Option<Stop>,
    /// The trials that its process had played before.
    pub earlier_trials: u32,
    /// Whether other work took the cores or the memory that it needed.
    pub was_crowded: bool,
}

impl Observed {
    /// Adds the clues of another program that the trial ran. Its time does not count.
    pub fn join(&mut self, other: &Self, whose: &str) {
        let clues = other.clues.iter().map(|clue| format!("{whose} {clue}"));
        self.clues.extend(clues);
    }
}

/// How a program's run ended.
pub struct Ended {
    pub status: Result<ExitStatus, Stop>,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// For an anytime solver, those of its stdout and its stderr.
    pub arrivals: Option<[Arrivals; 2]>,
    pub observed: Observed,
}

impl Ended {
    /// All that it printed, if it exited with success.
    pub fn output(&self) -> Result<&[u8], Stop> {
        match self.status.clone()? {
            status if status.success() => Ok(&self.stdout),
            status => Err(Stop::Error(format!("the program failed ({status})"))),
        }
    }
}

impl Program {
    pub fn start(&self, start: Start) -> Result<Process, Stop> {
        let words = self.template.words(start.values);
        let cannot_open = |cause| Stop::Error(format!("cannot open its input: {cause}"));
        let streams = Streams {
            stdin: start
                .stdin
                .map(File::open)
                .transpose()
                .map_err(cannot_open)?,
            stdout_mb: start.stdout_mb,
            stderr_kept: STDERR_KEPT.max((start.stderr_mb * MIB) as usize),
            are_stamped: start.is_anytime,
            is_done_at_exit: start.is_done_at_exit,
        };
        let started = Process::start(self.launch(&words, start), streams, start.cancel);
        let mut process = started.map_err(|cause| {
            let reason = executable::why_not_started(&self.executable, &cause);
            Stop::Error(format!("cannot start {}: {reason}", words[0]))
        })?;
        process.limit_time(start.limits.seconds);
        process.limit_cpu_time(start.limits.cpu_seconds);
        Ok(process)
    }

    fn launch(&self, words: &[String], start: Start) -> Launch {
        let values = self.variable_values.words(start.values);
        let values = values.into_iter().map(OsString::from);
        let own_variables = self.variable_names.iter().cloned().zip(values);
        let mut launch = Launch {
            executable: self.executable.clone().into(),
            arguments: words.iter().map(Into::into).collect(),
            folder: self.cwd.clone().into(),
            variables: self.fixed_variables.clone(),
            memory_mb: start.limits.memory_mb,
        };
        if let Some(scratch) = start.scratch {
            self.link_into(scratch, words);
            for (argument, word) in launch.arguments.iter_mut().zip(words).skip(1) {
                *argument = self.seen_from(scratch, word);
            }
            launch.folder = scratch.path.clone().into();
            launch.variables.push(("PWD".into(), launch.folder.clone()));
        }
        if start.is_anytime {
            // Its stdout is a terminal, but colours would get into its answer.
            launch.variables.push(("NO_COLOR".into(), "1".into()));
            launch.variables.push(("TERM".into(), "dumb".into()));
        }
        launch.variables.extend(own_variables);
        // A program may find its own files by its name, which must hold wherever it runs.
        if words[0].contains('/') || self.is_bare_script {
            launch.arguments[0] = launch.executable.clone();
        }
        if self.is_bare_script {
            launch.executable = "/bin/sh".into();
            launch.arguments.insert(0, "sh".into());
        }
        launch
    }

    /// Starts it, gives it all its input, and waits for it to exit.
    pub fn run(&self, input: &str, start: Start) -> Ended {
        self.run_to_end(self.start(start), input)
    }

    /// The same for one that has been started.
    pub fn run_to_end(&self, started: Result<Process, Stop>, input: &str) -> Ended {
        let mut process = match started {
            Ok(process) => process,
            Err(stop) => {
                return Ended {
                    status: Err(stop),
                    stdout: Vec::new(),
                    stderr: Vec::new(),
                    arrivals: None,
                    observed: Observed::default(),
                };
            }
        };
        let mut status = process.wait_for_exit(input);
        let mut are_complete = [true; 2];
        if status == Err(Stop::TimeLimit) && process.is_stamped() {
            match process.terminate(LAST_WORDS) {
                Ok(has_last_words) => are_complete = has_last_words,
                Err(stop) => status = Err(stop),
            }
        }
        let ended_at = Instant::now();
        let (arrivals, mut stdout) = (process.take_arrivals(), process.take_stdout());
        let mut phase = process.finish(ended_at, ended_at);
        let mut observed = self.observe(&phase);
        for (bytes, is_complete) in [&mut stdout, &mut phase.stderr]
            .into_iter()
            .zip(are_complete)
        {
            // `cost=12` may be the start of `cost=1234`.
            if !is_complete {
                bytes.truncate(bytes.iter().rposition(is_line_end).map_or(0, |end| end + 1));
            }
        }
        observed.hint = Some("the program had not exited when its time ran out".into());
        Ended {
            status,
            stdout,
            stderr: phase.stderr,
            arrivals,
            observed,
        }
    }

    pub(in crate::external) fn observe(&self, phase: &Phase) -> Observed {
        let last =
            |count: usize| files::decode(&phase.stderr[phase.stderr.len().saturating_sub(count)..]);
        let clue = last(STDERR_CLUE);
        let clue = Some(clue.trim()).filter(|clue| !clue.is_empty());
        let Times { wall, cpu } = phase.times;
        let (cpu, peak_bytes) = match self.is_in_memory() {
            true => (wall, None),
            false => (cpu, phase.peak_bytes),
        };
        Observed {
            times: Times { wall, cpu },
            peak_memory_mb: peak_bytes.map(|bytes| bytes as f64 / MIB as f64),
            stderr: self.keeps_stderr.then(|| last(STDERR_KEPT).into()),
            clues: clue.iter().map(|clue| format!("stderr: {clue}")).collect(),
            was_crowded: phase.was_crowded,
            ..Observed::default()
        }
    }
}
