//! Finding the program that a command names, and saying why it cannot start.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rustix::io::Errno;

use super::paths::is_source;
use crate::files;
use crate::files::starts_from;
use crate::words::excerpt;

/// Looks for the program of a command as a shell started in `folder` would.
pub fn find(words: &[String], folder: &Path, path: Option<&OsStr>) -> Result<PathBuf, String> {
    let name = words.first().ok_or("the `command` is empty")?;
    let found = which::which_in(name, path, folder).map_err(|_| why_not_found(name, folder))?;
    if let Some(cause) = why_no_interpreter(&found, folder) {
        return Err(format!("the program `{}` {cause}", excerpt(name)));
    }
    // As in `python3 bot.py`.
    if let Some(script) = words.get(1).filter(|word| !word.contains([' ', '=']))
        && !name.contains('/')
        && is_source(Path::new(script))
        && !folder.join(script).exists()
    {
        return Err(format!(
            "the script `{}` is not found; {}",
            excerpt(script),
            starts_from(folder)
        ));
    }
    Ok(found)
}

/// Whether it is text without a `#!` line, which shells run as a script of their own.
pub fn is_bare_script(path: &Path) -> bool {
    let start = first_bytes(path);
    !start.is_empty() && !start.starts_with(b"#!") && !start.contains(&0)
}

pub fn why_not_started(path: &Path, cause: &io::Error) -> String {
    match Errno::from_io_error(cause) {
        // A file that is there, but is not found, lacks its loader.
        Some(Errno::NOEXEC | Errno::NOENT) if path.exists() => {
            "it is built for another processor or system; build it on this machine".into()
        }
        _ => cause.to_string(),
    }
}

fn why_not_found(name: &str, folder: &Path) -> String {
    let shown = excerpt(name);
    let is_here = folder.join(name).is_file();
    let cause = match (is_here, name.contains('/')) {
        _ if name.starts_with(['~', '$']) => {
            "is not found, since no shell expands it; write its path in full".into()
        }
        (false, _)
            if name.contains(['<', '>', '|', '&', ';'])
                || ["cd", "exec", "source", "."].contains(&name) =>
        {
            "is not found, since the `command` runs without a shell; wrap it in `sh -c '…'`".into()
        }
        (true, true) => "is not executable; run `chmod +x` on it, or name its interpreter".into(),
        (true, false) => format!("is not found on the PATH; for the file here, write `./{shown}`"),
        (false, true) => format!("is not found; {}", starts_from(folder)),
        (false, false) => "is not found on the PATH".into(),
    };
    format!("the program `{shown}` {cause}")
}

/// What is wrong with a script's `#!` line.
fn why_no_interpreter(path: &Path, folder: &Path) -> Option<String> {
    let start = first_bytes(path);
    let text = files::decode(start.strip_prefix(b"#!")?);
    let line = text.split('\n').next()?;
    if line.ends_with('\r') {
        return Some(
            "has a `#!` line that ends in CRLF; save it with LF, or name its interpreter".into(),
        );
    }
    let interpreter = line.split_whitespace().next()?;
    (!folder.join(interpreter).exists()).then(|| {
        let interpreter = excerpt(interpreter);
        format!("needs `{interpreter}`, as its `#!` line says, which is not found")
    })
}

/// As many as the system looks at to tell how a file is run.
fn first_bytes(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(256).read_to_end(&mut start));
    start
}
