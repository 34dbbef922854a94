//! A program that has been found, and starting it for a trial.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::access::Accesses;
use super::command::Template;
use super::keeper::Launch;
use super::used::{Base, Lister, UsedFiles};
use super::watched::{Guard, Watched};
use super::{Process, Scratch, executable, sources};
use crate::search::{Limits, Times};
use crate::{Cancel, Stop};

/// What an experiment says of a program.
pub struct Request<'a> {
    pub command: &'a str,
    pub args: &'a BTreeMap<String, String>,
    /// Files and folders that are part of its identity.
    pub inputs: &'a [String],
    pub takes_seed: bool,
    /// Where paths start.
    pub folder: &'a Path,
    /// The files that show a folder to hold results, which are never watched.
    pub table_files: &'a [String],
}

/// How to start it for one trial.
#[derive(Clone, Copy)]
pub struct Start<'a> {
    pub seed: u32,
    /// With one, it runs there and its stdout is discarded.
    pub scratch: Option<&'a Scratch>,
    pub limits: Limits,
    pub cancel: &'a Cancel,
}

/// What was seen of a program, besides its answer.
#[derive(Debug, Default)]
pub struct Observed {
    pub times: Times,
    /// What it was being waited for, should it have run out of time.
    pub hint: Option<String>,
    /// What may explain any failure, such as the end of its stderr.
    pub clues: Vec<String>,
    /// The files that it used, as JSON.
    pub files: Option<Arc<str>>,
    /// Set if its code changed, which voids whatever it answered.
    pub edited: Option<String>,
}

/// How a program's run ended.
pub struct Ended {
    /// All that it printed, if it exited with success.
    pub stdout: Result<String, Stop>,
    pub observed: Observed,
}

#[derive(Debug)]
pub struct Program {
    /// The experiment's folder, as an absolute path.
    folder: PathBuf,
    base: Base,
    executable: PathBuf,
    is_bare_script: bool,
    template: Template,
    inputs: Vec<String>,
    input_files: BTreeSet<PathBuf>,
    lister: Lister,
    /// Made only if it is needed.
    guess: OnceLock<Result<Vec<Watched>, String>>,
}

impl Program {
    pub fn find(request: &Request) -> Result<Self, String> {
        let template = Template::parse(request.command, request.args, request.takes_seed)?;
        let unusable = |cause| format!("{}: {cause}", request.folder.display());
        let folder = std::path::absolute(request.folder).map_err(unusable)?;
        let base = Base::new(&folder).map_err(unusable)?;
        let words = template.words(0);
        let executable = executable::find(&words, &folder)?;
        let mut named_code = Vec::from_iter(sources::named(&words, &executable, &folder));
        named_code.retain(|path| sources::is_code(path) && !base.is_systems(path));
        Ok(Self {
            input_files: sources::of_inputs(request.inputs, &folder, request.table_files)?,
            inputs: request.inputs.into(),
            lister: Lister::new(base.clone(), &words, &named_code),
            is_bare_script: executable::is_bare_script(&executable),
            guess: OnceLock::new(),
            folder,
            base,
            executable,
            template,
        })
    }

    /// One for each file of `inputs`.
    pub fn input_guards(&self) -> Result<Vec<Guard>, String> {
        self.input_files
            .iter()
            .map(|path| Guard::new(path, &self.folder))
            .collect()
    }

    /// One for each source file that the command names. Not even the program may change those.
    pub fn source_guards(&self) -> Result<Vec<Guard>, String> {
        let named = sources::named(&self.template.words(0), &self.executable, &self.folder);
        let scripts = named.iter().filter(|path| sources::is_source(path));
        scripts.map(|path| Guard::new(path, &self.folder)).collect()
    }

    /// The files that it is likely made of, as its command shows them, and those of `inputs`.
    pub fn guess(&self) -> Result<&[Watched], &str> {
        let guess = self.guess.get_or_init(|| {
            let guessed =
                sources::guessed(&self.template.words(0), &self.executable, &self.folder)?;
            let all = guessed.union(&self.input_files);
            all.map(|path| Watched::read(path, &self.folder)).collect()
        });
        guess.as_deref().map_err(String::as_str)
    }

    /// What has changed of the files that one of its trials used.
    pub fn changed(&self, files: &UsedFiles) -> BTreeSet<String> {
        files.changed(&self.base)
    }

