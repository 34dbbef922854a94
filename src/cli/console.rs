//! Results go to stdout, and everything else to stderr.

use std::io::{self, Write};

use serde::Serialize;

use crate::words::{OUTPUT_FOLLOWS, printable};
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

pub fn note_error(error: &Error) {
    let text = format!("error: {error}");
    match text.split_once(OUTPUT_FOLLOWS) {
        Some((sentence, output)) if !output.is_empty() => {
            note([sentence, OUTPUT_FOLLOWS.trim_end()].concat());
            note_lines(output);
        }
        Some((sentence, _)) => note(sentence),
        None => note(text),
    }
}

/// Writes text of several lines to stderr.
pub fn note_lines(text: &str) {
    text.lines().for_each(note);
}
