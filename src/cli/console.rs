//! Results go to stdout, and everything else to stderr.

use std::io::{self, IsTerminal, Write};

use serde::Serialize;

use crate::words::printable;
use crate::{Error, Result};

/// Writes to stdout. A reader that has gone away is no error, and returns `false`.
pub fn print(bytes: impl AsRef<[u8]>) -> Result<bool> {
    let mut stdout = io::stdout().lock();
    match stdout
        .write_all(bytes.as_ref())
        .and_then(|()| stdout.flush())
    {
        Ok(()) => Ok(true),
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        Err(cause) => Err(Error::Failed(format!("cannot write to stdout: {cause}"))),
    }
}

/// Writes one line of text to stdout.
pub fn say(line: impl AsRef<str>) -> Result<()> {
    print(printable(line.as_ref()) + "\n").map(drop)
}

pub fn say_json(value: &impl Serialize) -> Result<()> {
    print(serde_json::to_string_pretty(value).expect("these types always serialise") + "\n")
        .map(drop)
}

/// Writes one line of text to stderr, if that is still open.
pub fn note(line: impl AsRef<str>) {
    let _ = writeln!(io::stderr(), "{}", printable(line.as_ref()));
}

/// Whether stdout may be coloured.
pub fn has_colour() -> bool {
    let is_refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    io::stdout().is_terminal()
        && !is_refused
        && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// Text in two of the 256 terminal colours, where colour is wanted.
pub fn painted(text: &str, ink: u8, paper: u8) -> String {
    static HAS_COLOUR: std::sync::LazyLock<bool> = std::sync::LazyLock::new(has_colour);
    if *HAS_COLOUR {
        format!("\x1b[38;5;{ink};48;5;{paper}m{text}\x1b[0m")
    } else {
        text.into()
    }
}
