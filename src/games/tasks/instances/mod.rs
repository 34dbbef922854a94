//! The instances of a section. They are passed on byte for byte, and never held in memory.

mod sources;
mod written;

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

pub use self::sources::{Listing, Source};
use crate::collection::{Member, file_name};
use crate::external::Guard;
use crate::{Error, Result, files};

pub struct Instance {
    /// Its path within the folder or zip.
    pub name: Arc<str>,
    pub hash: Arc<str>,
    /// What races and tunings know it by: its hash, and its name too where that may matter.
    pub case: Arc<str>,
    pub size: u64,
    contents: Contents,
}

enum Contents {
    /// With an absolute path.
    File {
        path: String,
        guard: Guard,
    },
    Zipped(Member),
}

impl Instance {
    /// Its own file, unless it has none. With `must_be_plain`, a shell must be able to read the
    /// path without quotes.
    pub fn path(&self, must_be_plain: bool) -> Option<&Path> {
        match &self.contents {
            Contents::File { path, .. } if !must_be_plain || path.chars().all(is_plain) => {
                Some(Path::new(path))
            }
            _ => None,
        }
    }

    /// Gives it a file in a folder.
    pub fn place_in(&self, folder: &Path, must_be_plain: bool) -> io::Result<PathBuf> {
        let mut name = files::safe_name(&file_name(Path::new(&*self.name)));
        if must_be_plain {
            name = name.replace(|letter| !is_plain(letter), "_");
        }
        fs::create_dir(folder)?;
        let place = folder.join(name);
        match &self.contents {
            Contents::File { path, .. } => std::os::unix::fs::symlink(path, &place)?,
            Contents::Zipped(member) => {
                let mut file = File::create(&place)?;
                member.read(|contents| io::copy(contents, &mut file))?;
            }
        }
        Ok(place)
    }

    /// Fails if its file has changed since it was read.
    pub fn check(&self) -> Result<(), String> {
        match &self.contents {
            Contents::File { guard, .. } => guard.check(),
            Contents::Zipped(_) => Ok(()),
        }
    }
}

fn is_plain(letter: char) -> bool {
    letter.is_alphanumeric() || "/._-+".contains(letter)
}

/// Hashes each member. Messages give paths from `folder`.
pub fn load(members: Vec<Member>, folder: &Path) -> Result<Vec<Instance>> {
    let load = |member| load_member(member, folder);
    let loaded: Vec<_> = members.into_par_iter().map(load).collect();
    loaded.into_iter().collect()
}

fn load_member(member: Member, folder: &Path) -> Result<Instance> {
    let (name, size) = (member.name.to_string_lossy().into(), member.size);
    let (hash, contents) = match member.path() {
        None => {
            let hash = member.read(|contents| files::hash_of(contents));
            let hash = hash.map_err(|cause| member.fault(cause))?;
            (hash, Contents::Zipped(member))
        }
        Some(path) if !path.is_file() => {
            return Err(member.fault("an instance must be a plain file"));
        }
        Some(path) => {
            let guard = Guard::new(path, folder).map_err(Error::Input)?;
            let absolute = std::path::absolute(path).map_err(|cause| member.fault(cause))?;
            let path = absolute.into_os_string().into_string();
            let path = path.map_err(|_| member.fault("its path is not UTF-8; rename it"))?;
            (guard.watched.hash.clone(), Contents::File { path, guard })
        }
    };
    let hash: Arc<str> = hash.into();
    Ok(Instance {
        name,
        case: Arc::clone(&hash),
        hash,
        size,
        contents,
    })
}

/// For programs that may go by an instance's name, equal files are different cases.
pub fn tell_twins_apart(instances: &mut [Instance]) {
    let mut counts = HashMap::<Arc<str>, usize>::new();
    for instance in instances.iter() {
        *counts.entry(Arc::clone(&instance.hash)).or_default() += 1;
    }
    for twin in instances.iter_mut().filter(|own| counts[&own.hash] > 1) {
        twin.case = format!("{}{}", twin.hash, twin.name).into();
    }
}
