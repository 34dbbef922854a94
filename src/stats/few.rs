//! Small p-values from a few pairs.
//!
//! The t-test is near enough at 5%, but not at the 0.1% that a correction for many tests asks of it.
//! Three time-outs of one solver differ from three solutions by nearly equal amounts, which gives a
//! tiny p-value. Among many small families of instances, that is bound to happen.

use super::mcnemar;

/// More pairs need no such care.
pub const MOST_PAIRS: usize = 64;
/// Up to this many differences, every choice of their signs is tried.
const MOST_FLIPPED: usize = 16;
/// Where differences are bounded, as relative scores are, the t-test's small p-values come a few
/// times too often.
const CAUTION: f64 = 5.0;

/// The least p-value that some differences deserve. `by_t` is the t-test's.
pub fn least_p_value(gaps: &[f64], by_t: f64, has_failures: bool) -> f64 {
    let mut gaps: Vec<f64> = gaps.iter().copied().filter(|&gap| gap != 0.0).collect();
    gaps.sort_by(|a, b| a.abs().total_cmp(&b.abs()));
    let wins = gaps.iter().filter(|&&gap| gap > 0.0).count();
    let by_signs = mcnemar(wins, gaps.len() - wins);
    let has_equals = gaps
        .array_windows()
        .any(|[a, b]| b.abs() - a.abs() <= 1e-9 * b.abs());
    let is_one_sided = wins == 0 || wins == gaps.len();
    match gaps.len() {
        0 => 0.0,
        // Only differences that vary smoothly can say more than a run of heads does.
        _ if is_one_sided && (has_failures || has_equals) => by_signs,
        1..=MOST_FLIPPED if is_one_sided => by_signs.min(CAUTION * by_t),
        1..=MOST_FLIPPED => by_signs.min(by_t.max(sign_flip_test(&gaps))),
        _ => by_signs.min(by_t),
    }
}

/// Fisher's exact test: the share of all choices of signs that give a sum at least as large.
fn sign_flip_test(gaps: &[f64]) -> f64 {
    let mut sums = vec![0.0];
    for gap in gaps {
        sums = sums.iter().flat_map(|sum| [sum + gap, sum - gap]).collect();
    }
    let seen = gaps.iter().sum::<f64>().abs() * (1.0 - 1e-9);
    let as_large = sums.iter().filter(|sum: &&f64| sum.abs() >= seen);
    as_large.count() as f64 / sums.len() as f64
}
