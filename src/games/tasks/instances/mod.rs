//! The instances of a section. They are never held in memory.

mod names;
mod packed;
mod sources;
mod written;

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

pub use self::names::{Match, Names};
use self::packed::Packing;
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

    /// The name of the folder that its own name starts from.
    pub fn base_folder(&self) -> Option<&str> {
        let levels = Path::new(&*self.name).components().count();
        let folder = self.path(false)?.ancestors().nth(levels)?;
        folder.file_name()?.to_str()
    }

    pub fn is_packed(&self) -> bool {
        Packing::of(&self.name).is_some()
    }

    /// Gives it a file in a folder. With `unpacks`, that holds a compressed instance's contents.
    pub fn place_in(
        &self,
        folder: &Path,
        must_be_plain: bool,
        unpacks: bool,
    ) -> io::Result<PathBuf> {
        let own_name = file_name(Path::new(&*self.name));
        let (packing, stem) = Packing::of(&own_name).filter(|_| unpacks).unzip();
        let mut name = files::safe_name(stem.unwrap_or(&own_name));
        if must_be_plain {
            name = name.replace(|letter| !is_plain(letter), "_");
        }
        fs::create_dir(folder)?;
        let place = folder.join(name);
        let write = |contents: &mut dyn Read| {
            let mut file = File::create(&place)?;
            match packing {
                Some(packing) => io::copy(&mut packing.unpack(contents), &mut file).map(drop),
                None => io::copy(contents, &mut file).map(drop),
            }
        };
        match (&self.contents, packing) {
            (Contents::File { path, .. }, None) => std::os::unix::fs::symlink(path, &place)?,
            (Contents::File { path, .. }, Some(_)) => write(&mut File::open(path)?)?,
            (Contents::Zipped(member), _) => member.read(write)?,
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
