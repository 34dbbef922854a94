//! Starting a program for a trial, and what is seen of it.

use std::fs::File;
use std::path::Path;
use std::process::ExitStatus;
use std::sync::Arc;
use std::time::Instant;

use super::Program;
use crate::external::command::Values;
use crate::external::keeper::{Launch, Sight};
use crate::external::process::{Lap, Streams};
use crate::external::watched::changed_during_run;
use crate::external::{Process, Scratch, UsedFiles, executable, sources};
use crate::search::{Limits, Times};
use crate::{Cancel, Stop};

/// The last bytes of stderr that explain a failure, and those that are kept on request.
const STDERR_CLUE: usize = 2000;
const STDERR_KEPT: usize = 64 << 10;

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
    /// Files and folders that the trial is known by already, and so are not listed.
    pub given: &'a [&'a Path],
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
            given: &[],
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
    /// What it was being waited for, should it have run out of time.
    pub hint: Option<String>,
    /// What may explain any failure, such as the end of its stderr.
    pub clues: Vec<String>,
    /// Set if it is to be kept.
    pub stderr: Option<Arc<str>>,
    /// The files that it used, as JSON.
    pub files: Option<Arc<str>>,
    /// Set if its code changed, which voids whatever it answered.
    pub edited: Option<String>,
}

impl Observed {
    /// Adds the files and the clues of another program that the trial ran. Its time does not count.
    pub fn join(&mut self, other: Self, whose: &str) {
        let lists = [self.files.take(), other.files].into_iter().flatten();
        let files = lists.filter_map(|list| UsedFiles::parse(&list));
        self.files = files.reduce(UsedFiles::union).map(|files| files.to_json());
        self.edited = self.edited.take().or(other.edited);
        self.clues
            .extend(other.clues.iter().map(|clue| format!("{whose} {clue}")));
    }
}

/// How a program's run ended.
pub struct Ended {
    pub status: Result<ExitStatus, Stop>,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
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
            stderr_kept: STDERR_KEPT,
        };
        let started = Process::start(self.launch(&words, start), streams, start.cancel);
        let mut process = started.map_err(|cause| {
            let reason = executable::why_not_started(&self.executable, &cause);
            Stop::Error(format!("cannot start {}: {reason}", words[0]))
        })?;
        process.limit_time(start.limits.seconds);
        Ok(process)
    }

    fn launch(&self, words: &[String], start: Start) -> Launch {
        let values = self.variable_values.words(start.values);
        let own_variables = self.variable_names.iter().cloned().zip(values);
        let fixed_variables = self.fixed_variables.iter().cloned();
        let mut launch = Launch {
            executable: self.executable.clone().into(),
            arguments: words[1..].iter().map(Into::into).collect(),
            folder: self.cwd.clone().into(),
            variables: fixed_variables.chain(own_variables).collect(),
            memory_mb: start.limits.memory_mb,
        };
        if let Some(scratch) = start.scratch {
            self.link_into(scratch, words);
            launch.arguments = words[1..]
                .iter()
                .map(|word| self.seen_from(scratch, word))
                .collect();
            launch.folder = scratch.path.clone().into();
        }
        if self.is_bare_script {
            let script = std::mem::replace(&mut launch.executable, "/bin/sh".into());
            launch.arguments.insert(0, script);
        }
        launch
    }

    /// Starts it, gives it all its input, and waits for it to exit.
    pub fn run(&self, input: &str, start: Start) -> Ended {
        self.run_to_end(self.start(start), input, start)
    }

    /// The same for one that has been started.
    pub fn run_to_end(&self, started: Result<Process, Stop>, input: &str, start: Start) -> Ended {
        let mut process = match started {
            Ok(process) => process,
            Err(stop) => {
                return Ended {
                    status: Err(stop),
                    stdout: Vec::new(),
                    stderr: Vec::new(),
                    observed: Observed::default(),
                };
            }
        };
        let status = process.wait_for_exit(input);
        let stdout = process.take_stdout();
        let lap = process.finish(Instant::now());
        let stderr = lap.stderr.clone().into();
        let mut observed = self.observe(lap, start);
        observed.hint = Some("the program had not exited when its time ran out".into());
        Ended {
            status,
            stdout,
            stderr,
            observed,
        }
    }

    /// There is no list of files if the lap has nothing new to say of them.
    pub(in crate::external) fn observe(&self, lap: Lap, start: Start) -> Observed {
        let mut observed = Observed {
            times: lap.times,
            stderr: self
                .keeps_stderr
                .then(|| end_of(&lap.stderr, STDERR_KEPT).into()),
            ..Observed::default()
        };
        let files = match lap.sight {
            Sight::Same => None,
            Sight::Lost => Some(self.guessed_files()),
            Sight::All(mut accesses) => {
                let is_given =
                    |path: &Path| start.given.iter().any(|given| path.starts_with(given));
                accesses.retain(|path, _| !is_given(Path::new(path)));
                let missed = start
                    .scratch
                    .and_then(|scratch| self.missed_in(scratch, &accesses));
                observed.clues.extend(missed);
                Some(
                    self.lister
                        .list(&accesses, start.scratch.map(|scratch| &*scratch.path)),
                )
            }
        };
        match files.transpose() {
            Ok(files) => observed.files = files.as_ref().map(UsedFiles::to_json),
            Err(cause) => observed.edited = Some(cause),
        }
        match end_of(&lap.stderr, STDERR_CLUE).trim() {
            "" => {}
            clue => observed.clues.push(format!("stderr: {clue}")),
        }
        observed
    }

    fn guessed_files(&self) -> Result<UsedFiles, String> {
        let files = UsedFiles::guessed(self.guess()?.iter().cloned());
        let is_code = |path: &String| sources::is_code(&self.folder.join(path));
        match self.changed(&files).into_iter().find(is_code) {
            Some(path) => Err(changed_during_run(&path)),
            None => Ok(files),
        }
    }
}

fn end_of(text: &str, bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(bytes))..]
}
