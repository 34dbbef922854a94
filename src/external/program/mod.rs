//! A program that has been found, and what is known of its files.

mod in_scratch;
mod running;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};

pub use self::running::{Ended, Observed, Start};
use super::adapter::PythonCall;
use super::command::{Placeholders, Template};
use super::idle::{self, ProgramId};
use super::named::NamedFiles;
use super::watched::Guard;
use super::{Checkout, executable, paths};
use crate::files::starts_from;
use crate::privacy::Secrets;
use crate::words::excerpt;

/// What an experiment says of a program.
pub struct Request<'a> {
    pub runs: Runs<'a>,
    pub placeholders: Placeholders<'a>,
    /// Files and folders that are part of its identity.
    pub inputs: &'a [String],
    /// Where paths start.
    pub folder: &'a Path,
    /// Where it runs, if not there.
    pub cwd: Option<&'a str>,
    pub variables: &'a BTreeMap<String, String>,
    pub life: Life,
    pub keeps_stderr: bool,
    /// The program that judges its answers, on whose files its rows depend too.
    pub checker: Option<&'a Program>,
    /// Set if `folder` is in a copy of a commit.
    pub checkout: Option<Arc<Checkout>>,
}

impl<'a> Request<'a> {
    /// For a program that has no keys of its own, such as a checker.
    pub fn plain(runs: Runs<'a>, of_trial: &'a [&'static str], folder: &'a Path) -> Self {
        const NONE: &BTreeMap<String, String> = &BTreeMap::new();
        Self {
            runs,
            placeholders: Placeholders {
                args: NONE,
                of_trial,
            },
            inputs: &[],
            folder,
            cwd: None,
            variables: NONE,
            life: Life::OneTrial,
            keeps_stderr: false,
            checker: None,
            checkout: None,
        }
    }
}

pub enum Runs<'a> {
    Command(&'a str),
    /// For `sh`, without placeholders.
    Script(&'a str),
    Python(PythonCall<'a>),
}

/// How long a process of it lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Life {
    OneTrial,
    ManyTrials,
    /// It could last, and is greeted like one that does.
    FreshEachTrial,
}

/// What it takes to keep a program's trials from changing each other's results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Isolation {
    #[default]
    None,
    /// Each trial gets a new process.
    OwnProcess,
    /// Also, nothing else runs meanwhile.
    Alone,
}

#[derive(Debug)]
pub struct Program {
    pub life: Life,
    pub is_python: bool,
    /// Its name, if it is a function that the Python module holds.
    pub function_in_memory: Option<String>,
    pub named: NamedFiles,
    pub checkout: Option<Arc<Checkout>>,
    pub(super) id: ProgramId,
    /// The experiment's folder, and the one that it runs in, as absolute paths.
    pub folder: PathBuf,
    pub cwd: PathBuf,
    /// The experiment's folder, with links followed.
    real_folder: PathBuf,
    executable: PathBuf,
    is_bare_script: bool,
    template: Template,
    /// The harness's own, which the user's override.
    fixed_variables: Vec<(String, OsString)>,
    variable_names: Vec<String>,
    variable_values: Template,
    secrets: Secrets,
    keeps_stderr: bool,
    inputs: Vec<String>,
    isolation: Mutex<Isolation>,
}

impl Program {
    pub fn find(request: &Request) -> Result<Self, String> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let unusable = |cause| format!("{}: {cause}", request.folder.display());
        let folder = std::path::absolute(request.folder).map_err(unusable)?;
        let cwd = working_folder(&folder, request.cwd)?;
        let (template, mut fixed_variables) = match &request.runs {
            Runs::Command(command) => (Template::parse(command, request.placeholders)?, Vec::new()),
            Runs::Script(script) => {
                let words = ["sh", "-c", script].map(String::from);
                (Template::literal(words.into()), Vec::new())
            }
            Runs::Python(call) => (
                Template::literal(call.words([&cwd, &folder])?),
                call.variables()?,
            ),
        };
        if std::env::current_dir().is_ok_and(|current| current != cwd) {
            fixed_variables.push(("PWD".into(), cwd.clone().into()));
        }
        let variable_values = Template::of_words(request.variables.values(), request.placeholders)
            .map_err(|cause| format!("`env` {cause}"))?;
        let mut secrets = Secrets::default();
        for (name, value) in request.variables {
            secrets.add(name, value);
        }

