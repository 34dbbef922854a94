//! What each Tile-Slider variant solved and cost.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::record::SliderRow;
use super::scoring;
use crate::analysis::{Cost, Group};
use crate::domain::{StoredRow, StoredTable};
use crate::stats::Summary;

/// The figures of one variant, on all its puzzles or on some.
pub struct Figures<'a> {
    pub group: &'a Group<'a>,
    pub rows: Vec<StoredRow<'a>>,
    pub solved: usize,
    /// The challenge's score, on average over any replicates.
    pub score: u64,
    pub length: Option<Summary>,
    /// Moves over the shortest, on the solved puzzles whose shortest length is proven.
    pub gap: Option<Summary>,
    pub cost: Cost,
}

impl Figures<'_> {
    pub fn puzzles(&self) -> usize {
        self.rows.len()
    }

    pub fn failed(&self) -> usize {
        self.rows.iter().filter(|row| row.is_failure()).count()
    }

    /// The puzzles that it proved to have no solution.
    pub fn unsolvable(&self) -> usize {
        self.puzzles() - self.solved - self.failed()
    }
}

/// The puzzles of one board size or tile count.
pub struct Class<'a> {
    pub name: String,
    pub figures: Vec<Figures<'a>>,
}

pub struct Tally<'a> {
    /// One for each variant, over all its rows.
    pub overall: Vec<Figures<'a>>,
    pub penalty: u64,
    groups: &'a [Group<'a>],
    /// The shortest length of each puzzle that some variant has proven one for.
    proven: HashMap<&'a str, u64>,
}

impl<'a> Tally<'a> {
    pub fn new(groups: &'a [Group<'a>], penalty: u64) -> Self {
        let mut figures = Self {
            overall: Vec::new(),
            penalty,
            groups,
            proven: HashMap::new(),
        };
        for row in groups.iter().flat_map(|group| group.rows.iter()) {
            if let (true, Some(length)) = (row.optimal(), row.length()) {
                figures.proven.insert(row.puzzle(), length);
            }
        }
        figures.overall = figures.on_rows(|_| true);
        figures
    }

    /// On the puzzles that all variants solved. Only on those are means fair.
    pub fn solved_by_all(&self) -> Vec<Figures<'a>> {
        let mut solvers = HashMap::<&str, usize>::new();
        for row in self.rows().filter(|row| row.length().is_some()) {
            *solvers.entry(row.filename()).or_default() += 1;
        }
        let tries = self
            .groups
            .iter()
            .map(|group| group.spec.trials_per_input() as usize);
        let all: usize = tries.sum();
        self.on_rows(|row| solvers.get(row.filename()) == Some(&all))
    }

    pub fn by_tiles(&self) -> Vec<Class<'a>> {
        self.split(|row| row.tiles(), u64::to_string)
    }

    /// By rows and columns, or, where there are many shapes, by the number of cells.
    pub fn by_size(&self) -> Vec<Class<'a>> {
        const MOST_SHAPES: usize = 12;
        if self.rows().map(Shape::of).collect::<BTreeSet<_>>().len() <= MOST_SHAPES {
            return self.split(Shape::of, |shape| {
                format!("{} × {}", shape.rows, shape.cols)
            });
        }
        let bound = |row: StoredRow| {
            Shape::of(row)
                .cells
                .checked_next_power_of_two()
                .unwrap_or(u64::MAX)
        };
        self.split(bound, |cells| format!("up to {cells} cells"))
    }

    /// The variants whose solutions are handed in: the user's own, or else all.
    pub fn submitters(&self) -> Vec<&'a Group<'a>> {
        let has_own = self.groups.iter().any(|group| group.spec.is_users());
        let all = self.groups.iter();
        all.filter(|group| group.spec.is_users() == has_own)
            .collect()
    }

    /// For each puzzle, by name, the row with the shortest solution that one of those found.
    pub fn submitted(&self) -> Vec<StoredRow<'a>> {
        let length = |row: StoredRow| row.length().unwrap_or(u64::MAX);
        let mut best = BTreeMap::<&str, StoredRow>::new();
        for &row in self
            .submitters()
            .into_iter()
            .flat_map(|group| group.rows.iter())
        {
            let known = best.entry(row.filename()).or_insert(row);
            if length(row) < length(*known) {
                *known = row;
            }
        }
        best.into_values().collect()
    }

    pub fn proven_length(&self, row: StoredRow) -> Option<u64> {
        self.proven.get(row.puzzle()).copied()
    }

    fn rows(&self) -> impl Iterator<Item = StoredRow<'a>> {
        self.groups
            .iter()
            .flat_map(|group| group.rows.iter())
            .copied()
    }

    fn split<K: Ord>(
        &self,
        key: impl Fn(StoredRow) -> K,
        name: impl Fn(&K) -> String,
    ) -> Vec<Class<'a>> {
        let keys: BTreeSet<_> = self.rows().map(&key).collect();
        let class = |wanted: K| Class {
            name: name(&wanted),
            figures: self.on_rows(|row| key(row) == wanted),
        };
        keys.into_iter().map(class).collect()
    }

    /// The figures of each variant, on those of its rows that are wanted.
    fn on_rows(&self, is_wanted: impl Fn(StoredRow) -> bool) -> Vec<Figures<'a>> {
        let own = |group: &'a Group| {
            let rows = group.rows.iter().copied().filter(|&row| is_wanted(row));
            self.own(group, rows.collect())
        };
        self.groups.iter().map(own).collect()
    }

    fn own(&self, group: &'a Group<'a>, rows: Vec<StoredRow<'a>>) -> Figures<'a> {
        let lengths = || rows.iter().map(|row| row.length());
        let gap = |row: &StoredRow| Some(row.length()? as f64 - self.proven_length(*row)? as f64);
        Figures {
            group,
            solved: lengths().flatten().count(),
            score: scoring::score(lengths(), self.penalty) / group.spec.trials_per_input(),
            length: Summary::of(lengths().flatten().map(|length| length as f64)),
            gap: Summary::of(rows.iter().filter_map(gap)),
            cost: Cost::of(&rows),
            rows,
        }
    }
}

/// For each puzzle, by its hash, the row with the shortest known solution. Of equals, a proven one.
pub struct Shortest<'a>(HashMap<&'a str, StoredRow<'a>>);

impl<'a> Shortest<'a> {
    pub fn among(table: &'a StoredTable) -> Self {
        let rank = |row: StoredRow| (row.length(), !row.optimal());
        let mut shortest = HashMap::<&str, StoredRow>::new();
        for row in table.rows().filter(|row| row.length().is_some()) {
            let known = shortest.entry(row.puzzle()).or_insert(row);
            if rank(row) < rank(*known) {
                *known = row;
            }
        }
        Self(shortest)
    }

    pub fn on_puzzle_of(&self, row: StoredRow) -> Option<StoredRow<'a>> {
        self.0.get(row.puzzle()).copied()
    }

    /// How many more moves a row's solution has.
    pub fn excess(&self, row: StoredRow) -> Option<u64> {
        Some(row.length()? - self.on_puzzle_of(row)?.length()?)
    }
}

/// Sorts by the number of cells first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Shape {
    cells: u64,
    rows: u64,
    cols: u64,
}

impl Shape {
    fn of(row: StoredRow) -> Self {
        let (rows, cols) = (row.rows(), row.cols());
        Self {
            cells: rows.saturating_mul(cols),
            rows,
            cols,
        }
    }
}
