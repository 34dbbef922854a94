//! The one error type, sorted by what the user should do next.

use std::fmt::Display;
use std::path::Path;

/// Why a command did not do its work.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or argument is wrong. The text names the file, the line and the cause.
    #[error("{0}")]
    Input(String),
    /// The input was right but the work failed, as on a full disk.
    #[error("{0}")]
    Failed(String),
    /// The work was cancelled.
    #[error("interrupted")]
    Interrupted,
}

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn at_line(file: impl Display, line: usize, cause: impl Display) -> Self {
        Self::Input(format!("{file}:{line}: {cause}"))
    }

    pub(crate) fn in_file(path: &Path, cause: impl Display) -> Self {
        Self::Input(format!("{}: {cause}", path.display()))
    }

    pub(crate) fn writing(path: &Path, cause: impl Display) -> Self {
        Self::Failed(format!("cannot write {}: {cause}", path.display()))
    }
}