    pub fn uses_seed(&self) -> bool {
        self.template.uses_seed()
    }

    pub fn start(&self, start: Start) -> Result<Process, Stop> {
        let words = self.template.words(start.seed);
        let mut launch = Launch {
            executable: self.executable.clone().into(),
            arguments: words[1..].iter().map(Into::into).collect(),
            folder: self.folder.clone().into(),
            memory_mb: start.limits.memory_mb,
        };
        if let Some(scratch) = start.scratch {
            self.link_into(scratch, &words);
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
        Process::start(launch, start.scratch.is_none(), start.limits, start.cancel).map_err(
            |cause| {
                let reason = executable::why_not_started(&self.executable, &cause);
                Stop::Error(format!("cannot start {}: {reason}", words[0]))
            },
        )
    }

    /// Gives a started program all its input, and waits for it to exit.
    pub fn run_to_end(
        &self,
        started: Result<Process, Stop>,
        input: &str,
        scratch: Option<&Scratch>,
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
        let stdout = process.read_to_end();
        let mut observed = self.finish(process, Duration::ZERO, scratch);
        observed.hint = Some("the program had not exited when its time ran out".into());
        Ended { stdout, observed }
    }

    /// Ends a process of it, after `grace`.
    pub fn finish(&self, process: Process, grace: Duration, scratch: Option<&Scratch>) -> Observed {
        let remains = process.finish(grace);
        let mut observed = Observed {
            times: remains.times,
            ..Observed::default()
        };
        let files = match &remains.accesses {
            Some(accesses) => self
                .lister
                .list(accesses, scratch.map(|scratch| &*scratch.path)),
            None => self.guessed_files(),
        };
        match files {
            Ok(files) => observed.files = Some(files.to_json()),
            Err(cause) => observed.edited = Some(cause),
        }
        if let (Some(accesses), Some(scratch)) = (&remains.accesses, scratch) {
            observed.clues.extend(self.missed_in(scratch, accesses));
        }
        if !remains.stderr.is_empty() {
            observed.clues.push(format!("stderr: {}", remains.stderr));
        }
        observed
    }

    fn guessed_files(&self) -> Result<UsedFiles, String> {
        let files = UsedFiles::guessed(self.guess()?.iter().cloned());
        let is_code = |path: &String| sources::is_code(&self.folder.join(path));
        match self.changed(&files).into_iter().find(is_code) {
            Some(path) => Err(super::watched::changed_during_run(&path)),
            None => Ok(files),
        }
    }

    /// Seen from a scratch folder, the files beside the experiment need their whole paths.
    fn seen_from(&self, scratch: &Scratch, word: &str) -> OsString {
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

    /// Links what `inputs` lists, and the files named within words such as that of `sh -c`. Games
    /// must not share a file that their output is sent to.
    fn link_into(&self, scratch: &Scratch, words: &[String]) {
        let unspaced = words.concat().replace([' ', '\'', '"'], "");
        let is_input = |name: &str| {
            self.folder.join(name).is_file() && !unspaced.contains(&format!(">{name}"))
        };
        let mut names = sources::possible_names(words);
        names.retain(|name| !words.contains(name) && is_input(name));
        for name in names.iter().chain(&self.inputs) {
            let first = Path::new(name)
                .components()
                .find(|&part| part != Component::CurDir);
            if let Some(Component::Normal(first)) = first
                && first != scratch.answer_file
            {
                let _ =
                    std::os::unix::fs::symlink(self.folder.join(first), scratch.path.join(first));
            }
        }
    }

    /// Names a file that the program expected beside it.
    fn missed_in(&self, scratch: &Scratch, accesses: &Accesses) -> Option<String> {
        let missing = accesses
            .iter()
            .filter(|(_, access)| access.before.is_none() && !access.may_write);
        let mut names =
            missing.filter_map(|(path, _)| Path::new(path).strip_prefix(&scratch.path).ok());
        let name =
            names.find(|&name| name != scratch.answer_file && self.folder.join(name).exists())?;
        Some(format!(
            "it runs in a scratch folder, where it did not find {0}; \
             write `inputs: {0}` to have it there",
            name.display()
        ))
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
        assert!(refusal("~/bot").contains("no shell expands it"));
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
