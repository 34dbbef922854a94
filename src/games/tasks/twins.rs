//! Instances with equal contents. They count once, unless a program tells them apart by their
//! names, as when it reads a second file beside each.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::record::{INSTANCE, INSTANCE_HASH, SCORE, SEED};
use crate::domain::Row;

/// Adds the name to the hash of each twin on which some variant's results differ.
pub fn separate(rows: &mut [Row]) {
    let mut differing = HashSet::new();
    for rows in rows.chunk_by(|a, b| a.variant == b.variant) {
        let mut results = HashMap::new();
        for row in rows {
            let Some(hash) = row.get(INSTANCE_HASH) else {
                return;
            };
            let result = (row.outcome, row.get(SCORE));
            if *results.entry((hash, row.get(SEED))).or_insert(result) != result {
                differing.insert(Arc::clone(hash));
            }
        }
    }
    for row in rows {
        if let (Some(hash), Some(name)) = (row.get(INSTANCE_HASH), row.get(INSTANCE))
            && differing.contains(hash)
        {
            let own_hash = format!("{hash}{name}");
            row.game.set(INSTANCE_HASH, Some(own_hash.into()));
        }
    }
}
