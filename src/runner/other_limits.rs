//! An outside program's rows from before its limits were changed. A program is not told its
//! limits, so a trial that reached neither the old nor the new ones would go just the same.

use crate::domain::{Outcome, Row};
use crate::experiment::VariantSpec;
use crate::search::Limits;

/// The other limits that a variant's program may have had, among the variants last stored.
pub fn of(spec: &VariantSpec, stored: &[VariantSpec]) -> Vec<Limits> {
    let mut all = Vec::new();
    for other in stored.iter().filter(|other| other.limits != spec.limits) {
        if !all.contains(&other.limits) && other.params == spec.params {
            all.push(other.limits);
        }
    }
    all
}

/// Whether a row that was made under the limits `then` stands for its trial under those of `now`.
pub fn holds<R>(row: &Row<R>, then: Limits, now: Limits) -> bool {
    holds_in_time(row, then, now) && holds_in_memory(row, then, now)
}

fn holds_in_time<R>(row: &Row<R>, then: Limits, now: Limits) -> bool {
    let on_time = |limits| Limits {
        memory_mb: None,
        ..limits
    };
    if on_time(then) == on_time(now) {
        return true;
    }
    let is_no_tighter = |then: Option<f64>, now| then == now || (then.is_some() && now > then);
    row.outcome != Outcome::TimeLimit
        && !row.has_reached(then)
        && !row.has_reached(now)
        && is_no_tighter(then.move_seconds, now.move_seconds)
        && is_no_tighter(then.startup_seconds, now.startup_seconds)
}

fn holds_in_memory<R>(row: &Row<R>, then: Limits, now: Limits) -> bool {
    let limit = |limits: Limits| limits.memory_mb.map_or(f64::INFINITY, |limit| limit as f64);
    let at_most = row.extras().peak_memory_mb.unwrap_or(limit(then));
    limit(then) == limit(now) || (row.outcome != Outcome::MemoryLimit && at_most <= limit(now))
}
