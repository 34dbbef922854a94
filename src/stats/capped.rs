//! Keeps one huge win from hiding a clear lead.
//!
//! Twenty wins by 1 are clear. Make one of them a win by a million, and the t-test finds nothing,
//! since the deviation grows faster than the mean. But a lead that is clear with smaller wins is
//! clear with larger ones, so the leader's wins may be capped (winsorised) at any size.

use super::{Difference, Interval, Samples};

/// The paired test with the leader's wins capped where that makes it strongest. `None` if no cap
/// helps. The mean, and the end of the interval that is further from 0, stay those of `ordinary`.
pub fn test(samples: &Samples, ordinary: Difference) -> Option<Difference> {
    /// No correction for many tests makes this unclear.
    const CLEAR_ENOUGH: f64 = 1e-6;
    // A cap on the cases would leave the replicates' error as it is.
    ordinary
        .p_value
        .filter(|&p| p > CLEAR_ENOUGH && !samples.has_replicates())?;
    let sign = ordinary.mean.signum();
    let leads: Vec<f64> = samples.gaps().map(|gap| sign * gap).collect();
    let cap = best_cap(&leads)?;
    let capped_b = |(a, lead): (&f64, &f64)| a + sign * lead.min(cap);
    let capped = Difference::of(&Samples {
        a: samples.a.clone(),
        b: samples.a.iter().zip(&leads).map(capped_b).collect(),
        ..*samples
    })?;
    // Capping can make a few wins all equal, which is no more than a run of heads.
    let wins = leads.iter().filter(|&&lead| lead > 0.0).count();
    let p_value = capped
        .p_value?
        .max(samples.valid_p_value(2.0 * 0.5f64.powf(wins as f64)));
    let (near, far) = (capped.interval?, ordinary.interval?);
    let interval = match sign > 0.0 {
        true => Interval {
            low: near.low,
            high: far.high,
        },
        false => Interval {
            low: far.low,
            high: near.high,
        },
    };
    (p_value < ordinary.p_value?).then_some(Difference {
        interval: Some(interval),
        p_value: Some(p_value),
        ..ordinary
    })
}

/// The cap that gives the largest t, unless that is no cap at all.
fn best_cap(leads: &[f64]) -> Option<f64> {
    let mut sorted = leads.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let (mut sum, mut squares) = (0.0, 0.0);
    if sorted.first().is_some_and(|&least| least >= 0.0) {
        let smallest_win = *sorted.iter().find(|&&lead| lead > 0.0)?;
        return (Some(&smallest_win) < sorted.last()).then_some(smallest_win);
    }
    // t rises with the cap until that reaches the uncapped values' sum of squares over their sum.
    for &[lead, next] in sorted.array_windows() {
        sum += lead;
        squares += lead * lead;
        if sum > 0.0 && squares / sum < next {
            return Some(lead.max(squares / sum));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn p_value(gaps: impl Iterator<Item = f64>) -> f64 {
        let b: Vec<f64> = gaps.collect();
        let samples = Samples {
            a: vec![0.0; b.len()],
            b,
            is_paired: true,
            ..Samples::default()
        };
        let difference = Difference::of(&samples).unwrap();
        if difference.mean > 0.0 {
            difference.p_value.unwrap()
        } else {
            1.0
        }
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn no_other_cap_gives_a_stronger_test(roots in prop::collection::vec(-1.5..4.0f64, 3..20)) {
            let leads: Vec<f64> = roots.iter().map(|root| root.powi(5)).collect();
            let capped_at = |cap: f64| p_value(leads.iter().map(|lead| lead.min(cap)));
            let best = capped_at(best_cap(&leads).unwrap_or(f64::MAX));
            for step in -40..70 {
                let other = capped_at(1.11f64.powi(step));
                prop_assert!(best <= other * 1.000001 || other == 1.0, "{best} {other}");
            }
        }
    }
}
