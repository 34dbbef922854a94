//! What the manifest says about the process that computes rows.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;

use super::{RunOptions, Shard};
use crate::external::{Repository, Watched};
use crate::search::InstructionSet;
use crate::store::{Run, WorkTree};

pub fn describe(options: &RunOptions, shard: Option<Shard>) -> Run {
    let executable = Watched::this_executable()
        .map_or_else(|_| "unknown".into(), |file| file.hash[..12].to_owned());
    Run {
        id: format!("{:016x}", RandomState::new().hash_one(std::process::id())),
        build: format!("{}+{executable}", env!("CARGO_PKG_VERSION")),
        processor: processor(),
        instruction_set: instruction_set().into(),
        threads: options.threads(),
        submission: options.submission,
        fresh: options.fresh,
        retry: options.retry,
        shard: shard.map(|shard| shard.to_string()),
        started: format!("{:.3}", jiff::Timestamp::now()),
        seconds: 0.0,
        work_tree: None,
        renewed_functions: Default::default(),
    }
}

/// `None` if the folder is in no git repository, or that has no commit yet.
pub fn work_tree(folder: &Path) -> Option<WorkTree> {
    let repository = Repository::find(folder).ok()?;
    Some(WorkTree {
        commit: repository.resolve("HEAD").ok()?,
        has_uncommitted_changes: repository.has_uncommitted_changes(),
    })
}

/// The name of the vector instructions that are used.
pub fn instruction_set() -> &'static str {
    InstructionSet::chosen().map_or("unknown", InstructionSet::name)
}

/// The processor's name. Virtual machines often give a vague one, so its family and model numbers
/// follow.
pub fn processor() -> String {
    let listing = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let field = |name: &str| {
        let mut pairs = listing.lines().filter_map(|line| line.split_once(':'));
        let (_, value) = pairs.find(|(key, _)| key.trim() == name)?;
        Some(value.trim())
    };
    match (field("model name"), field("cpu family"), field("model")) {
        (Some(name), Some(family), Some(model)) => {
            format!("{name} (family {family}, model {model})")
        }
        (name, ..) => name.unwrap_or(std::env::consts::ARCH).to_owned(),
    }
}
