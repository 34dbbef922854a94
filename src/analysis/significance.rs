//! The one test of a difference, and what trials that ended early could do to it.

use super::pairing::{Pairing, success_share};
use super::scores::Scores;
use super::time_noise::TimeNoise;
use super::{Case, Sides};
use crate::domain::{Failure, Unit};
use crate::stats::{self, ALPHA, Difference, Pooled, Samples, capped};

/// One test's p-values. A correction for many tests changes all three.
#[derive(Clone, Copy, Debug, Default)]
pub struct PValues {
    /// Of the t-test.
    pub ordinary: Option<f64>,
    /// The same, or less if that is what [`capped`] finds.
    pub as_played: Option<f64>,
    /// The same, or more if the trials that ended early had gone against the leader.
    pub at_worst: Option<f64>,
}

pub fn is_clear(p_value: Option<f64>) -> bool {
    p_value.is_some_and(|p| p < ALPHA)
}

impl PValues {
    /// The one to show: the t-test's, unless that would not agree with the verdict.
    pub fn shown(self) -> Option<f64> {
        match is_clear(self.at_worst) {
            true if !is_clear(self.ordinary) || self.at_worst > self.as_played => self.at_worst,
            _ => self.ordinary,
        }
    }

    /// Applies Holm's correction to the tests that answer one question.
    pub fn correct(all: &mut [&mut Self]) {
        stats::holm(all.iter_mut().map(|own| &mut own.ordinary));
        stats::holm(all.iter_mut().map(|own| &mut own.as_played));
        stats::holm(all.iter_mut().map(|own| &mut own.at_worst));
    }
}

pub struct Test {
    pub samples: Samples,
    /// B − A. `None` if a side has no value.
    pub difference: Option<Difference>,
    pub p_values: PValues,
    /// Whether the trials that ended early could have made a difference clear.
    pub could_become_clear: bool,
}

impl Test {
    pub fn new(pairing: &Pairing, scores: &Scores, time_noise: TimeNoise) -> Self {
        let to_samples = |values: Sides<&Pooled>| match scores.measure.unit {
            Unit::Seconds => time_noise.added_to(pairing.samples(values)),
            Unit::Plain => pairing.samples(values),
        };
        let samples = to_samples(pairing.groups.map(|group| scores.pooled(group)));
        let Some((ordinary, strongest)) = t_tests(&samples) else {
            return Self {
                samples,
                difference: None,
                p_values: PValues::default(),
                could_become_clear: false,
            };
        };
        let mut p_values = PValues {
            ordinary: ordinary.p_value,
            as_played: strongest.p_value,
            at_worst: strongest.p_value,
        };
        // The p-value of a lead in the direction `sign`, once the open cases push B − A one way.
        let lead_if = |push: f64, sign: f64| {
            let Sides { a, b } = pushed(pairing, scores, push)?;
            let (_, found) = t_tests(&to_samples(Sides { a: &a, b: &b }))?;
            if found.mean * sign > 0.0 {
                found.p_value
            } else {
                Some(1.0)
            }
        };
        let sign = ordinary.mean.signum();
        if let (Some(as_played), Some(contrary)) = (strongest.p_value, lead_if(-sign, sign)) {
            p_values.at_worst = Some(as_played.max(contrary));
        }
        let is_only_clear_if_capped = is_clear(strongest.p_value) && !is_clear(ordinary.p_value);
        Self {
            could_become_clear: [1.0, -1.0]
                .into_iter()
                .any(|sign| is_clear(lead_if(sign, sign))),
            difference: Some(if is_only_clear_if_capped {
                strongest
            } else {
                ordinary
            }),
            samples,
            p_values,
        }
    }
}

/// The ordinary test, and the stronger of that and the capped one.
fn t_tests(samples: &Samples) -> Option<(Difference, Difference)> {
    let ordinary = Difference::of(samples)?;
    Some((
        ordinary,
        capped::test(samples, ordinary).unwrap_or(ordinary),
    ))
}

/// Each side's values, had its open cases come out so as to raise B − A (`push` is 1) or to lower
/// it (−1). They then get the most extreme value that any case has. `None` if no case is open.
fn pushed(pairing: &Pairing, scores: &Scores, push: f64) -> Option<Sides<Pooled>> {
    let (groups, measure) = (pairing.groups, &scores.measure);
    if groups.a.unfinished(measure) + groups.b.unfinished(measure) == 0 {
        return None;
    }
    let is_open = |case: Case| case.iter().any(|row| measure.is_open(row.outcome()));
    let mut open = groups.map(|group| -> Vec<bool> { group.cases.iter().map(is_open).collect() });
    if measure.failure == Failure::LeftOut && pairing.is_used {
        // A failure that both sides share favours neither.
        for (pair, cases) in pairing.pairs.iter().zip(pairing.cases()) {
            let share = cases.map(success_share);
            open.a[pair.a as usize] &= share.a < share.b;
            open.b[pair.b as usize] &= share.b < share.a;
        }
    }
    let mut values = groups.map(|group| scores.pooled(group).clone());
    let seen = || {
        values
            .a
            .values
            .iter()
            .chain(&values.b.values)
            .flatten()
            .copied()
    };
    let (lowest, highest) = (seen().reduce(f64::min)?, seen().reduce(f64::max)?);
    let mut has_changed = false;
    for (own, open, way) in [
        (&mut values.a.values, open.a, -push),
        (&mut values.b.values, open.b, push),
    ] {
        // A game that was cut off could only have gone further, and a failure earns no credit.
        let is_possible = match measure.failure {
            Failure::Reached => way > 0.0,
            _ => measure.higher_is_better.is_none() || way != measure.sign(),
        };
        for (value, _) in own
            .iter_mut()
            .zip(open)
            .filter(|&(_, is_open)| is_open && is_possible)
        {
            *value = Some(if way > 0.0 { highest } else { lowest });
            has_changed = true;
        }
    }
    has_changed.then_some(values)
}
