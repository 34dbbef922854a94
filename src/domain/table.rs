//! A stored table, whose columns are loaded as they are first asked for.

use std::fmt;
use std::sync::{Arc, OnceLock};

use polars::prelude::{
    AnyValue, Column, DataFrame, GroupsIndicator, IdxSize, PlSmallStr, PolarsResult,
};

use super::{
    Cell, Cells, ColumnSpec, Extras, GameInfo, InputColumns, Key, Kind, METRIC_PREFIX, Measure,
    Part, Record, Row,
};
use crate::external;
use crate::stats::Summary;
use crate::stats::scoring::Score;

const CHECKED: &str = "the table was checked as it was opened";

/// Where a table's columns come from. They must have the types that its records declare.
pub trait Source: Send + Sync {
    fn height(&self) -> usize;
    fn names(&self) -> Vec<PlSmallStr>;
    fn select(&self, names: &[PlSmallStr]) -> PolarsResult<DataFrame>;
}

impl Source for DataFrame {
    fn height(&self) -> usize {
        self.height()
    }

    fn names(&self) -> Vec<PlSmallStr> {
        self.get_column_names_owned()
    }

    fn select(&self, names: &[PlSmallStr]) -> PolarsResult<DataFrame> {
        self.select(names)
    }
}

pub struct StoredTable {
    source: Box<dyn Source>,
    /// Those that the source has.
    names: Vec<PlSmallStr>,
    /// By [`Part`].
    parts: [Vec<LazyColumn>; 3],
    /// Sorted by name.
    metrics: Vec<LazyColumn>,
    /// The places of a game's [`InputColumns`] among its own.
    input: InputColumns<usize>,
}

struct LazyColumn {
    name: PlSmallStr,
    kind: Kind,
    cells: OnceLock<Cells>,
}

impl LazyColumn {
    fn new(name: &str, kind: Kind) -> Self {
        Self {
            name: name.into(),
            kind,
            cells: OnceLock::new(),
        }
    }
}

impl StoredTable {
    pub fn of_trials(game: &GameInfo, source: impl Source + 'static) -> Self {
        let place = |name: &str| game.columns.iter().position(|column| column.name == name);
        let InputColumns { name, hash, seed } = game.input;
        Self {
            input: InputColumns {
                name: name.and_then(place),
                hash: hash.and_then(place),
                seed: seed.and_then(place),
            },
            ..Self::new(game.columns, source)
        }
    }

    /// A table with only some record's own columns.
    pub fn new(own: &[ColumnSpec], source: impl Source + 'static) -> Self {
        let names = source.names();
        let mut metrics: Vec<_> = names
            .iter()
            .filter(|name| name.starts_with(METRIC_PREFIX))
            .collect();
        metrics.sort();
        let lazy = |specs: &[ColumnSpec]| {
            specs
                .iter()
                .map(|spec| LazyColumn::new(spec.name, spec.kind))
                .collect()
        };
        Self {
            parts: [Row::<()>::COLUMNS, Extras::COLUMNS, own].map(lazy),
            metrics: metrics
                .iter()
                .map(|name| LazyColumn::new(name, Kind::Float))
                .collect(),
            input: InputColumns::default(),
            source: Box::new(source),
            names,
        }
    }

    pub fn len(&self) -> usize {
        self.source.height()
    }

    pub fn row(&self, index: usize) -> StoredRow<'_> {
        StoredRow { table: self, index }
    }

    pub fn rows(&self) -> impl Iterator<Item = StoredRow<'_>> + Clone {
        (0..self.len()).map(|index| self.row(index))
    }

    /// All its columns.
    pub fn frame(&self) -> DataFrame {
        self.source.select(&self.names).expect(CHECKED)
    }

    /// Loads a column without keeping it. `None` if the table lacks it.
    pub fn column(&self, name: &str) -> Option<Column> {
        let name = self.names.iter().find(|own| *own == name)?;
        let frame = self
            .source
            .select(std::slice::from_ref(name))
            .expect(CHECKED);
        frame.into_columns().pop()
    }

    /// The rows of each variant, in the order in which they come.
    pub fn by_variant(&self) -> Vec<(Arc<str>, Arc<[StoredRow<'_>]>)> {
        let labels = self.cells_once("variant", Kind::Text);
        let label = |index: usize| Arc::<str>::view(&labels, index).unwrap_or_default();
        // A table is sorted by variant unless another tool saved it, so it has few runs to group.
        let starts_run = |&index: &usize| index == 0 || label(index) != label(index - 1);
        let starts: Vec<usize> = (0..self.len()).filter(starts_run).collect();
        let rows_of_run = |&run: &IdxSize| {
            let end = starts.get(run as usize + 1).copied().unwrap_or(self.len());
            starts[run as usize]..end
        };
        let run_labels: Vec<&str> = starts.iter().map(|&start| label(start)).collect();
        let runs = Column::new("variant".into(), &run_labels).into_frame();
        let grouped = runs.group_by_stable(["variant"]).expect(CHECKED);
        let variant = |group: GroupsIndicator| {
            let runs: Vec<IdxSize> = match group {
                GroupsIndicator::Idx((_, all)) => all.to_vec(),
                GroupsIndicator::Slice([first, count]) => (first..first + count).collect(),
            };
            let rows = runs
                .iter()
                .flat_map(rows_of_run)
                .map(|index| self.row(index));
            (run_labels[runs[0] as usize].into(), rows.collect())
        };
        grouped
            .get_groups()
            .iter()
            .filter(|group| !group.is_empty())
            .map(variant)
            .collect()
    }

    /// Sorted.
    pub fn metric_names(&self) -> impl Iterator<Item = &str> {
        self.metrics
            .iter()
            .map(|column| &column.name[METRIC_PREFIX.len()..])
    }

    /// The cells of any column but a parameter's. A column that it lacks is all null.
    pub fn cells(&self, name: &str) -> &Cells {
        let mut all = self.parts.iter().rev().flatten().chain(&self.metrics);
        all.find(|column| column.name == name)
            .map_or(&Cells::Null, |column| self.load(column))
    }

    /// The same, loaded anew and not kept. That suits a job that goes through many columns once.
    pub fn cells_once(&self, name: &str, kind: Kind) -> Cells {
        self.column(name).map_or(Cells::Null, |column| {
            Cells::new(&column, kind).expect(CHECKED)
        })
    }

    #[inline]
    fn load<'a>(&'a self, column: &'a LazyColumn) -> &'a Cells {
        column
            .cells
            .get_or_init(|| self.cells_once(&column.name, column.kind))
    }
}

