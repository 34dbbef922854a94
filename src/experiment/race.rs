//! `until`: variants play in rounds, for as long as a question about them is open.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::cases::Cases;
use super::settings::read_margin;
use super::{
    Conclusion, Content, Fault, Node, Plan, Played, Schedule, TrialResult, Trials, Variant,
};
use crate::domain::{Failure, Runnable};
use crate::stats::Margin;
use crate::stats::race::{FEWEST_FOR_UNKNOWN_TAILS, FIRST_LOOK, Rule, next_look};
use crate::stats::scoring::{self, Scoring, Trial};
use crate::words::joined;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    BestWithin(Margin),
    MeanWithin(Margin),
}

impl Goal {
    pub(super) fn read(node: &Node) -> Result<Self, Fault> {
        let unclear =
            || node.fault("write `until: { best_within: 2% }` or `until: { mean_within: 1% }`");
        let Content::Map(_) = node.content else {
            return Err(unclear());
        };
        let mut fields = node.fields("`until`")?;
        let (best, mean) = (fields.take("best_within"), fields.take("mean_within"));
        fields.finish("`until`")?;
        match (best, mean) {
            (Some(margin), None) => read_margin(margin, "best_within").map(Self::BestWithin),
            (None, Some(margin)) => read_margin(margin, "mean_within").map(Self::MeanWithin),
            _ => Err(unclear()),
        }
    }

    pub fn margin(self) -> Margin {
        let (Self::BestWithin(margin) | Self::MeanWithin(margin)) = self;
        margin
    }
}

/// How a race ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RaceRecord {
    pub goal: Goal,
    /// Under `best_within`, unless it has no score.
    pub leader: Option<Arc<str>>,
    /// The variants that were never shown to be behind it, but are shown to be within the margin.
    pub close: Vec<Arc<str>>,
    /// Those about which the question was still open when the cases ran out.
    pub open: Vec<Arc<str>>,
    pub rounds: Vec<RaceRound>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RaceRound {
    pub variants: usize,
    /// For each of those, by the round's end.
    pub cases: usize,
}

pub struct Race<G: Runnable> {
    pub goal: Goal,
    pub cases: Cases<G>,
}

/// Where a race stands after a round.
struct Standing<'a, G: Runnable> {
    cases: usize,
    leader: Option<&'a Arc<Variant<G>>>,
    close: Vec<&'a Arc<Variant<G>>>,
    open: Vec<&'a Arc<Variant<G>>>,
    /// Those that play on, if any question is open.
    left: Vec<&'a Arc<Variant<G>>>,
}

impl<G: Runnable> Schedule<G> for Race<G> {
    fn next_round(&self, plan: &Plan<G>, earlier_rounds: &[Vec<Played<G>>]) -> Vec<Trials<G>> {
        let standing = self.standing(plan, earlier_rounds);
        let end = next_look(standing.cases).min(self.cases.len());
        if standing.open.is_empty() || end == standing.cases {
            return Vec::new();
        }
        let inputs: Arc<[_]> = self.cases.inputs(standing.cases..end).into();
        let trials = |variant: &Arc<Variant<G>>| Trials {
            variant: Arc::clone(variant),
            inputs: Arc::clone(&inputs),
        };
        standing.left.into_iter().map(trials).collect()
    }

    fn status(&self, earlier_rounds: &[Vec<Played<G>>], round: &[Trials<G>]) -> Option<String> {
        const MOST_NAMED: usize = 5;
        let entrants = earlier_rounds.first().map_or(round.len(), Vec::len);
        let count = format!("{} of {entrants} left", round.len());
        let labels = round
            .iter()
            .map(|trials| trials.variant.spec.label.to_string());
        Some(match round.len() {
            ..=MOST_NAMED => format!("{count}: {}", joined(labels, "and")),
            _ => count,
        })
    }

    fn conclusion(&self, plan: &Plan<G>, rounds: &[Vec<Played<G>>]) -> Option<Conclusion> {
        let standing = self.standing(plan, rounds);
        let label = |variant: &Arc<Variant<G>>| Arc::clone(&variant.spec.label);
        let mut cases = 0;
        let describe = |round: &Vec<Played<G>>| {
            cases += round[0].results.len() / self.cases.inputs_per_case;
            RaceRound {
                variants: round.len(),
                cases,
            }
        };
        Some(Conclusion::Race(RaceRecord {
            goal: self.goal,
            leader: standing.leader.map(label),
            close: standing.close.into_iter().map(label).collect(),
            open: standing.open.into_iter().map(label).collect(),
            rounds: rounds.iter().map(describe).collect(),
        }))
    }
}

