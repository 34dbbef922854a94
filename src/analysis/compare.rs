//! One variant against another. The report, `eval`, `compare` and the gate all go by this.

use std::ops::RangeInclusive;

use super::margin::MarginCheck;
use super::pairing::Pairing;
use super::scores::Scores;
use super::significance::{PValues, Test, is_clear};
use super::time_noise::TimeNoise;
use super::verdict::{Contrary, Untested};
use super::{Caveats, Disagreement, Group, Sides, Verdict, checkers, instance_losses};
use crate::domain::{Failure, GameInfo, Measure};
use crate::search::Limits;
use crate::stats::{self, Difference, Interval, Ratio, Samples};

/// The pairs in which B is better, equal and worse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WinsAndLosses {
    pub wins: usize,
    pub ties: usize,
    pub losses: usize,
}

/// Variant B against variant A. It prints as `harness compare` does.
#[derive(Clone, Debug)]
pub struct Comparison {
    pub(crate) game: &'static GameInfo,
    pub(crate) labels: Sides<String>,
    pub(crate) limits: Sides<Limits>,
    pub(crate) measure: Measure,
    pub(crate) is_objective: bool,
    /// Whether each value is an instance's relative score.
    pub(crate) is_relative: bool,
    /// What its tests count.
    pub(crate) unit: &'static str,

    /// Whether rows were matched by their inputs. If not, the test is Welch's.
    pub(crate) is_paired: bool,
    /// Whether the test allows for a race having chosen the number of trials.
    pub(crate) is_sequential: bool,
    /// How many values were used.
    pub(crate) n: Sides<usize>,
    /// How many replicates each of those is a mean over, or 0. The test then goes by the replicates.
    pub(crate) replicates: Sides<usize>,
    pub(crate) means: Option<Sides<f64>>,
    /// The headline numbers. They go by all of each side's cases, shared or not.
    numbers: Option<Sides<f64>>,
    pub(crate) difference: Option<Difference>,
    pub(super) p_values: PValues,
    /// B − A for each pair. It is empty if there are many.
    pub(super) few_gaps: Vec<f64>,
    pub(crate) is_corrected: bool,
    /// Set if there can be no test, whatever the p-values.
    obstacle: Option<Untested>,
    could_become_clear: bool,
    pub(crate) record: Option<WinsAndLosses>,
    /// On the median instance, B − A as a share of A.
    pub(crate) typical_change: Option<f64>,

    /// Whether nothing that is unfinished, or not seen yet, could make the interval too narrow.
    pub(crate) can_show_likeness: bool,
    /// Whether they played the very same games, or gave the very same solutions or scores.
    pub(crate) is_identical: bool,
    pub(crate) margin: Option<MarginCheck>,
    /// The instances on which B is clearly and much worse, if a gate has asked.
    pub(crate) large_losses: Vec<String>,

    /// Among the cases that both have, those that only one side finished or solved.
    pub(crate) only_succeeded: Sides<usize>,
    /// The exact McNemar test of that, where rows are paired.
    pub(crate) success_p_value: Option<f64>,
    /// The cases that only one side has.
    pub(crate) unmatched: Sides<usize>,
    /// The trials that A finished or solved, and B failed or lacks.
    pub(crate) lost: Vec<String>,
    pub(crate) is_disqualified: Sides<bool>,
    /// The trials that crashed, answered wrongly or were cut off.
    pub(crate) unfinished: Sides<usize>,

    /// B over A, on the cases that both finished or solved.
    pub(crate) nodes: Option<Ratio>,
    pub(crate) time: Option<Ratio>,
    /// The same on all the cases that they share, as a table's totals are.
    pub(crate) total_time: Option<Ratio>,
    pub(crate) time_noise: TimeNoise,
    pub(crate) is_self_reported: bool,
    pub(crate) caveats: Caveats,
}

