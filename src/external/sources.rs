//! Finding a program, and the files that it is made of.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::files::{self, MIB};
use crate::words::excerpt;

const SOURCE_EXTENSIONS: &str =
    "awk bash cjs exs go hs java jl js lua mjs php pl pm py r rb sh tcl ts";
/// Programs that only run a solver. They differ from one machine to the next while the solver
/// does not.
const LAUNCHERS: &str = "awk bash bun cargo dash deno dotnet env go java julia lua make node perl \
    php pypy python Rscript ruby sh uv zsh";
const PATH_ADVICE: &str = "the path starts from this file's folder";

/// Looks for the program of a command as a shell started in `folder` would, and checks that it
/// can start.
pub fn find_program(words: &[String], folder: &Path) -> Result<PathBuf, String> {
    let (name, arguments) = words.split_first().ok_or("the `command` is empty")?;
    let found = which::which_in(name, std::env::var_os("PATH"), folder)
        .map_err(|_| why_not_found(name, folder))?;
    if interpreter_line(&found).is_some_and(|line| line.ends_with(b"\r")) {
        let cure = "save it with LF, or name its interpreter";
        return Err(format!(
            "the `#!` line of `{}` ends in CRLF; {cure}",
            excerpt(name)
        ));
    }
    if is_launcher(&found)
        && let Some(script) = script_among(arguments)
        && !folder.join(script).exists()
    {
        return Err(format!(
            "the script `{}` is not found; {PATH_ADVICE}",
            excerpt(script)
        ));
    }
    Ok(found)
}

fn why_not_found(name: &str, folder: &Path) -> String {
    let shown = excerpt(name);
    let is_here = folder.join(name).is_file();
    let cause = match (is_here, name.contains('/')) {
        (true, true) => "is not executable; run `chmod +x` on it, or name its interpreter".into(),
        (true, false) => format!("is not found on the PATH; for the file here, write `./{shown}`"),
        (false, true) => format!("is not found; {PATH_ADVICE}"),
        (false, false) => "is not found on the PATH".into(),
    };
    format!("the program `{shown}` {cause}")
}

/// The source file that a launcher is told to run, unless a flag such as `-c` comes before it.
fn script_among(arguments: &[String]) -> Option<&str> {
    let may_take_value = |flag: &str| flag.len() == 2 && flag != "-u";
    let first = arguments
        .iter()
        .find(|word| !word.starts_with('-') || may_take_value(word))?;
    is_source(Path::new(first)).then_some(first)
}

/// The files that a command names, the source files beside those that are scripts, and the
/// program itself unless it is a launcher.
pub fn of_command(
    words: &[String],
    program: &Path,
    folder: &Path,
) -> Result<BTreeSet<PathBuf>, String> {
    let mut found = BTreeSet::new();
    if !is_launcher(program) {
        found.insert(program.to_owned());
    }
    for name in possible_names(words) {
        let path = folder.join(name);
        if !path.is_file() || (path == program && is_launcher(program)) {
            continue;
        }
        if is_source(&path) || interpreter_line(&path).is_some() {
            found.extend(sources_beside(&path)?);
        }
        found.insert(path);
    }
    Ok(found)
}

/// The source files in a script's folder, in Python packages there, and in folders that it names.
fn sources_beside(script: &Path) -> Result<Vec<PathBuf>, String> {
    let text = files::read_text(script, 16 * MIB).unwrap_or_default();
    let is_gap = |letter: char| !letter.is_alphanumeric() && letter != '_';
    let words = BTreeSet::from_iter(text.split(is_gap));
    let is_imported = |folder: &Path| {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        folder.join("__init__.py").is_file() || words.contains(&*name)
    };
    let mut found = files_below(files::folder_of(script), is_imported)?;
    found.retain(|path| is_source(path));
    Ok(found)
}

/// The files of `inputs`, less the results and reports among them, which every run changes.
pub fn of_inputs(
    inputs: &[String],
    folder: &Path,
    table_files: &[String],
) -> Result<BTreeSet<PathBuf>, String> {
    let is_output = |inner: &Path| {
        let tables = table_files.iter().map(String::as_str);
        let mut marks = tables.chain(["journal", ".report-files"]);
        inner.ends_with("__pycache__") || marks.any(|mark| inner.join(mark).exists())
    };
    let mut found = BTreeSet::new();
    for path in inputs.iter().map(|input| folder.join(input)) {
        if path.is_dir() {
            found.extend(files_below(&path, |inner| !is_output(inner))?);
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

/// Whatever in a command may be a file's name: its words, their pieces as in `--net=FILE` or
/// `sh -c 'a; b'`, and the module of `python -m`.
fn possible_names(words: &[String]) -> Vec<String> {
    let is_gap = |letter: char| letter.is_whitespace() || "=;&|()<>'\"".contains(letter);
    let mut names = words.to_vec();
    for word in words {
        names.extend(word.split(is_gap).map(str::to_owned));
        names.extend(shlex::split(word).unwrap_or_default());
    }
    for [flag, module] in words.array_windows() {
        if flag == "-m" {
            let path = module.replace('.', "/");
            names.extend([format!("{path}.py"), format!("{path}/__main__.py")]);
        }
    }
    names
}

/// The files of a folder, and of the folders below that it should enter, less the hidden ones.
fn files_below(
    folder: &Path,
    should_enter: impl Fn(&Path) -> bool,
) -> Result<Vec<PathBuf>, String> {
    let is_wanted = |entry: &DirEntry| {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        !is_hidden && (!entry.file_type().is_dir() || should_enter(entry.path()))
    };
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true);
    let mut found = Vec::new();
    for entry in walk.into_iter().filter_entry(is_wanted) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => found.push(entry.into_path()),
            Ok(_) => {}
            // A link that leads in a circle or to nothing holds no file.
            Err(cause) if cause.loop_ancestor().is_some() => {}
            Err(cause) if cause.path().is_some_and(|path| !path.exists()) => {}
            Err(cause) => return Err(format!("cannot read `{}`: {cause}", folder.display())),
        }
    }
    Ok(found)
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
