//! The files that the key `instances` means.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};

use super::written;
use crate::collection::{self, Member, file_name, is_zip};
use crate::experiment::InputFiles;
use crate::external::Stems;
use crate::files::starts_from;
use crate::privacy::without_home;
use crate::words::{counted, excerpt, joined};
use crate::{Error, Result};

const AS_A_SHELL: MatchOptions = MatchOptions {
    case_sensitive: true,
    require_literal_separator: true,
    require_literal_leading_dot: true,
};

/// One item of the key: a file, a folder or a zip, or a pattern for files within one of those.
pub struct Source {
    path: PathBuf,
    pattern: Option<Pattern>,
}

impl Source {
    /// The error follows the item as it was written.
    pub fn new(written: &str, folder: &Path) -> Result<Self, String> {
        let is_pattern = |path: &Path| path.to_string_lossy().contains(['*', '?', '[']);
        // Messages read better without a leading `./`.
        let from_folder = |rest: &Path| match folder.join(rest) {
            whole if whole == Path::new(".") => whole,
            whole => whole.strip_prefix("./").unwrap_or(&whole).to_owned(),
        };
        let written = Path::new(written);
        let is_fixed = |part: &&Path| from_folder(part).exists() || !is_pattern(part);
        let fixed = written.ancestors().find(is_fixed).unwrap_or(written);
        let path = from_folder(fixed);
        let has_braces = written.to_string_lossy().contains('{');
        if has_braces && !from_folder(written).exists() && !path.to_string_lossy().contains('{') {
            return Err("has braces, which no pattern takes; write a list of patterns".into());
        }
        if !path.exists() {
            return Err(format!("does not exist; {}", starts_from(folder)));
        }
        let rest = written.strip_prefix(fixed).ok().and_then(Path::to_str);
        let pattern = rest.filter(|rest| !rest.is_empty()).map(Pattern::new);
        let pattern = pattern.transpose();
        let pattern = pattern.map_err(|cause| format!("is no valid pattern: {}", cause.msg))?;
        Ok(Self { path, pattern })
    }

    /// The folder or zip that its files' names start from.
    fn base(&self) -> PathBuf {
        let whole = std::path::absolute(&self.path).unwrap_or_default();
        match self.path.is_dir() || is_zip(&self.path) {
            true => whole,
            false => whole.parent().unwrap_or(&whole).to_owned(),
        }
    }

    fn list(&self) -> Result<Vec<Member>> {
        let Some(pattern) = &self.pattern else {
            return list_set(&self.path);
        };
        if is_zip(&self.path) {
            let mut members = list_set(&self.path)?;
            let matches = |name: &Path| pattern.matches_path_with(name, AS_A_SHELL);
            members.retain(|member| matches(&member.name));
            return Ok(members);
        }
        let base = std::path::absolute(&self.path).unwrap_or_default();
        let whole = Pattern::escape(&base.to_string_lossy()) + "/" + pattern.as_str();
        let fault = |cause: &dyn std::fmt::Display| Error::in_file(&self.path, cause);
        let mut members = Vec::new();
        for path in glob::glob_with(&whole, AS_A_SHELL).map_err(|cause| fault(&cause))? {
            let path = path.map_err(|cause| fault(&cause))?;
            let name = path.strip_prefix(&base).unwrap_or(&path);
            if !is_instance(name) {
                continue;
            }
            let is_set = path.is_dir() || is_zip(&path);
            for mut member in list_set(&self.path.join(name))? {
                member.name = if is_set {
                    name.join(&member.name)
                } else {
                    name.into()
                };
                members.push(member);
            }
        }
        Ok(members)
    }

    /// Fails if a whole folder or zip has files of several kinds, such as instances and solutions.
    fn check_kinds(&self, members: &[Member]) -> Result<()> {
        const MOST_NAMED: usize = 5;
        let mut counts = BTreeMap::<String, usize>::new();
        for member in members {
            *counts.entry(kind(&member.name)).or_default() += 1;
        }
        if counts.len() < 2 || self.pattern.is_some() {
            return Ok(());
        }
        let describe = |(kind, &count): (&String, &usize)| match kind.as_str() {
            "" => counted(count, "file") + " without an extension",
            kind => counted(count, &format!("`{}` file", excerpt(kind))),
        };
        let kinds = joined(counts.iter().take(MOST_NAMED).map(describe), "and");
        let example = counts.keys().next_back().map_or("", String::as_str);
        let is_flat = members.iter().all(|member| member.name.iter().count() == 1);
        let any = self.path.join(if is_flat { "*" } else { "**/*" });
        let any = any.strip_prefix("./").unwrap_or(&any).display();
        let cause = format!(
            "mixes {kinds}; say which are the instances, as in `{any}{example}`, or `{any}` for all"
        );
        Err(Error::in_file(&self.path, cause))
    }
}

