//! Finding the measure that a user has named.

use std::collections::BTreeSet;

use super::{Group, Sides};
use crate::domain::{Measure, Par};
use crate::{Error, Result};

/// The objective of two variants, which may be from different folders. A time-out then costs both
/// what it does in the folder where it costs more.
pub fn shared_objective(groups: Sides<&Group>) -> Result<Measure> {
    let Sides { a, b } = groups.map(|group| &group.objective.measure);
    let aim = |own: &Measure| (own.name.clone(), own.higher_is_better, own.unit);
    if aim(a) != aim(b) {
        let cause = "the two sides have different objectives, so their scores cannot be compared";
        return Err(Error::Input(cause.into()));
    }
    check_rules(groups)?;
    let penalty = |own: &Measure| own.par().map(Par::penalty);
    Ok(if penalty(b) > penalty(a) { b } else { a }.clone())
}

fn check_rules(groups: Sides<&Group>) -> Result<()> {
    let Sides { a, b } = groups.map(|group| {
        group
            .objective
            .rules
            .as_deref()
            .unwrap_or("the usual rules")
    });
    if a != b {
        let cause = format!("A played by {a} and B by {b}, so they cannot be compared");
        return Err(Error::Input(cause));
    }
    Ok(())
}

/// The measure of a column, or `None` for the objective.
pub fn find(name: &str, groups: Sides<&Group>) -> Result<Option<Measure>> {
    check_rules(groups)?;
    let mut all = groups.a.game.info().measures.to_vec();
    let limits = groups.map(|group| group.objective.anytime_limit).both();
    all.extend(limits.map(|Sides { a, b }| Measure::primal_integral(a.min(b))));
    let metrics: BTreeSet<&str> = groups
        .a
        .table
        .metric_names()
        .chain(groups.b.table.metric_names())
        .collect();
    all.extend(metrics.into_iter().map(Measure::metric));
    Measure::find(name, &groups.a.objective.measure, all).map_err(Error::Input)
}