impl Comparison {
    /// `scores` must cover both groups.
    pub(super) fn new(groups: Sides<&Group>, scores: &Scores) -> Self {
        let Sides { a, b } = groups;
        let measure = &scores.measure;
        let is_objective = measure.name == a.objective.measure.name;
        let pairing = Pairing::new(groups);
        let time_noise = TimeNoise::of(&pairing);
        let Test {
            samples,
            difference,
            mut p_values,
            could_become_clear,
        } = Test::new(&pairing, scores, time_noise);
        if difference.is_some() && a.overview.copies + b.overview.copies > 0 {
            // Chance explains any difference between two single draws.
            for p_value in [
                &mut p_values.ordinary,
                &mut p_values.as_played,
                &mut p_values.at_worst,
            ] {
                p_value.get_or_insert(1.0);
            }
        }
        let obstacle = match difference {
            None => Some(Untested::NothingShared),
            _ if is_objective && checkers::differ(groups) => Some(Untested::DifferentCheckers),
            _ if is_objective && pairing.has_lone_suspect() => Some(Untested::SuspectScores),
            _ if measure.penalises() && !Disagreement::among([a, b]).is_empty() => {
                Some(Untested::Disagreement)
            }
            _ if p_values.ordinary.is_none() => Some(Untested::TooFew),
            _ if !a.has_success() && !b.has_success() => Some(Untested::Unfinished),
            _ => None,
        };
        let unfinished = match a.unfinished(measure) + b.unfinished(measure) {
            0 => Sides::default(),
            _ => pairing
                .rows(|row| measure.is_unfinished(row.outcome()))
                .map(|rows| rows.len()),
        };
        let only_succeeded = pairing.only_succeeded();
        let values = Sides {
            a: &samples.a,
            b: &samples.b,
        };
        let time_ratio =
            |measure: &Measure| Ratio::of(&time_noise.added_to(pairing.plain_samples(measure)));
        let time = time_ratio(&Measure::SECONDS);
        let time_until_stopped = Measure {
            failure: Failure::Reached,
            ..Measure::SECONDS
        };
        let comparison = Self {
            game: a.game.info(),
            labels: groups.map(|group| group.label().into()),
            limits: groups.map(|group| group.spec.limits),
            measure: measure.clone(),
            is_objective,
            is_relative: scores.is_relative(),
            unit: a.case_noun(),
            is_paired: pairing.is_used,
            is_sequential: samples.is_sequential,
            n: values.map(Vec::len),
            replicates: Sides { a: 0, b: 1 }.map(|side| samples.replicates[side].count),
            means: difference.map(|_| values.map(|own| own.iter().sum::<f64>() / own.len() as f64)),
            numbers: is_objective
                .then(|| groups.map(|group| scores.number(group)).both())
                .flatten(),
            difference,
            p_values: if obstacle.is_none() {
                p_values
            } else {
                PValues::default()
            },
            few_gaps: samples
                .gaps()
                .take_while(|_| samples.a.len() <= stats::few::MOST_PAIRS)
                .collect(),
            is_corrected: false,
            obstacle,
            could_become_clear,
            record: measure
                .higher_is_better
                .and_then(|_| count_wins(&samples, measure.sign())),
            typical_change: scores
                .is_relative()
                .then(|| typical_change(&pairing, measure))
                .flatten(),
            can_show_likeness: unfinished == Sides::default() && !samples.may_hide_values(),
            is_identical: obstacle != Some(Untested::DifferentCheckers) && pairing.is_identical(),
            margin: None,
            large_losses: Vec::new(),
            only_succeeded,
            success_p_value: (pairing.is_used && !samples.has_replicates())
                .then(|| success_p_value(only_succeeded, samples.is_sequential)),
            unmatched: groups.map(|group| group.cases.len() - pairing.pairs.len()),
            lost: pairing.lost(),
            is_disqualified: groups.map(|group| group.is_disqualified && measure.penalises()),
            unfinished,
            nodes: Ratio::of(&pairing.plain_samples(&Measure::EXPANDED)),
            total_time: match a.overview.unsuccessful + b.overview.unsuccessful {
                0 => time,
                _ => time_ratio(&time_until_stopped),
            },
            time,
            time_noise,
            is_self_reported: a.is_self_reported() || b.is_self_reported(),
            caveats: Caveats::about([a, b]),
        };
        // Two time-outs differ from two quick solutions by all but the same amount.
        match measure.par().is_some() && comparison.n.a == 2 {
            true => comparison.on_few_cases(),
            false => comparison,
        }
    }

