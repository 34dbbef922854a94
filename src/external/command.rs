//! A command line with placeholders, split into words without a shell.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::sources;
use super::watched::{Guard, Watched};
use crate::words::suggest;

const SEED: &str = "seed";
const SHELL_OPERATORS: [&str; 8] = ["<", ">", ">>", "2>", "2>&1", "|", "&&", "||"];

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
    folder: PathBuf,
    executable: PathBuf,
    /// The first names the program.
    words: Vec<Vec<Piece>>,
    guards: Vec<Guard>,
}

impl Program {
    /// With the program come the files whose edits make its rows stale.
    pub fn find(
        command: &str,
        args: &BTreeMap<String, String>,
        inputs: &[String],
        protocol: Protocol,
        folder: &Path,
    ) -> Result<(Self, Vec<Watched>), String> {
        let words =
            shlex::split(command).ok_or("the `command` has a quote that is never closed")?;
        if let Some(operator) = command.split_whitespace().find(|&word| {
            SHELL_OPERATORS.contains(&word) && words.iter().any(|whole| whole == word)
        }) {
            return Err(format!(
                "the `command` runs without a shell, so `{operator}` does nothing; wrap it in `sh -c '…'`"
            ));
        }
        let takes_seed = protocol != Protocol::Puzzle;
        let words: Vec<_> = words
            .iter()
            .map(|word| fill(word, args, takes_seed))
            .collect::<Result<_, _>>()?;
        let folder = std::path::absolute(folder)
            .map_err(|cause| format!("{}: {cause}", folder.display()))?;
        let spelled = Vec::from_iter(words.iter().map(|word| spell(word, 0)));
        let executable = sources::find_program(&spelled, &folder)?;

        let (mut watched, mut guards, inputs) =
            (Vec::new(), Vec::new(), sources::of_inputs(inputs, &folder)?);
        for path in sources::of_command(&spelled, &executable, &folder)?.union(&inputs) {
            let guard = Guard::new(path, &folder)?;
            watched.push(guard.watched.clone());
            guards.extend((sources::is_code(path) || inputs.contains(path)).then_some(guard));
        }
        Ok((
            Self {
                protocol,
                folder,
                executable,
                words,
                guards,
            },
            watched,
        ))
    }

    /// Fails if the program is no longer the one that its trials are stored under.
    pub(super) fn check_unedited(&self) -> Result<(), String> {
        let edited = self.guards.iter().find(|guard| guard.is_edited());
        edited.map_or(Ok(()), |guard| {
            Err(format!(
                "{} was changed during the run; run the experiment again",
                guard.watched.path
            ))
        })
    }

    pub(super) fn uses_seed(&self) -> bool {
        self.words
            .iter()
            .flatten()
            .any(|piece| *piece == Piece::Seed)
    }

    fn words(&self, seed: u32) -> impl Iterator<Item = String> {
        self.words.iter().map(move |word| spell(word, seed))
    }

    /// The command, to be run in the experiment's folder or else in a scratch one.
    pub(super) fn command(&self, seed: u32, scratch: Option<&Path>) -> Command {
        let mut command = Command::new(&self.executable);
        for word in self.words(seed).skip(1) {
            // Seen from a scratch folder, the files beside the experiment need their whole paths.
            let (flag, name) = word.split_at(
                word.find('=')
                    .filter(|_| word.starts_with('-'))
                    .map_or(0, |at| at + 1),
            );
            let path = self.folder.join(name);
            if scratch.is_some()
                && name != "output.txt"
                && (path.is_file() || name.contains('/') && path.is_dir())
            {
                command.arg(OsString::from_iter([flag.as_ref(), path.as_os_str()]));
            } else {
                command.arg(word);
            }
        }
        command.current_dir(scratch.unwrap_or(&self.folder));
        command
    }
}

