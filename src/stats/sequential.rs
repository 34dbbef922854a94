//! Tests that stay valid however often they are looked at.
//!
//! They use the boundary of a normal mixture (Robbins, 1970; Howard and others, 2021), which a
//! running mean crosses with at most a given chance, at any number of values. That the deviation is
//! estimated is allowed for by reading the boundary's tail off Student's distribution.

use statrs::distribution::{ContinuousCDF, Normal};

/// The mixture's width, as a number of values. The boundary is tightest near ten times this.
const WIDTH: f64 = 30.0;

/// The level for an ordinary one-sided test on `n` values, such that it is wrongly passed at any
/// `n` with a chance of at most `alpha`.
pub fn level(alpha: f64, n: f64) -> f64 {
    let spread = (1.0 + n / WIDTH).sqrt();
    let square = 2.0 * (1.0 + WIDTH / n) * (spread / (2.0 * alpha)).ln_1p();
    Normal::standard().sf(square.sqrt())
}

/// Undoes [`level`]: the least `alpha` at which an ordinary test's tail would pass.
pub fn alpha(tail: f64, n: f64) -> f64 {
    if tail <= 0.0 {
        return 0.0;
    }
    let square = Normal::standard().inverse_cdf(tail.min(0.5)).powi(2);
    let spread = (1.0 + n / WIDTH).sqrt();
    spread / (2.0 * (square / (2.0 * (1.0 + WIDTH / n))).exp_m1())
}

/// The same for a two-sided p-value.
pub fn p_value(plain: f64, n: f64) -> f64 {
    (2.0 * alpha(plain / 2.0, n)).min(1.0)
}