    /// Also looks at each instance by itself, as the gate does.
    pub(super) fn with_large_losses(mut self, groups: Sides<&Group>) -> Self {
        let can_judge =
            matches!(self.obstacle, None | Some(Untested::TooFew)) && !self.has_replicates();
        // A machine's drift would look like a loss on every instance.
        let is_steady_time = self.measure.par().is_some() && !self.time_noise.has_drift;
        let has_scale = self.is_relative || (is_steady_time && groups.a.has_instances());
        if has_scale && self.measure.higher_is_better.is_some() && can_judge {
            let margin = self.margin.map(|check| check.margin);
            self.large_losses = instance_losses::find(&Pairing::new(groups), &self.measure, margin);
        }
        self
    }

    pub(crate) fn has_replicates(&self) -> bool {
        self.replicates != Sides::default()
    }

    /// What the test counts on each side: its replicates, or else its cases.
    pub(crate) fn sample_sizes(&self) -> Sides<usize> {
        let size = |(replicates, cases)| if replicates > 0 { replicates } else { cases };
        self.replicates.zip(self.n).map(size)
    }

    /// How B stands against A. By the score, that is by their headline numbers, with failed trials
    /// counted in.
    pub fn verdict(&self) -> Verdict {
        let is_within =
            |(possible, negligible): (Interval, Interval)| possible.is_within(negligible);
        if self.can_show_likeness && self.possible_and_negligible().is_some_and(is_within) {
            return Verdict::Equivalent;
        }
        self.verdict_without_margin()
    }

    pub(crate) fn verdict_without_margin(&self) -> Verdict {
        if self.why_untested().is_some() {
            return Verdict::Untested;
        }
        if self.is_disqualified.a != self.is_disqualified.b {
            return if self.is_disqualified.b {
                Verdict::Worse
            } else {
                Verdict::Better
            };
        }
        if self.contrary() == Some(Contrary::LosesWhereShared) {
            return Verdict::NoClearDifference;
        }
        let is_b_higher = self.mean_difference() > Some(0.0);
        Verdict::new(
            self.p_values.at_worst,
            is_b_higher,
            self.measure.higher_is_better,
        )
    }

    pub(crate) fn why_untested(&self) -> Option<Untested> {
        let PValues {
            as_played,
            at_worst,
            ..
        } = self.p_values;
        let hangs_on_unfinished =
            !is_clear(at_worst) && (is_clear(as_played) || self.could_become_clear);
        self.obstacle
            .or(hangs_on_unfinished.then_some(Untested::Unfinished))
    }

    /// Whether B has the better number, or the better mean by a measure that has no such number.
    /// `None` if they are equal.
    pub(crate) fn is_b_ahead(&self) -> Option<bool> {
        let Sides { a, b } = self.numbers.or(self.means)?;
        (a != b).then_some((b > a) == self.measure.higher_is_better?)
    }

    /// What speaks against the side that is ahead, if the evidence points both ways.
    pub(crate) fn contrary(&self) -> Option<Contrary> {
        let is_b_ahead_where_shared = self.measure.sign() * self.mean_difference()? > 0.0;
        let is_b_ahead = self.is_b_ahead();
        if self.numbers.is_some()
            && is_clear(self.p_values.at_worst)
            && is_b_ahead != Some(is_b_ahead_where_shared)
        {
            return Some(Contrary::LosesWhereShared);
        }
        if self.is_disqualified != Sides::default() {
            return None;
        }
        let (is_b_ahead, WinsAndLosses { wins, losses, .. }) = (is_b_ahead?, self.record?);
        let Sides {
            a: b_failed,
            b: a_failed,
        } = self.only_succeeded;
        let is_lopsided = !self.has_replicates() && is_clear(Some(stats::mcnemar(wins, losses)));
        if (wins > losses) != is_b_ahead && is_lopsided {
            Some(Contrary::LosesMore)
        } else {
            (a_failed != b_failed && (b_failed > a_failed) == is_b_ahead)
                .then_some(Contrary::FailsMore)
        }
    }

