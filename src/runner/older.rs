//! Outside programs' rows from results formats 1 and 2, which knew a program by other means.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::json;

use crate::domain::{Input, Outcome, Row, RowOf, Runnable, TrialId};
use crate::experiment::{Identity, Variant, VariantSpec};
use crate::external::{self, Watched};
use crate::privacy::expand_home;
use crate::search::Limits;

/// Both formats had this limit by default, and so in a trial's identity.
const MEMORY_MB: Option<u64> = Some(1024);

pub fn is_programs_row<R>(row: &Row<R>) -> bool {
    row.is_program_of_format_1() || row.files().is_some_and(|files| is_list(files))
}

/// Whether a row's `files` are all that its program was seen or guessed to use.
pub fn is_list(json: &str) -> bool {
    json.starts_with(r#"{"is_guess":"#)
}

/// What one of those formats knew a variant by.
pub struct Former {
    identity: Identity,
    /// In format 1, the guessed files that the manifest lists, which were part of the identity.
    files: Option<Arc<str>>,
}

impl Former {
    /// `stored` are the variants in the folder's manifest.
    pub fn all_of<G: Runnable>(variant: &Variant<G>, stored: &[VariantSpec]) -> Vec<Self> {
        let limits = variant.spec.limits.or(Limits {
            memory_mb: MEMORY_MB,
            ..Limits::default()
        });
        let mut all = vec![Self {
            identity: variant.identity_with(limits, None),
            files: None,
        }];
        let limits = limits.or(external::DEFAULT_LIMITS);
        for spec in stored
            .iter()
            .filter(|spec| spec.params == variant.spec.params)
        {
            let with_home = |file: &Watched| Watched {
                path: expand_home(&file.path).to_string_lossy().into(),
                hash: file.hash.clone(),
            };
            let watched: Vec<Watched> = spec.watched.iter().map(with_home).collect();
            let list = json!({ "is_guess": true, "used": spec.watched });
            all.push(Self {
                identity: variant.identity_with(limits, Some(&watched)),
                files: Some(list.to_string().into()),
            });
        }
        all
    }

    pub fn trial<G: Runnable>(&self, variant: &Variant<G>, input: &G::Input) -> TrialId {
        match self.files {
            Some(_) => self.identity.trial(&input.contents()),
            None => self.identity.trial(&variant.contents(input)),
        }
    }

    /// One of its rows under today's identity, unless it cannot stand for that trial.
    pub fn adopt<G: Runnable>(
        &self,
        row: &RowOf<G>,
        variant: &Variant<G>,
        input: &G::Input,
    ) -> Option<RowOf<G>> {
        // Format 1 cut every game off after a minute, which today only the user's limit does.
        let was_cut_off_by_default = self.files.is_some()
            && row.outcome == Outcome::TimeLimit
            && variant.spec.limits.seconds.is_none();
        let files = row.files().or(self.files.as_ref())?;
        let mut adopted = Row {
            trial: variant.trial(input),
            ..row.clone()
        };
        adopted.edit_extras(|extras| extras.files = Some(Arc::clone(files)));
        (is_programs_row(row) && !was_cut_off_by_default).then_some(adopted)
    }
}

#[derive(Deserialize)]
struct List {
    used: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    /// Set for what is no file, such as a folder's listing or a variable.
    kind: Option<String>,
    path: String,
    /// Null if the file was missing.
    hash: Option<String>,
}

/// The files of such a list that are no longer as they were. Their paths start from `folder`.
pub fn changed_files(json: &str, folder: &Path) -> BTreeSet<String> {
    let Ok(List { used }) = serde_json::from_str(json) else {
        return ["the list of files".into()].into();
    };
    let has_changed = |file: &Dependency| {
        let path = folder.join(expand_home(&file.path));
        match path.is_file() {
            true => external::hash(&path).ok() != file.hash,
            false => path.exists() != file.hash.is_some(),
        }
    };
    let files = used.into_iter().filter(|used| used.kind.is_none());
    files.filter(has_changed).map(|file| file.path).collect()
}
