//! `manifest.json`: the format version, the experiment, the runs that made the rows, and each table's hash.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{checksum, older};
use crate::domain::Games;
use crate::experiment::ExperimentSpec;
use crate::files::{self, MIB};
use crate::privacy::Secrets;
use crate::{Error, Result};

pub const FORMAT_VERSION: u32 = 3;
pub const FILE: &str = "manifest.json";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub format_version: u32,
    pub experiment: ExperimentSpec,
    pub runs: Vec<Run>,
    /// By their paths within the folder. Formats 1 and 2 list none.
    #[serde(default)]
    pub tables: BTreeMap<String, TableEntry>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TableEntry {
    /// Of the whole file.
    pub hash: String,
    /// A hash of the trials that it was written for, where its rows follow from those alone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trials: Option<String>,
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
    /// Equal for the jobs of one `harness submit`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub submission: Option<u64>,
    /// Whether it set out to compute everything anew.
    #[serde(default)]
    pub fresh: bool,
    /// Whether it computed again the trials that had run out of time or got a wrong answer.
    #[serde(default)]
    pub retry: bool,
    /// The state of the git work tree that holds the experiment, if that has outside programs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub work_tree: Option<WorkTree>,
    /// The functions in memory that it played without `reuse`. They may have changed, so their rows
    /// from earlier runs never stand again.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub renewed_functions: BTreeSet<String>,
    /// In RFC 3339 form.
    pub started: String,
    /// The wall time that its trials took, as far as it got.
    pub seconds: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorkTree {
    /// The full hash of the one that is checked out.
    pub commit: String,
    pub has_uncommitted_changes: bool,
}

impl Run {
    /// Stands in for one that rows refer to, but of which no record is left.
    pub fn lost(id: String) -> Self {
        let unknown = || String::from("unknown");
        Self {
            id,
            build: unknown(),
            processor: unknown(),
            instruction_set: unknown(),
            ..Self::default()
        }
    }
}

/// The one key that every version of the format has.
#[derive(Serialize, Deserialize)]
pub struct Versioned {
    pub format_version: u32,
}

impl Versioned {
    /// Fails if JSON says that it is of a later format.
    pub fn refuse_newer(json: &str, path: &Path) -> Result<()> {
        match serde_json::from_str(json) {
            Ok(Self { format_version }) if format_version > FORMAT_VERSION => {
                let cause = format!(
                    "has format version {format_version}, which is newer than this harness's \
                     {FORMAT_VERSION}; upgrade the harness"
                );
                Err(Error::in_file(path, cause))
            }
            _ => Ok(()),
        }
    }
}

/// What a folder has of its manifest.
#[derive(Default)]
pub struct FoundManifest {
    pub manifest: Option<Manifest>,
    /// What is wrong with the file, if it is there.
    pub damage: Option<String>,
    /// The values of `env` that an older format had in it.
    pub secrets: Secrets,
}

impl FoundManifest {
    fn sound(manifest: Manifest) -> Self {
        let mut secrets = Secrets::default();
        let experiment = older::shareable_spec(manifest.experiment, &mut secrets);
        Self {
            manifest: Some(Manifest {
                experiment,
                ..manifest
            }),
            damage: None,
            secrets,
        }
    }

    /// The hash that a table was written with.
    pub fn hash_of(&self, name: &str) -> Option<&str> {
        Some(&self.manifest.as_ref()?.tables.get(name)?.hash)
    }

    /// Format 1 has no checksums.
    pub fn may_be_format_1(&self) -> bool {
        self.manifest
            .as_ref()
            .is_none_or(|manifest| manifest.format_version == 1)
    }

    /// True also where its format is not known.
    pub fn is_older(&self) -> bool {
        let manifest = self.manifest.as_ref();
        manifest.is_none_or(|manifest| manifest.format_version < FORMAT_VERSION)
    }

    /// Why the file itself is of no use.
    pub fn complaint(&self, folder: &Path) -> String {
        let missing = || format!("{} is missing", folder.join(FILE).display());
        self.damage.clone().unwrap_or_else(missing)
    }
}

impl Manifest {
    /// Fails only if it is of a later format, or the system will not let it be read.
    pub fn find(folder: &Path, games: Games) -> Result<FoundManifest> {
        let path = folder.join(FILE);
        if !path.exists() {
            return Ok(FoundManifest::default());
        }
        let text = files::read_text(&path, 1024 * MIB)?;
        Versioned::refuse_newer(&text, &path)?;
        Ok(match Self::parse(&text, games) {
            Ok(manifest) => FoundManifest::sound(manifest),
            Err(cause) => FoundManifest {
                damage: Some(format!("{}: {cause}", path.display())),
                ..FoundManifest::default()
            },
        })
    }

    pub fn encode(&self) -> Vec<u8> {
        let json = serde_json::to_string_pretty(&checksum::seal(self));
        (json.expect("these types always serialise") + "\n").into()
    }

    fn parse(text: &str, games: Games) -> Result<Self, String> {
        let foreign =
            |cause| format!("this is no manifest of harness results, or a damaged one: {cause}");
        let manifest: Self = serde_json::from_str(text).map_err(foreign)?;
        for &game in games {
            if let Some(section) = manifest.experiment.section(game) {
                game.input_count(&section.settings).map_err(foreign)?;
            }
        }
        match checksum::fits(text) {
            Some(true) => Ok(manifest),
            None if manifest.format_version == 1 => Ok(manifest),
            _ => Err("has changed since it was stored".into()),
        }
    }
}
