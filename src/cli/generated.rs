//! Experiment files that a command writes for the user to go on from.

use std::path::{Path, PathBuf};

use crate::Result;
use crate::files::{self, MIB};

/// Replaces what the command wrote there before. A file that someone has edited is left alone, and
/// the new one gets a number.
pub fn save(folder: &Path, name: &str, command: &str, text: &str) -> Result<PathBuf> {
    let name = files::safe_name(name);
    let mut path = folder.join(format!("{name}.yaml"));
    for number in 2.. {
        if path.symlink_metadata().is_err() || is_unedited(&path, command) {
            break;
        }
        path = folder.join(format!("{name}-{number}.yaml"));
    }
    files::write(&path, header(command, text) + text)?;
    Ok(path)
}

fn header(command: &str, text: &str) -> String {
    let mark = &blake3::hash(text.as_bytes()).to_hex()[..8];
    format!(
        "# Written by `harness {command}`, which replaces this file until you edit it ({mark}).\n"
    )
}

fn is_unedited(path: &Path, command: &str) -> bool {
    let whole = files::read_text(path, MIB).unwrap_or_default();
    let text = whole.split_once('\n').map_or("", |(_, text)| text);
    whole == header(command, text) + text
}
