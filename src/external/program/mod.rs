//! A program that has been found, and what is known of its files.

mod in_scratch;
mod running;

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

pub use self::running::{Ended, Observed, Start};
use super::adapter::PythonCall;
use super::command::{Placeholders, Template};
use super::idle::ProgramId;
use super::used::{Base, Lister, UsedFiles};
use super::watched::{Guard, Watched};
use super::{executable, sources};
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
    /// The files that show a folder to hold results, which are never watched.
    pub table_files: &'a [String],
}

pub enum Runs<'a> {
    Command(&'a str),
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

#[derive(Debug)]
pub struct Program {
    pub life: Life,
    pub is_python: bool,
    pub(super) id: ProgramId,
    /// The experiment's folder, and the one that it runs in, as absolute paths.
    folder: PathBuf,
    cwd: PathBuf,
    base: Base,
    executable: PathBuf,
    is_bare_script: bool,
    template: Template,
    /// The adapter's, which the user's own override.
    fixed_variables: Vec<(String, String)>,
    variable_names: Vec<String>,
    variable_values: Template,
    keeps_stderr: bool,
    inputs: Vec<String>,
    input_files: BTreeSet<PathBuf>,
    lister: Lister,
    /// Made only if it is needed.
    guess: OnceLock<Result<Vec<Watched>, String>>,
}

impl Program {
    pub fn find(request: &Request) -> Result<Self, String> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let unusable = |cause| format!("{}: {cause}", request.folder.display());
        let folder = std::path::absolute(request.folder).map_err(unusable)?;
        let base = Base::new(&folder).map_err(unusable)?;
        let cwd = working_folder(&folder, request.cwd)?;
        let (template, fixed_variables) = match &request.runs {
            Runs::Command(command) => (Template::parse(command, request.placeholders)?, Vec::new()),
            Runs::Python(call) => (
                Template::literal(call.words([&cwd, &folder])?),
                call.variables()?,
            ),
        };
        let variable_values = Template::of_words(request.variables.values(), request.placeholders)
            .map_err(|cause| format!("`env` {cause}"))?;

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
        let mut named_code = Vec::from_iter(sources::named(&words, &executable, &cwd));
        named_code.retain(|path| sources::is_code(path) && !base.is_systems(path));
        Ok(Self {
            life: request.life,
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            is_python: matches!(request.runs, Runs::Python(_)),
            input_files: sources::of_inputs(request.inputs, &folder, request.table_files)?,
            inputs: request.inputs.into(),
            lister: Lister::new(base.clone(), &words, &named_code),
            is_bare_script: executable::is_bare_script(&executable),
            variable_names: request.variables.keys().cloned().collect(),
            keeps_stderr: request.keeps_stderr,
            guess: OnceLock::new(),
            folder,
            cwd,
            base,
            executable,
            template,
            fixed_variables,
            variable_values,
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
        let named = sources::named(&self.template.words(&[]), &self.executable, &self.cwd);
        let scripts = named.iter().filter(|path| sources::is_source(path));
        scripts.map(|path| Guard::new(path, &self.folder)).collect()
    }

    /// The files that it is likely made of, as its command shows them, and those of `inputs`.
    pub fn guess(&self) -> Result<&[Watched], &str> {
        let guess = self.guess.get_or_init(|| {
            let guessed = sources::guessed(&self.template.words(&[]), &self.executable, &self.cwd)?;
            let all = guessed.union(&self.input_files);
            all.map(|path| Watched::read(path, &self.folder)).collect()
        });
        guess.as_deref().map_err(String::as_str)
    }

    /// What has changed of the files that one of its trials used.
    pub fn changed(&self, files: &UsedFiles) -> BTreeSet<String> {
        files.changed(&self.base)
    }

    pub fn lasts(&self) -> bool {
        self.life == Life::ManyTrials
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
            "the `cwd` {} is no folder; its path starts from this file's folder",
            excerpt(cwd)
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(command: &str) -> String {
        let none = &BTreeMap::new();
        let request = Request {
            runs: Runs::Command(command),
            placeholders: Placeholders {
                args: none,
                of_trial: &[],
            },
            inputs: &[],
            folder: Path::new("."),
            cwd: None,
            variables: none,
            life: Life::OneTrial,
            keeps_stderr: false,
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