impl fmt::Debug for StoredTable {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} rows of {:?}", self.len(), self.names)
    }
}

/// One row of a [`StoredTable`]. Each record gives it a method for each of its columns.
#[derive(Clone, Copy)]
pub struct StoredRow<'a> {
    pub table: &'a StoredTable,
    pub index: usize,
}

impl<'a> StoredRow<'a> {
    #[inline]
    pub fn cell<T: Cell>(self, part: Part, place: usize) -> T::View<'a> {
        let cells = self.table.load(&self.table.parts[part as usize][place]);
        T::view(cells, self.index).expect(CHECKED)
    }

    /// The name and value of each column of a part.
    pub fn values(self, part: Part) -> impl Iterator<Item = (&'a str, AnyValue<'a>)> {
        let columns = self.table.parts[part as usize].iter();
        columns.map(move |column| (&*column.name, self.table.load(column).value(self.index)))
    }

    /// Each metric that it has, sorted by name.
    pub fn metrics(self) -> impl Iterator<Item = (&'a str, f64)> {
        let columns = self.table.metric_names().zip(&self.table.metrics);
        columns.filter_map(move |(name, column)| {
            Some((name, self.table.load(column).number(self.index)?))
        })
    }

    /// What the solver reported under a name. To go through many rows, take the column's cells.
    pub fn metric(self, name: &str) -> Option<f64> {
        let place = self
            .table
            .metrics
            .binary_search_by(|column| column.name[METRIC_PREFIX.len()..].cmp(name));
        self.table
            .load(&self.table.metrics[place.ok()?])
            .number(self.index)
    }

    /// The name of its puzzle or instance.
    #[inline]
    pub fn input_label(self) -> Option<&'a str> {
        self.cell::<Option<Arc<str>>>(Part::Own, self.table.input.name?)
    }

    /// The hash of its puzzle or instance.
    #[inline]
    pub fn input_hash(self) -> Option<&'a str> {
        self.cell::<Option<Arc<str>>>(Part::Own, self.table.input.hash?)
    }

    #[inline]
    pub fn input_seed(self) -> Option<u64> {
        self.cell::<Option<u64>>(Part::Own, self.table.input.seed?)
    }

    /// Tells the rows of one variant apart. Those of its replicates differ in their parameters.
    pub fn key(self) -> (Key<'a>, &'a str) {
        (self.input_name(), self.params())
    }

    /// Sorts the rows of one variant, and names them in messages.
    pub fn input_name(self) -> Key<'a> {
        Key::new(self.input_label(), self.input_seed())
    }

    pub fn is_failure(self) -> bool {
        let outcome = self.outcome();
        !outcome.is_success() && outcome.is_failure(self.detail().is_some())
    }

    /// Such a row's files are only guessed, and its time includes a fork of the whole harness.
    pub fn is_program_of_format_1(self) -> bool {
        self.batch().is_none() && self.solver() == external::SOLVER
    }
}

/// Gives each row's score by a measure.
#[derive(Clone, Copy)]
pub struct Scorer<'a> {
    measure: &'a Measure,
    cells: &'a Cells,
}

impl<'a> Scorer<'a> {
    pub fn new(table: &'a StoredTable, measure: &'a Measure) -> Self {
        Self {
            measure,
            cells: table.cells(&measure.column),
        }
    }

    #[inline]
    pub fn score(self, row: StoredRow) -> Score {
        self.measure
            .score(row.outcome(), self.cells.number(row.index))
    }

    /// The mean over those of some rows that have a score.
    #[inline]
    pub fn mean(self, rows: &[StoredRow]) -> Option<f64> {
        let value = |row: &StoredRow| self.score(*row).value();
        match rows {
            [only] => value(only),
            _ => Some(Summary::of(rows.iter().filter_map(value))?.mean),
        }
    }
}
