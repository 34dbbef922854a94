//! `until`: variants play in rounds, for as long as a question about them is open.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::cases::Cases;
use super::settings::read_margin;
use super::{
    Conclusion, Content, Fault, Node, Plan, Played, Schedule, TrialResult, Trials, Variant,
};
use crate::domain::{Failure, Runnable};
use crate::stats::race::{FEWEST_FOR_UNKNOWN_TAILS, FIRST_LOOK, Rule, next_look};
use crate::stats::scoring::{self, Scoring, Trial};
use crate::stats::{Margin, Pooled, ReplicateNoise};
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

/// A variant, once for each of its replicates.
type Entrant<'a, G> = &'a [Arc<Variant<G>>];

/// Where a race stands after its last look.
struct Standing<'a, G: Runnable> {
    leader: Option<Entrant<'a, G>>,
    close: Vec<Entrant<'a, G>>,
    open: Vec<Entrant<'a, G>>,
    /// Those that play on, if any question is open.
    left: Vec<Entrant<'a, G>>,
    looks: Vec<RaceRound>,
    /// What the next look needs.
    missing: Vec<Trials<G>>,
}

impl<G: Runnable> Schedule<G> for Race<G> {
    fn next_round(&self, plan: &Plan<G>, earlier_rounds: &[Vec<Played<G>>]) -> Vec<Trials<G>> {
        self.standing(plan, earlier_rounds).missing
    }

    fn status(&self, earlier_rounds: &[Vec<Played<G>>], round: &[Trials<G>]) -> Option<String> {
        const MOST_NAMED: usize = 5;
        let label = |trials: &Trials<G>| trials.variant.spec.label.to_string();
        let left: BTreeSet<_> = round.iter().map(label).collect();
        let first_round = earlier_rounds.iter().take(1).flatten();
        let entrants: BTreeSet<_> = first_round.map(|played| label(&played.trials)).collect();
        let count = format!("{} of {} left", left.len(), entrants.len().max(left.len()));
        Some(match left.len() {
            ..=MOST_NAMED => format!("{count}: {}", joined(left, "and")),
            _ => count,
        })
    }

    fn conclusion(&self, plan: &Plan<G>, rounds: &[Vec<Played<G>>]) -> Option<Conclusion> {
        let standing = self.standing(plan, rounds);
        let label = |entrant: Entrant<G>| Arc::clone(&entrant[0].spec.label);
        Some(Conclusion::Race(RaceRecord {
            goal: self.goal,
            leader: standing.leader.map(label),
            close: standing.close.into_iter().map(label).collect(),
            open: standing.open.into_iter().map(label).collect(),
            rounds: standing.looks,
        }))
    }
}

impl<G: Runnable> Race<G> {
    /// Follows the race from its start, as if the disqualified had never entered. So a variant that
    /// was dropped for being behind one of those comes back.
    fn standing<'a>(&self, plan: &'a Plan<G>, rounds: &[Vec<Played<G>>]) -> Standing<'a, G> {
        let results = results_by_label(rounds);
        let results_of = |variant: &Variant<G>| {
            let found = results.get(variant.full_label());
            found.map_or(&[][..], Vec::as_slice)
        };
        let is_entered = |entrant: &Entrant<G>| {
            let rows = entrant.iter().flat_map(|own| results_of(own));
            !plan.objective.is_disqualified(rows.map(|row| row.outcome))
        };
        let entrants: Vec<_> = Variant::pools(&plan.variants).filter(is_entered).collect();
        let mut standing = Standing {
            leader: None,
            close: Vec::new(),
            open: entrants.clone(),
            left: entrants,
            looks: Vec::new(),
            missing: Vec::new(),
        };
        let mut cases = 0;
        while !standing.open.is_empty() && cases < self.cases.len() {
            cases = next_look(cases).min(self.cases.len());
            let inputs = self.cases.inputs(0..cases);
            let lacked = |variant: &Arc<Variant<G>>| {
                let rest = inputs.get(results_of(variant).len()..)?;
                (!rest.is_empty()).then(|| Trials {
                    variant: Arc::clone(variant),
                    inputs: rest.into(),
                })
            };
            let playing = standing.left.concat();
            standing.missing = playing.iter().filter_map(lacked).collect();
            if !standing.missing.is_empty() {
                break;
            }
            let rows = playing.iter().map(|own| &results_of(own)[..inputs.len()]);
            let rows: Vec<_> = rows.collect();
            standing.looks.push(RaceRound {
                variants: standing.left.len(),
                cases,
            });
            self.look(plan, &rows, &mut standing);
        }
        standing
    }

    /// `rows` are those of each replicate of each variant that is left.
    fn look(&self, plan: &Plan<G>, rows: &[&[TrialResult]], standing: &mut Standing<G>) {
        let variants = standing.left.clone();
        (standing.leader, standing.close) = (None, Vec::new());
        standing.open = variants.clone();
        if self.has_copies(rows) || has_disagreement(rows) {
            return;
        }
        let (values, rule) = values_and_rule(plan, &self.cases, rows, self.goal.margin());
        let (mut values, mut rows) = (values.into_iter(), rows.iter());
        let (mut means, mut noises, mut has_finished) = (Vec::new(), Vec::new(), Vec::new());
        for entrant in &variants {
            let (own_means, noise) = pool(values.by_ref().take(entrant.len()).collect());
            let own_rows = rows.by_ref().take(entrant.len()).copied().flatten();
            means.push(own_means);
            noises.push(noise);
            has_finished.push(own_rows.filter(|row| row.outcome.is_success()).count() > 0);
        }
        let all = || 0..variants.len();
        let those = |is_meant: &dyn Fn(&usize) -> bool| {
            all()
                .filter(is_meant)
                .map(|index| variants[index])
                .collect()
        };
        if let Goal::MeanWithin(_) = self.goal {
            standing.open = those(&|&index| {
                !has_finished[index] || !rule.is_known(&means[index], noises[index])
            });
            standing.left = standing.open.clone();
            return;
        }
        let look = rule.look(&means, &noises, Variant::pools(&plan.variants).count());
        if has_finished[look.leader] {
            let is_left = |index: &usize| !look.behind.contains(index);
            standing.leader = Some(variants[look.leader]);
            standing.left = those(&is_left);
            standing.open = those(&|index| look.open.contains(index));
            standing.close = those(&|index| {
                is_left(index) && !look.open.contains(index) && *index != look.leader
            });
        }
    }

    /// Copies would pass for a steady result, so they decide nothing.
    fn has_copies(&self, rows: &[&[TrialResult]]) -> bool {
        !self.cases.are_named && rows.iter().copied().flatten().any(|row| row.is_copy)
    }
}

