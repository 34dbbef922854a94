//! Whether a verdict holds whatever the games that ended early would have come to.
//!
//! Such a game's score and cost are only lower bounds. Leaving it out is not fair either, since a
//! time limit cuts off the longest games. So a verdict must hold both ways.

use super::Sides;
use super::pairing::{Pairing, Unit, mean, success_share};
use crate::domain::Row;
use crate::stats::{ALPHA, Difference, Samples, mcnemar};

/// The p-value to go by, given that of the plain test. `None` if the unfinished games decide.
///
/// `reached` gives a game's value as far as it got. `with_noise` readies samples for a test.
pub fn robust_p_value(
    pairing: &Pairing,
    plain: Difference,
    reached: impl Fn(&Row) -> Option<f64>,
    with_noise: impl Fn(Samples) -> Samples,
) -> Option<f64> {
    let test = |samples| Difference::of(&with_noise(samples));
    let finished = test(pairing.samples(|row| reached(row).filter(|_| row.outcome.is_success())))?;
    if plain.p_value? >= ALPHA {
        let as_reached = test(pairing.samples(&reached))?;
        let is_open_both_ways = finished.p_value? >= ALPHA && as_reached.p_value? >= ALPHA;
        return plain
            .p_value
            .filter(|_| is_open_both_ways && is_mostly_finished(pairing));
    }
    let contrary = test(most_contrary(pairing, &reached, plain.mean > 0.0))?;
    let mut largest = plain.p_value?;
    for other in [finished, contrary] {
        let agrees = (other.mean > 0.0) == (plain.mean > 0.0);
        largest = largest.max(other.p_value.filter(|&p| agrees && p < ALPHA)?);
    }
    Some(largest)
}

fn is_mostly_finished(pairing: &Pairing) -> bool {
    let Sides { a, b } = pairing.rows(|_| true).map(|rows| {
        let finished = rows.iter().filter(|row| row.outcome.is_success());
        2 * finished.count() > rows.len()
    });
    a && b
}

/// Puzzles are compared only where both sides solved them. That flatters a side which failed or was
/// cut off on clearly more of the other's.
pub fn leads_on_the_easy_ones(pairing: &Pairing, is_b_ahead: bool) -> bool {
    let misses =
        |own: Unit, other: Unit| own[0].outcome.is_unfinished() && other[0].outcome.is_success();
    let pairs = || pairing.pairs.iter();
    let of_a = pairs().filter(|pair| misses(pair.a, pair.b)).count();
    let of_b = pairs().filter(|pair| misses(pair.b, pair.a)).count();
    (of_b > of_a) == is_b_ahead && mcnemar(of_a, of_b) < ALPHA
}

/// The p-value to go by where a failed trial has no value. `None` if such trials decide.
///
/// A lead must hold even if each unit on which the leader failed more often is counted as a loss,
/// as large as the largest gap. Where either way may be the better, it must hold so for both sides.
pub fn p_value_despite_failures(
    pairing: &Pairing,
    samples: &Samples,
    value: impl Fn(&Row) -> Option<f64>,
    higher_is_better: Option<bool>,
) -> Option<f64> {
    let plain = Difference::of(samples)?;
    if plain.p_value? >= ALPHA {
        return plain.p_value.filter(|_| is_mostly_finished(pairing));
    }
    let contrary_gap = -plain.mean.signum() * samples.gaps().map(f64::abs).fold(0.0, f64::max);
    let is_b_ahead = higher_is_better.map(|higher| (plain.mean > 0.0) == higher);
    let scaled =
        |unit| mean(unit, &value).map(|mean| if samples.is_log { mean.ln() } else { mean });
    let mut contrary = Samples {
        a: Vec::new(),
        b: Vec::new(),
        ..*samples
    };
    for pair in &pairing.pairs {
        let (share, means) = (pair.map(success_share), pair.map(scaled));
        let has_a_lost = share.a < share.b && is_b_ahead != Some(true);
        let has_b_lost = share.b < share.a && is_b_ahead != Some(false);
        let (a, b) = match (means.a, means.b) {
            (_, Some(b)) if has_a_lost => (b - contrary_gap, b),
            (Some(a), _) if has_b_lost => (a, a + contrary_gap),
            (Some(a), Some(b)) => (a, b),
            _ => continue,
        };
        contrary.a.push(a);
        contrary.b.push(b);
    }
    let contrary = Difference::of(&contrary).filter(|_| samples.is_paired)?;
    let agrees = (contrary.mean > 0.0) == (plain.mean > 0.0);
    let p_value = contrary.p_value.filter(|&p| agrees && p < ALPHA)?;
    Some(p_value.max(plain.p_value?))
}

/// Each unfinished game of the lower side gets the highest value that any game reached.
fn most_contrary(
    pairing: &Pairing,
    reached: impl Fn(&Row) -> Option<f64>,
    is_a_lower: bool,
) -> Samples {
    let mut samples = pairing.samples(&reached);
    let highest = samples
        .a
        .iter()
        .chain(&samples.b)
        .copied()
        .fold(f64::MIN, f64::max);
    let rows = pairing.rows(|row| reached(row).is_some());
    let (values, rows) = if is_a_lower {
        (&mut samples.a, rows.a)
    } else {
        (&mut samples.b, rows.b)
    };
    for (value, row) in values.iter_mut().zip(rows) {
        if !row.outcome.is_success() {
            *value = highest;
        }
    }
    samples
}
