//! What each Tile-Slider variant solved and cost.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::record::{COLS, FILENAME, LENGTH, OPTIMAL, PUZZLE, ROWS, TILES};
use super::scoring;
use crate::analysis::{Cost, Group};
use crate::domain::Row;
use crate::stats::Summary;

/// The figures of one variant, on all its puzzles or on some.
pub struct Figures<'a> {
    pub group: &'a Group<'a>,
    pub rows: Vec<&'a Row>,
    pub solved: usize,
    /// The challenge's score.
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
        for row in groups.iter().flat_map(|group| &group.rows) {
            if let (true, Some(length)) = (row.get(OPTIMAL), row.get(LENGTH)) {
                figures.proven.insert(row.get(PUZZLE), length);
            }
        }
        figures.overall = figures.on_rows(|_| true);
        figures
    }

    /// On the puzzles that all variants solved. Only on those are means fair.
    pub fn solved_by_all(&self) -> Vec<Figures<'a>> {
        let mut solvers = HashMap::<&str, usize>::new();
        for row in self.rows().filter(|row| row.get(LENGTH).is_some()) {
            *solvers.entry(row.get(FILENAME)).or_default() += 1;
        }
        self.on_rows(|row| solvers.get(&**row.get(FILENAME)) == Some(&self.groups.len()))
    }

    pub fn by_tiles(&self) -> Vec<Class<'a>> {
        self.split(|row| row.get(TILES), u64::to_string)
    }

    /// By rows and columns, or, where there are many shapes, by the number of cells.
    pub fn by_size(&self) -> Vec<Class<'a>> {
        const MOST_SHAPES: usize = 12;
        if BTreeSet::from_iter(self.rows().map(Shape::of)).len() <= MOST_SHAPES {
            return self.split(Shape::of, |shape| {
                format!("{} × {}", shape.rows, shape.cols)
            });
        }
        let bound = |row: &Row| {
            Shape::of(row)
                .cells
                .checked_next_power_of_two()
                .unwrap_or(u64::MAX)
        };
        self.split(bound, |cells| format!("up to {cells} cells"))
    }

    /// For each puzzle, by name, the row with the shortest solution that any variant found.
    pub fn shortest_found(&self) -> Vec<&'a Row> {
        let length = |row: &Row| row.get(LENGTH).unwrap_or(u64::MAX);
        let mut best = BTreeMap::<&str, &Row>::new();
        for row in self.rows() {
            let known = best.entry(row.get(FILENAME)).or_insert(row);
            if length(row) < length(known) {
                *known = row;
            }
        }
        best.into_values().collect()
    }

    pub fn proven_length(&self, row: &Row) -> Option<u64> {
        self.proven.get(&**row.get(PUZZLE)).copied()
    }

    fn rows(&self) -> impl Iterator<Item = &'a Row> {
        self.groups.iter().flat_map(|group| &group.rows).copied()
    }

    fn split<K: Ord>(
        &self,
        key: impl Fn(&Row) -> K,
        name: impl Fn(&K) -> String,
    ) -> Vec<Class<'a>> {
        let keys = BTreeSet::from_iter(self.rows().map(&key));
        let class = |wanted: K| Class {
            name: name(&wanted),
            figures: self.on_rows(|row| key(row) == wanted),
        };
        keys.into_iter().map(class).collect()
    }

    /// A own for each variant, on those of its rows that are wanted.
    fn on_rows(&self, is_wanted: impl Fn(&Row) -> bool) -> Vec<Figures<'a>> {
        let own = |group: &'a Group| {
            let rows = group.rows.iter().copied().filter(|row| is_wanted(row));
            self.own(group, rows.collect())
        };
        self.groups.iter().map(own).collect()
    }

    fn own(&self, group: &'a Group<'a>, rows: Vec<&'a Row>) -> Figures<'a> {
        let lengths = || rows.iter().map(|row| row.get(LENGTH));
        let gap = |row: &&Row| Some(row.get(LENGTH)? as f64 - self.proven_length(row)? as f64);
        Figures {
            group,
            solved: lengths().flatten().count(),
            score: scoring::score(lengths(), self.penalty),
            length: Summary::of(lengths().flatten().map(|length| length as f64)),
            gap: Summary::of(rows.iter().filter_map(gap)),
            cost: Cost::of(&rows),
            rows,
        }
    }
}

/// For each puzzle, by its hash, the row with the shortest known solution. Of equals, a proven one.
pub struct Shortest<'a>(HashMap<&'a str, &'a Row>);

impl<'a> Shortest<'a> {
    pub fn among(rows: &'a [Row]) -> Self {
        let rank = |row: &Row| (row.get(LENGTH), !row.get(OPTIMAL));
        let mut shortest = HashMap::<&str, &Row>::new();
        for row in rows.iter().filter(|row| row.get(LENGTH).is_some()) {
            let known = shortest.entry(row.get(PUZZLE)).or_insert(row);
            if rank(row) < rank(known) {
                *known = row;
            }
        }
        Self(shortest)
    }

    pub fn on_puzzle_of(&self, row: &Row) -> Option<&'a Row> {
        self.0.get(&**row.get(PUZZLE)).copied()
    }

    /// How many more moves a row's solution has.
    pub fn excess(&self, row: &Row) -> Option<u64> {
        Some(row.get(LENGTH)? - self.on_puzzle_of(row)?.get(LENGTH)?)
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
    fn of(row: &Row) -> Self {
        let (rows, cols) = (row.get(ROWS), row.get(COLS));
        Self {
            cells: rows.saturating_mul(cols),
            rows,
            cols,
        }
    }
}
