//! A program that runs in a scratch folder, and still needs its files.

use std::ffi::OsString;
use std::path::{Component, Path};

use super::Program;
use crate::external::{Scratch, paths};

impl Program {
    /// Seen from a scratch folder, the files beside the experiment need their whole paths.
    pub(super) fn seen_from(&self, scratch: &Scratch, word: &str) -> OsString {
        let (flag, name) = match word.find('=') {
            Some(equals) if word.starts_with('-') => word.split_at(equals + 1),
            _ => ("", word),
        };
        let path = self.cwd.join(name);
        let is_path = path.is_file() || (name.contains('/') && path.is_dir());
        if is_path && name != scratch.answer_file {
            OsString::from_iter([flag.as_ref(), path.as_os_str()])
        } else {
            word.into()
        }
    }

    /// Links what `inputs` lists, and the files named within words such as that of `sh -c`. Games
    /// must not share a file that their output is sent to.
    pub(super) fn link_into(&self, scratch: &Scratch, words: &[String]) {
        let unspaced = words.concat().replace([' ', '\'', '"'], "");
        let is_input =
            |name: &str| self.cwd.join(name).is_file() && !unspaced.contains(&format!(">{name}"));
        let mut names = paths::possible_names(words);
        names.retain(|name| !words.contains(name) && is_input(name));
        let named = names.iter().map(|name| (&self.cwd, name));
        let listed = self.inputs.iter().map(|name| (&self.folder, name));
        for (folder, name) in named.chain(listed) {
            let first = Path::new(name)
                .components()
                .find(|&part| part != Component::CurDir);
            if let Some(Component::Normal(first)) = first
                && first != scratch.answer_file
            {
                let _ = std::os::unix::fs::symlink(folder.join(first), scratch.path.join(first));
            }
        }
    }
}
