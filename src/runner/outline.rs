//! What a run sets out to do, for its journal.

use std::collections::{BTreeMap, BTreeSet};

use super::rounds::{GameRounds, Rounds};
use crate::experiment::{Conclusion, SectionSpec};
use crate::store::{Outline, Reuse, Run};

pub fn of(rounds: &Rounds) -> Outline {
    let mut sections = BTreeMap::new();
    let mut reused = BTreeSet::new();
    for game in &rounds.games {
        sections.insert(game.game.info().key.into(), section(game));
        reused.extend(reuses(game, &rounds.store.runs));
    }
    Outline {
        experiment: rounds.experiment.spec(sections),
        reused,
    }
}

fn section(rounds: &GameRounds) -> Option<SectionSpec> {
    let plan = rounds.plan?;
    Some(SectionSpec {
        settings: plan.settings.clone(),
        variants: rounds
            .variants
            .iter()
            .map(|counted| counted.variant.spec.clone())
            .collect(),
        baseline: plan.baseline.clone(),
        conclusion: plan.schedule.is_adaptive().then_some(Conclusion::Pending {
            is_tuning: plan.is_tuning,
        }),
    })
}

fn reuses(rounds: &GameRounds, runs: &[Run]) -> Vec<Reuse> {
    if runs.is_empty() {
        return Vec::new();
    }
    let earlier = rounds.played.iter().flatten().map(|played| &played.trials);
    let mut sources = BTreeSet::new();
    for trials in earlier.chain(&rounds.current) {
        let variant = &trials.variant;
        let rows = trials
            .inputs
            .iter()
            .filter_map(|input| rounds.stored.reusable(variant.trial(&**input)));
        sources.extend(rows.map(|row| (row.run, &row.variant, &variant.spec.label)));
    }
    let mut reuses = Vec::new();
    for (number, stored_label, label) in sources {
        reuses.extend(runs.get(number as usize).map(|run| Reuse {
            game: rounds.game.info().key.into(),
            run: run.id.clone(),
            stored_label: stored_label.clone(),
            label: label.clone(),
        }));
    }
    reuses
}
