//! Finding the measure that a user has named.

use std::collections::BTreeSet;

use super::{Group, Sides};
use crate::domain::{METRIC_PREFIX, Measure};
use crate::words::{excerpt, suggest};
use crate::{Error, Result};

/// Names the objective of any game.
pub const OBJECTIVE: &str = "score";

/// The measure of a column, or `None` for the objective. A metric or the objective may also go by
/// its own name.
pub fn find(name: &str, groups: Sides<&Group>) -> Result<Option<Measure>> {
    if name.eq_ignore_ascii_case(OBJECTIVE) || name == groups.a.objective.measure.name {
        return Ok(None);
    }
    let mut all = vec![
        Measure::EXPANDED,
        Measure::GENERATED,
        Measure::SECONDS,
        Measure::CPU_SECONDS,
    ];
    all.extend_from_slice(groups.a.game.info().measures);
    let metrics: BTreeSet<&str> = groups
        .a
        .table
        .metric_names()
        .chain(groups.b.table.metric_names())
        .collect();
    all.extend(metrics.into_iter().map(Measure::metric));

    let spellings = [name.to_owned(), [METRIC_PREFIX, name].concat()];
    let find_by = |is_meant: fn(&str, &str) -> bool| {
        let named = |spelling: &String| all.iter().find(|own| is_meant(&own.column, spelling));
        spellings.iter().find_map(named)
    };
    let found = find_by(|a, b| a == b).or_else(|| find_by(str::eq_ignore_ascii_case));
    found.cloned().map(Some).ok_or_else(|| {
        let columns = all.iter().map(|measure| &*measure.column);
        let cure = suggest(name, [OBJECTIVE].into_iter().chain(columns));
        Error::Input(format!("there is no measure `{}`; {cure}", excerpt(name)))
    })
}
