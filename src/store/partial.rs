//! The rows so far of a run that has not finished.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use polars::prelude::{DataFrame, IdxCa, IdxSize, PolarsResult};
use serde::{Deserialize, Serialize};

use super::journal::Journals;
use super::manifest::FORMAT_VERSION;
use super::{Manifest, Store, StoredResults, layout, older};
use crate::domain::{Domain, GameInfo, Games, Row, RowOf, Runnable, StoredRow, StoredTable};
use crate::experiment::ExperimentSpec;
use crate::privacy::Secrets;
use crate::{Error, Result};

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

/// The runs whose rows an unfinished run counts.
pub struct Counted<'a> {
    /// The ids of the run and its fellow shards.
    own: HashSet<&'a str>,
    reused: &'a BTreeSet<Reuse>,
}

/// A game whose rows can be read from journals, as any [`Runnable`] one's can.
pub trait Journalled: Domain {
    fn rows_so_far(&self, store: &mut Store, counted: &Counted) -> Result<DataFrame>;
}

impl<G: Runnable> Journalled for G {
    fn rows_so_far(&self, store: &mut Store, counted: &Counted) -> Result<DataFrame> {
        let mut labels = HashMap::<(&str, &str), Vec<&Arc<str>>>::new();
        for reuse in counted
            .reused
            .iter()
            .filter(|reuse| reuse.game == self.info().key)
        {
            labels
                .entry((&reuse.run, &reuse.stored_label))
                .or_default()
                .push(&reuse.label);
        }
        let found = store.take_rows::<G>()?;
        let with_labels = |row: &RowOf<G>| {
            let run = store.runs.get(row.run as usize).map_or("", |run| &run.id);
            let labels = match counted.own.contains(run) {
                true => vec![&row.variant],
                false => labels
                    .get(&(run, &row.variant))
                    .cloned()
                    .unwrap_or_default(),
            };
            let relabelled = |label: &Arc<str>| Row {
                variant: Arc::clone(label),
                ..row.clone()
            };
            labels.into_iter().map(relabelled).collect::<Vec<_>>()
        };
        let frame = layout::frame_of(found.rows().flat_map(with_labels));
        drop(found);
        newest(frame, self.info()).map_err(|cause| Error::in_file(&store.folder, cause))
    }
}

/// The newest row of each variant and input, sorted by those. Of two rows from one run, the later
/// was played again to replace the earlier.
fn newest(frame: DataFrame, game: &GameInfo) -> PolarsResult<DataFrame> {
    let table = StoredTable::of_trials(game, frame.clone());
    let mut rows: Vec<StoredRow> = table.rows().collect();
    rows.sort_unstable_by_key(|row| (row.variant(), row.key(), Reverse((row.run(), row.index))));
    rows.dedup_by_key(|row| (row.variant(), row.key()));
    let places = rows.iter().map(|row| row.index as IdxSize).collect();
    drop(table);
    frame.take(&IdxCa::from_vec("place".into(), places))
}

impl StoredResults {
    /// `None` unless the folder's newest run is unfinished, and has said what it is for.
    /// `journalled` are the same games as `games`.
    pub fn read_partial(
        folder: &Path,
        games: Games,
        journalled: &[&dyn Journalled],
    ) -> Result<Option<Self>> {
        let found = Store::check(folder, games)?;
        let journals = Journals::read(folder, games)?;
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
        let mut counted = Counted {
            own: HashSet::from([&*newest.id]),
            reused: &outline.reused,
        };
        for (run, other) in &outlined {
            if newest.shard.is_some()
                && run.shard.is_some()
                && other.experiment == outline.experiment
            {
                counted.own.insert(&run.id);
            }
        }

        let mut store = Store::read(folder, games)?;
        let mut experiment =
            older::shareable_spec(outline.experiment.clone(), &mut Secrets::default());
        let mut frames = BTreeMap::new();
        for game in journalled {
            let Some(Some(section)) = experiment.sections.get_mut(game.info().key) else {
                continue;
            };
            let frame = game.rows_so_far(&mut store, &counted)?;
            let table = StoredTable::of_trials(game.info(), frame.clone());
            let counts: HashMap<_, _> = table
                .by_variant()
                .into_iter()
                .map(|(label, rows)| (label, rows.len()))
                .collect();
            for spec in &mut section.variants {
                spec.trials = Some(counts.get(&spec.label).copied().unwrap_or(0) as u64);
            }
            frames.insert(game.info().key, frame);
        }
        let damage = store.damage();
        let manifest = Manifest {
            format_version: FORMAT_VERSION,
            experiment,
            runs: store.runs,
            tables: BTreeMap::new(),
        };
        let mut results = Self::new(folder.to_owned(), manifest, games, frames);
        (results.is_partial, results.unfit_rows) = (true, damage);
        Ok(Some(results))
    }
}
