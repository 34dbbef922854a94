//! `manifest.json`: the format version, the experiment, and the runs that made the rows.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::domain::Games;
use crate::experiment::ExperimentSpec;
use crate::files::{self, MIB};
use crate::{Error, Result};

pub const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub format_version: u32,
    pub experiment: ExperimentSpec,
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
        let cause = match self.format_version {
            FORMAT_VERSION => return Ok(()),
            0 => "there is no format version 0".into(),
            newer => format!(
                "has format version {newer}, which is newer than this harness's \
                 {FORMAT_VERSION}; upgrade the harness"
            ),
        };
        Err(Error::in_file(path, cause))
    }
}

impl Manifest {
    pub fn path(folder: &Path) -> PathBuf {
        folder.join("manifest.json")
    }

    /// `None` if the folder has no manifest.
    pub fn read(folder: &Path, games: Games) -> Result<Option<Self>> {
        let path = Self::path(folder);
        if !path.exists() {
            return Ok(None);
        }
        let text = files::read_text(&path, 1024 * MIB)?;
        let foreign = |cause: serde_json::Error| {
            let line = cause.line().max(1);
            Error::at_line(
                path.display(),
                line,
                format!("this is no manifest of harness results: {cause}"),
            )
        };
        let version: Versioned = serde_json::from_str(&text).map_err(foreign)?;
        version.check(&path)?;
        let manifest: Self = serde_json::from_str(&text).map_err(foreign)?;
        for &game in games {
            if let Some(section) = manifest.experiment.section(game) {
                game.input_count(&section.settings).map_err(foreign)?;
            }
        }
        Ok(Some(manifest))
    }
}
