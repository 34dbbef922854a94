//! The instance that a user means by a name: with or without its folders, and its extensions.

use std::collections::HashMap;

use super::Packing;
use crate::words::excerpt;

pub struct Names<'a> {
    all: Vec<&'a str>,
    /// The places in `all` of those that may be called so.
    by_spelling: HashMap<&'a str, Vec<usize>>,
}

pub struct Match {
    pub place: usize,
    /// How many folders the user's name has before the instance's own.
    pub extra_folders: usize,
    /// The last of those.
    pub folder: Option<String>,
}

impl<'a> Names<'a> {
    pub fn new(all: Vec<&'a str>) -> Self {
        let mut by_spelling = HashMap::<&str, Vec<usize>>::new();
        for (place, name) in all.iter().enumerate() {
            for spelling in spellings(name) {
                by_spelling.entry(spelling).or_default().push(place);
            }
        }
        Self { all, by_spelling }
    }

    /// Fails if the name fits several.
    pub fn find(&self, written: &str) -> Result<Option<Match>, String> {
        let written = written.replace('\\', "/");
        for (extra_folders, ending) in endings(&written).enumerate() {
            let Some(places) = self.by_spelling.get(ending) else {
                continue;
            };
            let exact = places.iter().find(|&&place| self.all[place] == ending);
            if let (Some(&place), _) | (None, &[place]) = (exact, &places[..]) {
                let before = written[..written.len() - ending.len()].split('/');
                let mut folders = before.filter(|own| !matches!(*own, "" | "."));
                return Ok(Some(Match {
                    folder: folders.next_back().map(String::from),
                    place,
                    extra_folders,
                }));
            }
            let [name, one, other] =
                [&written, self.all[places[0]], self.all[places[1]]].map(excerpt);
            return Err(format!(
                "`{name}` may be {one} or {other}; write its whole name"
            ));
        }
        Ok(None)
    }
}

/// `a/b/c`, `b/c` and `c`.
fn endings(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |rest| Some(rest.split_once('/')?.1))
}

fn spellings(name: &str) -> Vec<&str> {
    let mut all = Vec::new();
    for ending in endings(name) {
        let unpacked = Packing::of(ending).map_or(ending, |(_, stem)| stem);
        all.extend([ending, unpacked]);
        // The dot in `p0.25` starts no extension.
        if let Some((stem, extension)) = unpacked.rsplit_once('.')
            && extension.starts_with(char::is_alphabetic)
        {
            all.push(stem);
        }
    }
    all.sort_unstable();
    all.dedup();
    all
}
