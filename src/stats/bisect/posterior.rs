//! The chance of each commit that the loss came with it.
//!
//! The model is a single change point: a value is its input's own level, less a loss from some
//! commit on, plus normal noise. The sizes of the loss and of the noise are integrated out.

use statrs::distribution::{ContinuousCDF, Normal};

use super::Values;

/// The prior on the loss is a mixture of half-normals of these widths, in deviations of the noise.
const WIDTHS: [f64; 6] = [0.1, 0.3, 1.0, 3.0, 10.0, 100.0];

pub struct Posterior {
    /// One for each commit. That of the first, which is good, is 0.
    pub chances: Vec<f64>,
    /// The logarithm of the Bayes factor for a loss somewhere, against none.
    pub evidence: f64,
}

/// The regression of the values on whether their commit is before a change point, within inputs.
#[derive(Clone, Copy, Default)]
struct Regression {
    /// The sum of squares of that indicator, less each input's mean of it.
    xx: f64,
    /// The sum of its products with the values, less theirs. The loss is about `xy / xx`.
    xy: f64,
}

/// What is left of all values once each input's mean is taken off.
#[derive(Default)]
struct Spread {
    squares: f64,
    degrees_of_freedom: f64,
}

impl Posterior {
    pub fn of(values: &[Values]) -> Self {
        let played: Vec<usize> = (0..values.len())
            .filter(|&commit| !values[commit].is_empty())
            .collect();
        let (regressions, spread) = regress(values, &played);
        let mut logarithms = vec![f64::NEG_INFINITY; values.len()];
        for (&[before, after], regression) in played.array_windows().zip(regressions) {
            logarithms[before + 1..=after].fill(log_bayes_factor(regression, &spread));
        }
        let total = log_sum_exp(&logarithms);
        Self {
            chances: logarithms.iter().map(|own| (own - total).exp()).collect(),
            evidence: total - ((values.len() - 1) as f64).ln(),
        }
    }
}

/// There is a regression for a change just after each commit that has played.
fn regress(values: &[Values], played: &[usize]) -> (Vec<Regression>, Spread) {
    let mut regressions = vec![Regression::default(); played.len()];
    let mut spread = Spread::default();
    for input in 0..values.iter().map(Vec::len).max().unwrap_or(0) {
        let column = played.iter().map(|&commit| *values[commit].get(input)?);
        let count = column.clone().flatten().count() as f64;
        if count < 2.0 {
            continue;
        }
        let mean = column.clone().flatten().sum::<f64>() / count;
        spread.degrees_of_freedom += count - 1.0;
        let (mut before, mut lead) = (0.0, 0.0);
        for (value, regression) in column.zip(&mut regressions) {
            if let Some(value) = value {
                spread.squares += (value - mean).powi(2);
                before += 1.0;
                lead += value - mean;
            }
            regression.xx += before * (count - before) / count;
            regression.xy += lead;
        }
    }
    (regressions, spread)
}

/// Zellner's Bayes factor for one coefficient, (1 + g·xx)^(−1/2) · (1 − R²)^(−df/2), where g is a
/// width squared and R² is shrunk by it. Twice the chance of a loss makes it one-sided.
fn log_bayes_factor(Regression { xx, xy }: Regression, spread: &Spread) -> f64 {
    let of_width = |width: f64| {
        let precision = xx + width.powi(-2);
        let explained = xy * xy / precision / spread.squares.max(f64::MIN_POSITIVE);
        let z = (spread.degrees_of_freedom * explained / (1.0 - explained)).sqrt();
        let chance_of_loss = Normal::standard().cdf(z.copysign(xy));
        (2.0 * chance_of_loss.max(f64::MIN_POSITIVE)).ln()
            - 0.5 * (width * width * precision).ln()
            - 0.5 * spread.degrees_of_freedom * (-explained).ln_1p()
    };
    log_sum_exp(&WIDTHS.map(of_width)) - (WIDTHS.len() as f64).ln()
}

fn log_sum_exp(logarithms: &[f64]) -> f64 {
    let largest = logarithms.iter().copied().fold(f64::MIN, f64::max);
    let scaled = logarithms.iter().map(|own| (own - largest).exp());
    largest + scaled.sum::<f64>().ln()
}
