//! A program that has been found, and starting it for a trial.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use super::command::Template;
use super::watched::{Guard, Watched};
use super::{Observed, Process, sources};
use crate::{Context, Stop};

/// What an experiment says of a program.
pub struct Request<'a> {
    pub command: &'a str,
    pub args: &'a BTreeMap<String, String>,
    /// More files and folders to watch.
    pub inputs: &'a [String],
    pub takes_seed: bool,
    /// Where paths start.
    pub folder: &'a Path,
    /// The files that show a folder to hold results, which are never watched.
    pub table_files: &'a [String],
}

/// A folder of its own for one run of a program, which answers by leaving a file there.
#[derive(Clone, Copy)]
pub struct Scratch<'a> {
    pub folder: &'a Path,
    pub answer_file: &'a str,
}

/// How a program's run ended.
pub struct Ended {
    /// All that it printed, if it exited with success.
    pub stdout: Result<String, Stop>,
    pub observed: Observed,
}

#[derive(Clone, Debug)]
pub struct Program {
    /// The experiment's folder, as an absolute path.
    folder: PathBuf,
    executable: PathBuf,
    template: Template,
    watched: Vec<Watched>,
    /// For those watched files that the program itself has no business changing.
    guards: Vec<Guard>,
}

impl Program {
    pub fn find(request: &Request) -> Result<Self, String> {
        let template = Template::parse(request.command, request.args, request.takes_seed)?;
        let folder = std::path::absolute(request.folder)
            .map_err(|cause| format!("{}: {cause}", request.folder.display()))?;
        let words = template.words(0);
        let executable = sources::find_program(&words, &folder)?;

        let inputs = sources::of_inputs(request.inputs, &folder, request.table_files)?;
        let named = sources::of_command(&words, &executable, &folder)?;
        let (mut watched, mut guards) = (Vec::new(), Vec::new());
        for path in named.union(&inputs) {
            let guard = Guard::new(path, &folder)?;
            watched.push(guard.watched.clone());
            if sources::is_code(path) || inputs.contains(path) {
                guards.push(guard);
            }
        }
        Ok(Self {
            folder,
            executable,
            template,
            watched,
            guards,
        })
    }

    /// The files whose edits make its rows stale.
    pub fn watched(&self) -> Vec<Watched> {
        self.watched.clone()
    }

    pub fn uses_seed(&self) -> bool {
        self.template.uses_seed()
    }

    /// Starts it in the experiment's folder, or else in a scratch one with its stdout discarded.
    pub fn start(&self, seed: u32, scratch: Option<Scratch>) -> Result<Process, Stop> {
        self.check_unedited().map_err(Stop::Error)?;
        let arguments = self.template.words(seed).into_iter().skip(1);
        let mut command = Command::new(&self.executable);
        let Some(scratch) = scratch else {
            command.args(arguments).current_dir(&self.folder);
            return Process::start(command, Stdio::piped());
        };
        command.args(arguments.map(|word| self.seen_from(scratch, &word)));
        command.current_dir(scratch.folder);
        Process::start(command, Stdio::null())
    }

    /// Gives a started program all its input, and waits for it to exit.
    pub fn run_to_end(
        &self,
        started: Result<Process, Stop>,
        input: &str,
        context: &Context,
    ) -> Ended {
        let mut process = match started {
            Ok(process) => process,
            Err(stop) => {
                return Ended {
                    stdout: Err(stop),
                    observed: Observed::default(),
                };
            }
        };
        process.send(input);
        process.end_input();
        let stdout = process.read_to_end(context);
        let hint = "the program had not exited when its time ran out";
        let observed = self.finish(process, Duration::ZERO, hint.into());
        Ended { stdout, observed }
    }

    /// Ends a process of it, after `grace`. `hint` says what was awaited, should time have run out.
    pub fn finish(&self, process: Process, grace: Duration, hint: String) -> Observed {
        let observed = process.finish(grace, Some(hint));
        Observed {
            edited: self.check_unedited().err(),
            ..observed
        }
    }

    /// Fails if the program is no longer the one that its trials are stored under.
    fn check_unedited(&self) -> Result<(), String> {
        match self.guards.iter().find(|guard| guard.is_edited()) {
            Some(guard) => Err(format!(
                "{} was changed during the run; run the experiment again",
                guard.watched.path
            )),
            None => Ok(()),
        }
    }

    /// Seen from a scratch folder, the files beside the experiment need their whole paths.
    fn seen_from(&self, scratch: Scratch, word: &str) -> OsString {
        let (flag, name) = match word.find('=') {
            Some(equals) if word.starts_with('-') => word.split_at(equals + 1),
            _ => ("", word),
        };
        let path = self.folder.join(name);
        let is_path = path.is_file() || (name.contains('/') && path.is_dir());
        if is_path && name != scratch.answer_file {
            OsString::from_iter([flag.as_ref(), path.as_os_str()])
        } else {
            word.into()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(command: &str) -> String {
        let request = Request {
            command,
            args: &BTreeMap::new(),
            inputs: &[],
            takes_seed: true,
            folder: Path::new("."),
            table_files: &[],
        };
        Program::find(&request).unwrap_err()
    }

    #[test]
    fn what_cannot_start_is_named() {
        assert!(refusal("sh absent.sh").contains("the script `absent.sh` is not found"));
        assert!(refusal("./no-such-program").contains("not found"));
        assert!(refusal("./Cargo.toml").contains("not executable"));
    }

    #[test]
    fn links_among_inputs_are_followed_unless_they_lead_back_or_nowhere() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        for name in ["data/a", "data/.hidden", "elsewhere/b"] {
            crate::files::write(&path(name), "").unwrap();
        }
        for (link, target) in [("back", "."), ("broken", "absent"), ("out", "../elsewhere")] {
            std::os::unix::fs::symlink(target, path(&format!("data/{link}"))).unwrap();
        }
        let found = sources::of_inputs(&["data".into()], folder.path(), &[]).unwrap();
        assert_eq!(Vec::from_iter(found), [path("data/a"), path("data/out/b")]);
    }
}
