//! The files that a solver is made of. Their contents are part of its trials' identity.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::Program;
use crate::files;

const SOURCE_EXTENSIONS: [&str; 20] = [
    "py", "js", "mjs", "cjs", "ts", "rb", "pl", "pm", "php", "lua", "r", "jl", "sh", "bash", "java", "hs", "go", "tcl",
    "awk", "exs",
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Watched {
    /// From the experiment's folder, where the file is within it.
    pub path: String,
    pub hash: String,
}

impl Watched {
    pub fn this_executable() -> Result<Self, String> {
        static FOUND: LazyLock<Result<Watched, String>> = LazyLock::new(|| {
            let path = std::env::current_exe().map_err(|cause| format!("cannot find this executable: {cause}"))?;
            Watched::read(&path, files::folder_of(&path))
        });
        FOUND.clone()
    }

    /// The files that a command names, the source files beside those that are scripts, and all of `inputs`.
    pub fn of(program: &Program, inputs: &[String]) -> Result<Vec<Self>, String> {
        let folder = &program.folder;
        let mut paths = BTreeSet::new();
        for named in names(program).iter().map(|name| folder.join(name)).filter(|path| path.is_file()) {
            if is_script(&named) {
                collect(files::folder_of(&named), &is_source, &is_package, &mut paths)?;
            }
            paths.insert(named);
        }
        // A program from the PATH that is given no file is no interpreter, but the solver itself.
        if paths.is_empty() {
            paths.insert(program.executable.clone());
        }
        for input in inputs {
            match folder.join(input) {
                path if path.is_dir() => {
                    collect(&path, &|_| true, &|inner| !inner.ends_with("__pycache__"), &mut paths)?
                }
                path => drop(paths.insert(path)),
            }
        }
        paths.iter().map(|path| Self::read(path, folder)).collect()
    }

    fn read(path: &Path, folder: &Path) -> Result<Self, String> {
        let shown: PathBuf = path.strip_prefix(folder).unwrap_or(path).components().collect();
        let hash = || io::Result::Ok(blake3::Hasher::new().update_reader(File::open(path)?)?.finalize());
        let hash = hash().map_err(|cause| format!("cannot read `{}`: {cause}", shown.display()))?;
        Ok(Self { path: shown.display().to_string(), hash: hash.to_hex()[..32].into() })
    }
}

/// Whatever in a command may be a file's name: its words, what follows `=`, the words of `sh -c '…'`, and the
/// module of `python -m`.
fn names(program: &Program) -> Vec<String> {
    let words: Vec<String> = program.words(0).collect();
    let inner = words.iter().filter(|word| word.contains(' ')).filter_map(|word| shlex::split(word)).flatten();
    let mut names: Vec<String> = words.iter().cloned().chain(inner).collect();
    let values = names.iter().filter_map(|name| Some(name.split_once('=')?.1.to_owned()));
    let modules = names.array_windows().filter(|[flag, _]| flag == "-m").map(|[_, module]| module.replace('.', "/"));
    let more: Vec<String> =
        values.chain(modules.flat_map(|path| [format!("{path}.py"), format!("{path}/__main__.py")])).collect();
    names.extend(more);
    names
}

type Test<'a> = &'a dyn Fn(&Path) -> bool;

/// Adds the wanted files of a folder, and of the folders below that are to be entered. Hidden ones are left out.
fn collect(folder: &Path, wanted: Test, enter: Test, found: &mut BTreeSet<PathBuf>) -> Result<(), String> {
    for path in files::list(folder).map_err(|cause| format!("cannot read `{}`: {cause}", folder.display()))? {
        if path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")) {
            continue;
        }
        let leads_back = || {
            path.canonicalize()
                .is_ok_and(|real| folder.ancestors().any(|above| above.canonicalize().is_ok_and(|above| above == real)))
        };
        if path.is_dir() && enter(&path) && !(path.is_symlink() && leads_back()) {
            collect(&path, wanted, enter, found)?;
        } else if path.is_file() && wanted(&path) {
            found.insert(path);
        }
    }
    Ok(())
}

fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|found| SOURCE_EXTENSIONS.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

fn is_package(folder: &Path) -> bool {
    folder.join("__init__.py").is_file()
}

fn is_script(path: &Path) -> bool {
    let mut start = [0; 2];
    is_source(path) || File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *b"#!"
}
