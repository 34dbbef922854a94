//! The files that a command names, and a guess at the others that its program is made of.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::files::{self, MIB};

const SOURCE_EXTENSIONS: &str =
    "awk bash cjs exs go hs java jl js lua mjs php pl pm py r rb sh tcl ts";
/// Programs that only run a solver. They differ from one machine to the next while the solver
/// does not.
const LAUNCHERS: &str = "awk bash bun cargo dash deno dotnet env go java julia lua make node perl \
    php pypy python Rscript ruby sh uv zsh";

/// The files that a command names, and the program itself unless it is a launcher.
pub fn named(words: &[String], program: &Path, folder: &Path) -> BTreeSet<PathBuf> {
    let mut found = BTreeSet::from_iter(possible_names(words).iter().map(|name| folder.join(name)));
    found.insert(program.to_owned());
    found.retain(|path| path.is_file() && !(path == program && is_launcher(program)));
    found
}

/// The named files, and the source files beside those that are scripts.
///
/// The trials of results format 1 are known by this list, so it must not change.
pub fn guessed(
    words: &[String],
    program: &Path,
    folder: &Path,
) -> Result<BTreeSet<PathBuf>, String> {
    let mut found = named(words, program, folder);
    for path in possible_names(words).iter().map(|name| folder.join(name)) {
        if found.contains(&path) && (is_source(&path) || interpreter(&path).is_some()) {
            found.extend(sources_beside(&path)?);
        }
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
    is_source(path) || is_executable(path) || path.extension().is_some_and(|end| end == "so")
}

/// Whatever in a command may be a file's name: its words, their pieces as in `--net=FILE` or
/// `sh -c 'a; b'`, and the module of `python -m`.
pub fn possible_names(words: &[String]) -> Vec<String> {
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

pub fn is_source(path: &Path) -> bool {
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

pub fn is_launcher(program: &Path) -> bool {
    let name = program.file_name().unwrap_or_default().to_string_lossy();
    let unversioned =
        name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
    LAUNCHERS.split(' ').any(|known| known == unversioned)
}

/// The program that a file's `#!` line names.
pub fn interpreter(path: &Path) -> Option<String> {
    let start = first_bytes(path);
    let text = String::from_utf8_lossy(start.strip_prefix(b"#!")?);
    Some(text.lines().next()?.split_whitespace().next()?.into())
}

/// As many as the system looks at to tell how a file is run.
pub fn first_bytes(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    if path.is_file() {
        let _ = File::open(path).and_then(|file| file.take(256).read_to_end(&mut start));
    }
    start
}