        let words = template.words(&[]);
        let own_path = request.variables.get("PATH").map(OsString::from);
        let path = own_path.or_else(|| std::env::var_os("PATH"));
        let find_from = |start: &Path| executable::find(&words, start, path.as_deref());
        let executable = match find_from(&cwd) {
            // Its path may start from the experiment too, as long as no script's does.
            Err(cause) => find_from(&folder)
                .ok()
                .filter(|_| words[0].contains('/'))
                .ok_or(cause)?,
            Ok(executable) => executable,
        };
        let function_in_memory = match &request.runs {
            Runs::Python(call) if call.is_in_memory() => Some(call.function.into()),
            _ => None,
        };
        let mut named = match function_in_memory {
            Some(_) => NamedFiles::default(),
            None => NamedFiles::find(&words, &executable, path.as_deref(), &cwd, &folder),
        };
        if let Some(checkout) = &request.checkout {
            checkout.check_program(&words, &named, request.variables)?;
        }
        if let Some(checker) = request.checker {
            named.extend(&checker.named);
        }
        Ok(Self {
            life: request.life,
            checkout: request.checkout.clone(),
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            is_python: matches!(request.runs, Runs::Python(_)),
            function_in_memory,
            inputs: request.inputs.into(),
            is_bare_script: executable::is_bare_script(&executable),
            variable_names: request.variables.keys().cloned().collect(),
            keeps_stderr: request.keeps_stderr,
            isolation: Mutex::default(),
            real_folder: folder.canonicalize().unwrap_or_default(),
            named,
            folder,
            cwd,
            executable,
            template,
            fixed_variables,
            variable_values,
            secrets,
        })
    }

    /// If so, its process is only a relay. A new one starts nothing afresh, and shows nothing of what
    /// the function uses.
    pub fn is_in_memory(&self) -> bool {
        self.function_in_memory.is_some()
    }

    /// One for each file of `inputs`.
    pub fn input_guards(&self) -> Result<Vec<Guard>, String> {
        let paths = paths::of_inputs(&self.inputs, &self.folder)?;
        let guards = paths.iter().map(|path| Guard::new(path, &self.folder));
        guards.collect()
    }

    /// Some of its output, with paths from the experiment's folder and without the values of `env`.
    pub fn shareable(&self, text: &str) -> String {
        self.secrets.hide_in(&self.with_short_paths(text))
    }

    /// The same for a solution, which need not be text. Short numbers stay even if they are
    /// values of `env`, since the solution may have them by chance.
    pub fn shareable_output(&self, output: &[u8]) -> Vec<u8> {
        let secrets = self.secrets.without_short_numbers();
        let mut shareable = Vec::with_capacity(output.len());
        for chunk in output.utf8_chunks() {
            shareable.extend(
                secrets
                    .hide_in(&self.with_short_paths(chunk.valid()))
                    .bytes(),
            );
            shareable.extend(chunk.invalid());
        }
        shareable
    }

    fn with_short_paths(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for folder in [&self.folder, &self.real_folder] {
            if folder.parent().is_some() {
                text = text.replace(&format!("{}/", folder.display()), "");
            }
        }
        text
    }

    pub fn isolation(&self) -> Isolation {
        *self
            .isolation
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    pub fn isolate(&self, isolation: Isolation) {
        *self
            .isolation
            .lock()
            .unwrap_or_else(PoisonError::into_inner) = isolation;
        if isolation > Isolation::None {
            self.end_processes();
        }
    }

    /// Its next trial then gets a new process.
    pub fn end_processes(&self) {
        idle::end_those_of(self.id);
    }

    /// Whether one process of it serves many trials.
    pub fn lasts(&self) -> bool {
        self.life == Life::ManyTrials && self.isolation() == Isolation::None
    }

    /// Whether its command or its variables have a placeholder that each trial fills in.
    pub fn uses(&self, name: &'static str) -> bool {
        self.template.uses(name) || self.variable_values.uses(name)
    }

    /// Whether a shell may read what is put in for that placeholder.
    pub fn has_in_script(&self, name: &'static str) -> bool {
        self.template.has_in_script(name)
    }
}

fn working_folder(folder: &Path, cwd: Option<&str>) -> Result<PathBuf, String> {
    match cwd {
        None => Ok(folder.into()),
        Some(cwd) if folder.join(cwd).is_dir() => Ok(folder.join(cwd)),
        Some(cwd) => Err(format!(
            "the `cwd` {} is no folder; {}",
            excerpt(cwd),
            starts_from(folder)
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(command: &str) -> String {
        let request = Request::plain(Runs::Command(command), &[], Path::new("."));
        Program::find(&request).unwrap_err()
    }

    #[test]
    fn what_cannot_start_is_named() {
        assert!(refusal("sh absent.sh").contains("the script `absent.sh` is not found"));
        assert!(refusal("./no-such-program").contains("not found"));
        assert!(refusal("./Cargo.toml").contains("not executable"));
        assert!(refusal("~/bot").contains("no shell expands it"));
    }
}
