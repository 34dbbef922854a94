//! The columns of a table of trials, and rows as frames of them.
//!
//! They come in this order: those that every game has, the game's own, those that later formats add,
//! the checksum, the metrics and the parameters.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use polars::prelude::*;

use super::checksum;
use crate::Params;
use crate::domain::{
    Cell, ColumnSpec, Extras, GameInfo, Kind, METRIC_PREFIX, Record, Row, param_columns,
};

pub const CHECKSUM: ColumnSpec = ColumnSpec {
    name: "checksum",
    kind: Kind::Text,
    is_nullable: true,
};
/// The game's own columns come before this one of [`Row`]'s, since format 2 added it.
pub const FIRST_ADDED: &str = "batch";

/// The columns that a table of a game's trials declares.
pub fn declared(game: &GameInfo) -> Vec<ColumnSpec> {
    [
        Row::<()>::COLUMNS,
        game.columns,
        Extras::COLUMNS,
        &[CHECKSUM],
    ]
    .concat()
}

/// The columns that depend on which rows a table has.
pub struct Layout {
    metrics: BTreeSet<Arc<str>>,
    /// A row for each distinct `params`, and that row's index by the text.
    params: DataFrame,
    places: HashMap<Arc<str>, IdxSize>,
}

impl Layout {
    pub fn of<R>(rows: impl Iterator<Item = Row<R>>) -> PolarsResult<Self> {
        let (mut metrics, mut places) = (BTreeSet::new(), HashMap::new());
        let mut all_params: Vec<Params> = Vec::new();
        for row in rows {
            if !row.extras().metrics.keys().eq(&metrics) {
                metrics.extend(row.extras().metrics.keys().cloned());
            }
            places.entry(row.params).or_insert_with_key(|json| {
                all_params.push(serde_json::from_str(json).unwrap_or_default());
                all_params.len() as IdxSize - 1
            });
        }
        let columns = param_columns(&all_params.iter().collect::<Vec<_>>());
        Ok(Self {
            metrics,
            params: DataFrame::new(all_params.len(), columns)?,
            places,
        })
    }

    pub fn frame<R: Record + Default>(&self, rows: &[Row<R>]) -> PolarsResult<DataFrame> {
        let mut columns = Row::to_columns(&rows.iter().collect::<Vec<_>>());
        let own = R::to_columns(&rows.iter().map(|row| &row.game).collect::<Vec<_>>());
        let added = columns
            .iter()
            .position(|column| column.name() == FIRST_ADDED)
            .unwrap_or(columns.len());
        columns.splice(added..added, own);
        columns.extend(Extras::to_columns(
            &rows.iter().map(Row::extras).collect::<Vec<_>>(),
        ));
        let checksums = rows.iter().map(checksum::of_row);
        columns
            .push(StringChunked::from_iter_values(CHECKSUM.name.into(), checksums).into_column());
        for name in &self.metrics {
            let values = rows.iter().map(|row| row.extras().metrics.get(name));
            columns.push(f64::column(&[METRIC_PREFIX, name].concat(), values));
        }
        let places = rows.iter().map(|row| self.places[&row.params]).collect();
        columns.extend(
            self.params
                .take(&IdxCa::from_vec("place".into(), places))?
                .into_columns(),
        );
        DataFrame::new(rows.len(), columns)
    }
}

/// All of some rows as one frame.
pub fn frame_of<R: Record + Default>(rows: impl Iterator<Item = Row<R>> + Clone) -> DataFrame {
    let stack = || {
        let layout = Layout::of(rows.clone())?;
        let mut frame = layout.frame::<R>(&[])?;
        for group in groups(rows) {
            frame.vstack_mut_owned(layout.frame(&group)?)?;
        }
        PolarsResult::Ok(frame)
    };
    stack().expect("a record's columns have distinct names")
}

/// Rows become columns a group at a time, so that no second copy of a large table is held.
pub fn groups<R>(mut rows: impl Iterator<Item = Row<R>>) -> impl Iterator<Item = Vec<Row<R>>> {
    const MOST_BYTES: usize = 4 << 20;
    const BYTES_A_ROW: usize = 256;
    const BYTES_A_METRIC: usize = 8;
    std::iter::from_fn(move || {
        let (mut group, mut bytes) = (Vec::new(), 0);
        while bytes < MOST_BYTES
            && let Some(row) = rows.next()
        {
            let Extras {
                stderr,
                files,
                metrics,
                ..
            } = row.extras();
            let texts = [&row.detail, stderr, files].into_iter().flatten();
            bytes += BYTES_A_ROW
                + BYTES_A_METRIC * metrics.len()
                + texts.map(|text| text.len()).sum::<usize>();
            group.push(row);
        }
        (!group.is_empty()).then_some(group)
    })
}
