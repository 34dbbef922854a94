//! What a path was to a trial.

use crate::external::access::{Access, Stamp};

pub enum Role {
    /// A file that it used, or looked for in vain.
    Input,
    /// One that someone else made or changed meanwhile.
    ChangedInput,
    Output,
    /// An output that it read first.
    Rewritten,
    Folder,
    None,
}

impl Role {
    pub fn of(access: &Access, now: Option<Stamp>) -> Self {
        let Some(before) = access.before else {
            return match now {
                _ if access.may_write => Self::Output,
                None => Self::Input,
                Some(now) if now.is_file => Self::ChangedInput,
                Some(_) => Self::Output,
            };
        };
        if !before.is_file {
            return if before.is_folder && now.is_some() && !access.may_write {
                Self::Folder
            } else {
                Self::None
            };
        }
        let is_same = now.is_some_and(|now| now.has_same_contents(before));
        match (access.may_write, access.was_read || access.was_run) {
            (true, false) => Self::Output,
            // Databases and mapped tables are often opened for writing, and then only read.
            _ if is_same => Self::Input,
            (true, true) => Self::Rewritten,
            (false, true) => Self::ChangedInput,
            (false, false) => Self::None,
        }
    }
}
