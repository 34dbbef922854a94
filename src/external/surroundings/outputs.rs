//! Which of the files that change during a run are its programs' work, and not the user's.
//!
//! Where that is in doubt, a file counts as the user's, which at worst starts a program again.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::path::Path;
use std::sync::Arc;

use crate::external::names::{Stems, shape};
use crate::external::paths;

/// Files that have changed, come or gone, by their names.
pub type Changes = BTreeMap<String, Change>;

#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    /// At a moment in nanoseconds since 1970.
    Came(i64),
    Changed(i64),
    Gone,
}

/// The files that runs were seen to write.
pub struct Outputs {
    /// Of the inputs, after which outputs are often named.
    stems: Arc<Stems>,
    names: BTreeSet<String>,
    shapes: BTreeSet<String>,
    /// How many there are of each kind.
    kinds: HashMap<Kind, usize>,
    /// What else changed from one batch of trials to the next, for the last few batches.
    recent: VecDeque<Vec<String>>,
    at_last_batch: Changes,
}

/// What files with random names have in common.
#[derive(PartialEq, Eq, Hash)]
struct Kind {
    depth: usize,
    extension: String,
}

impl Outputs {
    pub fn new<'a>(stems: Arc<Stems>, names: impl IntoIterator<Item = &'a String>) -> Self {
        let mut outputs = Self {
            stems,
            names: BTreeSet::new(),
            shapes: BTreeSet::new(),
            kinds: HashMap::new(),
            recent: VecDeque::new(),
            at_last_batch: Changes::new(),
        };
        names.into_iter().for_each(|name| outputs.add(name));
        outputs
    }

    fn add(&mut self, name: &str) {
        if self.names.insert(name.into()) {
            self.shapes.insert(self.shape_of(name));
            *self.kinds.entry(Kind::of(name)).or_default() += 1;
        }
    }

    /// `out/{}/try#.txt` for `out/berlin/try3.txt`.
    fn shape_of(&self, name: &str) -> String {
        let pattern = |part: &str| self.stems.pattern_of(part).unwrap_or(part.into());
        shape(&name.split('/').map(pattern).collect::<Vec<_>>().join("/"))
    }

    /// Whether a change is a run's work, if runs were last at work at the moment `until`. A killed
    /// run has not seen its last files, so those that are like the others count too.
    pub fn explain(&self, name: &str, change: Change, until: i64) -> bool {
        const FEWEST_OF_A_KIND: usize = 3;
        let has_shape = || self.shapes.contains(&self.shape_of(name));
        let has_kind = || self.kinds.get(&Kind::of(name)) >= Some(&FEWEST_OF_A_KIND);
        let is_like = match change {
            Change::Came(moment) => moment <= until && (has_shape() || has_kind()),
            Change::Changed(moment) => moment <= until && has_shape(),
            Change::Gone => has_shape(),
        };
        !paths::is_source(Path::new(name)) && (self.names.contains(name) || is_like)
    }

    /// Adds and returns the files that are named like its own, or that pass a test.
    pub fn learn(
        &mut self,
        changes: &Changes,
        looks_written: impl Fn(&str, Change) -> bool,
    ) -> Vec<String> {
        let mut written = Vec::new();
        for (name, &change) in changes {
            if !self.names.contains(name)
                && (self.shapes.contains(&self.shape_of(name)) || looks_written(name, change))
            {
                self.add(name);
                written.push(name.clone());
            }
        }
        written
    }

    /// Adds and returns the files of a shape that has changed with each of the last few batches.
    pub fn learn_from_batch(&mut self, changes: Changes) -> Vec<String> {
        const BATCHES: usize = 3;
        let is_news = |(name, change): &(&String, &Change)| {
            !self.names.contains(*name) && self.at_last_batch.get(*name) != Some(change)
        };
        let news = changes.iter().filter(is_news).map(|(name, _)| name.clone());
        self.recent.push_front(news.collect());
        self.recent.truncate(BATCHES);
        self.at_last_batch = changes;

        let shapes_of = |names: &Vec<String>| names.iter().map(|own| self.shape_of(own)).collect();
        let shapes: Vec<BTreeSet<String>> = self.recent.iter().map(shapes_of).collect();
        let is_steady = |name: &&String| {
            let shape = self.shape_of(name);
            let batches = shapes.iter().filter(|shapes| shapes.contains(&shape));
            batches.count() == BATCHES && !self.names.contains(*name)
        };
        let steady = self.recent.iter().flatten().filter(is_steady);
        let steady: BTreeSet<String> = steady.cloned().collect();
        steady.iter().for_each(|name| self.add(name));
        steady.into_iter().collect()
    }
}

impl Kind {
    fn of(name: &str) -> Self {
        let path = Path::new(name);
        Self {
            depth: path.iter().count(),
            extension: (path.extension().unwrap_or_default().to_string_lossy()).into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outputs(seen: &str) -> Outputs {
        let stems = Stems::of(["in/bern.tsp", "in/rome.tsp"].map(Path::new));
        let seen: Vec<String> = seen.split_whitespace().map(String::from).collect();
        Outputs::new(stems.into(), &seen)
    }

    #[test]
    fn outputs_stand_for_their_like_while_a_run_is_at_work() {
        let outputs = outputs("log.txt run1.txt bern.txt gen.py out/bern/tour");
        for name in ["run27.txt", "rome.txt", "out/rome/tour"] {
            assert!(outputs.explain(name, Change::Changed(5), 5), "{name}");
            assert!(!outputs.explain(name, Change::Changed(6), 5), "{name}");
        }
        for name in ["weights.txt", "gen.py", "out/notes/tour"] {
            assert!(!outputs.explain(name, Change::Changed(5), 5), "{name}");
        }
        assert!(outputs.explain("xq7f.txt", Change::Came(5), 5));
        assert!(outputs.explain("log.txt", Change::Changed(6), 5));
    }

    #[test]
    fn a_file_that_changes_with_every_batch_is_an_output_and_one_that_is_often_saved_is_not() {
        let mut outputs = outputs("");
        let mut learnt = Vec::new();
        for batch in 0..9 {
            let changes = [("best.csv", batch), ("config.json", batch / 3)];
            let changes = changes.map(|(name, moment)| (name.into(), Change::Changed(moment)));
            learnt.extend(outputs.learn_from_batch(changes.into()));
        }
        assert_eq!(learnt, ["best.csv"]);
    }
}
