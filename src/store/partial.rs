//! The rows so far of a run that has not finished.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::journal::Journals;
use super::manifest::FORMAT_VERSION;
use super::{Manifest, Results, Store, older};
use crate::Result;
use crate::domain::{Domain, Games, Row};
use crate::experiment::ExperimentSpec;
use crate::privacy::Secrets;

/// What a run sets out to do. Its journal starts with it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Outline {
    pub experiment: ExperimentSpec,
    pub reused: BTreeSet<Reuse>,
}

/// Says that an earlier run's rows of some variant still stand. Only a run can tell that, since it
/// takes the experiment and its programs' files.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Reuse {
    pub game: String,
    /// The earlier run's id.
    pub run: String,
    pub stored_label: Arc<str>,
    pub label: Arc<str>,
}

impl Results {
    /// `None` unless the folder's newest run is unfinished, and has said what it is for.
    pub(crate) fn read_partial(folder: &Path, games: Games) -> Result<Option<Self>> {
        let found = Store::check(folder, games)?;
        let journals = Journals::read(folder)?;
        let merged = found
            .manifest
            .map(|manifest| manifest.runs)
            .unwrap_or_default();
        let mut outlined = journals.outlined_runs();
        outlined.sort_by(|(a, _), (b, _)| a.started.cmp(&b.started));
        let Some((newest, outline)) = outlined.last().filter(|_| journals.go_beyond(&merged))
        else {
            return Ok(None);
        };
        let mut own_runs = HashSet::from([&*newest.id]);
        for (run, other) in &outlined {
            if newest.shard.is_some()
                && run.shard.is_some()
                && other.experiment == outline.experiment
            {
                own_runs.insert(&run.id);
            }
        }

        let mut store = Store::read(folder, games)?;
        let mut experiment =
            older::shareable_spec(outline.experiment.clone(), &mut Secrets::default());
        let mut tables = BTreeMap::new();
        for &game in games {
            let key = game.info().key;
            let Some(Some(section)) = experiment.sections.get_mut(key) else {
                continue;
            };
            let rows = rows_so_far(&mut store, game, &own_runs, &outline.reused);
            let by_variant = rows.chunk_by(|a, b| a.variant == b.variant);
            let counts =
                HashMap::<_, _>::from_iter(by_variant.map(|rows| (&rows[0].variant, rows.len())));
            for spec in &mut section.variants {
                spec.trials = Some(counts.get(&spec.label).copied().unwrap_or(0) as u64);
            }
            tables.insert(key, rows);
        }
        let manifest = Manifest {
            format_version: FORMAT_VERSION,
            experiment,
            runs: store.runs,
        };
        let mut results = Self::new(folder.to_owned(), manifest, games, tables);
        (results.is_partial, results.unfit_rows) = (true, store.damage);
        Ok(Some(results))
    }
}

/// The newest row of each variant and input, sorted by those.
fn rows_so_far(
    store: &mut Store,
    game: &dyn Domain,
    own_runs: &HashSet<&str>,
    reused: &BTreeSet<Reuse>,
) -> Vec<Row> {
    let mut labels = HashMap::<(&str, &str), Vec<&Arc<str>>>::new();
    for reuse in reused.iter().filter(|reuse| reuse.game == game.info().key) {
        labels
            .entry((&reuse.run, &reuse.stored_label))
            .or_default()
            .push(&reuse.label);
    }
    let found = store.take_rows(game);
    let mut rows = Vec::new();
    for row in found.rows() {
        let run = store.runs.get(row.run as usize).map_or("", |run| &run.id);
        if own_runs.contains(run) {
            rows.push(row.clone());
        } else if let Some(labels) = labels.get(&(run, &*row.variant)) {
            let relabel = |&label: &&Arc<str>| Row {
                variant: Arc::clone(label),
                ..row.clone()
            };
            rows.extend(labels.iter().map(relabel));
        }
    }
    // Of two rows from one run, the later was played again to replace the earlier.
    rows.reverse();
    rows.sort_by(|a, b| {
        (&a.variant, game.input_name(a), Reverse(a.run)).cmp(&(
            &b.variant,
            game.input_name(b),
            Reverse(b.run),
        ))
    });
    rows.dedup_by(|a, b| a.variant == b.variant && game.input_name(a) == game.input_name(b));
    rows
}
