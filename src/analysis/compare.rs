//! One variant against another.

use std::sync::PoisonError;

use super::evidence::Evidence;
use super::pairing::has_copies;
use super::time_noise::TimeNoise;
use super::{Doubts, Group, Measure, Sides, Verdict};
use crate::domain::{Failure, GameInfo};
use crate::search::Limits;
use crate::stats::{self, ALPHA, Difference, Interval, Margin, Ratio, Samples};

/// For a test that is only asked once another has found nothing, so that the two together are
/// seldom wrong.
const SECOND_CHANCE_LEVEL: f64 = ALPHA / 5.0;

/// The pairs in which B is better, equal and worse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Record {
    pub wins: usize,
    pub ties: usize,
    pub losses: usize,
}

/// What is asked of two variants.
pub struct Question {
    pub measure: Measure,
    /// Overrides what the measure says of itself.
    pub higher_is_better: Option<bool>,
    pub margin: Option<Margin>,
}

impl Question {
    pub fn of_scores(margin: Option<Margin>) -> Self {
        Self {
            measure: Measure::Score,
            higher_is_better: None,
            margin,
        }
    }
}

/// Variant B against variant A. It prints as `harness compare` does.
#[derive(Clone, Debug)]
pub struct Comparison {
    pub(crate) game: &'static GameInfo,
    pub(crate) labels: Sides<String>,
    /// What was measured, in words.
    pub(crate) measured: String,
    /// Whether nothing that is unfinished, or not seen yet, could make the interval too narrow.
    pub(crate) can_show_likeness: bool,
    /// Whether they played the very same games, or gave the very same solutions.
    pub(crate) is_identical: bool,
    pub(crate) is_score: bool,
    pub(crate) is_time: bool,
    pub(crate) margin: Option<Margin>,
    /// Whether the test allows for a race having chosen the number of trials.
    pub(crate) is_sequential: bool,
    pub(crate) higher_is_better: Option<bool>,
    /// Whether each value is an instance's mean over its seeds.
    pub(crate) has_instances: bool,
    /// Whether the difference is one of logarithms. The means are then geometric.
    pub(crate) is_log: bool,
    /// Whether rows were matched by their inputs. If not, the test is Welch's.
    pub(crate) is_paired: bool,
    /// How many values were used.
    pub(crate) n: Sides<usize>,
    pub(crate) means: Option<Sides<f64>>,
    pub(crate) difference: Option<Difference>,
    /// The difference's p-value, or its correction once [`adjust`] has been at it.
    pub(crate) p_value: Option<f64>,
    /// The same, with no allowance for unfinished trials.
    plain_p_value: Option<f64>,
    /// Whether scores that may mean a wrong answer would decide the test, which then has no p-value.
    pub(crate) hangs_on_suspects: bool,
    pub(crate) is_corrected: bool,
    pub(crate) record: Option<Record>,
    pub(crate) nodes: Option<Ratio>,
    pub(crate) time: Option<Ratio>,
    /// Among the trials that both have, those that only one side finished or solved.
    pub(crate) only_succeeded: Sides<usize>,
    /// The exact McNemar test of that, where rows are paired.
    pub(crate) success_p_value: Option<f64>,
    /// The trials that only one side has.
    pub(crate) unmatched: Sides<usize>,
    /// The trials that A finished or solved, and B failed or lacks.
    pub(crate) lost: Vec<String>,
    pub(crate) limits: Sides<Limits>,
    pub(crate) is_self_reported: bool,
    pub(crate) doubts: Doubts,
    pub(crate) time_noise: TimeNoise,
    /// The trials that failed or were cut off.
    pub(crate) unfinished: Sides<usize>,
}

impl Comparison {
    pub(crate) fn of_scores(a: &Group, b: &Group) -> Self {
        let compare = || Self::new(Sides { a, b }, &Question::of_scores(None));
        let mut known = b.compared.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(a.id).or_insert_with(compare).clone()
    }

