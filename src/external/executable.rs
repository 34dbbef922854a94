//! Finding the program that a command names, and saying why it cannot start.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use rustix::io::Errno;

use super::sources::{first_bytes, interpreter, is_launcher, is_source};
use crate::words::excerpt;

const PATH_ADVICE: &str = "the path starts from this file's folder, or from `cwd`";

/// Looks for the program of a command as a shell started in `folder` would.
pub fn find(words: &[String], folder: &Path, path: Option<&OsStr>) -> Result<PathBuf, String> {
    let (name, arguments) = words.split_first().ok_or("the `command` is empty")?;
    let found = which::which_in(name, path, folder).map_err(|_| why_not_found(name, folder))?;
    if let Some(cause) = why_not_runnable(&found, folder) {
        return Err(format!("the program `{}` {cause}", excerpt(name)));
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

/// Whether it is text without a `#!` line, which shells run as a script of their own.
pub fn is_bare_script(path: &Path) -> bool {
    let start = first_bytes(path);
    !start.is_empty() && !start.starts_with(b"#!") && !start.contains(&0)
}

pub fn why_not_started(path: &Path, cause: &io::Error) -> String {
    let system = match (Errno::from_io_error(cause), &first_bytes(path)[..]) {
        (Some(Errno::NOEXEC), [b'M', b'Z', ..]) => "it is built for Windows",
        (Some(Errno::NOEXEC), _) => "it is built for another processor or system",
        (Some(Errno::NOENT), [0x7f, b'E', b'L', b'F', ..]) => {
            "it is built for a system with another loader"
        }
        _ => return cause.to_string(),
    };
    format!("{system}; build it on this machine")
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
        (false, true) => format!("is not found; {PATH_ADVICE}"),
        (false, false) => "is not found on the PATH".into(),
    };
    format!("the program `{shown}` {cause}")
}

fn why_not_runnable(path: &Path, folder: &Path) -> Option<String> {
    const MACOS_STARTS: [[u8; 4]; 3] = [
        [0xcf, 0xfa, 0xed, 0xfe],
        [0xce, 0xfa, 0xed, 0xfe],
        [0xca, 0xfe, 0xba, 0xbe],
    ];
    let start = first_bytes(path);
    if !cfg!(target_vendor = "apple") && MACOS_STARTS.iter().any(|bytes| start.starts_with(bytes)) {
        return Some("is built for macOS; build it on this machine".into());
    }
    let interpreter = interpreter(path)?;
    let first_line = start.split(|&byte| byte == b'\n').next()?;
    if first_line.ends_with(b"\r") {
        return Some(
            "has a `#!` line that ends in CRLF; save it with LF, or name its interpreter".into(),
        );
    }
    let is_missing = !folder.join(&interpreter).exists();
    is_missing.then(|| {
        format!(
            "needs `{}`, as its `#!` line says, which is not found",
            excerpt(&interpreter)
        )
    })
}

/// The source file that a launcher is told to run, unless a flag such as `-c` comes before it.
fn script_among(arguments: &[String]) -> Option<&str> {
    let may_take_value = |flag: &str| flag.len() == 2 && flag != "-u";
    let first = arguments
        .iter()
        .find(|word| !word.starts_with('-') || may_take_value(word))?;
    is_source(Path::new(first)).then_some(first)
}
