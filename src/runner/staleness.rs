//! Whether the files that stored rows were made with are as they were.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use crate::external::{Program, UsedFiles};

/// What a run tells its user about that.
#[derive(Default)]
pub struct FileChecks {
    /// The files that made a row stale.
    pub changed: BTreeSet<String>,
    /// The files of the rows that stand.
    pub unchanged: BTreeSet<String>,
    /// The files that those rows' programs read and rewrite, which are not watched.
    pub rewritten: BTreeSet<String>,
    /// Whether one of those lists is only a guess.
    pub has_guess: bool,
    noted: HashSet<Arc<str>>,
}

/// On the lists of one variant's rows.
pub struct Verdicts(HashMap<Arc<str>, Checked>);

struct Checked {
    files: UsedFiles,
    changed: BTreeSet<String>,
}

impl Verdicts {
    pub fn new(program: &Program, lists: Vec<Arc<str>>) -> Self {
        let mut all = HashMap::new();
        for list in lists {
            all.entry(list)
                .or_insert_with_key(|list| match UsedFiles::parse(list) {
                    Some(files) => Checked {
                        changed: program.changed(&files),
                        files,
                    },
                    None => Checked {
                        files: UsedFiles::default(),
                        changed: ["the list of files".into()].into(),
                    },
                });
        }
        // A file that some trials rewrite is the program's own, also where a trial only read it.
        let valid = all.values().filter(|checked| checked.changed.is_empty());
        let own = BTreeSet::from_iter(valid.flat_map(|checked| checked.files.rewritten.clone()));
        for checked in all.values_mut() {
            checked.changed.retain(|path| !own.contains(path));
            checked.files.used.retain(|used| !own.contains(&used.path));
        }
        Self(all)
    }

    /// A guess may miss a change, so it is not trusted beside a list that was observed.
    pub fn allow(&self, list: Option<&Arc<str>>, allows_guess: bool) -> bool {
        let Some(Checked { files, changed }) = list.map(|list| &self.0[list]) else {
            return true;
        };
        changed.is_empty() && (allows_guess || !files.is_guess)
    }

    pub fn is_observed(&self, list: Option<&Arc<str>>) -> bool {
        list.is_some_and(|list| !self.0[list].files.is_guess)
    }
}

impl FileChecks {
    /// Takes note of the list that decided a trial.
    pub fn note(&mut self, verdicts: &Verdicts, list: Option<&Arc<str>>) {
        let Some(list) = list.filter(|&list| self.noted.insert(list.clone())) else {
            return;
        };
        let Checked { files, changed } = &verdicts.0[list];
        self.changed.extend(changed.iter().cloned());
        if changed.is_empty() {
            self.unchanged
                .extend(files.present().map(|file| file.path.clone()));
            self.rewritten.extend(files.rewritten.iter().cloned());
            self.has_guess |= files.is_guess;
        }
    }
}
