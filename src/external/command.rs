//! A command line with placeholders, split into words without a shell.

use std::collections::BTreeMap;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::search::words::{excerpt, suggest};

const SEED: &str = "seed";

/// How the harness and a program talk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    /// A puzzle in, its moves out.
    Puzzle,
    /// A 2048 board in and a move out, line after line.
    Boards,
    /// The program plays 2048 by itself and leaves `output.txt`.
    OutputTxt,
}

impl Protocol {
    pub fn name(self) -> &'static str {
        match self {
            Self::Puzzle | Self::Boards => "stdio",
            Self::OutputTxt => "output-txt",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
enum Piece {
    Text(String),
    Seed,
}

/// A program that has been found, with its arguments.
#[derive(Clone, Debug)]
pub struct Program {
    pub protocol: Protocol,
    /// The experiment's folder, as an absolute path.
    pub(super) folder: PathBuf,
    pub(super) executable: PathBuf,
    /// The first names the program.
    words: Vec<Vec<Piece>>,
}

impl Program {
    pub fn new(
        command: &str,
        args: &BTreeMap<String, String>,
        protocol: Protocol,
        folder: &Path,
    ) -> Result<Self, String> {
        let words = shlex::split(command).ok_or("the `command` has a quote that is never closed")?;
        let takes_seed = protocol != Protocol::Puzzle;
        let words: Vec<_> = words.iter().map(|word| fill(word, args, takes_seed)).collect::<Result<_, _>>()?;
        let folder = std::path::absolute(folder).map_err(|cause| format!("{}: {cause}", folder.display()))?;
        let executable = find(&spell(words.first().ok_or("the `command` is empty")?, 0), &folder)?;
        Ok(Self { protocol, folder, executable, words })
    }

    pub(super) fn uses_seed(&self) -> bool {
        self.words.iter().flatten().any(|piece| *piece == Piece::Seed)
    }

    pub(super) fn words(&self, seed: u32) -> impl Iterator<Item = String> {
        self.words.iter().map(move |word| spell(word, seed))
    }

    /// The command, to be run in the experiment's folder or else in a scratch one.
    pub(super) fn command(&self, seed: u32, scratch: Option<&Path>) -> Command {
        let mut command = Command::new(&self.executable);
        for word in self.words(seed).skip(1) {
            // Seen from a scratch folder, the files beside the experiment need their whole paths.
            let (flag, name) = word.split_at(word.find('=').filter(|_| word.starts_with('-')).map_or(0, |at| at + 1));
            let path = self.folder.join(name);
            if scratch.is_some() && name != "output.txt" && (path.is_file() || name.contains('/') && path.is_dir()) {
                command.arg([flag.as_ref(), path.as_os_str()].join("".as_ref() as &std::ffi::OsStr));
            } else {
                command.arg(word);
            }
        }
        command.current_dir(scratch.unwrap_or(&self.folder));
        command
    }
}

fn spell(word: &[Piece], seed: u32) -> String {
    word.iter().map(|piece| if let Piece::Text(text) = piece { text.clone() } else { seed.to_string() }).collect()
}

/// Replaces each `{name}` in a word. `{{name}}` stands for those very braces, and a shell's `${name}` is left alone.
fn fill(word: &str, args: &BTreeMap<String, String>, takes_seed: bool) -> Result<Vec<Piece>, String> {
    let is_name = |name: &str| {
        name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-')
    };
    let (mut pieces, mut rest) = (Vec::new(), word);
    while let Some((before, after)) = rest.split_once('{') {
        pieces.push(Piece::Text(before.into()));
        let escaped =
            after.strip_prefix('{').and_then(|inner| inner.split_once("}}")).filter(|(name, _)| is_name(name));
        let placeholder = after.split_once('}').filter(|(name, _)| is_name(name) && !before.ends_with('$'));
        let piece;
        (piece, rest) = match (escaped, placeholder) {
            (Some((name, tail)), _) => (Piece::Text(format!("{{{name}}}")), tail),
            (_, Some((name, tail))) if args.contains_key(name) => (Piece::Text(args[name].clone()), tail),
            (_, Some((SEED, tail))) if takes_seed => (Piece::Seed, tail),
            (_, Some((name, _))) => {
                let cure = suggest(name, args.keys().map(String::as_str).chain(takes_seed.then_some(SEED)));
                return Err(format!("the `command` uses {{{name}}}, which is not among its `args`; {cure}"));
            }
            (None, None) => (Piece::Text("{".into()), after),
        };
        pieces.push(piece);
    }
    pieces.push(Piece::Text(rest.into()));
    Ok(pieces)
}

/// Looks for a program as a shell started in `folder` would.
fn find(name: &str, folder: &Path) -> Result<PathBuf, String> {
    let can_run =
        |path: &PathBuf| path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0);
    let (local, search_path) = (folder.join(name), std::env::var_os("PATH").unwrap_or_default());
    let found = if name.contains('/') {
        Some(local.clone()).filter(can_run)
    } else {
        std::env::split_paths(&search_path).map(|place| folder.join(place).join(name)).find(can_run)
    };
    let name = excerpt(name);
    found.ok_or_else(|| match (local.is_file(), name.contains('/')) {
        (true, true) => {
            format!("the program `{name}` is not executable; run `chmod +x` on it, or name its interpreter")
        }
        (true, false) => format!("the program `{name}` is not found on the PATH; for the file here, write `./{name}`"),
        (false, true) => format!("the program `{name}` is not found; the path starts from this file's folder"),
        (false, false) => format!("the program `{name}` is not found on the PATH"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(command: &str) -> Result<Vec<String>, String> {
        let args = BTreeMap::from([("depth".into(), "a b {seed}".into())]);
        Ok(Program::new(command, &args, Protocol::Boards, Path::new("."))?.words(7).collect())
    }

    #[test]
    fn values_stay_one_word_and_are_not_expanded_again() {
        assert_eq!(
            words("sh -d={depth} {seed} '${HOME} {{x}} {1: 2}'").unwrap(),
            ["sh", "-d=a b {seed}", "7", "${HOME} {x} {1: 2}"]
        );
    }

    #[test]
    fn mistakes_are_named() {
        assert!(words("sh {dept}").unwrap_err().ends_with("did you mean `depth`?"));
        assert!(words("sh 'open").unwrap_err().contains("never closed"));
        assert!(words("./no-such-program").unwrap_err().contains("not found"));
        assert!(words("./Cargo.toml").unwrap_err().contains("not executable"));
    }
}
