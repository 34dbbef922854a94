//! Instances from a folder, a zip or one file. They are passed on byte for byte.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::collection::{Collection, Member, file_name};
use crate::external::Guard;
use crate::{Error, Result, files};

const INSTANCES: Collection = Collection {
    holds: "instances",
    is_wanted: is_instance,
};

pub struct Instance {
    /// Its path within the folder or zip.
    pub name: Arc<str>,
    pub hash: Arc<str>,
    pub size: u64,
    contents: Contents,
}

enum Contents {
    /// With an absolute path.
    File {
        path: String,
        guard: Guard,
    },
    Unzipped(Vec<u8>),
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
            Contents::Unzipped(bytes) => fs::write(&place, bytes)?,
        }
        Ok(place)
    }

    /// Fails if its file has changed since it was read.
    pub fn check(&self) -> Result<(), String> {
        match &self.contents {
            Contents::File { guard, .. } => guard.check(),
            Contents::Unzipped(_) => Ok(()),
        }
    }
}

fn is_plain(letter: char) -> bool {
    letter.is_alphanumeric() || "/._-+".contains(letter)
}

/// Sorted by name. Messages give paths from `folder`.
pub fn load(path: &Path, folder: &Path) -> Result<Vec<Instance>> {
    let mut instances = Vec::new();
    INSTANCES.read(path, &mut |member| {
        instances.push(load_member(member, folder)?);
        Ok(())
    })?;
    if instances.is_empty() {
        return Err(Error::in_file(path, "holds no instances"));
    }
    if !path.is_dir() {
        drop_common_folder(&mut instances);
    }
    instances.sort_by(|a, b| a.name.cmp(&b.name));
    if let Some([twice, _]) = instances.array_windows().find(|[a, b]| a.name == b.name) {
        return Err(Error::in_file(
            path,
            format!("holds `{}` twice", twice.name),
        ));
    }
    Ok(instances)
}

fn load_member(member: Member, folder: &Path) -> Result<Instance> {
    let name = member.name.to_string_lossy().into();
    let Some(path) = member.path else {
        let mut bytes = Vec::new();
        let read = member.contents.read_to_end(&mut bytes);
        return Ok(Instance {
            name,
            size: read.map_err(|cause| member.fault(cause))? as u64,
            hash: files::fingerprint(blake3::hash(&bytes)).into(),
            contents: Contents::Unzipped(bytes),
        });
    };
    let found = path.metadata().map_err(|cause| member.fault(cause))?;
    if !found.is_file() {
        return Err(member.fault("an instance must be a plain file"));
    }
    let guard = Guard::new(path, folder).map_err(Error::Input)?;
    let absolute = std::path::absolute(path).map_err(|cause| member.fault(cause))?;
    let path = absolute
        .to_str()
        .ok_or_else(|| member.fault("its path is not UTF-8; rename it"))?;
    Ok(Instance {
        name,
        size: found.len(),
        hash: guard.watched.hash.as_str().into(),
        contents: Contents::File {
            path: path.into(),
            guard,
        },
    })
}

/// A zipped folder then gives the names that the folder does.
fn drop_common_folder(instances: &mut [Instance]) {
    let Some((top, _)) = instances[0].name.split_once('/') else {
        return;
    };
    let prefix = format!("{top}/");
    if instances
        .iter()
        .all(|instance| instance.name.starts_with(&prefix))
    {
        for instance in instances {
            instance.name = instance.name[prefix.len()..].into();
        }
    }
}

fn is_instance(path: &Path) -> bool {
    let name = file_name(path).to_lowercase();
    let stem = name.split('.').next().unwrap_or_default();
    let is_about_the_rest = ["readme", "license", "licence"].contains(&stem);
    let is_litter = ["thumbs.db", "desktop.ini"].contains(&name.as_str()) || name.ends_with('~');
    !is_about_the_rest && !is_litter
}