/// Each case's mean over a variant's replicates, given the values of each of those.
fn pool(mut table: Vec<Vec<f64>>) -> (Vec<f64>, ReplicateNoise) {
    if table.len() == 1 {
        return (table.remove(0), ReplicateNoise::default());
    }
    let row = |row: Vec<f64>| row.into_iter().map(Some).collect();
    let Pooled { values, noise } = Pooled::of(&table.into_iter().map(row).collect::<Vec<_>>());
    (values.into_iter().flatten().collect(), noise)
}

/// For each variant, the values whose mean is its headline number, turned so that higher is better.
/// With them comes the rule that suits such values.
pub(super) fn values_and_rule<G: Runnable>(
    plan: &Plan<G>,
    cases: &Cases<G>,
    rows: &[&[TrialResult]],
    margin: Margin,
) -> (Vec<Vec<f64>>, Rule) {
    let measure = &plan.objective.measure;
    let trial = |(index, row): (usize, &TrialResult)| Trial {
        case: index / cases.inputs_per_case,
        score: row.score,
    };
    let trials: Vec<Vec<Trial>> = rows
        .iter()
        .map(|own| own.iter().enumerate().map(trial).collect())
        .collect();
    let scores = || trials.iter().flatten().map(|trial| trial.score);
    let scoring = measure.scoring(cases.are_instances(), scores());
    let sign = measure.sign();
    let is_relative = scoring == Scoring::Relative;
    let turned = |value| turned(value, scoring, sign);
    let values = scoring
        .values(sign, &trials)
        .into_iter()
        .map(|own| own.into_iter().flatten().map(turned).collect());
    let margin = match margin {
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

/// A value on a scale where higher is better. A percentage of a relative score is taken of what
/// its loss leaves: 1 for the best.
pub(super) fn turned(value: f64, scoring: Scoring, sign: f64) -> f64 {
    match scoring {
        Scoring::Relative => 1.0 - (value - 1.0).abs(),
        _ => sign * value,
    }
}

/// Whether two variants gave different answers to one input. The quicker may be the wrong one.
pub(super) fn has_disagreement(rows: &[&[TrialResult]]) -> bool {
    (0..rows[0].len()).any(|input| {
        let mut answers = rows.iter().filter_map(|own| own[input].answer);
        let first = answers.next();
        answers.any(|other| Some(other) != first)
    })
}

/// Each variant's results, by its full label, in the order of the cases.
pub(super) fn results_by_label<G: Runnable>(
    rounds: &[Vec<Played<G>>],
) -> HashMap<&str, Vec<TrialResult>> {
    let mut by_label = HashMap::<&str, Vec<TrialResult>>::new();
    for played in rounds.iter().flatten() {
        by_label
            .entry(played.trials.variant.full_label())
            .or_default()
            .extend(&played.results);
    }
    by_label
}
