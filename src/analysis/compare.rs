//! One variant against another.

use super::pairing::Pairing;
use super::time_noise::TimeNoise;
use super::unfinished::{leads_on_the_easy_ones, robust_p_value};
use super::{Doubts, Group};
use crate::domain::{Domain, GameInfo, Outcome, Row};
use crate::search::Limits;
use crate::stats::{self, ALPHA, Difference, Ratio, Samples};

/// What two variants are compared by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Score,
    Expanded,
    Seconds,
}

impl Measure {
    pub const ALL: [Self; 3] = [Self::Score, Self::Expanded, Self::Seconds];

    pub fn name(self) -> &'static str {
        match self {
            Self::Score => "score",
            Self::Expanded => "expanded",
            Self::Seconds => "seconds",
        }
    }

    /// `None` where the trial has no score or no such count.
    fn of(self, game: &dyn Domain, row: &Row) -> Option<f64> {
        // A failed trial's cost says only when it was stopped.
        let counts = self == Self::Score || row.outcome.is_success();
        self.reached(game, row).filter(|_| counts)
    }

    fn reached(self, game: &dyn Domain, row: &Row) -> Option<f64> {
        match self {
            Self::Score => game.score(row),
            Self::Expanded => row.expanded.map(|expanded| expanded as f64),
            Self::Seconds => Some(row.seconds),
        }
    }
}

/// How B stands against A.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// B is better, at the 5% level.
    Better,
    /// B is worse, at the 5% level.
    Worse,
    /// Chance could explain the difference.
    NoClearDifference,
    /// There are too few trials for a test, or games that ended early would decide it.
    Untested,
}

impl Verdict {
    fn new(p_value: Option<f64>, is_b_ahead: bool) -> Self {
        match p_value {
            None => Self::Untested,
            Some(p) if p >= ALPHA => Self::NoClearDifference,
            Some(_) if is_b_ahead => Self::Better,
            Some(_) => Self::Worse,
        }
    }
}

/// Something of A, and the same of B.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sides<T> {
    pub a: T,
    pub b: T,
}

impl<T> Sides<T> {
    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> Sides<U> {
        Sides {
            a: change(self.a),
            b: change(self.b),
        }
    }
}

/// The pairs in which B is better, equal and worse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Record {
    pub wins: usize,
    pub ties: usize,
    pub losses: usize,
}

/// Variant B against variant A. It prints as `harness compare` does.
#[derive(Clone, Debug)]
pub struct Comparison {
    pub(crate) game: &'static GameInfo,
    pub(crate) labels: Sides<String>,
    pub(crate) measure: Measure,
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
    pub(crate) fn new(a: &Group, b: &Group, measure: Measure) -> Self {
        let groups = Sides { a, b };
        let game = a.game.info();
        let tests = Tests::new(groups);
        let samples = tests.samples(measure);
        let difference = Difference::of(&samples);
        let plain_p_value = difference.and_then(|difference| difference.p_value);
        let p_value = difference.and_then(|difference| tests.p_value(measure, difference));
        let values = Sides {
            a: &samples.a,
            b: &samples.b,
        };
        let only_succeeded = tests.pairing.only_succeeded();
        let is_paired = tests.pairing.is_used;
        Self {
            game,
            labels: groups.map(|group| group.label().into()),
            measure,
            is_paired,
            n: values.map(Vec::len),
            means: difference.map(|_| values.map(|values| mean(values))),
            difference,
            p_value,
            is_corrected: false,
            record: count_wins(&samples, is_higher_better(game, measure)),
            nodes: Ratio::of(&tests.samples(Measure::Expanded)),
            time: Ratio::of(&tests.samples(Measure::Seconds)),
            only_succeeded,
            success_p_value: is_paired.then(|| stats::mcnemar(only_succeeded.a, only_succeeded.b)),
            unmatched: groups.map(|group| group.distinct.len() - tests.pairing.pairs.len()),
            limits: groups.map(|group| group.spec.limits),
            is_self_reported: a.is_self_reported() || b.is_self_reported(),
            doubts: Doubts::about([a, b]),
            time_noise: tests.time_noise,
            unfinished: tests.unfinished,
            plain_p_value,
            lost: tests.pairing.lost,
        }
    }

    /// How B stands against A by the measure.
    pub fn verdict(&self) -> Verdict {
        let is_higher = self.mean_difference().is_some_and(|gap| gap > 0.0);
        Verdict::new(
            self.p_value,
            is_higher == is_higher_better(self.game, self.measure),
        )
    }

    /// B − A. `None` if there is nothing to compare.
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

    /// Whether B is clearly worse, or fails or lacks a trial that A solved or finished.
    pub fn is_regression(&self) -> bool {
        self.verdict() == Verdict::Worse || !self.lost.is_empty()
    }

    /// Whether unfinished trials would decide the test, which then has no p-value.
    pub(crate) fn hangs_on_unfinished(&self) -> bool {
        self.plain_p_value.is_some() && self.p_value.is_none()
    }

    /// How B stands against A by which trials were finished or solved.
    pub(crate) fn success_verdict(&self) -> Verdict {
        Verdict::new(
            self.success_p_value,
            self.only_succeeded.b > self.only_succeeded.a,
        )
    }
}

/// What all the tests of one comparison share.
struct Tests<'a> {
    game: &'static dyn Domain,
    pairing: Pairing<'a>,
    time_noise: TimeNoise,
    unfinished: Sides<usize>,
}

impl<'a> Tests<'a> {
    fn new(groups: Sides<&'a Group<'a>>) -> Self {
        let pairing = Pairing::new(groups);
        let count_unfinished = |rows: Vec<&Row>| {
            rows.iter()
                .filter(|row| row.outcome.is_unfinished())
                .count()
        };
        Self {
            game: groups.a.game,
            time_noise: TimeNoise::of(groups, &pairing.rows(|row| row.outcome.is_success())),
            unfinished: pairing.rows(|_| true).map(count_unfinished),
            pairing,
        }
    }

    fn samples(&self, measure: Measure) -> Samples {
        self.with_noise(
            measure,
            self.pairing.samples(|row| measure.of(self.game, row)),
        )
    }

    fn with_noise(&self, measure: Measure, mut samples: Samples) -> Samples {
        if measure == Measure::Seconds {
            samples.shared_noise_a = self.time_noise.variance.a;
            samples.shared_noise_b = self.time_noise.variance.b;
        }
        samples
    }

    fn p_value(&self, measure: Measure, plain: Difference) -> Option<f64> {
        let game = self.game.info();
        if self.unfinished == Sides::default() {
            return plain.p_value;
        }
        if game.success == Outcome::Solved {
            let is_b_ahead = (plain.mean > 0.0) == is_higher_better(game, measure);
            return plain
                .p_value
                .filter(|&p| p >= ALPHA || !leads_on_the_easy_ones(&self.pairing, is_b_ahead));
        }
        let reached = |row: &Row| measure.reached(self.game, row);
        robust_p_value(&self.pairing, plain, reached, |samples| {
            self.with_noise(measure, samples)
        })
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

fn is_higher_better(game: &GameInfo, measure: Measure) -> bool {
    measure == Measure::Score && game.higher_is_better
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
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
