//! How the variants stand while a run is under way.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::GameRounds;
use crate::domain::{GameInfo, Input, Objective, RowOf, Runnable};
use crate::stats::Summary;
use crate::stats::scoring::{Score, Scoring, Trial};

#[derive(Clone, Debug)]
pub struct Standings {
    pub game: &'static GameInfo,
    pub objective: Objective,
    pub scoring: Scoring,
    pub best_first: Vec<Running>,
}

/// One variant's trials so far.
#[derive(Clone, Debug)]
pub struct Running {
    pub label: Arc<str>,
    /// Whether its solver is not a built-in one.
    pub is_users: bool,
    pub trials: usize,
    pub failed: usize,
    /// Its headline number over those.
    pub value: Option<f64>,
}

/// A row, after its input.
type Done<'a, G> = (&'a <G as Runnable>::Input, &'a RowOf<G>);

impl<G: Runnable> GameRounds<'_, G> {
    /// Of the stored rows that stand, and `computed`. A tuning has none, since each of its points
    /// has too few trials to rank.
    pub(super) fn standings_with(&self, computed: &[RowOf<G>]) -> Option<Standings> {
        let objective = &self.plan.objective;
        let first_input = self.plan.inputs.first().filter(|_| !self.plan.is_tuning)?;
        let has_instances = first_input.case().is_some() && first_input.name().seed().is_some();
        let done = self.done(computed);
        let trials = self.as_trials(&done);
        let scores = trials.iter().flatten().map(|trial| trial.score);
        let scoring = objective.measure.scoring(has_instances, scores);
        let sign = objective.measure.sign();

        let mut ranked = Vec::new();
        for (place, values) in scoring.values(sign, &trials).into_iter().enumerate() {
            let number = |summary: Summary| match objective.is_total {
                true => summary.mean * summary.n as f64,
                false => summary.mean,
            };
            let spec = &self.variants[place].0.spec;
            let summary = Summary::of(values.into_iter().flatten());
            // Totals over different numbers of trials cannot be ranked, but their means can.
            let merit = summary.map_or(f64::MIN, |summary| sign * summary.mean);
            let running = Running {
                label: Arc::clone(&spec.label),
                is_users: spec.is_users(),
                trials: done[place].len(),
                failed: done[place]
                    .iter()
                    .filter(|(_, row)| row.outcome.is_failure(row.detail.is_some()))
                    .count(),
                value: summary.map(number),
            };
            ranked.push((merit, running));
        }
        ranked.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        Some(Standings {
            game: G::GAME.info(),
            objective: objective.clone(),
            scoring,
            best_first: ranked.into_iter().map(|(_, running)| running).collect(),
        })
    }

    /// For each variant, the rows that it has so far.
    fn done<'a>(&'a self, computed: &'a [RowOf<G>]) -> Vec<Vec<Done<'a, G>>> {
        let new: FxHashMap<_, _> = computed.iter().map(|row| (row.trial, row)).collect();
        let mut done = vec![Vec::new(); self.variants.len()];
        for asked in self.asked() {
            let with_row = |input| {
                let trial = asked.variant.trial(input);
                let row = new
                    .get(&trial)
                    .copied()
                    .or_else(|| self.stored.reusable(trial));
                Some((input, row?))
            };
            let place = self.places[&asked.variant.spec.label];
            done[place].extend(asked.inputs.iter().filter_map(with_row));
        }
        done
    }

    fn as_trials(&self, done: &[Vec<Done<G>>]) -> Vec<Vec<Trial>> {
        let mut numbers = FxHashMap::default();
        let mut all = Vec::new();
        for rows in done {
            let outcomes = rows.iter().map(|(_, row)| row.outcome);
            let is_disqualified = self.plan.objective.is_disqualified(outcomes);
            let mut trials = Vec::new();
            for (input, row) in rows {
                let key = input.case().ok_or(input.name().seed());
                let next = numbers.len();
                trials.push(Trial {
                    case: *numbers.entry(key).or_insert(next),
                    score: match is_disqualified {
                        true => Score::Failed,
                        false => self.plan.objective.measure.score_of(row),
                    },
                });
            }
            trials.sort_by_key(|trial| trial.case);
            all.push(trials);
        }
        all
    }
}
