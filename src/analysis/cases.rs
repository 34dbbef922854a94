//! Sorting a variant's rows into cases, which are what a test counts.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use polars::prelude::{Column, IntoColumn, NewChunkedArray, StringChunked, UInt64Chunked};

use crate::domain::{Scorer, StoredRow};
use crate::stats::Pooled;

/// An instance with all its seeds, or else one input. It has the rows of all a variant's replicates.
pub type Case<'a> = &'a [StoredRow<'a>];

/// Equal for the cases of two variants that belong together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CaseKey<'a> {
    Seed(u64),
    /// The hash of a puzzle or an instance.
    Contents(&'a str),
    /// An instance's hash and its name, where equal files give different results.
    NamedContents(&'a str, &'a str),
}

/// The hashes of the instances that a program tells apart by their names, as when it reads a second
/// file beside each. Other instances with equal contents count once.
#[derive(Clone, Default)]
pub struct ToldApart<'a>(Arc<HashSet<&'a str>>);

impl<'a> ToldApart<'a> {
    /// Finds the instances on which some variant has two results for one seed.
    pub fn find<'r>(variants: impl Iterator<Item = &'r [StoredRow<'a>]>, scorer: Scorer) -> Self
    where
        'a: 'r,
    {
        let mut hashes = HashSet::new();
        for rows in variants {
            let mut results = HashMap::new();
            for (&row, hash) in rows.iter().map_while(|row| Some((row, instance_of(*row)?))) {
                let result = (row.outcome(), scorer.score(row).value());
                let trial = (hash, row.input_seed(), row.params());
                if *results.entry(trial).or_insert(result) != result {
                    hashes.insert(hash);
                }
            }
        }
        Self(Arc::new(hashes))
    }

    #[inline]
    fn key(&self, row: StoredRow<'a>) -> CaseKey<'a> {
        match row.input_hash() {
            None => CaseKey::Seed(row.input_seed().unwrap_or_default()),
            Some(hash) if self.0.contains(hash) => {
                CaseKey::NamedContents(hash, row.input_label().unwrap_or_default())
            }
            Some(hash) => CaseKey::Contents(hash),
        }
    }
}

/// The hash of a row's instance, where each is tried with several seeds.
pub fn instance_of(row: StoredRow<'_>) -> Option<&str> {
    row.input_hash().filter(|_| row.input_seed().is_some())
}

/// One variant's cases, in the order of their keys.
pub struct Cases<'a> {
    /// One for each input. An input under two names is one piece of evidence, and a copy of another
    /// run is none.
    pub rows: Arc<[StoredRow<'a>]>,
    /// Where each case starts among the rows, and where the last one ends.
    bounds: Vec<u32>,
    told_apart: ToldApart<'a>,
    /// The parameters of each replicate that has rows, sorted. It is empty without replicates.
    replicates: Vec<&'a str>,
}

impl<'a> Cases<'a> {
    pub fn new(mut rows: Arc<[StoredRow<'a>]>, told_apart: ToldApart<'a>, is_pooled: bool) -> Self {
        let replicate = |row: &StoredRow<'a>| is_pooled.then(|| row.params());
        let replicates: BTreeSet<&str> = rows.iter().map_while(replicate).collect();
        let input = |row: &StoredRow<'a>| (told_apart.key(*row), replicate(row), row.input_seed());
        let is_copy = |row: &StoredRow| row.is_copy().is_some();
        if !rows.iter().map(input).is_sorted_by(|a, b| a < b) || rows.iter().any(is_copy) {
            let mut distinct = rows.to_vec();
            distinct.sort_by_cached_key(input);
            distinct.dedup_by_key(|row| input(row));
            distinct.retain(|row| !is_copy(row));
            rows = distinct.into();
        }
        let is_one_case = |a: &StoredRow<'a>, b: &StoredRow<'a>| {
            (is_pooled || instance_of(*a).is_some()) && told_apart.key(*a) == told_apart.key(*b)
        };
        let mut bounds = vec![0];
        for case in rows.chunk_by(is_one_case) {
            bounds.push(bounds[bounds.len() - 1] + case.len() as u32);
        }
        Self {
            rows,
            bounds,
            told_apart,
            replicates: replicates.into_iter().collect(),
        }
    }

    /// The cases of some of the same variant's rows.
    pub fn of_subset(&self, rows: Arc<[StoredRow<'a>]>) -> Self {
        Self::new(rows, self.told_apart.clone(), !self.replicates.is_empty())
    }

    /// For the rows of a single replicate, which is to stand for itself.
    pub fn without_replicates(mut self) -> Self {
        self.replicates.clear();
        self
    }

    /// For each replicate, its rows of each case, which may be none. A variant without replicates is
    /// its own only one.
    pub fn by_replicate(&self) -> impl Iterator<Item = impl Iterator<Item = Case<'_>>> {
        (0..self.replicates.len().max(1)).map(move |index| {
            let replicate = self.replicates.get(index).copied();
            self.iter().map(move |case| match replicate {
                None => case,
                Some(params) => {
                    let start = case.partition_point(|row| row.params() < params);
                    let end = case.partition_point(|row| row.params() <= params);
                    &case[start..end]
                }
            })
        })
    }

    /// `table` has a value for each of the cases that [`Self::by_replicate`] gives.
    pub fn pool(&self, table: impl Iterator<Item = Vec<Option<f64>>>) -> Pooled {
        let mut table: Vec<_> = table.collect();
        match self.replicates.is_empty() {
            true => Pooled::plain(table.remove(0)),
            false => Pooled::of(&table),
        }
    }

    /// Each case's mean in a measure's own units, over the trials that have a score.
    pub fn means(&self, scorer: Scorer) -> Pooled {
        let table = self
            .by_replicate()
            .map(|cases| cases.map(|case| scorer.mean(case)).collect());
        self.pool(table)
    }

    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    #[inline]
    pub fn get(&self, index: usize) -> Case<'_> {
        &self.rows[self.bounds[index] as usize..self.bounds[index + 1] as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = Case<'_>> {
        (0..self.len()).map(|index| self.get(index))
    }

    pub fn keys(&self) -> impl Iterator<Item = CaseKey<'a>> + Clone {
        self.bounds[..self.len()]
            .iter()
            .map(|&start| self.told_apart.key(self.rows[start as usize]))
    }

    /// The keys as numbers if all are seeds, and else as text.
    pub fn key_column(&self, name: &str) -> Column {
        let seed = |key| match key {
            CaseKey::Seed(seed) => Some(seed),
            _ => None,
        };
        match self.keys().map(seed).collect::<Option<Vec<u64>>>() {
            Some(seeds) => UInt64Chunked::from_vec(name.into(), seeds).into_column(),
            None => {
                let texts = self.keys().map(|key| format!("{key:?}"));
                StringChunked::from_iter_values(name.into(), texts).into_column()
            }
        }
    }
}

/// The instance's name, or else the input's.
pub fn case_name(case: Case) -> String {
    case[0]
        .input_label()
        .map_or_else(|| case[0].input_name().to_string(), String::from)
}
