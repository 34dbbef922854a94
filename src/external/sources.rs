//! Finding a program, and the files that it is made of.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::files::{self, MIB};
use crate::words::excerpt;

const SOURCE_EXTENSIONS: &str =
    "awk bash cjs exs go hs java jl js lua mjs php pl pm py r rb sh tcl ts";
/// Programs that only run a solver. They differ from one machine to the next while the solver does not.
const LAUNCHERS: &str = "awk bash bun cargo dash deno dotnet env go java julia lua make node perl php pypy python Rscript ruby sh uv zsh";

/// Looks for the program of a command as a shell started in `folder` would, and checks that it can start.
pub fn find_program(words: &[String], folder: &Path) -> Result<PathBuf, String> {
    let name = words.first().ok_or("the `command` is empty")?;
    let (local, search_path) = (
        folder.join(name),
        std::env::var_os("PATH").unwrap_or_default(),
    );
    let found = if name.contains('/') {
        Some(local.clone()).filter(|path| is_executable(path))
    } else {
        std::env::split_paths(&search_path)
            .map(|place| folder.join(place).join(name))
            .find(|path| is_executable(path))
    };
    let shown = excerpt(name);
    let found = found.ok_or_else(|| match (local.is_file(), name.contains('/')) {
        (true, true) => {
            format!("the program `{shown}` is not executable; run `chmod +x` on it, or name its interpreter")
        }
        (true, false) => {
            format!("the program `{shown}` is not found on the PATH; for the file here, write `./{shown}`")
        }
        (false, true) => format!("the program `{shown}` is not found; the path starts from this file's folder"),
        (false, false) => format!("the program `{shown}` is not found on the PATH"),
    })?;
    if interpreter_line(&found).is_some_and(|line| line.ends_with(b"\r")) {
        return Err(format!(
            "the `#!` line of `{shown}` ends in CRLF; save it with LF, or name its interpreter"
        ));
    }
    let script = words[1..]
        .iter()
        .find(|word| !word.starts_with('-') || word.len() == 2 && word.as_str() != "-u");
    match script.filter(|script| {
        is_launcher(&found) && is_source(Path::new(script)) && !folder.join(script).exists()
    }) {
        Some(script) => Err(format!(
            "the script `{}` is not found; the path starts from this file's folder",
            excerpt(script)
        )),
        None => Ok(found),
    }
}

/// The files that a command names, the source files beside those that are scripts, and the program itself unless it
/// is a launcher.
pub fn of_command(
    words: &[String],
    program: &Path,
    folder: &Path,
) -> Result<BTreeSet<PathBuf>, String> {
    let mut found = BTreeSet::from_iter((!is_launcher(program)).then(|| program.to_owned()));
    let named = names(words).into_iter().map(|name| folder.join(name));
    for path in named.filter(|path| path.is_file() && !(path == program && is_launcher(path))) {
        if is_source(&path) || interpreter_line(&path).is_some() {
            let text = files::read_text(&path, 16 * MIB).unwrap_or_default();
            let mentioned = BTreeSet::from_iter(
                text.split(|letter: char| !letter.is_alphanumeric() && letter != '_'),
            );
            let is_mentioned = |inner: &Path| {
                inner
                    .file_name()
                    .is_some_and(|name| mentioned.contains(&*name.to_string_lossy()))
            };
            let is_package =
                |inner: &Path| inner.join("__init__.py").is_file() || is_mentioned(inner);
            collect(files::folder_of(&path), &is_source, &is_package, &mut found)?;
        }
        found.insert(path);
    }
    Ok(found)
}

/// The files of `inputs`, less the results and reports among them, which every run changes.
pub fn of_inputs(inputs: &[String], folder: &Path) -> Result<BTreeSet<PathBuf>, String> {
    let is_output = |inner: &Path| {
        let marks = [
            "journal",
            "game2048.parquet",
            "slider.parquet",
            ".report-files",
        ];
        inner.ends_with("__pycache__") || marks.iter().any(|mark| inner.join(mark).exists())
    };
    let mut found = BTreeSet::new();
    for path in inputs.iter().map(|input| folder.join(input)) {
        if path.is_dir() {
            collect(&path, &|_| true, &|inner| !is_output(inner), &mut found)?;
        } else {
            found.insert(path);
        }
    }
    Ok(found)
}

/// Whether a file is code, rather than, say, a log that the program itself writes to.
pub fn is_code(path: &Path) -> bool {
    is_source(path) || is_executable(path)
}

/// Whatever in a command may be a file's name: its words, their pieces as in `--net=FILE` or `sh -c 'a; b'`, and the
/// module of `python -m`.
fn names(words: &[String]) -> Vec<String> {
    let pieces = words.iter().flat_map(|word| {
        word.split(|letter: char| letter.is_whitespace() || "=;&|()<>'\"".contains(letter))
    });
    let quoted = words.iter().filter_map(|word| shlex::split(word)).flatten();
    let modules = words
        .array_windows()
        .filter(|[flag, _]| flag == "-m")
        .map(|[_, module]| module.replace('.', "/"));
    let modules = modules.flat_map(|path| [format!("{path}.py"), format!("{path}/__main__.py")]);
    words
        .iter()
        .cloned()
        .chain(pieces.map(str::to_owned))
        .chain(quoted)
        .chain(modules)
        .collect()
}

type Test<'a> = &'a dyn Fn(&Path) -> bool;

/// Adds the wanted files of a folder, and of the folders below that are to be entered. Hidden ones are left out.
fn collect(
    folder: &Path,
    wanted: Test,
    enter: Test,
    found: &mut BTreeSet<PathBuf>,
) -> Result<(), String> {
    for path in files::list(folder)
        .map_err(|cause| format!("cannot read `{}`: {cause}", folder.display()))?
    {
        if path
            .file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
        {
            continue;
        }
        let leads_back = || {
            folder
                .ancestors()
                .any(|above| above.canonicalize().ok() == path.canonicalize().ok())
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
    path.extension().is_some_and(|found| {
        SOURCE_EXTENSIONS
            .split(' ')
            .any(|known| found.eq_ignore_ascii_case(known))
    })
}

fn is_executable(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

fn is_launcher(program: &Path) -> bool {
    let name = program.file_name().unwrap_or_default().to_string_lossy();
    let unversioned =
        name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
    LAUNCHERS.split(' ').any(|known| known == unversioned)
}

/// The first line of a file that starts with `#!`.
fn interpreter_line(path: &Path) -> Option<Vec<u8>> {
    let mut start = Vec::new();
    File::open(path)
        .ok()?
        .take(256)
        .read_to_end(&mut start)
        .ok()?;
    start
        .strip_prefix(b"#!")?
        .split(|&byte| byte == b'\n')
        .next()
        .map(<[u8]>::to_vec)
}
