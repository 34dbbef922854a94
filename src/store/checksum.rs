//! Checksums, by which a changed row or manifest is noticed.
//!
//! They cover values and not bytes, so that a file may be saved again by another tool.

use std::sync::Arc;

use serde::Serialize;
use serde_json::Value as Json;

use crate::domain::{Column, Extras, METRIC_PREFIX, Value};

const KEY: &str = "checksum";

/// Nulls are left out, so that a later column of them changes nothing.
pub fn of_row(columns: &[Column], values: &[Value], extras: &Extras) -> Arc<str> {
    let mut bytes = Vec::with_capacity(512);
    let mut add = |name: &str, contents: &[u8]| {
        bytes.extend(name.as_bytes());
        bytes.extend((contents.len() as u32).to_le_bytes());
        bytes.extend(contents);
    };
    for (Column { name, .. }, value) in columns.iter().zip(values) {
        match value {
            Value::Null => {}
            Value::Integer(integer) => add(name, &integer.to_le_bytes()),
            // Adding zero turns -0 into 0.
            Value::Float(float) => add(name, &(float + 0.0).to_le_bytes()),
            Value::Bool(truth) => add(name, &[u8::from(*truth)]),
            Value::Text(text) => add(name, text.as_bytes()),
        }
    }
    for (name, value) in &extras.metrics {
        add(
            &[METRIC_PREFIX, name].concat(),
            &(value + 0.0).to_le_bytes(),
        );
    }
    of_bytes(&bytes).into()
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
