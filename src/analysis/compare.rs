//! One variant against another.

use super::{Group, Scored};
use crate::domain::Row;
use crate::stats::{self, ALPHA, Difference, Ratio, Samples};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Measure {
    /// The game's score; for the slider, the squared length on puzzles that both solved
    Score,
    /// Nodes expanded
    Expanded,
    /// Time
    Seconds,
}

impl Measure {
    /// `None` where the trial has no score or no such count. A failed trial's cost says only when it was stopped.
    fn of<R: Scored>(self, row: &Row<R>) -> Option<f64> {
        match self {
            Self::Score => row.game.score(),
            _ if !row.outcome.is_success() => None,
            Self::Expanded => row.expanded.map(|expanded| expanded as f64),
            Self::Seconds => Some(row.seconds),
        }
    }
}

/// How B stands against A.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Better,
    Worse,
    NoClearDifference,
    /// Too few trials for a test.
    Untested,
}

#[derive(Clone, Debug)]
pub struct Comparison {
    pub a: String,
    pub b: String,
    /// What was measured, in words.
    pub measure: &'static str,
    pub higher_is_better: bool,
    /// Whether rows were matched by seed or puzzle. If not, the test is Welch's.
    pub paired: bool,
    /// The values of A and of B that were used.
    pub n: [usize; 2],
    pub means: Option<[f64; 2]>,
    pub difference: Option<Difference>,
    /// The difference's p-value, or its correction once [`adjust`] has been at it.
    pub p_value: Option<f64>,
    pub is_corrected: bool,
    /// The pairs in which B is better, equal and worse.
    pub record: [usize; 3],
    pub nodes: Option<Ratio>,
    pub time: Option<Ratio>,
    /// Among the trials that both have, those that only A and only B finished or solved.
    pub only_succeeded: [usize; 2],
    /// The exact McNemar test of that, where rows are paired.
    pub success_p_value: Option<f64>,
    /// The trials that only A and only B have.
    pub unmatched: [usize; 2],
    /// The trials that A finished or solved, and B failed or lacks.
    pub lost: Vec<String>,
}

impl Comparison {
    pub fn new<R: Scored>(a: &Group<R>, b: &Group<R>, measure: Measure) -> Self {
        let (matched, lost) = match_rows(a, b);
        // Pairing a few rows out of many would throw most of the evidence away.
        let is_thin = 2 * matched.len() < a.distinct.len().min(b.distinct.len());
        let paired = !is_thin && !a.spec.is_self_reported() && !b.spec.is_self_reported();
        let pairs = |measure: Measure| {
            Vec::from_iter(
                matched
                    .iter()
                    .filter_map(|(a, b)| measure.of(a).zip(measure.of(b))),
            )
        };
        let alone = |measure: Measure| {
            [a, b].map(|group| {
                Vec::from_iter(group.distinct.iter().filter_map(|row| measure.of(row)))
            })
        };
        let samples = |measure: Measure| {
            let [a, b] = if paired {
                pairs(measure).into_iter().unzip().into()
            } else {
                alone(measure)
            };
            Samples {
                a,
                b,
                is_paired: paired,
            }
        };
        let ratio = |measure: Measure| Ratio::of(&samples(measure));

        let higher_is_better = measure == Measure::Score && R::HIGHER_IS_BETTER;
        let measured = if paired { pairs(measure) } else { Vec::new() };
        let values: [Vec<f64>; 2] = if paired {
            measured.iter().copied().unzip().into()
        } else {
            alone(measure)
        };
        let difference = Difference::of(&samples(measure));
        let ties = measured.iter().filter(|(a, b)| a == b).count();
        let wins = measured
            .iter()
            .filter(|(a, b)| a != b && (b > a) == higher_is_better)
            .count();
        let only = |first: bool| {
            matched
                .iter()
                .filter(|(a, b)| a.outcome.is_success() == first && b.outcome.is_success() != first)
                .count()
        };
        Self {
            a: a.label().into(),
            b: b.label().into(),
            measure: [R::SCORE, "node count", "time"][measure as usize],
            higher_is_better,
            paired,
            n: values.each_ref().map(Vec::len),
            means: difference.map(|_| {
                values
                    .each_ref()
                    .map(|values| values.iter().sum::<f64>() / values.len() as f64)
            }),
            difference,
            p_value: difference.and_then(|difference| difference.p_value),
            is_corrected: false,
            record: [wins, ties, measured.len() - wins - ties],
            nodes: ratio(Measure::Expanded),
            time: ratio(Measure::Seconds),
            only_succeeded: [only(true), only(false)],
            success_p_value: paired.then(|| stats::mcnemar(only(true), only(false))),
            unmatched: [a, b].map(|group| group.distinct.len() - matched.len()),
            lost,
        }
    }

    /// By the measure.
    pub fn verdict(&self) -> Verdict {
        verdict(
            self.p_value,
            self.difference
                .is_some_and(|gap| (gap.mean > 0.0) == self.higher_is_better),
        )
    }

    /// By which trials were finished or solved.
    pub fn success_verdict(&self) -> Verdict {
        verdict(
            self.success_p_value,
            self.only_succeeded[1] > self.only_succeeded[0],
        )
    }

    /// Whether B must fail a gate.
    pub fn is_regression(&self) -> bool {
        self.verdict() == Verdict::Worse || !self.lost.is_empty()
    }
}

fn verdict(p_value: Option<f64>, is_ahead: bool) -> Verdict {
    match p_value {
        None => Verdict::Untested,
        Some(p) if p >= ALPHA => Verdict::NoClearDifference,
        Some(_) if is_ahead => Verdict::Better,
        Some(_) => Verdict::Worse,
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
    let is_corrected = all.len() > 1;
    for comparison in &mut all {
        comparison.is_corrected = is_corrected;
    }
    all
}

type Pair<'a, R> = (&'a Row<R>, &'a Row<R>);

/// The rows of equal seeds or puzzles, and the trials that B lost.
fn match_rows<'a, R: Scored>(
    a: &Group<'a, R>,
    b: &Group<'a, R>,
) -> (Vec<Pair<'a, R>>, Vec<String>) {
    let (mut matched, mut lost, mut others) =
        (Vec::new(), Vec::new(), b.distinct.iter().peekable());
    for &row in &a.distinct {
        while others
            .next_if(|other| other.game.key() < row.game.key())
            .is_some()
        {}
        let other = others.next_if(|other| other.game.key() == row.game.key());
        matched.extend(other.map(|&other| (row, other)));
        if row.outcome.is_success() && !other.is_some_and(|other| other.outcome.is_success()) {
            lost.push(row.game.subject());
        }
    }
    (matched, lost)
}
