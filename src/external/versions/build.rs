//! Running the key `build`, in the work tree or on a commit.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::cache::{Cache, Checkout};
use super::git::{HOOK_VARIABLES, Repository};
use crate::external::watched::Stamp;
use crate::external::{Program, Request, Runs, Start};
use crate::search::Limits;
use crate::words::{OUTPUT_FOLLOWS, excerpt};
use crate::{Cancel, files};

/// The lines at the end of a failed build's output that are shown.
const LINES_SHOWN: usize = 100;

/// The builds of one experiment. Each is done once, however many variants share it.
pub struct Builds {
    /// The experiment's folder.
    folder: PathBuf,
    in_work_tree: Mutex<HashSet<String>>,
    checkouts: Mutex<HashMap<Order, Arc<Checkout>>>,
}

#[derive(PartialEq, Eq, Hash)]
struct Order {
    /// As it was written. A branch that moves meanwhile keeps its first meaning.
    revision: String,
    script: Option<String>,
}

impl Builds {
    pub fn new(folder: &Path) -> Self {
        Self {
            folder: folder.into(),
            in_work_tree: Mutex::default(),
            checkouts: Mutex::default(),
        }
    }

    pub fn build_work_tree(&self, script: &str) -> Result<(), String> {
        let mut done = (self.in_work_tree.lock()).unwrap_or_else(PoisonError::into_inner);
        if !done.insert(script.into()) {
            return Ok(());
        }
        // Shards that start together take turns, where the file system can lock a folder.
        let _turn = File::open(&self.folder).inspect(|folder| drop(folder.lock()));
        run(script, &self.folder)
    }

    pub fn checkout(&self, revision: &str, script: Option<&str>) -> Result<Arc<Checkout>, String> {
        let mut known = (self.checkouts.lock()).unwrap_or_else(PoisonError::into_inner);
        let key = Order {
            revision: revision.into(),
            script: script.map(String::from),
        };
        if let Some(checkout) = known.get(&key) {
            return Ok(Arc::clone(checkout));
        }
        let checkout = Arc::new(self.fetch_or_build(revision, script)?);
        known.insert(key, Arc::clone(&checkout));
        Ok(checkout)
    }

    fn fetch_or_build(&self, revision: &str, script: Option<&str>) -> Result<Checkout, String> {
        let repository = Repository::find(&self.folder)?;
        let hash = repository.resolve(revision)?;
        let built_in = script.map(|_| &repository.prefix);
        // A home folder may be shared by machines that cannot run each other's programs.
        let recipe = (&hash, script, built_in, std::env::consts::ARCH);
        let key = files::fingerprint(blake3::hash(format!("{recipe:?}").as_bytes()));
        // The experiment may be newer than the commit.
        let own_folder = |root: &Path| {
            let folder: PathBuf = root.join(&repository.prefix).components().collect();
            fs::create_dir_all(&folder).map_err(|cause| cause.to_string())?;
            Ok::<_, String>(folder)
        };
        let mut built_since = None;
        let fill = |root: &Path| {
            repository.check_out(&hash, root)?;
            let Some(script) = script else {
                return Ok(());
            };
            built_since = root.metadata().ok().as_ref().map(Stamp::of);
            run(script, &own_folder(root)?)
        };
        let entry = Cache::open()?.entry(&key, fill);
        let (root, lock) = entry.map_err(|cause| format!("at {}, {cause}", excerpt(revision)))?;
        Ok(Checkout {
            folder: own_folder(&root)?,
            work_tree: repository.root,
            is_built: script.is_some(),
            built_since,
            hash,
            root,
            _lock: lock,
        })
    }
}

/// It is an outside program like any other, so nothing of it outlives the harness.
fn run(script: &str, folder: &Path) -> Result<(), String> {
    let whole_script = format!(
        "unset {}; exec >&2; set -e; {script}",
        HOOK_VARIABLES.join(" ")
    );
    let program = Program::find(&Request::plain(Runs::Script(&whole_script), &[], folder))?;
    let cancel = Cancel::default();
    let start = Start {
        stdout_mb: 0,
        ..Start::new(Limits::default(), &cancel)
    };
    let ended = program.run("", start);
    let cause = match ended.status {
        Ok(status) if status.success() => return Ok(()),
        Ok(status) => status.to_string(),
        Err(stop) => stop.to_string(),
    };
    let printed = files::decode(&ended.stderr);
    let printed = anstream::adapter::strip_str(&printed).to_string();
    let lines: Vec<&str> = printed.lines().collect();
    let last_lines = lines[lines.len().saturating_sub(LINES_SHOWN)..].join("\n");
    Err(format!(
        "the build `{}` failed ({cause}){OUTPUT_FOLLOWS}{last_lines}",
        excerpt(script)
    ))
}