/// The instances as a run finds them.
pub struct Listing {
    sources: Vec<Source>,
    /// Of all the files that were there, also those that were left out.
    known: Vec<PathBuf>,
    /// Says that files were left out, since a solver wrote them.
    pub note: Option<String>,
}

impl Listing {
    /// With it come the instances, sorted by name.
    pub fn new(sources: Vec<Source>) -> Result<(Self, Vec<Member>)> {
        let common = common_folder(sources.iter().map(Source::base));
        let (mut all, mut known, mut note) = (Vec::new(), Vec::new(), None);
        for source in &sources {
            let mut members = source.list()?;
            known.extend(members.iter().filter_map(Member::path).map(Path::to_owned));
            note = written::leave_out(&mut members).or(note);
            if members.is_empty() {
                let pattern = source.pattern.as_ref().map_or("", Pattern::as_str);
                let whole: PathBuf = source.path.join(pattern).components().collect();
                return Err(Error::in_file(&whole, "holds no instances"));
            }
            source.check_kinds(&members)?;
            let base = source.base();
            let prefix = base
                .strip_prefix(&common)
                .unwrap_or(&base)
                .to_string_lossy();
            let prefix = PathBuf::from(&*without_home(&prefix));
            for member in &mut members {
                member.name = prefix.join(&member.name);
            }
            all.extend(members);
        }
        all.sort_by_cached_key(|member| member.name.to_string_lossy().into_owned());
        // Two items may mean the same file.
        all.dedup_by(|a, b| a.name == b.name && a.path().is_some());
        if let Some([twice, _]) = all.array_windows().find(|[a, b]| a.name == b.name) {
            return Err(twice.fault("is there twice"));
        }
        known.sort();
        let listing = Self {
            sources,
            known,
            note,
        };
        Ok((listing, all))
    }
}

impl InputFiles for Listing {
    fn paths(&self) -> &[PathBuf] {
        &self.known
    }

    fn note_outputs(&self, stems: &Stems) {
        let on_disk = self.sources.iter().filter(|source| source.path.is_dir());
        let members: Vec<Member> = on_disk.flat_map(Source::list).flatten().collect();
        let paths = members.iter().filter_map(Member::path);
        let is_new = |path: &&Path| {
            self.known
                .binary_search_by(|own| (**own).cmp(path))
                .is_err()
        };
        written::record(paths.filter(is_new), &self.known, stems);
    }
}

/// A zipped folder gives the names that the folder does.
fn list_set(path: &Path) -> Result<Vec<Member>> {
    let mut members = collection::list(path, is_instance)?;
    let top_of = |member: &Member| member.name.parent()?.iter().next().map(PathBuf::from);
    let top = members.first().and_then(top_of).filter(|_| is_zip(path));
    if let Some(top) = top.filter(|top| members.iter().all(|own| top_of(own).as_ref() == Some(top)))
    {
        for member in &mut members {
            member.name = member.name.iter().skip(top.iter().count()).collect();
        }
    }
    Ok(members)
}

/// The nearest folder that holds them all. It is empty if that is the root.
fn common_folder(paths: impl Iterator<Item = PathBuf>) -> PathBuf {
    let shared = |a: PathBuf, b: PathBuf| {
        let pairs = a.iter().zip(&b).take_while(|(a, b)| a == b);
        pairs.map(|(part, _)| part).collect()
    };
    let common = paths.reduce(shared).filter(|path| path.parent().is_some());
    common.unwrap_or_default()
}

/// `.cnf` for `a.CNF`, and `.cnf.gz` for `a.cnf.gz`. In names such as `set.1` or `p0.25_a`, the dot
/// starts no extension.
fn kind(name: &Path) -> String {
    let extension = name.extension().unwrap_or_default().to_string_lossy();
    if ["bz2", "gz", "lzma", "xz", "zst"].contains(&&*extension) {
        return format!("{}.{extension}", kind(&name.with_extension("")));
    }
    let is_word =
        extension.starts_with(char::is_alphabetic) && extension.chars().all(char::is_alphanumeric);
    match is_word {
        true => format!(".{extension}").to_lowercase(),
        false => String::new(),
    }
}

fn is_instance(path: &Path) -> bool {
    let name = file_name(path).to_lowercase();
    let stem = name.split('.').next().unwrap_or_default();
    let is_about_the_rest = ["readme", "license", "licence"].contains(&stem);
    let is_litter = ["thumbs.db", "desktop.ini"].contains(&name.as_str()) || name.ends_with('~');
    !is_about_the_rest && !is_litter
}
