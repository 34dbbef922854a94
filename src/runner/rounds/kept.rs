//! A second run of an unchanged experiment keeps its tables without decoding their rows.
//!
//! Writing them again would give the same rows; a test in `tests/cli/resume.rs` holds that.

use super::{CountedVariant, Plans, Playable};
use crate::runner::pending::TrialCounts;
use crate::runner::reuse::ReusePolicy;
use crate::store::Store;

/// The experiment's variants, if each table was written for just these trials and all its rows
/// stand.
pub fn variants<'a>(
    experiment: &'a Plans,
    store: &Store,
    policy: &ReusePolicy,
) -> Option<Vec<CountedVariant<'a>>> {
    let of_plan = |plan: &'a dyn Playable| of_plan(plan, store, policy);
    let all: Option<Vec<_>> = experiment
        .plans
        .iter()
        .map(Box::as_ref)
        .map(of_plan)
        .collect();
    all.filter(|_| store.is_as_written())
        .map(|all| all.concat())
}

fn of_plan<'a>(
    plan: &'a dyn Playable,
    store: &Store,
    policy: &ReusePolicy,
) -> Option<Vec<CountedVariant<'a>>> {
    let (game, specs) = (plan.game(), plan.specs());
    let Some((table, digest)) = store.table_of(game) else {
        return specs.is_empty().then(Vec::new);
    };
    if digest? != plan.digest()?
        || !table
            .rows()
            .all(|row| policy.allows(row.outcome(), row.run()))
    {
        return None;
    }
    let counted = |spec| CountedVariant {
        game,
        spec,
        counts: TrialCounts::default(),
    };
    let mut variants: Vec<_> = specs.into_iter().map(counted).collect();
    // The table is sorted by label, and each variant has as many rows as the next.
    let rows_each = table.len() / variants.len();
    let mut by_label: Vec<&mut CountedVariant> = variants.iter_mut().collect();
    by_label.sort_by_key(|variant| &variant.spec.label);
    for row in table.rows() {
        by_label[row.index / rows_each]
            .counts
            .count(Some(row.outcome()));
    }
    Some(variants)
}