impl<G: Runnable> Race<G> {
    fn standing<'a>(&self, plan: &'a Plan<G>, rounds: &'a [Vec<Played<G>>]) -> Standing<'a, G> {
        let variants = match rounds.last() {
            Some(last) => last
                .iter()
                .map(|played| &played.trials.variant)
                .collect::<Vec<_>>(),
            None => plan.variants.iter().collect::<Vec<_>>(),
        };
        let mut standing = Standing {
            cases: 0,
            leader: None,
            close: Vec::new(),
            open: variants.clone(),
            left: variants.clone(),
        };
        if rounds.is_empty() {
            return standing;
        }
        let rows = rows_of(&variants, rounds);
        let (values, rule) = self.values(plan, &rows);
        standing.cases = values[0].len();
        // Copies would pass for a steady result, so they decide nothing.
        let mut seeds = rows.iter().flatten().filter(|_| !self.cases.are_named);
        if seeds.any(|row| row.is_copy) {
            return standing;
        }
        let all = || 0..variants.len();
        let those = |is_meant: &dyn Fn(&usize) -> bool| {
            all()
                .filter(is_meant)
                .map(|index| variants[index])
                .collect()
        };
        let has_finished = |index: usize| rows[index].iter().any(|row| row.outcome.is_success());
        if let Goal::MeanWithin(_) = self.goal {
            standing.open = those(&|&index| !has_finished(index) || !rule.is_known(&values[index]));
            standing.left = standing.open.clone();
            return standing;
        }
        let look = rule.look(&values, plan.variants.len());
        if has_finished(look.leader) {
            let is_left = |index: &usize| !look.behind.contains(index);
            standing.leader = Some(variants[look.leader]);
            standing.left = those(&is_left);
            standing.open = those(&|index| look.open.contains(index));
            standing.close = those(&|index| {
                is_left(index) && !look.open.contains(index) && *index != look.leader
            });
        }
        standing
    }

    /// For each variant, the values whose mean is its headline number, turned so that higher is
    /// better.
    fn values(&self, plan: &Plan<G>, rows: &[Vec<TrialResult>]) -> (Vec<Vec<f64>>, Rule) {
        let measure = &plan.objective.measure;
        let trial = |(index, row): (usize, &TrialResult)| Trial {
            case: index / self.cases.inputs_per_case,
            score: row.score,
        };
        let trials: Vec<Vec<Trial>> = rows
            .iter()
            .map(|own| own.iter().enumerate().map(trial).collect())
            .collect();
        let scores = || trials.iter().flatten().map(|trial| trial.score);
        let scoring = measure.scoring(self.cases.are_instances(), scores());
        let sign = measure.sign();
        let is_relative = scoring == Scoring::Relative;
        // A percentage of a relative score is taken of what its loss leaves: 1 for the best.
        let turned = |value: f64| {
            if is_relative {
                1.0 - (value - 1.0).abs()
            } else {
                sign * value
            }
        };
        let values = scoring
            .values(sign, &trials)
            .into_iter()
            .map(|own| own.into_iter().flatten().map(turned).collect());
        let margin = match self.goal.margin() {
            Margin::Units(units) if is_relative => {
                let sizes = scores().filter_map(|score| Some(score.value()?.abs()));
                let largest = sizes.fold(units, f64::max);
                Margin::Units(scoring::loss(units / largest))
            }
            margin => margin,
        };
        let has_unknown_tails = measure.failure == Failure::Worst && !is_relative;
        let fewest_cases = if has_unknown_tails {
            FEWEST_FOR_UNKNOWN_TAILS
        } else {
            FIRST_LOOK
        };
        (
            values.collect(),
            Rule {
                margin,
                fewest_cases,
            },
        )
    }
}

/// For each of some variants that were in every round, its results in the order of the cases.
fn rows_of<G: Runnable>(
    variants: &[&Arc<Variant<G>>],
    rounds: &[Vec<Played<G>>],
) -> Vec<Vec<TrialResult>> {
    let mut by_label = HashMap::<&str, Vec<TrialResult>>::new();
    for played in rounds.iter().flatten() {
        by_label
            .entry(&played.trials.variant.spec.label)
            .or_default()
            .extend(&played.results);
    }
    let take =
        |variant: &&Arc<Variant<G>>| by_label.remove(&*variant.spec.label).unwrap_or_default();
    variants.iter().map(take).collect()
}
