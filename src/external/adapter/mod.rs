//! Running a Python function as a program that lasts.
//!
//! The adapter's source and settings travel in environment variables, so nothing is installed or
//! written, and the command holds only what is the user's. For a function in memory, the program
//! only passes its pipes and the adapter on to the process that has the function.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

use serde_json::json;

use crate::files::starts_from;
use crate::words::excerpt;

const SERVER: &str = include_str!("server.py");
const RELAY: &str = include_str!("relay.py");
/// Stands in place of a file for a function that the Python module holds, as in `<memory>:policy`.
const IN_MEMORY: &str = "<memory>";
/// The module sets it to the socket at which it answers for those functions.
const HOST_VARIABLE: &str = "HARNESS_HOST_SOCK";
const BOOT: &str = "exec(__import__('os').environ.pop('HARNESS_ADAPTER'))";

/// What an experiment says of a function.
pub struct PythonCall<'a> {
    pub interpreter: &'a str,
    /// As in `bot.py:get_move` or `package.module:name`.
    pub function: &'a str,
    /// The game's part of the adapter.
    pub adapter: &'static str,
    /// For the adapter to read.
    pub options: &'a BTreeMap<String, String>,
}

/// The two sides of a `function`.
pub struct Target<'a> {
    /// A file if it ends in `.py`, and else a module.
    pub source: &'a str,
    pub name: &'a str,
}

impl<'a> Target<'a> {
    pub fn parse(function: &'a str) -> Option<Self> {
        let (source, name) = function.rsplit_once(':')?;
        let target = Self {
            source: source.trim(),
            name: name.trim().trim_end_matches("()"),
        };
        let has_source = target.is_file() || target.is_in_memory() || is_dotted_name(target.source);
        (has_source && is_dotted_name(target.name)).then_some(target)
    }

    pub fn is_in_memory(&self) -> bool {
        self.source == IN_MEMORY
    }

    pub fn is_file(&self) -> bool {
        self.source.ends_with(".py")
    }
}

fn is_dotted_name(text: &str) -> bool {
    let is_plain = |letter: char| letter.is_alphanumeric() || letter == '_';
    text.split('.')
        .all(|part| !part.is_empty() && part.chars().all(is_plain))
}

impl PythonCall<'_> {
    /// A file is looked for in each of `folders` in turn.
    pub(super) fn words(&self, folders: [&Path; 2]) -> Result<Vec<String>, String> {
        let target = self.target()?;
        let mut words = vec![self.interpreter.into(), "-c".into(), BOOT.into()];
        if target.is_in_memory() {
            std::env::var_os(HOST_VARIABLE)
                .ok_or("only the Python module can pass a function that is in memory")?;
            // The relay needs none of the user's modules, and must not meet one called `socket`.
            words.insert(1, "-IS".into());
            return Ok(words);
        }
        if !target.is_file() {
            words.extend(["-m".into(), target.source.into()]);
            return Ok(words);
        }
        let mut paths = folders.iter().map(|folder| folder.join(target.source));
        let path = paths.find(|path| path.is_file()).ok_or_else(|| {
            format!(
                "the file `{}` is not found; {}",
                excerpt(target.source),
                starts_from(folders[0])
            )
        })?;
        words.push(path.display().to_string());
        Ok(words)
    }

    pub(super) fn variables(&self) -> Result<Vec<(String, OsString)>, String> {
        let adapter = [SERVER, self.adapter].join("\n");
        let mut settings = json!({ "name": self.target()?.name, "options": self.options });
        let source = if self.is_in_memory() {
            settings["adapter"] = adapter.into();
            RELAY.into()
        } else {
            adapter + "\nserve(make_translator)\n"
        };
        Ok(vec![
            ("HARNESS_ADAPTER".into(), source.into()),
            ("HARNESS_SETTINGS".into(), settings.to_string().into()),
            // The order of a set of words must not differ from one process to the next.
            ("PYTHONHASHSEED".into(), "0".into()),
            // What the bot prints, also from C, must reach the log of the game that is under way.
            ("PYTHONUNBUFFERED".into(), "1".into()),
        ])
    }

    pub(super) fn is_in_memory(&self) -> bool {
        self.target().is_ok_and(|target| target.is_in_memory())
    }

    fn target(&self) -> Result<Target<'_>, String> {
        Target::parse(self.function).ok_or_else(|| {
            format!(
                "`{}` names no function; write it as in `bot.py:get_move` or `package.module:name`",
                excerpt(self.function)
            )
        })
    }
}
