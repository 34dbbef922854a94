//! Which of the files that change during a run are its programs' work, and not the user's.
//!
//! Where that is in doubt, a file counts as the user's, which at worst starts a program again.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::path::Path;

use crate::external::paths;

/// Files that have changed, come or gone, each with the moment in nanoseconds since 1970.
pub type Changes = BTreeMap<String, i64>;

/// The moment of a file's removal, which cannot be told.
pub const GONE: i64 = i64::MAX;

/// The files that runs were seen to write.
#[derive(Default)]
pub struct Outputs {
    names: BTreeSet<String>,
    /// The shapes of their names, by their kind.
    shapes: HashMap<String, BTreeSet<String>>,
    /// What else changed from one batch of trials to the next, for the last few batches.
    recent: VecDeque<Vec<String>>,
    at_last_batch: Changes,
}

impl Outputs {
    pub fn new<'a>(names: impl IntoIterator<Item = &'a String>) -> Self {
        let mut outputs = Self::default();
        names.into_iter().for_each(|name| outputs.add(name));
        outputs
    }

    fn add(&mut self, name: &str) {
        self.names.insert(name.into());
        let shapes = self.shapes.entry(kind(name)).or_default();
        shapes.insert(paths::shape(name));
    }

    /// Whether a change is a run's work, if runs were last at work at the moment `until`. A killed
    /// run has not seen its last files, so those that are named like the others count too.
    pub fn explain(&self, name: &str, changed: i64, until: i64) -> bool {
        let is_like = (changed <= until || changed == GONE) && self.have_like_of(name);
        !paths::is_source(Path::new(name)) && (self.names.contains(name) || is_like)
    }

    fn have_like_of(&self, name: &str) -> bool {
        const FEWEST_OF_A_KIND: usize = 3;
        self.shapes.get(&kind(name)).is_some_and(|shapes| {
            shapes.len() >= FEWEST_OF_A_KIND || shapes.contains(&paths::shape(name))
        })
    }

    /// Adds and returns the files that are like its own, and those that have changed `since` a
    /// moment from which on only programs are taken to have written.
    pub fn learn(&mut self, changes: &Changes, since: Option<i64>) -> Vec<String> {
        let is_written = |(name, changed): &(&String, &i64)| {
            since.is_some_and(|since| **changed >= since) || self.have_like_of(name)
        };
        let unknown = (changes.iter()).filter(|(name, _)| !self.names.contains(*name));
        let written = unknown.filter(is_written).map(|(name, _)| name.clone());
        let written: Vec<String> = written.collect();
        written.iter().for_each(|name| self.add(name));
        written
    }

    /// Adds and returns the files of a kind that has changed with each of the last few batches.
    pub fn learn_from_batch(&mut self, changes: Changes) -> Vec<String> {
        const BATCHES: usize = 3;
        let is_news = |(name, changed): &(&String, &i64)| {
            !self.names.contains(*name) && self.at_last_batch.get(*name) != Some(changed)
        };
        let news = changes.iter().filter(is_news).map(|(name, _)| name.clone());
        self.recent.push_front(news.collect());
        self.recent.truncate(BATCHES);
        self.at_last_batch = changes;

        let kinds_of = |names: &Vec<String>| names.iter().map(|name| kind(name)).collect();
        let kinds: Vec<BTreeSet<String>> = self.recent.iter().map(kinds_of).collect();
        let is_steady = |name: &&String| {
            let batches = kinds.iter().filter(|kinds| kinds.contains(&kind(name)));
            batches.count() == BATCHES && !self.names.contains(*name)
        };
        let steady = self.recent.iter().flatten().filter(is_steady);
        let steady: BTreeSet<String> = steady.cloned().collect();
        steady.iter().for_each(|name| self.add(name));
        steady.into_iter().collect()
    }
}

/// `out/*.tour` for `out/berlin.tour`.
fn kind(name: &str) -> String {
    let (folder, file) = name.rsplit_once('/').unwrap_or(("", name));
    let extension = file.rsplit_once('.').unwrap_or_default().1;
    paths::shape(&format!("{folder}/*.{extension}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn outputs_stand_for_their_like_while_a_run_is_at_work() {
        let seen = "log.txt run1.txt gen.py bot/log.txt out/a.tour out/b.tour out/c.tour";
        let seen: Vec<String> = seen.split(' ').map(String::from).collect();
        let outputs = Outputs::new(&seen);
        for name in ["run27.txt", "out/d.tour"] {
            assert!(outputs.explain(name, 5, 5), "{name}");
            assert!(!outputs.explain(name, 6, 5), "{name}");
        }
        for name in ["weights.txt", "gen.py", "bot/weights.txt", "out/notes.txt"] {
            assert!(!outputs.explain(name, 5, 5), "{name}");
        }
        assert!(outputs.explain("log.txt", 6, 5));
    }

    #[test]
    fn a_file_that_changes_with_every_batch_is_an_output_and_one_that_is_often_saved_is_not() {
        let mut outputs = Outputs::default();
        let mut learnt = Vec::new();
        for batch in 0..9 {
            let changes = [
                ("best.csv".into(), batch),
                ("config.json".into(), batch / 3),
            ];
            learnt.extend(outputs.learn_from_batch(changes.into()));
        }
        assert_eq!(learnt, ["best.csv"]);
    }
}