fn spell(word: &[Piece], seed: u32) -> String {
    word.iter()
        .map(|piece| {
            if let Piece::Text(text) = piece {
                text.clone()
            } else {
                seed.to_string()
            }
        })
        .collect()
}

/// Replaces each `{name}` in a word. `{{name}}` stands for those very braces, and a shell's `${name}` is left alone.
fn fill(
    word: &str,
    args: &BTreeMap<String, String>,
    takes_seed: bool,
) -> Result<Vec<Piece>, String> {
    let is_name = |name: &str| {
        name.starts_with(char::is_alphabetic)
            && name
                .chars()
                .all(|c| c.is_alphanumeric() || c == '_' || c == '-')
    };
    let (mut pieces, mut rest) = (Vec::new(), word);
    while let Some((before, after)) = rest.split_once('{') {
        pieces.push(Piece::Text(before.into()));
        let escaped = after
            .strip_prefix('{')
            .and_then(|inner| inner.split_once("}}"))
            .filter(|(name, _)| is_name(name));
        let placeholder = after
            .split_once('}')
            .filter(|(name, _)| is_name(name) && !before.ends_with('$'));
        let piece;
        (piece, rest) = match (escaped, placeholder) {
            (Some((name, tail)), _) => (Piece::Text(format!("{{{name}}}")), tail),
            (_, Some((name, tail))) if args.contains_key(name) => {
                (Piece::Text(args[name].clone()), tail)
            }
            (_, Some((SEED, tail))) if takes_seed => (Piece::Seed, tail),
            (_, Some((name, _))) => {
                let cure = suggest(
                    name,
                    args.keys()
                        .map(String::as_str)
                        .chain(takes_seed.then_some(SEED)),
                );
                return Err(format!(
                    "the `command` uses {{{name}}}, which is not among its `args`; {cure}"
                ));
            }
            (None, None) => (Piece::Text("{".into()), after),
        };
        pieces.push(piece);
    }
    pieces.push(Piece::Text(rest.into()));
    Ok(pieces)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(command: &str) -> Result<Vec<String>, String> {
        let args = BTreeMap::from([("depth".into(), "a b {seed}".into())]);
        Ok(
            Program::find(command, &args, &[], Protocol::Boards, Path::new("."))?
                .0
                .words(7)
                .collect(),
        )
    }

    #[test]
    fn values_stay_one_word_and_are_not_expanded_again() {
        assert_eq!(
            words("sh -d={depth} {seed} '${HOME} {{x}} {1: 2}'").unwrap(),
            ["sh", "-d=a b {seed}", "7", "${HOME} {x} {1: 2}"]
        );
    }

    #[test]
    fn links_among_inputs_are_followed_unless_they_lead_back_or_nowhere() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        for name in ["data/a", "data/.hidden", "elsewhere/b"] {
            crate::files::write(&path(name), "").unwrap();
        }
        for (link, target) in [
            ("back", ".."),
            ("broken", "absent"),
            ("out", "../elsewhere"),
        ] {
            std::os::unix::fs::symlink(target, path(&format!("data/{link}"))).unwrap();
        }
        let found = sources::of_inputs(&["data".into()], folder.path()).unwrap();
        assert_eq!(Vec::from_iter(found), [path("data/a"), path("data/out/b")]);
    }

    #[test]
    fn mistakes_are_named() {
        assert!(
            words("sh {dept}")
                .unwrap_err()
                .ends_with("did you mean `depth`?")
        );
        assert!(
            words("sh absent.sh")
                .unwrap_err()
                .contains("the script `absent.sh` is not found")
        );
        assert!(words("cat 2> log").unwrap_err().contains("without a shell"));
        assert!(words("sh 'open").unwrap_err().contains("never closed"));
        assert!(
            words("./no-such-program")
                .unwrap_err()
                .contains("not found")
        );
        assert!(
            words("./Cargo.toml")
                .unwrap_err()
                .contains("not executable")
        );
    }
}