    pub(crate) fn new(groups: Sides<&Group>, question: &Question) -> Self {
        let Question {
            ref measure,
            higher_is_better,
            margin,
        } = *question;
        let Sides { a, b } = groups;
        let game = a.game.info();
        let higher_is_better = higher_is_better.or(measure.higher_is_better(&a.objective));
        let mut evidence = Evidence::new(groups);
        evidence.pairing.allows_log = margin.is_none_or(Margin::is_relative);
        let samples = evidence.samples(measure);
        let difference = Difference::of(&samples);
        let mut plain_p_value = difference.and_then(|difference| difference.p_value);
        let mut p_value = evidence.p_value(measure, &samples, higher_is_better);
        if difference.is_some() && plain_p_value.is_none() && has_copies(groups) {
            // Chance explains any difference between two single draws.
            (plain_p_value, p_value) = (Some(1.0), Some(1.0));
        }
        let is_score = matches!(measure, Measure::Score);
        let hangs_on_suspects = is_score && evidence.pairing.has_lone_suspect();
        if hangs_on_suspects {
            (plain_p_value, p_value) = (None, None);
        }
        let values = Sides {
            a: &samples.a,
            b: &samples.b,
        };
        let only_succeeded = evidence.pairing.only_succeeded();
        let is_paired = evidence.pairing.is_used;
        Self {
            game,
            labels: groups.map(|group| group.label().into()),
            measured: measure.in_words(&a.objective),
            can_show_likeness: evidence.unfinished == Sides::default()
                && !samples.may_hide_values(),
            is_identical: evidence.pairing.is_identical(),
            is_score,
            hangs_on_suspects,
            is_time: measure.is_time(),
            margin,
            is_sequential: samples.is_sequential,
            higher_is_better,
            has_instances: evidence.pairing.has_instances,
            is_log: samples.is_log,
            is_paired,
            n: values.map(Vec::len),
            means: difference.map(|_| values.map(|values| centre(values, samples.is_log))),
            difference,
            p_value,
            is_corrected: false,
            record: higher_is_better.and_then(|higher| count_wins(&samples, higher)),
            nodes: Ratio::of(&evidence.samples(&Measure::Expanded)),
            time: Ratio::of(&evidence.samples(&Measure::Seconds)),
            only_succeeded,
            success_p_value: is_paired
                .then(|| success_p_value(only_succeeded, samples.is_sequential)),
            unmatched: groups.map(|group| group.units().count() - evidence.pairing.pairs.len()),
            limits: groups.map(|group| group.spec.limits),
            is_self_reported: a.is_self_reported() || b.is_self_reported(),
            doubts: Doubts::about([a, b]),
            time_noise: evidence.time_noise,
            unfinished: evidence.unfinished,
            plain_p_value,
            lost: evidence.pairing.lost,
        }
    }

    /// How B stands against A by the measure. By the score of puzzles, the side that solves clearly
    /// more is better, whatever its lengths.
    pub fn verdict(&self) -> Verdict {
        self.verdict_by_solving()
            .unwrap_or_else(|| self.verdict_by_measure())
    }

    pub(crate) fn verdict_by_solving(&self) -> Option<Verdict> {
        let verdict = self.success_verdict();
        let is_clear = matches!(verdict, Verdict::Better | Verdict::Worse);
        (is_clear && self.goes_by_solving()).then_some(verdict)
    }

    fn goes_by_solving(&self) -> bool {
        self.is_score && self.game.failure == Failure::IsUnsolved
    }

    /// The p-value below which one side succeeds clearly more. Where the lengths of solutions give
    /// no verdict, this test is a second chance of a wrong one.
    pub(crate) fn success_level(&self) -> f64 {
        let are_lengths_open = self.plain_p_value.is_some_and(|p| p >= ALPHA);
        if self.goes_by_solving() && are_lengths_open {
            SECOND_CHANCE_LEVEL
        } else {
            ALPHA
        }
    }

    pub(crate) fn verdict_by_measure(&self) -> Verdict {
        let is_within = |(gaps, margin): (Interval, Interval)| gaps.is_within(margin);
        if self.can_show_likeness && self.interval_and_margin().is_some_and(is_within) {
            return Verdict::Equivalent;
        }
        self.verdict_without_margin()
    }

    pub(crate) fn verdict_without_margin(&self) -> Verdict {
        let is_higher = self.mean_difference().is_some_and(|gap| gap > 0.0);
        Verdict::new(self.p_value, is_higher, self.higher_is_better)
    }

    /// B − A. `None` if there is nothing to compare. For tasks with instances, whose values are all
    /// above 0, it is the mean of the natural logarithm of B / A.
    pub fn mean_difference(&self) -> Option<f64> {
        self.difference.map(|difference| difference.mean)
    }

    /// The 95% interval of that difference, unless the verdict is `Untested`.
    pub fn interval(&self) -> Option<std::ops::RangeInclusive<f64>> {
        let interval = self.p_value.and(self.difference?.interval)?;
        Some(interval.low..=interval.high)
    }

    /// The two-sided p-value, unless the verdict is `Untested`.
    pub fn p_value(&self) -> Option<f64> {
        self.p_value
    }