    /// B − A. `None` if there is nothing to compare. For tasks with instances, it is the difference
    /// of their relative scores.
    pub fn mean_difference(&self) -> Option<f64> {
        self.difference.map(|difference| difference.mean)
    }

    /// The 95% interval of that difference, unless the verdict is `Untested`.
    pub fn interval(&self) -> Option<RangeInclusive<f64>> {
        let interval = self.p_value().and(self.difference?.interval)?;
        Some(interval.low..=interval.high)
    }

    /// The two-sided p-value, unless the verdict is `Untested`.
    pub fn p_value(&self) -> Option<f64> {
        self.p_values
            .shown()
            .filter(|_| self.why_untested().is_none())
    }

    /// Whether B is clearly worse by more than any margin, is clearly and much worse on some
    /// instance, fails or lacks a trial that A solved or finished, or is disqualified.
    pub fn is_regression(&self) -> bool {
        let has_lost_trials = !self.lost.is_empty() || self.is_disqualified.b;
        self.is_loss_beyond_margin() || !self.large_losses.is_empty() || has_lost_trials
    }

    pub(crate) fn is_loss_beyond_margin(&self) -> bool {
        let is_beyond = |(possible, negligible): (Interval, Interval)| {
            possible.high < negligible.low || possible.low > negligible.high
        };
        self.verdict() == Verdict::Worse && self.possible_and_negligible().is_none_or(is_beyond)
    }

    /// The largest difference that is still possible, as a share of A's mean. `None` where
    /// unfinished trials or values not seen yet could make it larger, or the mean is too near 0.
    pub(crate) fn possible_share(&self) -> Option<f64> {
        let largest = self
            .possible_difference()
            .filter(|_| self.can_show_likeness)?;
        let mean = self.means?.a;
        // What is left of a relative score once its loss is taken off.
        let size = if self.is_relative {
            1.0 - (mean - 1.0).abs() - largest
        } else {
            mean.abs()
        };
        (size > largest).then(|| largest / size)
    }

    /// The end of the interval that is further from 0.
    pub(crate) fn possible_difference(&self) -> Option<f64> {
        let interval = self.interval()?;
        Some(interval.start().abs().max(interval.end().abs()))
    }

    fn possible_and_negligible(&self) -> Option<(Interval, Interval)> {
        let check = self.p_value().and(self.margin)?;
        Some((check.possible?, check.negligible))
    }

    /// How B stands against A by which trials were finished or solved. It is shown beside the
    /// verdict, and is no part of it.
    pub(crate) fn success_verdict(&self) -> Verdict {
        Verdict::new(
            self.success_p_value,
            self.only_succeeded.b > self.only_succeeded.a,
            Some(true),
        )
    }
}

fn success_p_value(only: Sides<usize>, is_sequential: bool) -> f64 {
    let plain = stats::mcnemar(only.a, only.b);
    match only.a + only.b {
        differing @ 1.. if is_sequential => stats::sequential::p_value(plain, differing as f64),
        _ => plain,
    }
}

fn typical_change(pairing: &Pairing, measure: &Measure) -> Option<f64> {
    let Samples { a, b, .. } = pairing.plain_samples(measure);
    let change = |(&a, &b): (&f64, &f64)| if a == b { 0.0 } else { (b - a) / a.abs() };
    stats::median(a.iter().zip(&b).map(change)).filter(|change| change.is_finite())
}

fn count_wins(samples: &Samples, sign: f64) -> Option<WinsAndLosses> {
    let mut record = WinsAndLosses::default();
    for gap in samples.gaps() {
        match sign * gap {
            0.0 => record.ties += 1,
            0.0.. => record.wins += 1,
            _ => record.losses += 1,
        }
    }
    samples.is_paired.then_some(record)
}
