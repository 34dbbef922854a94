//! What each Tile-Slider variant solved and cost.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::Results;
use crate::analysis::{Cost, Group};
use crate::domain::{Row, SliderRecord};
use crate::games::slider::scoring;
use crate::stats::Summary;

type SliderRow = Row<SliderRecord>;

/// The figures of some rows of one variant.
pub struct Tally {
    pub puzzles: usize,
    pub solved: usize,
    /// The challenge's score.
    pub score: u64,
    pub length: Option<Summary>,
    /// Moves over the shortest, on the solved puzzles whose shortest length is proven.
    pub gap: Option<Summary>,
    pub cost: Cost,
}

/// The puzzles of one board size or tile count, with each variant's figures on them.
pub type Split = Vec<(String, Vec<Tally>)>;

pub struct Standings<'a> {
    pub groups: Vec<Group<'a, SliderRecord>>,
    /// For each group, over all its rows.
    pub tallies: Vec<Tally>,
    pub penalty: u64,
    /// The shortest length of each puzzle that some variant has proven one for.
    proven: HashMap<&'a str, u64>,
}

impl<'a> Standings<'a> {
    pub fn new(results: &'a Results) -> Self {
        let proofs = results.slider.iter().filter(|row| row.game.optimal);
        let mut standings = Self {
            groups: Group::all(results),
            tallies: Vec::new(),
            penalty: results
                .manifest
                .experiment
                .slider
                .as_ref()
                .map_or(scoring::DEFAULT_PENALTY, |spec| spec.penalty),
            proven: proofs
                .filter_map(|row| Some((&*row.game.puzzle, row.game.length?)))
                .collect(),
        };
        standings.tallies = standings
            .groups
            .iter()
            .map(|group| standings.tally(&group.rows))
            .collect();
        standings
    }

    pub fn tally(&self, rows: &[&SliderRow]) -> Tally {
        let lengths = || rows.iter().map(|row| row.game.length);
        let gap = |row: &&SliderRow| {
            Some(row.game.length? as f64 - *self.proven.get(&*row.game.puzzle)? as f64)
        };
        Tally {
            puzzles: rows.len(),
            solved: lengths().flatten().count(),
            score: scoring::score(lengths(), self.penalty),
            length: Summary::of(lengths().flatten().map(|length| length as f64)),
            gap: Summary::of(rows.iter().filter_map(gap)),
            cost: Cost::of(rows),
        }
    }

    /// Each variant's rows for the puzzles that all variants solved. Only on those are means fair.
    pub fn solved_by_all(&self) -> Vec<Vec<&'a SliderRow>> {
        let mut solvers = HashMap::<&str, usize>::new();
        for row in self
            .groups
            .iter()
            .flat_map(|group| &group.rows)
            .filter(|row| row.game.length.is_some())
        {
            *solvers.entry(&row.game.filename).or_default() += 1;
        }
        let is_common =
            |row: &&SliderRow| solvers.get(&*row.game.filename) == Some(&self.groups.len());
        self.groups
            .iter()
            .map(|group| group.rows.iter().copied().filter(is_common).collect())
            .collect()
    }

    pub fn by_tiles(&self) -> Split {
        self.split(|record| record.tiles, u64::to_string)
    }

    /// By rows and columns, or, where there are many shapes, by the number of cells.
    pub fn by_size(&self) -> Split {
        const MOST_SHAPES: usize = 12;
        let shape = |record: &SliderRecord| {
            (
                record.rows.saturating_mul(record.cols),
                record.rows,
                record.cols,
            )
        };
        let shapes = BTreeSet::from_iter(
            self.groups
                .iter()
                .flat_map(|group| &group.rows)
                .map(|row| shape(&row.game)),
        );
        if shapes.len() <= MOST_SHAPES {
            self.split(shape, |(_, rows, cols)| format!("{rows} × {cols}"))
        } else {
            self.split(
                |record| {
                    shape(record)
                        .0
                        .checked_next_power_of_two()
                        .unwrap_or(u64::MAX)
                },
                |cells| format!("up to {cells} cells"),
            )
        }
    }

    fn split<K: Ord>(
        &self,
        key: impl Fn(&SliderRecord) -> K,
        name: impl Fn(&K) -> String,
    ) -> Split {
        let mut classes = BTreeMap::<K, Vec<Vec<&SliderRow>>>::new();
        for (index, group) in self.groups.iter().enumerate() {
            for row in &group.rows {
                classes
                    .entry(key(&row.game))
                    .or_insert_with(|| vec![Vec::new(); self.groups.len()])[index]
                    .push(row);
            }
        }
        classes
            .iter()
            .map(|(key, groups)| {
                (
                    name(key),
                    groups.iter().map(|rows| self.tally(rows)).collect(),
                )
            })
            .collect()
    }

    /// For each puzzle, by name, the row with the shortest solution that any variant found.
    pub fn shortest_found(&self) -> Vec<&'a SliderRow> {
        let mut best = BTreeMap::<&str, &SliderRow>::new();
        for &row in self.groups.iter().flat_map(|group| &group.rows) {
            let known = best.entry(&row.game.filename).or_insert(row);
            if row.game.length.unwrap_or(u64::MAX) < known.game.length.unwrap_or(u64::MAX) {
                *known = row;
            }
        }
        best.into_values().collect()
    }

    pub fn is_proven(&self, row: &SliderRow) -> bool {
        self.proven.contains_key(&*row.game.puzzle)
    }
}
