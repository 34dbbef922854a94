//! `until`: variants play in rounds, for as long as a question about them is open.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::cases::Cases;
use super::settings::read_margin;
use super::{Conclusion, Content, Fault, Node, Plan, Played, Schedule, Trials, Variant};
use crate::domain::Row;
use crate::stats::Margin;
use crate::stats::race::{Rule, next_look};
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

pub struct Race {
    pub goal: Goal,
    pub cases: Cases,
}

/// Where a race stands after a round.
struct Standing<'a> {
    cases: usize,
    leader: Option<&'a Arc<Variant>>,
    close: Vec<&'a Arc<Variant>>,
    open: Vec<&'a Arc<Variant>>,
    /// Those that play on, if any question is open.
    left: Vec<&'a Arc<Variant>>,
}

impl Schedule for Race {
    fn next_round(&self, plan: &Plan, earlier_rounds: &[Vec<Played>]) -> Vec<Trials> {
        let standing = self.standing(plan, earlier_rounds);
        let end = next_look(standing.cases).min(self.cases.len());
        if standing.open.is_empty() || end == standing.cases {
            return Vec::new();
        }
        let inputs: Arc<[_]> = self.cases.inputs(standing.cases..end).into();
        let trials = |variant: &Arc<Variant>| Trials {
            variant: Arc::clone(variant),
            inputs: Arc::clone(&inputs),
        };
        standing.left.into_iter().map(trials).collect()
    }

    fn status(&self, earlier_rounds: &[Vec<Played>], round: &[Trials]) -> Option<String> {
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

    fn conclusion(&self, plan: &Plan, rounds: &[Vec<Played>]) -> Option<Conclusion> {
        let standing = self.standing(plan, rounds);
        let label = |variant: &Arc<Variant>| Arc::clone(&variant.spec.label);
        let mut cases = 0;
        let describe = |round: &Vec<Played>| {
            cases += round[0].rows.len() / self.cases.inputs_per_case;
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

impl Race {
    fn standing<'a>(&self, plan: &'a Plan, rounds: &'a [Vec<Played>]) -> Standing<'a> {
        let variants = match rounds.last() {
            Some(last) => Vec::from_iter(last.iter().map(|played| &played.trials.variant)),
            None => Vec::from_iter(&plan.variants),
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
        if seeds.any(|row| row.extras().is_copy) {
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

    /// Each variant's value for each case, where higher is better.
    fn values(&self, plan: &Plan, rows: &[Vec<&Row>]) -> (Vec<Vec<f64>>, Rule) {
        let game = plan.game;
        let sign = game.objective(&plan.settings).sign();
        let scores_of = |own: &Vec<&Row>| Vec::from_iter(own.iter().map(|row| game.score(row)));
        let scores = Vec::from_iter(rows.iter().map(scores_of));
        let is_log = matches!(self.goal, Goal::BestWithin(Margin::Percent(_)))
            && game.instance(rows[0][0]).is_some()
            && scores.iter().flatten().flatten().all(|&score| score > 0.0);
        let value_of = |case: &[f64]| {
            let mean = case.iter().sum::<f64>() / case.len() as f64;
            sign * if is_log { mean.ln() } else { mean }
        };
        let by_case = |own: Vec<f64>| {
            own.chunks(self.cases.inputs_per_case)
                .map(value_of)
                .collect()
        };
        let values = with_failures_last(&scores, sign, is_log)
            .into_iter()
            .map(by_case);
        let margin = self.goal.margin();
        (values.collect(), Rule { margin, is_log })
    }
}

/// Each variant's scores, where a trial without one gets a score well past the worst.
fn with_failures_last(scores: &[Vec<Option<f64>>], sign: f64, is_log: bool) -> Vec<Vec<f64>> {
    let worse = |a: f64, b: f64| if sign * b < sign * a { b } else { a };
    let known = || scores.iter().flatten().flatten().copied();
    let worst = known().reduce(worse).unwrap_or(1.0);
    let largest = known().map(f64::abs).fold(0.0, f64::max);
    let failure = |input: usize| {
        if !is_log {
            return worst - sign * if largest > 0.0 { largest } else { 1.0 };
        }
        let on_this_input = scores.iter().filter_map(|own| own[input]).reduce(worse);
        on_this_input.unwrap_or(worst) * 2f64.powf(-sign)
    };
    let fill = |(input, score): (usize, &Option<f64>)| score.unwrap_or_else(|| failure(input));
    let fill_all = |own: &Vec<Option<f64>>| own.iter().enumerate().map(fill).collect();
    scores.iter().map(fill_all).collect()
}

/// For each of some variants that were in every round, its rows in the order of the cases.
fn rows_of<'a>(variants: &[&Arc<Variant>], rounds: &'a [Vec<Played>]) -> Vec<Vec<&'a Row>> {
    let mut by_label = HashMap::<&str, Vec<&Row>>::new();
    for played in rounds.iter().flatten() {
        by_label
            .entry(&played.trials.variant.spec.label)
            .or_default()
            .extend(&played.rows);
    }
    let take = |variant: &&Arc<Variant>| by_label.remove(&*variant.spec.label).unwrap_or_default();
    variants.iter().map(take).collect()
}