    /// Whether B is clearly worse, and by more than any margin, or fails or lacks a trial that A
    /// solved or finished.
    pub fn is_regression(&self) -> bool {
        self.is_loss_beyond_margin() || !self.lost.is_empty()
    }

    pub(crate) fn is_loss_beyond_margin(&self) -> bool {
        let is_beyond =
            |(gaps, margin): (Interval, Interval)| gaps.high < margin.low || gaps.low > margin.high;
        let is_worse = [self.verdict(), self.verdict_by_measure()] == [Verdict::Worse; 2];
        is_worse && self.interval_and_margin().is_none_or(is_beyond)
    }

    /// The largest difference that is still possible, as a share of A's mean. `None` where
    /// unfinished trials or values not seen yet could make it larger, or the mean is too near 0.
    pub(crate) fn possible_share(&self) -> Option<f64> {
        let largest = self
            .possible_difference()
            .filter(|_| self.can_show_likeness)?;
        let mean = self.means?.a.abs();
        match self.is_log {
            true => Some(largest.exp_m1()),
            false => (mean > largest).then(|| largest / mean),
        }
    }

    /// The end of the interval that is further from 0.
    pub(crate) fn possible_difference(&self) -> Option<f64> {
        let interval = self.interval()?;
        Some(interval.start().abs().max(interval.end().abs()))
    }

    /// The differences that are still possible, and those that do not matter.
    fn interval_and_margin(&self) -> Option<(Interval, Interval)> {
        let interval = self.p_value.and(self.difference?.interval)?;
        Some((interval, self.margin?.around(self.means?.a, self.is_log)))
    }

    /// Whether unfinished trials would decide the test, which then has no p-value.
    pub(crate) fn hangs_on_unfinished(&self) -> bool {
        self.plain_p_value.is_some() && self.p_value.is_none()
    }

    /// How B stands against A by which trials were finished or solved.
    pub(crate) fn success_verdict(&self) -> Verdict {
        Verdict::new(
            self.success_p_value
                .map(|p| p * (ALPHA / self.success_level())),
            self.only_succeeded.b > self.only_succeeded.a,
            Some(true),
        )
    }

    /// Whether B is clearly better in the measure, or in its successes where failures count
    /// against a variant.
    pub(crate) fn is_b_clearly_ahead(&self) -> bool {
        let succeeds_more = self.success_verdict() == Verdict::Better && !self.hangs_on_suspects;
        match (self.verdict(), self.game.failure) {
            (Verdict::Better, _) => true,
            (_, Failure::KeepsScore) | (Verdict::Worse, Failure::HasNoScore) => false,
            _ => succeeds_more,
        }
    }

    /// What its tests count.
    pub(crate) fn unit(&self) -> &'static str {
        if self.has_instances {
            "instance"
        } else {
            self.game.trial
        }
    }
}

/// Applies Holm's correction to the comparisons that answer one question.
pub fn adjust(comparisons: impl IntoIterator<Item = Comparison>) -> Vec<Comparison> {
    let mut all = Vec::from_iter(comparisons);
    stats::holm(all.iter_mut().map(|comparison| &mut comparison.p_value));
    stats::holm(
        all.iter_mut()
            .map(|comparison| &mut comparison.success_p_value),
    );
    stats::holm(
        all.iter_mut()
            .map(|comparison| &mut comparison.plain_p_value),
    );
    let is_corrected = all.len() > 1;
    let is_clear = |p_value: Option<f64>| p_value.is_some_and(|p| p < ALPHA);
    for comparison in &mut all {
        if is_clear(comparison.plain_p_value) && !is_clear(comparison.p_value) {
            comparison.p_value = None;
        }
        comparison.is_corrected = is_corrected;
    }
    all
}

fn success_p_value(only: Sides<usize>, is_sequential: bool) -> f64 {
    let plain = stats::mcnemar(only.a, only.b);
    match only.a + only.b {
        differing @ 1.. if is_sequential => stats::sequential::p_value(plain, differing as f64),
        _ => plain,
    }
}

fn centre(values: &[f64], is_log: bool) -> f64 {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    if is_log { mean.exp() } else { mean }
}

fn count_wins(samples: &Samples, is_higher_better: bool) -> Option<Record> {
    let mut record = Record::default();
    for gap in samples.gaps() {
        if gap == 0.0 {
            record.ties += 1;
        } else if (gap > 0.0) == is_higher_better {
            record.wins += 1;
        } else {
            record.losses += 1;
        }
    }
    samples.is_paired.then_some(record)
}
