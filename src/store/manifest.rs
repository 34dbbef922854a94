//! `manifest.json`: the format version, the experiment, and the runs that made the rows.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::experiment::Resolved;
use crate::files::{self, MIB};
use crate::{Error, Result};

pub const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub format_version: u32,
    pub experiment: Resolved,
    pub runs: Vec<Run>,
}

/// One process that computed rows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// Tells apart runs that start at once.
    pub id: String,
    /// The harness's version and a hash of its executable.
    pub build: String,
    pub processor: String,
    pub instruction_set: String,
    pub threads: usize,
    pub shard: Option<String>,
    /// Whether it set out to compute everything anew.
    #[serde(default)]
    pub fresh: bool,
    /// In RFC 3339 form.
    pub started: String,
    /// The wall time that its trials took, as far as it got.
    pub seconds: f64,
}

/// The one key that every version of the format has.
#[derive(Serialize, Deserialize)]
pub struct Versioned {
    pub format_version: u32,
}

impl Versioned {
    pub fn check(&self, path: &Path) -> Result<()> {
        match self.format_version {
            FORMAT_VERSION => Ok(()),
            0 => Err(Error::in_file(path, "there is no format version 0")),
            newer => Err(Error::in_file(
                path,
                format!(
                    "has format version {newer}, which is newer than this harness's {FORMAT_VERSION}; upgrade the harness"
                ),
            )),
        }
    }
}

impl Manifest {
    pub fn path(folder: &Path) -> PathBuf {
        folder.join("manifest.json")
    }

    /// `None` if the folder has no manifest.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let path = Self::path(folder);
        if !path.exists() {
            return Ok(None);
        }
        let text = files::read_text(&path, 1024 * MIB)?;
        let foreign = |cause: serde_json::Error| {
            Error::at_line(
                path.display(),
                cause.line(),
                format!("this is no manifest of harness results: {cause}"),
            )
        };
        serde_json::from_str::<Versioned>(&text)
            .map_err(foreign)?
            .check(&path)?;
        serde_json::from_str(&text).map_err(foreign)
    }
}
