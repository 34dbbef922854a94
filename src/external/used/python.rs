//! Python looks for a module in the listing of a folder, so the system never hears the name of one
//! that is missing. Those names are taken from the program's `import` lines.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use crate::external::access::Stamp;
use crate::files::{self, MIB};

pub const CACHE: &str = "__pycache__";
const MODULE_EXTENSIONS: [&str; 3] = ["py", "pyc", "so"];

pub fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "py")
}

/// The source that a cached file was compiled from.
pub fn source_of(cached: &Path) -> Option<PathBuf> {
    let cache = cached.parent().filter(|folder| folder.ends_with(CACHE))?;
    Some(
        cache
            .with_file_name(cached.file_prefix()?)
            .with_added_extension("py"),
    )
}

pub fn is_installed(path: &Path) -> bool {
    path.iter().any(|part| {
        part == "site-packages"
            || part == "dist-packages"
            || part.to_string_lossy().starts_with("python3.")
    })
}

/// Every word that may be the name of an imported module.
pub fn imports_in(text: &str) -> BTreeSet<String> {
    let is_gap = |letter: char| !letter.is_alphanumeric() && letter != '_';
    let statements = text
        .lines()
        .map(|line| line.split('#').next().unwrap_or(line));
    let words = statements
        .filter(|line| line.contains("import"))
        .flat_map(|line| line.split(is_gap));
    let is_name = |word: &&str| !["", "import", "from", "as"].contains(word);
    words.filter(is_name).map(String::from).collect()
}

pub fn imports_of(source: &Path) -> BTreeSet<String> {
    imports_in(&files::read_text(source, 16 * MIB).unwrap_or_default())
}

/// The names of the files that `folder/name` could be imported from. `None` if there are none.
pub fn module_files(module: &Path) -> Option<String> {
    let name = module.file_name()?.to_str()?;
    let package = module.is_dir().then(|| format!("{name}/"));
    modules_in(module.parent()?).get(name).cloned().or(package)
}

type Modules = Arc<HashMap<String, String>>;

/// A folder is listed only once for as long as it stays the same.
fn modules_in(folder: &Path) -> Modules {
    type Listings = HashMap<PathBuf, (Option<Stamp>, Modules)>;
    static KNOWN: LazyLock<Mutex<Listings>> = LazyLock::new(Mutex::default);
    let stamp = Stamp::of(folder);
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, modules)) = known.get(folder).filter(|(listed, _)| *listed == stamp) {
        return Arc::clone(modules);
    }
    let mut modules = HashMap::<String, String>::new();
    for path in files::list(folder).unwrap_or_default() {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if let (Some((module, _)), Some((_, extension))) =
            (name.split_once('.'), name.rsplit_once('.'))
            && MODULE_EXTENSIONS.contains(&extension)
        {
            *modules.entry(module.into()).or_default() += &name;
        }
    }
    let modules = Arc::new(modules);
    known.insert(folder.into(), (stamp, Arc::clone(&modules)));
    modules
}
