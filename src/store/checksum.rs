//! Checksums, by which a changed row or manifest is noticed.
//!
//! They cover values and not bytes, so that a file may be saved again by another tool.

use polars::prelude::AnyValue;

use serde::Serialize;
use serde_json::Value as Json;

use super::layout::FIRST_ADDED;
use crate::domain::{METRIC_PREFIX, Part, Record, Row, StoredRow};

const KEY: &str = "checksum";

pub fn of_row<R: Record + Default>(row: &Row<R>) -> String {
    let mut values = RowValues::new();
    row.for_each_cell(|name, value| {
        if name == FIRST_ADDED {
            row.game
                .for_each_cell(|name, value| values.add(name, value));
        }
        values.add(name, value);
    });
    row.extras()
        .for_each_cell(|name, value| values.add(name, value));
    values.checksum(
        row.extras()
            .metrics
            .iter()
            .map(|(name, value)| (&**name, *value)),
    )
}

/// Gives the same as [`of_row`] does for the row that was stored.
pub fn of_stored_row(row: StoredRow) -> String {
    let mut values = RowValues::new();
    for (name, value) in row.values(Part::Common) {
        if name == FIRST_ADDED {
            row.values(Part::Own)
                .for_each(|(name, value)| values.add(name, value));
        }
        values.add(name, value);
    }
    row.values(Part::Extras)
        .for_each(|(name, value)| values.add(name, value));
    values.checksum(row.metrics())
}

/// What a row's checksum covers: its values in the order of the table's columns.
struct RowValues(Vec<u8>);

impl RowValues {
    fn new() -> Self {
        Self(Vec::with_capacity(512))
    }

    /// Nulls are left out, so that a later column of them changes nothing.
    #[inline]
    fn add(&mut self, name: &str, value: AnyValue) {
        let mut add = |contents: &[u8]| {
            self.0.extend(name.as_bytes());
            self.0.extend((contents.len() as u32).to_le_bytes());
            self.0.extend(contents);
        };
        match value {
            AnyValue::Int64(integer) => add(&integer.to_le_bytes()),
            // Adding zero turns -0 into 0.
            AnyValue::Float64(float) => add(&(float + 0.0).to_le_bytes()),
            AnyValue::Boolean(truth) => add(&[u8::from(truth)]),
            AnyValue::String(text) => add(text.as_bytes()),
            AnyValue::StringOwned(text) => add(text.as_bytes()),
            _ => {}
        }
    }

    fn checksum<'a>(mut self, metrics: impl Iterator<Item = (&'a str, f64)>) -> String {
        for (name, value) in metrics {
            self.0.extend(METRIC_PREFIX.as_bytes());
            self.add(name, value.into());
        }
        of_bytes(&self.0)
    }
}

pub fn of_bytes(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..16].into()
}

/// A struct that serialises with its checksum as one more key.
#[derive(Serialize)]
pub struct Sealed<'a, T> {
    #[serde(flatten)]
    contents: &'a T,
    checksum: String,
}

pub fn seal<T: Serialize>(contents: &T) -> Sealed<'_, T> {
    let json = serde_json::to_value(contents).expect("these types always serialise");
    Sealed {
        contents,
        checksum: of_json(json),
    }
}

/// Whether an object fits its checksum. `None` if it has none.
pub fn fits(text: &str) -> Option<bool> {
    let mut json: Json = serde_json::from_str(text).ok()?;
    let stored = json.as_object_mut()?.remove(KEY)?;
    Some(stored == of_json(json))
}

fn of_json(mut json: Json) -> String {
    json.sort_all_objects();
    of_bytes(json.to_string().as_bytes())
}
